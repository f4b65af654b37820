/* A file that is replaced whole or not at all. It is written under a temporary name beside its
 * target, which goes if the process exits or is interrupted first. At most two may be open. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* {0} stands for no file, and every function accepts it. */
typedef struct {
    const char *path;
    FILE *stream;
    char *target;    /* `path` from the root, past any symbolic link */
    char *temporary; /* NULL for a device, a pipe or /dev/fd/N, which is written directly */
} Replacement;

MUST_USE bool replacement_open(Replacement *file, const char *path, Error *error);

/* Brings the bytes to the disk. Close every file before committing any. */
MUST_USE bool replacement_close(Replacement *file, Error *error);
MUST_USE bool replacement_commit(Replacement *file, Error *error);

/* Leaves the target as it was, unless the file was committed. */
void replacement_free(Replacement *file);

/* Safe in a signal handler. */
void replacement_abandon_all(void);
