/* The bytes of a file or a pipe, with gzip undone. Messages from src/read open with its name. */
#pragma once

#include "base/error.h"

typedef struct Source Source;

/* "-" is standard input. `path` must outlive the source. Returns NULL on failure. */
MUST_USE Source *source_open(const char *path, Error *error);

/* Call before reading a source that will be read twice: copies a pipe to a temporary file. */
MUST_USE bool source_keep(Source *source, Error *error);

/* Accepts NULL. */
void source_close(Source *source);
