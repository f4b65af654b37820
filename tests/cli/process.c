/* Signals, pipes, full disks and terminals. */
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <errno.h>
#include <sys/xattr.h>
#endif

#include "base/buffer.h"
#include "base/memory.h"
#include "support/command.h"

#define LONG_TRACE                                                                                 \
    "emfit data/coins.csv --init 0.6,0.5 --plain --tol 0 --max-iter 20000 --show trace"

static void assert_no_temporary_file(void) {
    ck_assert_str_eq(command_output("find . -name '.emfit-*'"), "");
}

static const char *const WRITERS[] = {"emfit data/coins.csv", "emfit data/coins.csv -f json",
                                      "emfit predict m.json data/coins.csv", "emfit --help",
                                      "emfit sample m.json -n 1e15 --size 5"};

TEST_EACH(a_failed_write_is_an_error, LENGTH(WRITERS)) {
    command_output("emfit data/coins.csv --save m.json");
    ASSERT_CONTAINS(command_refusal(1, "%s >/dev/full", WRITERS[_i]), "No space");
}

TEST(head_ends_the_work_quietly) {
    command_output("emfit data/coins.csv --save m.json");
    Command done = command_run("emfit sample m.json -n 1e15 --size 5 | emfit predict m.json "
                               "--successes 1 --trials 2 | head -2 | wc -l");
    ck_assert_str_eq(done.out, "2\n");
    ck_assert_str_eq(done.err, "");
}

TEST(head_does_not_cost_the_saved_model) {
    ck_assert_str_eq(command_run(LONG_TRACE " --save m.json | head -1").err, "");
    ASSERT_NEAR(json_number_at(json_lines(command_read("m.json")), "0/iterations"), 20000, 0);
}

static const char *const FAILURES[] = {
    "echo 'heads,tails\n1,x' | emfit --save m.json --plot fit.svg",
    "emfit data/coins.csv absent.csv --save m.json --plot fit.svg",
    "emfit data/coins.csv --save m.json --plot absent/fit.svg",
    "emfit data/coins.csv --save m.json >/dev/full",
    "emfit data/coins.csv --save m.json >&-",
    "ulimit -f 1; emfit data/coins.csv --init 0.6,0.5 --save m.json >/dev/null",
};

TEST_EACH(a_failure_leaves_the_old_file, LENGTH(FAILURES)) {
    command_write("m.json", "old");
    ck_assert_int_eq(command_run("%s", FAILURES[_i]).status, 1);
    ck_assert_str_eq(command_read("m.json"), "old");
    ck_assert_int_ne(access(command_path("fit.svg"), F_OK), 0);
    assert_no_temporary_file();
}

TEST(a_warning_with_stderr_closed_stays_out_of_the_model) {
    command_output("emfit data/coins.csv --init 0.5,0.5 --save m.json 2>&-");
    ASSERT_NEAR(json_number_at(json_lines(command_read("m.json")), "0/k"), 2, 0);
}

/* The sanitizers reserve terabytes of addresses, so they cannot start under such a limit. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if !defined(__SANITIZE_ADDRESS__) && !__has_feature(address_sanitizer)
TEST(running_out_of_memory_is_a_clear_error) {
    ASSERT_CONTAINS(command_refusal(1, "ulimit -v 100000; seq 100000000 | "
                                       "emfit -m gaussian -j 1 --save m.json"),
                    "out of memory");
    assert_no_temporary_file();
}
#endif

TEST(an_input_is_never_overwritten) {
    command_output("cp data/coins.csv in.csv && ln -s in.csv link.svg");
    ASSERT_CONTAINS(command_refusal(2, "emfit in.csv --save ./in.csv"), "overwrite");
    ASSERT_CONTAINS(command_refusal(2, "emfit --plot link.svg <in.csv"), "overwrite");
    ASSERT_CONTAINS(command_refusal(2, "emfit in.csv --show rows >>in.csv"), "also an input");
    command_output("cmp in.csv data/coins.csv");
}

TEST(saving_keeps_links_and_modes) {
    ck_assert_str_eq(command_output("umask 022; echo old >real; chmod 640 real; ln -s real link; "
                                    "emfit data/coins.csv --save link --plot new.svg >/dev/null; "
                                    "stat -c %%A link real new.svg"),
                     "lrwxrwxrwx\n-rw-r-----\n-rw-r--r--\n");
    ASSERT_CONTAINS(command_read("real"), "\"components\"");
    ASSERT_CONTAINS(command_read("new.svg"), "</svg>");
}

TEST(saving_follows_a_dangling_link) {
    command_output("mkdir out; ln -s new.json out/link; ln -s out/link link; ln -s loop loop; "
                   "emfit data/coins.csv --save link && test -L link && test -L out/link");
    ASSERT_CONTAINS(command_read("out/new.json"), "\"components\"");
    ASSERT_CONTAINS(command_refusal(1, "emfit data/coins.csv --save loop"), "cannot write loop");
}

TEST(saving_to_a_descriptor_appends_to_its_file) {
    command_output("echo earlier >log; emfit data/coins.csv --save /dev/fd/3 3>>log; "
                   "emfit data/coins.csv -q --save /dev/stderr 2>>log");
    ck_assert_str_eq(command_output("cut -c 1 log"), "e\n{\n{\n");
    command_refusal(1, "emfit data/coins.csv --save m.json --plot /dev/fd/3 3>&-");
}

#ifdef __linux__
/* The version, then the owner, user 7, the group, the mask and the others. */
TEST(saving_keeps_the_access_list) {
    static const char NAME[] = "system.posix_acl_access";
    static const char LIST[] = "\2\0\0\0\1\0\6\0\377\377\377\377\2\0\4\0\7\0\0\0"
                               "\4\0\0\0\377\377\377\377\20\0\4\0\377\377\377\377"
                               "\40\0\0\0\377\377\377\377";
    char kept[sizeof LIST] = "";
    command_write("m.json", "old");
    if (setxattr(command_path("m.json"), NAME, LIST, sizeof LIST - 1, 0) != 0) {
        ck_assert_int_eq(errno, ENOTSUP);
        return;
    }
    command_output("emfit data/coins.csv --save m.json");
    getxattr(command_path("m.json"), NAME, kept, sizeof kept);
    ck_assert_mem_eq(kept, LIST, sizeof LIST);
}
#endif

