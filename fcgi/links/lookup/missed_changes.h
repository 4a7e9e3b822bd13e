/* The changes of this process that Memcached has not heard of. The outbox has them too, but cannot
 * be read if MySQL goes down before Memcached is back. */
#pragma once

#include <stdbool.h>

/* Past a bound, it leaves the key to the outbox alone. New links cannot crowd edits out. */
void missed_changes_add(const char *key, bool is_edit);
/* Invalidates their entries where Memcached now answers. It never waits for MySQL. */
void missed_changes_retry(void);
