/* Short runs from many starts on one data set (Biernacki, Celeux and Govaert, 2003). A start
 * depends only on the seed, its number and the earlier rounds, so threads change nothing. */
#pragma once

#include "fit/search/candidates.h"

enum { MAX_ROUND = 8 }; /* starts that run at once */

/* What a K must reach to be chosen over a smaller one. */
typedef struct {
    double loglik, evidence;
} Bar;

typedef struct {
    const Encoded *whole;
    const Encoded *encoded;    /* the same, or a sample */
    const Encoded *validation; /* as in Judge */
    const FitOptions *options;
    const Mixture *blank;      /* from start_new() */
    const Mixture *grown;      /* the fit of K - 1 with an empty component added, or NULL */
    const Bar *bar;            /* or NULL */
    const Candidates *earlier; /* from a smaller sample, to be run first; or NULL */
    uint64_t stream;           /* where the numbering of random streams begins */
    size_t starts;             /* exactly this many new ones; or 0 to stop when settled */
    double budget;             /* the work after which to stop, settled or not */
} Multistart;

/* Adds the work that it does to `spent`. */
Candidates multistart(const Multistart *task, double *spent);

/* Whether a candidate from a sample could take the lead on more rows. */
bool multistart_is_contending(const Candidates *sampled, size_t place);

/* Gives a run that went on from a candidate the record of the starts that led there. */
void multistart_inherit(Candidate *heir, const Candidate *earlier);