typedef struct {
    pid_t child;
    int terminal;
    Buffer screen;
} Session;

static Session start_on_terminal(const char *command) {
    Session session = {0};
    char *script = memory_format("cd %s && PATH=$PWD/.bin:$PATH; export TERM=xterm NO_COLOR=; %s",
                                 command_path(""), command);
    session.child = forkpty(&session.terminal, NULL, NULL, NULL);
    if (session.child == 0) {
        signal(SIGINT, SIG_DFL);
        execl("/bin/sh", "sh", "-c", script, NULL);
        _exit(127);
    }
    ck_assert_int_gt(session.child, 0);
    free(script);
    return session;
}

/* Reads until `text` has appeared, or with NULL until the end. */
static void watch(Session *session, const char *text) {
    ssize_t count = 1;
    while (count > 0 && !(text && strstr(buffer_string(&session->screen), text))) {
        count = read(session->terminal, buffer_room(&session->screen, 4096), 4096);
        session->screen.length += count > 0 ? count : 0;
    }
}

/* Leaves what was shown in the file "screen", and returns the wait status. */
static int finish(Session *session) {
    int status = 0;
    watch(session, NULL);
    waitpid(session->child, &status, 0);
    close(session->terminal);
    command_write("screen", buffer_string(&session->screen));
    buffer_free(&session->screen);
    return status;
}

TEST(a_terminal_on_stdin_gets_the_usage) {
    Session session = start_on_terminal("exec emfit");
    ck_assert_int_eq(WEXITSTATUS(finish(&session)), 2);
    ASSERT_CONTAINS(command_read("screen"), "Usage:");
}

TEST(a_terminal_adds_only_bold_headers) {
    const char *piped = command_output("emfit data/coins.csv");
    Session session = start_on_terminal("exec emfit data/coins.csv -q");
    ck_assert_int_eq(finish(&session), 0);
    ASSERT_CONTAINS(command_read("screen"), "\033[1miter");
    ck_assert_str_eq(command_output("sed 's/\033\\[[01]m//g' screen | tr -d '\\r'"), piped);
    session = start_on_terminal("NO_COLOR=1 exec emfit data/coins.csv -q");
    ck_assert_int_eq(finish(&session), 0);
    ck_assert_str_eq(command_output("tr -d '\\r' <screen"), piped);
}

/* emfit waits on a pipe that stays empty, so the progress line is sure to come. */
TEST(ctrl_c_leaves_no_progress_and_no_file) {
    command_write("m.json", "old");
    Session session =
        start_on_terminal("mkfifo slow; exec emfit slow --save m.json --plot fit.svg");
    watch(&session, " s)");
    ck_assert_int_eq(write(session.terminal, "\003", 1), 1);
    int status = finish(&session);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    ASSERT_CONTAINS(command_read("screen"), "\remfit: ");
    ck_assert_str_eq(strrchr(command_read("screen"), ' '), " \r");
    ck_assert_str_eq(command_read("m.json"), "old");
    assert_no_temporary_file();
}

TEST(progress_is_gone_before_the_results) {
    Session session = start_on_terminal("mkfifo slow; NO_COLOR=1 exec emfit slow");
    watch(&session, " s)");
    command_output("cat data/coins.csv >slow");
    ck_assert_int_eq(finish(&session), 0);
    ASSERT_CONTAINS(command_read("screen"), "    \riter");
}
