/* Rows of the `rows` table that got no results: how many for each cause, and the first. */
#pragma once

#include "cli/options/options.h"
#include "cli/process/status.h"

typedef enum {
    UNSCORED_SKIPPED,
    UNSCORED_OUTSIDE,
    UNSCORED_UNSEEN,
    UNSCORED_IMPOSSIBLE,
    UNSCORED_BAD,
    UNSCORED_NO_MODEL,
    N_CAUSES,
} Cause;

/* Starts as {0}. */
typedef struct {
    size_t rows[N_CAUSES];
    char *first[N_CAUSES]; /* says which row that was, or is NULL */
} Unscored;

/* Copies `first` if these are the first rows with that cause. It may be NULL. */
void unscored_add(Unscored *unscored, Cause cause, size_t rows, const char *first);

/* Adds `part`, whose rows come later, and empties it. */
void unscored_join(Unscored *unscored, Unscored *part);

void unscored_free(Unscored *unscored);

/* Tells of the rows on stderr, unless the fit has already done so. */
ExitStatus unscored_report(const Unscored *unscored, const Options *options);
