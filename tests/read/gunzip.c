/* gzip(1) makes the members, and they arrive in pieces, as they may from a pipe. */
#include "read/bytes/gunzip.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/span.h"
#include "support/command.h"

enum { ROOM = 1 << 13 };

/* Members with a name, with codes of their own, with fixed codes, empty, and with an extra field.
 */
static Span make_members(char *bytes) {
    command_output("seq 400 >a; echo 401 >b; seq 402 420 >c; cat a b c >plain; "
                   "{ gzip -c a b; gzip </dev/null; "
                   "printf '\\37\\213\\10\\4\\0\\0\\0\\0\\0\\377\\6\\0XY\\2\\0ab'; "
                   "gzip -n <c | tail -c +11; } >all.gz; gzip -dc all.gz | cmp - plain");
    FILE *file = fopen(command_path("all.gz"), "rb");
    ck_assert_ptr_nonnull(file);
    size_t length = fread(bytes, 1, ROOM, file);
    fclose(file);
    return (Span){bytes, length};
}

/* What came out, or NULL if it was refused. Each read of this kind of socket gets one piece. */
static const char *inflate_in_pieces(Span bytes, size_t piece) {
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    if (fork() == 0) {
        close(ends[0]);
        for (size_t at = 0; at < bytes.length; at += piece)
            if (write(ends[1], bytes.text + at,
                      bytes.length - at < piece ? bytes.length - at : piece) < 0)
                break;
        _exit(0);
    }
    close(ends[1]);
    static char text[2 * ROOM + 1];
    Gunzip *gunzip = gunzip_new(ends[0]);
    const char *problem = NULL;
    size_t length = 0;
    for (size_t got = piece; !problem && got == piece && length < ROOM; length += got)
        problem = gunzip_read(gunzip, text + length, piece, &got);
    text[length] = '\0';
    gunzip_free(gunzip);
    close(ends[0]);
    wait(NULL);
    return problem ? NULL : text;
}

TEST(pieces_of_any_size_give_the_whole_text) {
    char room[ROOM];
    Span bytes = make_members(room);
    for (size_t piece = 1; piece <= 64; piece++)
        ck_assert_pstr_eq(inflate_in_pieces(bytes, piece), command_read("plain"));
}

TEST(only_a_cut_between_members_passes) {
    char room[ROOM];
    Span bytes = make_members(room);
    int passed = 0;
    for (size_t length = 2; length <= bytes.length; length++)
        passed += inflate_in_pieces((Span){room, length}, 100) != NULL;
    ck_assert_int_eq(passed, 4);
}

/* A name or a date may change unnoticed. Without its first two bytes, the data is not gzip. */
TEST(a_wrong_bit_never_gives_other_text) {
    char room[ROOM];
    Span bytes = make_members(room);
    const char *plain = command_read("plain");
    for (size_t at = 2; at < bytes.length; at++) {
        room[at] = (char)(room[at] ^ (1 << at % 8));
        const char *text = inflate_in_pieces(bytes, 100);
        ck_assert_msg(!text || strcmp(text, plain) == 0, "byte %zu", at);
        room[at] = (char)(room[at] ^ (1 << at % 8));
    }
}
