/* How other threads hand work back to the event loop. */
#pragma once

#include <stddef.h>

typedef void MailboxCall(void *argument);

/* The descriptor that the loop watches. */
int mailbox_open(void);
/* From any thread: has the loop call `call` for each of the arguments. */
void mailbox_post(MailboxCall *call, void *const *arguments, size_t count);
void mailbox_deliver(void);
