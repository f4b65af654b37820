/* A file of the command line, which may be read more than once. */
#pragma once

#include <sys/stat.h>

#include "read/source.h"

typedef struct {
    const char *path;
    Source *source;    /* while it is open */
    bool kept;         /* a pipe's copy, which stays open until input_free() */
    struct stat first; /* as it was when first opened; zeros until then */
} Input;

/* Opens it from the start. Set `again` unless this is the last reading. NULL on failure. */
MUST_USE Source *input_open(Input *input, bool again, Error *error);
void input_close(Input *input);
void input_free(Input *input);

/* Fails if a file that is read twice is no longer as it was when first opened. */
MUST_USE bool input_check_unchanged(const Input *input, Error *error);

/* What messages call it. */
const char *input_name(const Input *input);

/* stat(), where "-" is standard input. */
bool input_stat(const char *path, struct stat *status);

/* Whether `file` is a regular file that one of `paths` leads to. */
bool input_among(const struct stat *file, const char *const *paths, size_t count);

/* A named file is opened anew each time, so that thousands of them need no descriptors. */
bool input_can_reopen(const char *path);
