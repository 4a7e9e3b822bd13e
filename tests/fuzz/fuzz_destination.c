/* Any text is refused, or gives a Location that fits a header and leads to the host that was
 * checked. */
#include "links/destination.h"

#include "target.h"

static void assert_fits_a_header(const char *location)
{
    for (; *location; location++)
        g_assert(g_ascii_isgraph(*location));
}

static void check(const char *input, bool is_import)
{
    Problem problem = {0};
    g_autofree char *url = destination_check(input, "url", is_import, &problem);
    if (!url) {
        g_assert(problem.kind == PROBLEM_INVALID && g_utf8_validate(problem.detail, -1, NULL));
        return;
    }
    g_autofree char *again = destination_check(url, "url", is_import, &problem);
    g_assert(g_strcmp0(again, url) == 0);

    g_autofree char *location = destination_location(url);
    g_autofree char *scheme = g_uri_parse_scheme(location);
    g_assert(scheme && strcmp(scheme, "javascript") != 0 && strcmp(scheme, "data") != 0);
    if (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0) {
        g_autofree char *checked_host = destination_host(url);
        g_autofree char *sent_host = destination_host(location);
        g_assert(checked_host && g_strcmp0(checked_host, sent_host) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *input = text_of(data, size);

    use_test_settings();
    check(input, false);
    check(input, true);

    g_autofree char *location = destination_location(input);
    g_autofree char *forwarded = destination_add_query(location, input);
    assert_fits_a_header(location);
    assert_fits_a_header(forwarded);
    return 0;
}
