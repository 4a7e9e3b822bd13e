/* Clearing away what has expired. */
#pragma once

#include "support/problem.h"

/* Deletes a bounded number of expired sessions, invitations and throttle counts. */
bool accounts_sweep(Problem *problem);
