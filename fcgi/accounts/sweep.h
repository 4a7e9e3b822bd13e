/* Clearing away what has expired. */
#pragma once

#include "support/problem.h"

/* Deletes expired sessions, invitations and throttle counts, in small batches. */
bool accounts_sweep(Problem *problem);
