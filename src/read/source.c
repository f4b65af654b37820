#include "read/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "read/bytes/gunzip.h"
#include "read/bytes/padded.h"

enum { BLOCK_BYTES = 1 << 18, PIPE_BYTES = 1 << 20 };

struct Source {
    const char *name;
    int descriptor;
    bool seekable;
    off_t start, size; /* if seekable */
    Gunzip *stream;    /* NULL until the first read */
    size_t consumed;
    bool ended;
};

static bool fail_with_errno(const Source *source, Error *error) {
    return error_set(error, "%s: %s", source->name, strerror(errno));
}

static bool open_descriptor(Source *source, const char *path, Error *error) {
    struct stat status;
    source->descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0)
        return fail_with_errno(source, error);
    if (S_ISDIR(status.st_mode))
        return error_set(error, "%s: is a directory; name the files in it", source->name);
    source->seekable = S_ISREG(status.st_mode);
    if (source->seekable) {
        source->start = lseek(source->descriptor, 0, SEEK_CUR);
        source->size = status.st_size;
    }
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(status.st_mode)) /* lets the writer run ahead while a chunk is converted */
        (void)fcntl(source->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
#endif
    return true;
}

const char *source_name_of(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

Source *source_open(const char *path, Error *error) {
    Source *source = NEW(Source, 1);
    source->name = source_name_of(path);
    if (open_descriptor(source, path, error))
        return source;
    source_close(source);
    return NULL;
}

static void close_stream(Source *source) {
    gunzip_free(source->stream);
    source->stream = NULL;
    source->consumed = 0;
    source->ended = false;
}

void source_close(Source *source) {
    if (!source)
        return;
    close_stream(source);
    if (source->descriptor >= 0)
        close(source->descriptor);
    free(source);
}

const char *source_name(const Source *source) {
    return source->name;
}

bool source_restart(Source *source, Error *error) {
    if (!source->stream)
        return true;
    close_stream(source);
    return lseek(source->descriptor, source->start, SEEK_SET) >= 0 ||
           fail_with_errno(source, error);
}

bool source_read(Source *source, Buffer *buffer, size_t count, Error *error) {
    if (!source->stream)
        source->stream = gunzip_new(source->descriptor);
    size_t got = 0;
    const char *problem = gunzip_read(source->stream, padded_room(buffer, count), count, &got);
    padded_set_length(buffer, buffer->length + got);
    source->consumed += got;
    source->ended = got < count;
    return !problem || error_set(error, "%s: %s", source->name, problem);
}

bool source_read_rest(Source *source, Buffer *buffer, Error *error) {
    while (!source->ended)
        if (!source_read(source, buffer, BLOCK_BYTES, error))
            return false;
    return true;
}

bool source_ended(const Source *source) {
    return source->ended;
}

void source_position(const Source *source, size_t *done, size_t *total) {
    *total = (size_t)source->size;
    *done = source->seekable ? gunzip_offset(source->stream) : source->consumed;
}

/* ---- Keeping a pipe. */

static bool fail_to_spool(const Source *source, Error *error) {
    return error_set(error, "%s: cannot copy it to a temporary file (TMPDIR says where): %s",
                     source->name, strerror(errno));
}

/* A file with no name, which vanishes however the process ends. */
static int open_spool(void) {
    const char *folder = getenv("TMPDIR");
    char *path = memory_format("%s/emfit-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int spool = mkstemp(path);
    if (spool >= 0)
        unlink(path);
    free(path);
    return spool;
}

static bool write_spool(const Source *source, int spool, Span bytes, Error *error) {
    for (size_t done = 0; done < bytes.length;) {
        ssize_t written = write(spool, bytes.text + done, bytes.length - done);
        if (written < 0)
            return fail_to_spool(source, error);
        done += (size_t)written;
    }
    return true;
}

bool source_keep_after(Source *source, Span consumed, Error *error) {
    if (source->seekable)
        return true;
    int spool = open_spool();
    if (spool < 0)
        return fail_to_spool(source, error);
    Buffer block = {0};
    bool copied = write_spool(source, spool, consumed, error);
    for (; copied && !source->ended; block.length = 0)
        copied = source_read(source, &block, BLOCK_BYTES, error) &&
                 write_spool(source, spool, buffer_span(&block), error);
    buffer_free(&block);
    source->size = (off_t)source->consumed;
    close_stream(source);
    close(source->descriptor);
    source->descriptor = spool;
    source->seekable = true;
    return copied && (lseek(spool, 0, SEEK_SET) == 0 || fail_to_spool(source, error));
}

bool source_keep(Source *source, Error *error) {
    return source_keep_after(source, span_of(""), error);
}
