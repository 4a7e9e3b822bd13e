/* Making, listing and removing the files of the journal. */
#include "clicks/segment_files.h"

#include "support/host.h"
#include "support/log.h"
#include "support/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sodium.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "journal"
#define SEGMENT_SUFFIX ".clicks"
/* Its name until it is locked and has a header, so that no reader meets half a segment. */
#define DRAFT_SUFFIX ".new"

enum {
    MEGABYTE = 1 << 20,
    /* A small journal gets small segments, since each worker holds two. */
    MIN_SEGMENTS_IN_JOURNAL = 64,
    SEGMENT_MIN_BYTES = 16 << 10,
    ABANDONED_DRAFT_SECONDS = 60,
};

static char *path_of(const SegmentName *name, const char *suffix)
{
    g_autofree char *relative = g_strconcat(FOLDER "/", name->text, suffix, NULL);
    return host_path(relative);
}

static bool fail(Problem *problem, const char *action, const char *path, int error)
{
    return problem_set(problem, PROBLEM_UNAVAILABLE, "cannot %s %s: %s", action, path,
                       g_strerror(error));
}

bool segment_files_prepare(Problem *problem)
{
    g_autofree char *folder = host_path(FOLDER);
    return g_mkdir_with_parents(folder, 0700) == 0 || fail(problem, "make", folder, errno);
}

/* Also removes the drafts of workers that died while making them. */
static int64_t measure_folder(const char *folder)
{
    int64_t bytes = 0;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        struct stat status;
        if (stat(path, &status) != 0)
            continue;
        if (g_str_has_suffix(entry, DRAFT_SUFFIX) &&
            status.st_mtime < time(NULL) - ABANDONED_DRAFT_SECONDS)
            unlink(path);
        else
            bytes += status.st_size;
    }
    return bytes;
}

/* Writing to a hole on a full disk would raise SIGBUS, so the space is taken first. */
static void *map_draft(int descriptor, uint32_t size, Problem *problem)
{
    g_autofree char *folder = host_path(FOLDER);
    /* Measuring after the draft has its size keeps two workers from taking the same last room. */
    int error = flock(descriptor, LOCK_EX) || ftruncate(descriptor, size) ? errno : 0;
    if (!error && measure_folder(folder) > settings->clicks.journal_megabytes * MEGABYTE) {
        problem_set(problem, PROBLEM_UNAVAILABLE,
                    "the journal is full (clicks.journal_megabytes is %" PRId64 ")",
                    settings->clicks.journal_megabytes);
        return NULL;
    }
    if (!error)
        error = posix_fallocate(descriptor, 0, size);
    if (!error) {
        void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        if (bytes != MAP_FAILED)
            return bytes;
        error = errno;
    }
    fail(problem, "add to the journal in", folder, error);
    return NULL;
}

OpenSegment *segment_create(Problem *problem)
{
    SegmentName name;
    uint64_t random = 0;
    randombytes_buf(&random, sizeof random);
    g_snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64,
               (uint64_t)g_get_real_time(), random);
    int64_t share = settings->clicks.journal_megabytes * MEGABYTE / MIN_SEGMENTS_IN_JOURNAL;
    uint32_t size = (uint32_t)CLAMP(share, SEGMENT_MIN_BYTES, SEGMENT_MAX_BYTES);

    g_autofree char *draft = path_of(&name, DRAFT_SUFFIX);
    g_autofree char *path = path_of(&name, SEGMENT_SUFFIX);
    g_autofree char *folder = host_path(FOLDER);
    int descriptor = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        fail(problem, "add to the journal in", folder, errno);
        return NULL;
    }
    void *bytes = map_draft(descriptor, size, problem);
    if (bytes) {
        g_autofree OpenSegment *segment = g_new(OpenSegment, 1);
        segment->descriptor = descriptor;
        segment_begin(&segment->writer, name, bytes, size);
        if (rename(draft, path) == 0)
            return g_steal_pointer(&segment);
        fail(problem, "add to the journal in", folder, errno);
        munmap(bytes, size);
    }
    unlink(draft);
    close(descriptor);
    return NULL;
}

void segment_close(OpenSegment *segment)
{
    if (!segment)
        return;
    SegmentHeader *header = (SegmentHeader *)segment->writer.bytes;
    Problem ignored = {0}; /* a fold would remove it too */
    if (atomic_load(&header->length) == sizeof *header)
        segment_file_remove(&segment->writer.name, &ignored);
    munmap(segment->writer.bytes, segment->writer.size);
    close(segment->descriptor);
    g_free(segment);
}

