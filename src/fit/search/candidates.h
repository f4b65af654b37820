/* The best distinct maxima that a search has met, and which of them leads. */
#pragma once

#include "fit/ascent/run.h"

enum { MAX_CANDIDATES = 8 };

typedef struct {
    Run run;
    double score; /* the evidence, or where there is none the objective */
    bool collapsed;
    bool ample;         /* every component has rows enough to be above suspicion */
    bool void_fit;      /* failed, or with a free spread and fewer than K real components */
    int32_t *home;      /* [rows]: each row's component, or NULL if some have few rows */
    size_t hits;        /* starts that ended here */
    size_t independent; /* those among them that owed nothing to one another */
} Candidate;

typedef struct {
    Preference prefer;
    bool sampled;     /* they are fits to a sample */
    double unit;      /* from evidence_unit() */
    double precision; /* to which their objectives need be known */
    size_t rows;
    size_t count;
    Candidate best[MAX_CANDIDATES + 1]; /* by score */
    size_t leader;
    size_t starts;
    size_t led_since; /* the number of starts when the leader came */
    size_t rivals;    /* other maxima met, that were nearly as good as the leader */
    double highest;   /* log-likelihood of any that had not collapsed */
} Candidates;

/* Where runs are made and scored. The highest maxima of a sample are mostly its own accidents, so a
 * fit to one is scored on other rows. */
typedef struct {
    Runner *runner;
    const Encoded *whole; /* all the rows */
    Pass *validation;     /* on those or a larger sample; NULL to score on the runner's rows */
} Judge;

/* Takes over the run, and scores where it has come to. */
Candidate candidate_new(const Judge *judge, Run run);
void candidate_free(Candidate *candidate);

Candidates candidates_new(const Encoded *encoded, bool sampled, Preference prefer);
void candidates_free(Candidates *candidates);

/* Takes over the candidate, as the outcome of one start. Tells whether it is now the leader, or one
 * with it. */
bool candidates_enter(Candidates *candidates, Candidate candidate);

static inline const Candidate *candidates_leader(const Candidates *candidates) {
    return &candidates->best[candidates->leader];
}

/* By how many units `candidate` falls short of taking the lead from `leader`. */
double candidates_gap(const Candidates *candidates, const Candidate *leader,
                      const Candidate *candidate);
