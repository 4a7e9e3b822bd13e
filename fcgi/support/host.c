#include "support/host.h"

#include "support/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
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

int host_try_lock(const char *name)
{
    const int file = host_open(name);

    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) != 0) {
        close(file);
        return -1;
    }
    return file;
}
