/* Replacing a file in site.state_dir that other processes may be reading. */
#pragma once

#include "support/problem.h"

#include <stdio.h>

/* Waits for a lock of this host. Closing the result releases it; -1 is a failure. */
int state_file_lock(const char *name, GTimeSpan patience, Problem *problem);

/* Need not check its writes. */
typedef bool StateFileWriter(FILE *out, const void *context, Problem *problem);
/* Readers get the old file or the new, never a part. Call it under a lock. */
bool state_file_replace(const char *name, StateFileWriter *write, const void *context,
                        Problem *problem);
