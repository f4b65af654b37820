/* The exit statuses. */
#pragma once

typedef enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1, /* bad data, an I/O error or a failed fit; outranks EXIT_DOUBTFUL */
    EXIT_USAGE = 2,
    EXIT_DOUBTFUL = 3, /* a fit stopped at --max-iter, or warned under --strict */
} ExitStatus;

static inline ExitStatus status_worse(ExitStatus a, ExitStatus b) {
    return a == EXIT_OK || (a == EXIT_DOUBTFUL && b != EXIT_OK) ? b : a;
}
