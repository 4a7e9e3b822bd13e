#include "abuse/host_list_file.h"

#include "abuse/state_file.h"
#include "store/blocklist.h"
#include "support/host.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FETCH_WAIT (30 * G_TIME_SPAN_SECOND)

typedef struct {
    Timestamp loaded_at;
    int64_t hosts;
    HostHash hashes[];
} Contents;

struct HostListFile {
    GMappedFile *mapping;
    const Contents *contents;
};

HostHash host_hash(const char *host)
{
    /* Nothing is gained by a secret key, and lists would not outlive a change of it. */
    static const uint8_t key[crypto_shorthash_KEYBYTES] = {0};
    HostHash hash;

    G_STATIC_ASSERT(sizeof hash == crypto_shorthash_BYTES);
    crypto_shorthash(hash.bytes, (const uint8_t *)host, strlen(host), key);
    return hash;
}

int host_hash_compare(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(HostHash));
}

static char *file_name(const char *list_name)
{
    return g_strconcat("blocklist-", list_name, ".hashes", NULL);
}

static char *file_path(const char *list_name)
{
    g_autofree char *name = file_name(list_name);
    return host_path(name);
}

HostListFile *host_list_file_open(const char *name)
{
    g_autofree char *path = file_path(name);
    g_autoptr(GMappedFile) mapping = g_mapped_file_new(path, FALSE, NULL);
    if (!mapping)
        return NULL;

    const size_t size = g_mapped_file_get_length(mapping);
    const Contents *contents = (const Contents *)g_mapped_file_get_contents(mapping);
    if (size < sizeof *contents ||
        (size - sizeof *contents) / sizeof(HostHash) != (size_t)contents->hosts)
        return NULL;
    HostListFile *file = g_new(HostListFile, 1);
    *file = (HostListFile){g_steal_pointer(&mapping), contents};
    return file;
}

void host_list_file_close(HostListFile *file)
{
    if (file)
        g_mapped_file_unref(file->mapping);
    g_free(file);
}

bool host_list_file_has(const HostListFile *file, const HostHash *hash)
{
    return bsearch(hash, file->contents->hashes, file->contents->hosts, sizeof *hash,
                   host_hash_compare) != NULL;
}

bool host_list_file_is(const HostListFile *file, const HostList *list)
{
    return file && file->contents->loaded_at == list->loaded_at;
}

static bool write_list(FILE *out, const void *context, Problem *problem)
{
    const HostList *list = context;
    const Contents head = {list->loaded_at, list->hosts};
    size_t written = 0;

    fwrite(&head, sizeof head, 1, out);
    for (int part = 0; written < list->hosts * sizeof(HostHash); part++) {
        g_autoptr(GBytes) hashes = host_list_part_read(list, part, problem);
        if (!hashes)
            return false;
        fwrite(g_bytes_get_data(hashes, NULL), 1, g_bytes_get_size(hashes), out);
        written += g_bytes_get_size(hashes);
    }
    /* After a power cut, a file of the right size but without its bytes would block nothing. */
    if (fflush(out) == 0)
        fdatasync(fileno(out));
    return true;
}

bool host_list_file_fetch(const HostList *list, Problem *problem)
{
    const int lock = state_file_lock("blocklist.lock", FETCH_WAIT, problem);
    if (lock < 0)
        return false;

    g_autoptr(HostListFile) present = host_list_file_open(list->name);
    g_autofree char *name = file_name(list->name);
    const bool is_here =
        host_list_file_is(present, list) || state_file_replace(name, write_list, list, problem);
    close(lock);
    return is_here;
}

void host_list_file_remove(const char *name)
{
    g_autofree char *path = file_path(name);
    unlink(path);
}
