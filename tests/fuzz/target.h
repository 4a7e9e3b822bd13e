/* What the fuzz targets share. */
#pragma once

#include "support/settings.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void use_test_settings(void)
{
    Problem problem = {0};
    if (!settings->site.base_url && !settings_parse("[site]\nbase_url = https://s.example/go\n"
                                                    "secret = 0123456789abcdef0123456789abcdef\n"
                                                    "trusted_proxies = 10.0.0.0/9, fd00::/8\n"
                                                    "[mysql]\nhosts = /nonexistent/mysqld.sock\n",
                                                    NULL, &problem))
        g_error("%s", problem.detail);
}

/* Up to the first NUL. The caller frees it. */
static inline char *text_of(const uint8_t *data, size_t size)
{
    return g_strndup(size ? (const char *)data : "", size);
}

/* A refusal blames the input, in words that can go into JSON or a page. */
static inline void assert_is_a_refusal(const Problem *problem)
{
    g_assert(problem_status(problem) / 100 == 4);
    g_assert(*problem->detail && g_utf8_validate(problem->detail, -1, NULL));
    g_assert(g_utf8_validate(problem->field, -1, NULL));
}
