/* The codes that this process has leased and not used yet. They are lost when it ends, which
 * leaves gaps and nothing worse. */
#include "links/codes/code_strategy.h"

#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GPtrArray *stock; /* the next code is the last */

/* Codes from before the length grew are thrown away. */
static char *take(int length)
{
    char *code = NULL;
    pthread_mutex_lock(&lock);
    while (!code && stock && stock->len > 0) {
        code = g_ptr_array_steal_index(stock, stock->len - 1);
        if (strlen(code) < (size_t)length)
            g_clear_pointer(&code, g_free);
    }
    pthread_mutex_unlock(&lock);
    return code;
}

static void add(GStrv codes)
{
    pthread_mutex_lock(&lock);
    if (!stock)
        stock = g_ptr_array_new();
    for (unsigned i = g_strv_length(codes); i > 0; i--)
        g_ptr_array_add(stock, g_strdup(codes[i - 1]));
    pthread_mutex_unlock(&lock);
}

/* The lock is not held during a lease, so that threads do not queue behind a MySQL that hangs. */
char *code_from_stock(CodeLease *lease, int length, Problem *problem)
{
    for (;;) {
        char *code = take(length);
        if (code)
            return code;
        g_auto(GStrv) codes = lease(length, problem);
        if (!codes)
            return NULL;
        add(codes);
    }
}
