#include "read/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "read/bytes/padded.h"

enum { BLOCK_BYTES = 1 << 18, PIPE_BYTES = 1 << 20 };

struct Source {
    const char *name;
    int descriptor;
    bool seekable;
    off_t start, size; /* if seekable */
    gzFile stream;     /* on a copy of the descriptor; NULL until the first read */
    size_t consumed;
    char last; /* of those bytes */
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
    if (source->stream)
        gzclose(source->stream);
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

/* bgzip writes whole gzip members, so an interrupted file is valid gzip. It then lacks the empty
 * member that bgzip ends with, and nearly always stops within a line. */
static bool is_cut_bgzip(const Source *source) {
    enum { SUBFIELD_AT = 12, TRAILER_BYTES = 8 };
    char subfield[4];
    char trailer[TRAILER_BYTES];
    return source->ended && source->seekable && source->last != '\n' && !gzdirect(source->stream) &&
           pread(source->descriptor, subfield, sizeof subfield, source->start + SUBFIELD_AT) ==
               sizeof subfield &&
           memcmp(subfield, "BC\2", sizeof subfield) == 0 &&
           pread(source->descriptor, trailer, sizeof trailer, source->size - TRAILER_BYTES) ==
               sizeof trailer &&
           memcmp(trailer, (char[TRAILER_BYTES]){0}, sizeof trailer) != 0;
}

/* A stream that is cut short reads like one that has ended, so zlib is always asked. */
static bool check_stream(const Source *source, Error *error) {
    int status = Z_OK;
    gzerror(source->stream, &status);
    if (status == Z_OK && !is_cut_bgzip(source))
        return true;
    if (status == Z_ERRNO)
        return fail_with_errno(source, error);
    if (status == Z_MEM_ERROR)
        memory_checked(NULL);
    return error_set(error, "%s: the gzip data is %s; copy or compress the file again",
                     source->name, status == Z_DATA_ERROR ? "damaged" : "truncated");
}

bool source_read(Source *source, Buffer *buffer, size_t count, Error *error) {
    if (!source->stream) {
        int copy = dup(source->descriptor);
        if (copy < 0)
            return fail_with_errno(source, error);
        source->stream = memory_checked(gzdopen(copy, "r"));
    }
    char *room = padded_room(buffer, count);
    size_t got = source->ended ? 0 : gzfread(room, 1, count, source->stream);
    padded_set_length(buffer, buffer->length + got);
    source->consumed += got;
    if (got > 0)
        source->last = room[got - 1];
    source->ended = got < count;
    return check_stream(source, error);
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
    *done = source->seekable ? (size_t)gzoffset(source->stream) : source->consumed;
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
