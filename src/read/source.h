/* The bytes of a file or a pipe, with gzip undone. Messages from src/read open with its name. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef struct Source Source;

/* "-" is standard input. `path` must outlive the source. Returns NULL on failure. */
MUST_USE Source *source_open(const char *path, Error *error);

/* What messages call the source at `path`. */
const char *source_name_of(const char *path);

/* Call before reading a source that will be read twice: copies a pipe to a temporary file. */
MUST_USE bool source_keep(Source *source, Error *error);

/* Accepts NULL. */
void source_close(Source *source);

/* ---- For the readers. */

const char *source_name(const Source *source);

/* Goes back to the first byte, which a pipe can do only if it was kept. */
MUST_USE bool source_restart(Source *source, Error *error);

/* Appends `count` bytes, or fewer at the end, and pads the buffer. */
MUST_USE bool source_read(Source *source, Buffer *buffer, size_t count, Error *error);
MUST_USE bool source_read_rest(Source *source, Buffer *buffer, Error *error);
bool source_ended(const Source *source);

/* As source_keep(), for a source of which `consumed` is all that has been read. */
MUST_USE bool source_keep_after(Source *source, Span consumed, Error *error);

/* How far reading has come. `total` is 0 for a pipe. */
void source_position(const Source *source, size_t *done, size_t *total);
