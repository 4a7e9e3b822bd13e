#include "server/mailbox.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/eventfd.h>

typedef struct {
    MailboxCall *call;
    void *argument;
} Letter;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GArray *letters;
static int bell = -1;

int mailbox_open(void)
{
    bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    return bell;
}

void mailbox_post(MailboxCall *call, void *const *arguments, size_t count)
{
    pthread_mutex_lock(&lock);
    const bool was_empty = !letters;
    if (was_empty)
        letters = g_array_new(FALSE, FALSE, sizeof(Letter));
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(letters, &(Letter){call, arguments[i]}, 1);
    pthread_mutex_unlock(&lock);

    if (was_empty)
        eventfd_write(bell, 1);
}

void mailbox_deliver(void)
{
    eventfd_t rings = 0;

    eventfd_read(bell, &rings);
    pthread_mutex_lock(&lock);
    g_autoptr(GArray) taken = g_steal_pointer(&letters);
    pthread_mutex_unlock(&lock);

    for (guint i = 0; taken && i < taken->len; i++) {
        const Letter *letter = &g_array_index(taken, Letter, i);
        letter->call(letter->argument);
    }
}
