/* Any bytes give either a refusal or a strictly sorted list, and messages fit to show. */
#include "abuse/host_list_file.h"
#include "abuse/hosts_file.h"

#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "r");
    HostsFileReport report;
    Problem problem = {0};

    g_autoptr(GArray) hashes = hosts_file_read(file, &report, &problem);
    fclose(file);
    g_assert(hashes ? report.hosts == hashes->len : problem.kind != PROBLEM_NONE);
    for (guint i = 1; hashes && i < hashes->len; i++)
        g_assert(host_hash_compare(&g_array_index(hashes, HostHash, i - 1),
                                   &g_array_index(hashes, HostHash, i)) < 0);
    for (int i = 0; i < HOSTS_FILE_EXAMPLES; i++)
        g_assert(g_utf8_validate(report.examples[i], -1, NULL));
    return 0;
}