/* False if the file must be left alone. */
static bool inspect(int descriptor, SegmentFile *file)
{
    /* Asked first, so that the length of a closed segment is final. */
    file->is_closed = flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    /* Without a sound header, the checksums and MySQL's markers still tell all that matters. */
    file->length = (uint32_t)CLAMP(status.st_size, (off_t)sizeof(SegmentHeader), SEGMENT_MAX_BYTES);
    for (Fold fold = 0; fold < FOLD_COUNT; fold++)
        file->folded_to[fold] = sizeof(SegmentHeader);
    if (status.st_size < (off_t)sizeof(SegmentHeader))
        return file->is_closed;

    /* read() does not promise to see the writer's atomic stores whole and in order. */
    SegmentHeader *header = mmap(NULL, sizeof *header, PROT_READ, MAP_SHARED, descriptor, 0);
    if (header == MAP_FAILED)
        return false;
    bool is_sound = memcmp(header->magic, SEGMENT_MAGIC, sizeof header->magic) == 0;
    bool is_readable = is_sound ? header->version == SEGMENT_VERSION : file->is_closed;
    if (is_sound && !is_readable)
        log_error("journal segment %s has format %u, and waits for a Linklet that reads it",
                  file->name.text, header->version);
    uint32_t length = atomic_load(&header->length);
    if (is_sound && length >= sizeof *header && length <= SEGMENT_MAX_BYTES) {
        file->length = length;
        file->clicks = atomic_load(&header->clicks);
        for (Fold fold = 0; fold < FOLD_COUNT; fold++)
            file->folded_to[fold] = CLAMP(header->folded_to[fold], sizeof *header, length);
    }
    munmap(header, sizeof *header);
    return is_readable;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const SegmentFile *)a)->name.text, ((const SegmentFile *)b)->name.text);
}

GArray *segment_files_list(Problem *problem)
{
    g_autofree char *folder = host_path(FOLDER);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &error);
    if (!entries) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "%s", error->message);
        return NULL;
    }
    GArray *files = g_array_new(false, false, sizeof(SegmentFile));
    for (const char *entry; (entry = g_dir_read_name(entries));) {
        if (strspn(entry, "0123456789abcdef") != SEGMENT_NAME_LENGTH ||
            !g_str_equal(entry + SEGMENT_NAME_LENGTH, SEGMENT_SUFFIX))
            continue;
        SegmentFile file = {0};
        memcpy(file.name.text, entry, SEGMENT_NAME_LENGTH);
        g_autofree char *path = path_of(&file.name, SEGMENT_SUFFIX);
        int descriptor = open(path, O_RDONLY | O_CLOEXEC);
        if (descriptor < 0) {
            if (errno != ENOENT)
                log_error("cannot read %s: %s", path, g_strerror(errno));
            continue;
        }
        if (inspect(descriptor, &file))
            g_array_append_val(files, file);
        close(descriptor);
    }
    g_array_sort(files, compare_names);
    return files;
}

uint64_t segment_files_waiting(const GArray *files, Fold fold)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < files->len; i++) {
        const SegmentFile *file = &g_array_index(files, SegmentFile, i);
        bytes += file->length - file->folded_to[fold];
    }
    return bytes;
}

bool segment_file_read(const SegmentName *name, uint8_t *bytes, uint32_t length, Problem *problem)
{
    g_autofree char *path = path_of(name, SEGMENT_SUFFIX);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail(problem, "read", path, errno);
    size_t filled = 0;
    ssize_t got = 1;
    while (filled < length && (got = read(descriptor, bytes + filled, length - filled)) > 0)
        filled += (size_t)got;
    int error = errno;
    close(descriptor);
    memset(bytes + filled, 0, length - filled);
    return got >= 0 || fail(problem, "read", path, error);
}

bool segment_file_note_folded(SegmentFile *file, Fold fold, uint32_t offset, Problem *problem)
{
    g_autofree char *path = path_of(&file->name, SEGMENT_SUFFIX);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail(problem, "write", path, errno);
    off_t place = (off_t)(offsetof(SegmentHeader, folded_to) + fold * sizeof offset);
    bool is_written = pwrite(descriptor, &offset, sizeof offset, place) == sizeof offset ||
                      fail(problem, "write", path, errno);
    close(descriptor);
    file->folded_to[fold] = MIN(offset, file->length);
    return is_written;
}

bool segment_file_remove(const SegmentName *name, Problem *problem)
{
    g_autofree char *path = path_of(name, SEGMENT_SUFFIX);
    return unlink(path) == 0 || errno == ENOENT || fail(problem, "remove", path, errno);
}
