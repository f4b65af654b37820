#include "cli/process/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/process/progress.h"

static int failure; /* the errno of the first failed write */

/* Else the next file opened would take a closed stream's number, and get what is meant for it.
 * Each is opened the wrong way round, so that using it still fails. */
static void fill_closed_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void output_open(void) {
    fill_closed_streams();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* past `ulimit -f`, a write fails like any other */
}

FILE *output_stream(void) {
    progress_yield_to_output();
    return stdout;
}

bool output_ok(void) {
    if (!failure && ferror(stdout))
        failure = errno ? errno : EIO;
    return !failure;
}

bool output_write(Span text) {
    if (!failure && text.length > 0)
        fwrite(text.text, 1, text.length, output_stream());
    return output_ok();
}

void output_flush(void) {
    fflush(stdout);
    output_ok();
}

bool output_is_read(void) {
    output_flush();
    return failure != EPIPE;
}

bool output_is_decorated(void) {
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !(no_color && *no_color) && terminal && strcmp(terminal, "dumb") != 0 &&
           isatty(STDOUT_FILENO);
}

ExitStatus output_close(ExitStatus status) {
    if (!output_is_read()) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    if (fclose(stdout) != 0 && !failure)
        failure = errno;
    if (!failure)
        return status;
    fprintf(stderr, "emfit: cannot write the output: %s\n", strerror(failure));
    return EXIT_FAILED;
}
