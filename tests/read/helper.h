/* Reads text as a file, and shows the outcome in a form that a test can spell out. */
#pragma once

#include "read/load.h"
#include "support/command.h"

extern const InputShape TRIALS, COUNT, COUNTS, REALS, ANSWERS;

/* Loads `bytes` from a file called "in". */
bool helper_load(Span bytes, const ReadOptions *options, const InputShape *shape, Loaded *loaded,
                 Error *error);

/* The columns in use, then the rows of each group, as in
 * "successes=a trials=b | 1 5, 2 5 x3 skipped 1"; or "! " and the error. Good until the next call.
 */
const char *helper_show(Span bytes, const ReadOptions *options, const InputShape *shape);
const char *helper_show_loaded(const Loaded *loaded);

typedef struct {
    const InputShape *shape;
    const char *text;
    /* What helper_show() gives; or "!" and words, with "|" between them, that the error holds. */
    const char *outcome;
    ReadOptions options;
} ReadCase;

void helper_check(const ReadCase *test);
void helper_check_words(const char *message, const char *words);
