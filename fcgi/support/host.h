/* What the processes of one host share, found through files in site.state_dir. */
#pragma once

#include "support/problem.h"

/* The caller frees it. */
char *host_path(const char *name);
/* Opens a file to read and write, making it if need be. -1 and errno on failure. */
int host_open(const char *name);
/* Maps a zero-filled file, making it if need be. It stays mapped until the process ends. */
void *host_map(const char *name, size_t size, Problem *problem);
/* Zero-filled memory with no file behind it, which lasts while any process has it. Processes
 * that ask for another size get other memory. */
void *host_share(const char *name, size_t size, Problem *problem);
/* Takes a lock if nobody on this host holds it, or returns -1. Closing the result releases it,
 * and so does the holder's death. */
int host_try_lock(const char *name);
