#include "read/bytes/gunzip.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/text.h"

enum { INPUT_BYTES = 1 << 16, MAGIC_BYTES = 2, GZIP_ONLY = 16 };

static const char TRUNCATED[] = "the gzip data is truncated; copy or compress the file again";
static const char DAMAGED[] = "the gzip data is damaged; copy or compress the file again";
static const char FOLLOWED[] = "other bytes follow the end of the gzip data; compress each part "
                               "before joining them, or compress the file again";

typedef enum { UNOPENED, PLAIN, IN_MEMBER, AFTER_MEMBER, FINISHED } Stage;

struct Gunzip {
    int descriptor;
    size_t offset;
    bool drained;
    const char *problem;
    Stage stage;
    z_stream stream;
    gz_header header;
    Bytef extra[4]; /* the start of the member's extra field, where bgzip signs its blocks */
    Bytef *input;   /* [INPUT_BYTES] */
};

Gunzip *gunzip_new(int descriptor) {
    Gunzip *gunzip = NEW(Gunzip, 1);
    gunzip->descriptor = descriptor;
    gunzip->stream.next_in = gunzip->input = memory_resize(NULL, INPUT_BYTES, 1);
    return gunzip;
}

void gunzip_free(Gunzip *gunzip) {
    if (!gunzip)
        return;
    inflateEnd(&gunzip->stream);
    free(gunzip->input);
    free(gunzip);
}

size_t gunzip_offset(const Gunzip *gunzip) {
    return gunzip->offset - gunzip->stream.avail_in;
}

static size_t read_some(Gunzip *gunzip, Bytef *out, size_t count) {
    ssize_t got = gunzip->drained ? 0 : read(gunzip->descriptor, out, count);
    if (got < 0 && errno != EINTR)
        gunzip->problem = strerror(errno);
    gunzip->drained = got == 0 || gunzip->problem;
    size_t length = got > 0 ? (size_t)got : 0;
    gunzip->offset += length;
    return length;
}

/* Whether `count` bytes of input could be brought to hand. */
static bool have_input(Gunzip *gunzip, size_t count) {
    z_stream *stream = &gunzip->stream;
    while (stream->avail_in < count && !gunzip->drained) {
        stream->next_in = memmove(gunzip->input, stream->next_in, stream->avail_in);
        stream->avail_in += (uInt)read_some(gunzip, gunzip->input + stream->avail_in,
                                            INPUT_BYTES - stream->avail_in);
    }
    return stream->avail_in >= count;
}

static bool open_member(Gunzip *gunzip) {
    z_stream *stream = &gunzip->stream;
    if (!have_input(gunzip, MAGIC_BYTES) || memcmp(stream->next_in, "\x1f\x8b", MAGIC_BYTES) != 0)
        return false;
    if ((stream->state ? inflateReset(stream) : inflateInit2(stream, GZIP_ONLY + MAX_WBITS)) !=
        Z_OK)
        memory_checked(NULL);
    memset(gunzip->extra, 0, sizeof gunzip->extra);
    gunzip->header = (gz_header){.extra = gunzip->extra, .extra_max = sizeof gunzip->extra};
    inflateGetHeader(stream, &gunzip->header);
    return true;
}

static void fail(Gunzip *gunzip, const char *problem) {
    gunzip->problem = gunzip->problem ? gunzip->problem : problem;
}

static void inflate_some(Gunzip *gunzip) {
    have_input(gunzip, 1);
    int status = inflate(&gunzip->stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR)
        memory_checked(NULL);
    if (status == Z_STREAM_END)
        gunzip->stage = AFTER_MEMBER;
    else if (status != Z_OK)
        fail(gunzip, status == Z_BUF_ERROR ? TRUNCATED : DAMAGED);
}

/* Zeros and blank lines may pad the end. Each block of bgzip is a whole member, so only the empty
 * block that it ends with shows that none is missing. */
static Stage pass_to_next_member(Gunzip *gunzip) {
    z_stream *stream = &gunzip->stream;
    for (; have_input(gunzip, 1); stream->next_in++, stream->avail_in--) {
        if (open_member(gunzip))
            return IN_MEMBER;
        if (*stream->next_in && !text_is_line_end((char)*stream->next_in)) {
            fail(gunzip, FOLLOWED);
            break;
        }
    }
    if (memcmp(gunzip->extra, "BC\2", sizeof gunzip->extra) == 0 && stream->total_out > 0)
        fail(gunzip, TRUNCATED);
    return FINISHED;
}

static void copy_some(Gunzip *gunzip) {
    z_stream *stream = &gunzip->stream;
    uInt length = stream->avail_in < stream->avail_out ? stream->avail_in : stream->avail_out;
    memcpy(stream->next_out, stream->next_in, length);
    stream->next_in += length;
    stream->avail_in -= length;
    if (length == 0)
        length = (uInt)read_some(gunzip, stream->next_out, stream->avail_out);
    stream->next_out += length;
    stream->avail_out -= length;
    if (length == 0 && gunzip->drained)
        gunzip->stage = FINISHED;
}

const char *gunzip_read(Gunzip *gunzip, char *out, size_t count, size_t *got) {
    z_stream *stream = &gunzip->stream;
    stream->next_out = (Bytef *)out;
    for (*got = 0; *got < count && gunzip->stage != FINISHED && !gunzip->problem;
         *got = (size_t)((char *)stream->next_out - out)) {
        stream->avail_out = count - *got < INT_MAX ? (uInt)(count - *got) : INT_MAX;
        if (gunzip->stage == UNOPENED)
            gunzip->stage = open_member(gunzip) ? IN_MEMBER : PLAIN;
        else if (gunzip->stage == PLAIN)
            copy_some(gunzip);
        else if (gunzip->stage == IN_MEMBER)
            inflate_some(gunzip);
        else
            gunzip->stage = pass_to_next_member(gunzip);
    }
    return gunzip->problem;
}
