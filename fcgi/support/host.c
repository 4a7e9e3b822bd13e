#include "support/host.h"

#include "support/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

char *host_path(const char *name)
{
    return g_build_filename(settings->site.state_dir, name, NULL);
}

int host_open(const char *name)
{
    g_autofree char *path = host_path(name);
    struct stat folder;

    (void)g_mkdir_with_parents(settings->site.state_dir, 0700);
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    /* What root makes with the command line must stay open to the workers. */
    if (file >= 0 && geteuid() == 0 && stat(settings->site.state_dir, &folder) == 0)
        (void)!fchown(file, folder.st_uid, folder.st_gid);
    return file;
}

void *host_map(const char *name, size_t size, Problem *problem)
{
    g_autofree char *path = host_path(name);
    const int file = host_open(name);
    /* Allocated now, since a store into a hole on a full disk raises SIGBUS. */
    int error = file < 0 ? errno : posix_fallocate(file, 0, (off_t)size);
    void *memory = NULL;

    if (!error) {
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        error = memory == MAP_FAILED ? errno : 0;
    }
    if (file >= 0)
        close(file);
    if (error) {
        problem_in_field(problem, PROBLEM_UNAVAILABLE, "site.state_dir", "cannot write %s: %s",
                         path, g_strerror(error));
        return NULL;
    }
    return memory;
}

/* Ids are used again, as after a reboot, so a note names its segment by more than that. */
typedef struct {
    int64_t id;
    int64_t size;
    int64_t maker;
    int64_t made_at;
} SegmentNote;

static SegmentNote describe_segment(int id)
{
    struct shmid_ds segment = {0};

    if (shmctl(id, IPC_STAT, &segment) != 0 || segment.shm_perm.cuid != geteuid())
        return (SegmentNote){.id = -1};
    return (SegmentNote){id, (int64_t)segment.shm_segsz, segment.shm_cpid, segment.shm_ctime};
}

static void *attach_segment(int id)
{
    void *memory = shmat(id, NULL, 0);
    return (intptr_t)memory == -1 ? NULL : memory;
}

static void *join_segment(int file, size_t size)
{
    SegmentNote noted = {0};

    if (pread(file, &noted, sizeof noted, 0) != sizeof noted || noted.size != (int64_t)size)
        return NULL;
    const SegmentNote found = describe_segment((int)noted.id);
    return memcmp(&found, &noted, sizeof noted) == 0 ? attach_segment((int)noted.id) : NULL;
}

/* System V's, because Linux lets others attach to one that is already marked for removal. So none
 * outlives its last user, however that ends. */
static void *make_segment(int file, size_t size)
{
    const int id = shmget(IPC_PRIVATE, size, 0600);
    void *memory = id < 0 ? NULL : attach_segment(id);

    if (id >= 0)
        shmctl(id, IPC_RMID, NULL);
    /* Without the note, as on a full disk, the next process makes its own. */
    if (memory)
        (void)!pwrite(file, (SegmentNote[]){describe_segment(id)}, sizeof(SegmentNote), 0);
    return memory;
}

void *host_share(const char *name, size_t size, Problem *problem)
{
    const int file = host_open(name);

    flock(file, LOCK_EX);
    void *memory = join_segment(file, size);
    if (!memory)
        memory = make_segment(file, size);
    /* Now, since a later fault on it would wait for any thread that is mapping memory, as a
     * password hash does for tens of milliseconds. */
    if (memory)
        madvise(memory, size, MADV_POPULATE_WRITE);
    else
        problem_set(problem, PROBLEM_UNAVAILABLE, "cannot get %zu MB of shared memory: %s",
                    size >> 20, g_strerror(errno));
    if (file >= 0)
        close(file);
    return memory;
}

int host_try_lock(const char *name)
{
    const int file = host_open(name);

    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) != 0) {
        close(file);
        return -1;
    }
    return file;
}
