#include "cli/process/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "base/memory.h"

enum { MOST_LINKS = 40 };

static _Atomic(const char *) unfinished[2];

void replacement_abandon_all(void) {
    for (size_t i = 0; i < LENGTH(unfinished); i++) {
        const char *temporary = atomic_exchange(&unfinished[i], NULL);
        if (temporary)
            unlink(temporary);
    }
}

static void swap_unfinished(const char *from, const char *to) {
    unfinished[unfinished[0] == from ? 0 : 1] = to;
}

static bool refuse(const Replacement *file, Error *error) {
    return error_set(error, "cannot write %s: %s", file->path, strerror(errno));
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* `path` from the root. Its last part need not exist, and is not followed. */
static char *resolve_folder(const char *path) {
    char *typed = memory_format("%.*s.", (int)(last_part(path) - path), path);
    char *folder = realpath(typed, NULL);
    char *target = folder ? memory_format("%s/%s", folder, last_part(path)) : NULL;
    free(folder);
    free(typed);
    return target;
}

/* N if the resolved path is /dev/fd/N, else -1. */
static int descriptor_named(const char *target) {
    char *listed = memory_format("/dev/fd/%s", last_part(target));
    char *resolved = resolve_folder(listed);
    char *end = NULL;
    long number = strtol(last_part(target), &end, 10);
    bool named = resolved && strcmp(resolved, target) == 0 && end > last_part(target) && !*end &&
                 number <= INT_MAX;
    free(resolved);
    free(listed);
    return named ? (int)number : -1;
}

/* As realpath(), but a link may dangle, and the way ends at the name of a descriptor. */
static char *follow_links(const char *path) {
    char *target = resolve_folder(path);
    for (int links = 0; target && links < MOST_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = descriptor_named(target) < 0 ? readlink(target, link, sizeof link) : 0;
        if (length <= 0)
            return target;
        int folder_length = *link == '/' ? 0 : (int)(last_part(target) - target);
        char *next = memory_format("%.*s%.*s", folder_length, target, (int)length, link);
        free(target);
        target = resolve_folder(next);
        free(next);
    }
    errno = target ? ELOOP : errno;
    free(target);
    return NULL;
}

/* POSIX has no call for access control lists. Linux keeps one as an attribute. */
static bool copy_access_list(const char *path, int descriptor) {
#ifdef __linux__
    static const char NAME[] = "system.posix_acl_access";
    static char list[1 << 16];
    ssize_t length = getxattr(path, NAME, list, sizeof list);
    if (length >= 0)
        return fsetxattr(descriptor, NAME, list, (size_t)length, 0) == 0;
    fremovexattr(descriptor, NAME); /* which the folder may have handed down */
#endif
    (void)path, (void)descriptor;
    return true;
}

/* Only root may give a file away, and some file systems have no modes: no reason to fail. */
static bool copy_permissions(const char *path, const struct stat *old, int descriptor) {
    bool grouped = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                   fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    (void)grouped;
    (void)fchmod(descriptor, old->st_mode & 0777);
    return copy_access_list(path, descriptor);
}

/* No signal may come between making the file and noting it for removal. */
static int make_temporary(Replacement *file) {
    int folder_length = (int)(last_part(file->target) - file->target);
    char *name = memory_format("%.*s.emfit-XXXXXX", folder_length, file->target);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int descriptor = mkstemp(name);
    if (descriptor >= 0)
        swap_unfinished(NULL, file->temporary = name);
    else
        free(name);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

/* emfit's own descriptors are marked close-on-exec, as no inherited one can be. So /dev/fd/3 is
 * not taken for the other file of the two. */
static bool open_stream(Replacement *file, int descriptor, Error *error) {
    if (descriptor < 0)
        return refuse(file, error);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    file->stream = fdopen(descriptor, "w");
    if (file->stream)
        return true;
    refuse(file, error);
    close(descriptor);
    return false;
}

bool replacement_open(Replacement *file, const char *path, Error *error) {
    struct stat old;
    *file = (Replacement){.path = path};
    if (!path)
        return true;
    file->target = follow_links(path);
    if (!file->target)
        return refuse(file, error);
    int inherited = descriptor_named(file->target);
    if (inherited >= 0)
        return open_stream(file, dup(fcntl(inherited, F_GETFD) == 0 ? inherited : -1), error);
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return open_stream(file, open(path, O_WRONLY), error);
    if (exists && access(path, W_OK) != 0)
        return refuse(file, error);
    if (!open_stream(file, make_temporary(file), error))
        return false;
    if (exists)
        return copy_permissions(path, &old, fileno(file->stream)) || refuse(file, error);
    (void)fchmod(fileno(file->stream), new_file_mode());
    return true;
}

bool replacement_close(Replacement *file, Error *error) {
    FILE *stream = file->stream;
    if (!stream)
        return true;
    file->stream = NULL;
    bool written = (fflush(stream) == 0 && !ferror(stream) &&
                    (!file->temporary || fsync(fileno(stream)) == 0)) ||
                   refuse(file, error);
    return (fclose(stream) == 0 && written) || (written && refuse(file, error));
}

static void forget_temporary(Replacement *file) {
    swap_unfinished(file->temporary, NULL);
    free(file->temporary);
    file->temporary = NULL;
}

bool replacement_commit(Replacement *file, Error *error) {
    if (!file->temporary)
        return true;
    if (rename(file->temporary, file->target) != 0)
        return refuse(file, error);
    forget_temporary(file);
    return true;
}

void replacement_free(Replacement *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary) {
        unlink(file->temporary);
        forget_temporary(file);
    }
    free(file->target);
    *file = (Replacement){0};
}
