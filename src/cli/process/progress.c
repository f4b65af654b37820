#include "cli/process/progress.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The line is drawn with carriage returns and spaces alone, which any terminal knows. */
enum { LINE_WIDTH = 56, FIRST_DELAY_MS = 1000, LATER_DELAY_MS = 200 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t stopped = PTHREAD_COND_INITIALIZER;
static pthread_t painter;
static atomic_bool running, visible;
static bool output_may_show;
static char note[LINE_WIDTH] = "working";

static void put(const char *bytes, size_t length) {
    ssize_t written = write(STDERR_FILENO, bytes, length);
    (void)written; /* there is nowhere left to report to */
}

void progress_erase(void) {
    char blank[LINE_WIDTH + 2];
    memset(blank, ' ', sizeof blank);
    blank[0] = blank[sizeof blank - 1] = '\r';
    if (atomic_exchange(&visible, false))
        put(blank, sizeof blank);
}

/* Returns false if the progress line is stopped first. */
static bool wait_for(long milliseconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + milliseconds * 1000000;
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    while (running && pthread_cond_timedwait(&stopped, &lock, &until) != ETIMEDOUT)
        continue;
    return running;
}

static void *paint(void *unused) {
    pthread_mutex_lock(&lock);
    for (long ms = FIRST_DELAY_MS; wait_for(ms > FIRST_DELAY_MS ? LATER_DELAY_MS : ms);
         ms += LATER_DELAY_MS) {
        char text[LINE_WIDTH * 2];
        char line[LINE_WIDTH + 2];
        snprintf(text, sizeof text, "emfit: %s (%ld s)", note, ms / 1000);
        snprintf(line, sizeof line, "\r%-*.*s", LINE_WIDTH, LINE_WIDTH, text);
        visible = true;
        put(line, sizeof line - 1);
    }
    progress_erase();
    pthread_mutex_unlock(&lock);
    return unused;
}

void progress_start(void) {
    struct stat output;
    if (!isatty(STDERR_FILENO))
        return;
    output_may_show =
        isatty(STDOUT_FILENO) || (fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode));
    running = true;
    if (pthread_create(&painter, NULL, paint, NULL) != 0)
        running = false;
}

void progress_stop(void) {
    if (!atomic_exchange(&running, false))
        return;
    pthread_mutex_lock(&lock);
    pthread_cond_signal(&stopped);
    pthread_mutex_unlock(&lock);
    pthread_join(painter, NULL);
}

void progress_note(const char *format, ...) {
    if (!running || pthread_mutex_trylock(&lock) != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    pthread_mutex_unlock(&lock);
}

void progress_note_bytes(void *context, size_t done, size_t total) {
    if (total > 0)
        progress_note("%s, %.0f%%", (const char *)context, 100 * (double)done / (double)total);
    else
        progress_note("%s, %.0f MB", (const char *)context, (double)done / 1e6);
}

void progress_yield_to_output(void) {
    if (output_may_show)
        progress_stop();
}

void progress_print_above(Span text) {
    pthread_mutex_lock(&lock);
    progress_erase();
    put(text.text, text.length);
    pthread_mutex_unlock(&lock);
}
