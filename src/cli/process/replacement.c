#include "cli/process/replacement.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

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

/* realpath() for a file that is not there yet. */
static char *future_realpath(const char *path) {
    char *typed = memory_format("%.*s.", (int)(last_part(path) - path), path);
    char *folder = realpath(typed, NULL);
    char *target = folder ? memory_format("%s/%s", folder, last_part(path)) : NULL;
    free(folder);
    free(typed);
    return target;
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

bool replacement_open(Replacement *file, const char *path, Error *error) {
    struct stat old;
    *file = (Replacement){.path = path};
    if (!path)
        return true;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return (file->stream = fopen(path, "w")) || refuse(file, error);
    file->target = exists ? realpath(path, NULL) : future_realpath(path);
    if (!file->target || (exists && access(path, W_OK) != 0))
        return refuse(file, error);
    int descriptor = make_temporary(file);
    if (descriptor < 0)
        return refuse(file, error);
    file->stream = memory_checked(fdopen(descriptor, "w"));
    /* Some file systems have no modes, which is no reason to fail. */
    (void)fchmod(descriptor, exists ? old.st_mode & 0777 : new_file_mode());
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
