#include "read/bytes/gunzip.h"

#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

enum { INPUT_BYTES = 1 << 16, MAGIC_BYTES = 2 };

static const char TRUNCATED[] = "the gzip data is truncated; copy or compress the file again";
static const char DAMAGED[] = "the gzip data is damaged; copy or compress the file again";
static const char FOLLOWED[] = "other bytes follow the end of the gzip data; compress each part "
                               "before joining them, or compress the file again";

typedef enum { UNOPENED, PLAIN, IN_HEADER, IN_MEMBER, AFTER_MEMBER, FINISHED } Stage;
typedef struct inflate_state Stream;

struct Gunzip {
    int descriptor;
    size_t offset;
    bool drained;
    const char *problem;
    Stage stage;
    Stream stream;
    struct isal_gzip_header header;
    uint8_t extra[UINT16_MAX]; /* the member's extra field, where bgzip signs its blocks */
    uint8_t input[INPUT_BYTES];
};

Gunzip *gunzip_new(int descriptor) {
    Gunzip *gunzip = NEW(Gunzip, 1);
    gunzip->descriptor = descriptor;
    isal_inflate_init(&gunzip->stream);
    gunzip->stream.next_in = gunzip->input;
    return gunzip;
}

void gunzip_free(Gunzip *gunzip) {
    free(gunzip);
}

size_t gunzip_offset(const Gunzip *gunzip) {
    return gunzip->offset - gunzip->stream.avail_in;
}

static size_t read_some(Gunzip *gunzip, uint8_t *out, size_t count) {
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
    Stream *stream = &gunzip->stream;
    while (stream->avail_in < count && !gunzip->drained) {
        stream->next_in = memmove(gunzip->input, stream->next_in, stream->avail_in);
        stream->avail_in += (uint32_t)read_some(gunzip, gunzip->input + stream->avail_in,
                                                INPUT_BYTES - stream->avail_in);
    }
    return stream->avail_in >= count;
}

static bool open_member(Gunzip *gunzip) {
    Stream *stream = &gunzip->stream;
    if (!have_input(gunzip, MAGIC_BYTES) || memcmp(stream->next_in, "\x1f\x8b", MAGIC_BYTES) != 0)
        return false;
    isal_inflate_reset(stream);
    stream->crc_flag = ISAL_GZIP_NO_HDR_VER;
    gunzip->header = (struct isal_gzip_header){.extra = gunzip->extra, .extra_buf_len = UINT16_MAX};
    return true;
}

static void fail(Gunzip *gunzip, const char *problem) {
    gunzip->problem = gunzip->problem ? gunzip->problem : problem;
}

/* isal_inflate() would read the header too, but loses its place in one that comes in pieces. */
static void read_header(Gunzip *gunzip) {
    bool fed = have_input(gunzip, 1);
    int status = isal_read_gzip_header(&gunzip->stream, &gunzip->header);
    if (status == ISAL_DECOMP_OK)
        gunzip->stage = IN_MEMBER;
    else if (status != ISAL_END_INPUT || !fed)
        fail(gunzip, status == ISAL_END_INPUT ? TRUNCATED : DAMAGED);
}

static void inflate_some(Gunzip *gunzip) {
    Stream *stream = &gunzip->stream;
    bool fed = have_input(gunzip, 1);
    if (isal_inflate(stream) != ISAL_DECOMP_OK)
        fail(gunzip, DAMAGED);
    else if (stream->block_state == ISAL_BLOCK_FINISH)
        gunzip->stage = AFTER_MEMBER;
    else if (!fed && stream->avail_out > 0)
        fail(gunzip, TRUNCATED);
}

static bool is_bgzip_block(const Gunzip *gunzip) {
    static const char SIGNATURE[] = "BC\2";
    return gunzip->header.extra_len >= sizeof SIGNATURE &&
           memcmp(gunzip->extra, SIGNATURE, sizeof SIGNATURE) == 0;
}

/* Zeros and blank lines may pad the end. Each block of bgzip is a whole member, so only the empty
 * block that it ends with shows that none is missing. */
static Stage pass_to_next_member(Gunzip *gunzip) {
    Stream *stream = &gunzip->stream;
    for (; have_input(gunzip, 1); stream->next_in++, stream->avail_in--) {
        if (open_member(gunzip))
            return IN_HEADER;
        if (*stream->next_in && !text_is_line_end((char)*stream->next_in)) {
            fail(gunzip, FOLLOWED);
            break;
        }
    }
    if (is_bgzip_block(gunzip) && stream->total_out > 0)
        fail(gunzip, TRUNCATED);
    return FINISHED;
}

static void copy_some(Gunzip *gunzip) {
    Stream *stream = &gunzip->stream;
    uint32_t length = stream->avail_in < stream->avail_out ? stream->avail_in : stream->avail_out;
    memcpy(stream->next_out, stream->next_in, length);
    stream->next_in += length;
    stream->avail_in -= length;
    if (length == 0)
        length = (uint32_t)read_some(gunzip, stream->next_out, stream->avail_out);
    stream->next_out += length;
    stream->avail_out -= length;
    if (length == 0 && gunzip->drained)
        gunzip->stage = FINISHED;
}

const char *gunzip_read(Gunzip *gunzip, char *out, size_t count, size_t *got) {
    Stream *stream = &gunzip->stream;
    stream->next_out = (uint8_t *)out;
    for (*got = 0; *got < count && gunzip->stage != FINISHED && !gunzip->problem;
         *got = (size_t)((char *)stream->next_out - out)) {
        stream->avail_out = count - *got < INT_MAX ? (uint32_t)(count - *got) : INT_MAX;
        if (gunzip->stage == UNOPENED)
            gunzip->stage = open_member(gunzip) ? IN_HEADER : PLAIN;
        else if (gunzip->stage == PLAIN)
            copy_some(gunzip);
        else if (gunzip->stage == IN_HEADER)
            read_header(gunzip);
        else if (gunzip->stage == IN_MEMBER)
            inflate_some(gunzip);
        else
            gunzip->stage = pass_to_next_member(gunzip);
    }
    return gunzip->problem;
}
