/* Reading a list of hosts: a hosts file ("0.0.0.0 a.example b.example"), or one host a line. */
#pragma once

#include "support/problem.h"

#include <stdio.h>

enum {
    HOSTS_FILE_MAX_HOSTS = 5000000,
    HOSTS_FILE_MAX_LINE_BYTES = 8192,
    HOSTS_FILE_EXAMPLES = 5,
};

typedef struct {
    int64_t hosts; /* different ones */
    int64_t skipped_lines;
    char examples[HOSTS_FILE_EXAMPLES][360]; /* "line 7: ..." for the first lines skipped */
} HostsFileReport;

/* The hosts as sorted, distinct HostHash values; there is at least one. The caller frees it. */
GArray *hosts_file_read(FILE *file, HostsFileReport *report, Problem *problem);
