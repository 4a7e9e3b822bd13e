/* How the calling thread competes for a core. */
#pragma once

#include <stdbool.h>

/* A patient thread has the same share of the cores, but when it wakes it lets whatever is running
 * finish its turn. A new thread inherits this. A policy that the operator chose is left alone. */
void thread_set_patient(bool is_patient);
