/* What the engine needs to know of a family of distributions. Hooks marked optional may be NULL.
 * `params` are a term's own parameters in one component, and `row` is its own values in one row. */
#pragma once

#include "base/random.h"
#include "model/encoded_term.h"
#include "model/mixture.h"

enum { MAX_PARAMS = 6 }; /* blocks in a term */

/* The log prior density of one component. Adds its derivatives to `slopes`. */
typedef double PriorDensity(const EncodedTerm *encoded, const double *params,
                            const uint8_t *freedom, double *slopes, double *scratch);

/* The numbers that --prior takes. */
struct PriorShape {
    const char *form;    /* for help and errors: "A,B" */
    const char *meaning; /* "Beta(A,B) on p" */
    size_t count;
    size_t param;                    /* what it is a prior on: an index in Term.params */
    double lowest[MAX_PRIOR_VALUES]; /* each number is at least this */
    PriorDensity *log_density;
};

/* One of the choices of --covariance. */
typedef struct {
    const char *name, *alias;
    unsigned freedoms; /* the family's own bits. It is nested in any structure that has them all */
    bool in_format_1;
} Structure;

/* What the E-step gathered for one term in one component. */
typedef struct {
    double rows;             /* the expected number that have the term's values */
    const double *stats;     /* [n_stats] */
    const double *constants; /* [n_constants], as prepare() made them for that E-step */
    double *scratch;         /* [n_scratch] */
    bool moved;              /* the parameters have changed since */
} Statistics;

/* One component's M-step. */
typedef struct {
    Statistics statistics;
    double *params;
    unsigned held; /* bit p is set if params[p] is not this step's to change */
} Update;

static inline bool update_holds(const Update *update, size_t param) {
    return update->held >> param & 1;
}

/* Terms of this size in a log density would cancel away more than 1e-10. */
#define HUGE_TERM 1e6
#define HUGE_ROW __builtin_inf()

/* How a term takes its part in EM. */
struct Steps {
    bool lacks_exposure; /* with one, the family goes row by row */

    /* ---- The pass over the data. */

    /* Sets the sizes in `encoded`, and what the family precomputes from encoded->data. */
    void (*bind)(EncodedTerm *encoded);
    /* Optional. Frees what encoded->own points to, if it is more than one allocation. */
    void (*release)(EncodedTerm *encoded);
    /* Turns a row into what the vector loops read. Returns the part of its log density that no
     * parameter changes. */
    double (*encode)(const EncodedTerm *encoded, const double *row, EncodedRow out);
    /* Computes encoded->n_constants numbers that log_densities() needs of one component. */
    void (*prepare)(const EncodedTerm *encoded, const double *params, double *constants);
    /* tile[k][row] = the row's log density under component k, less what encode() returned. */
    void (*log_densities)(const EncodedTerm *encoded, const Block *block, const Tile *tile);
    /* Adds each row, weighted by tile[k][row], to stats[k][encoded->n_stats]. */
    void (*accumulate)(const EncodedTerm *encoded, const Block *block, const Tile *tile,
                       double *stats);
    /* Optional. The whole log density, in a form that keeps its precision at huge counts. It serves
     * the rows for which encode() returned HUGE_ROW. */
    double (*exact_log_density)(const EncodedTerm *encoded, const double *params,
                                const double *row);

    /* ---- After the pass. */

    /* The derivatives of Q by a component's parameters. Where the statistics were gathered, they
     * are exact, and are those of the log-likelihood. Elsewhere they may be of an approximation to
     * Q. */
    void (*gradient)(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes);
    /* Optional. The M-step of one component in closed form. What it does not estimate, the general
     * M-step does, from gradient(). */
    void (*maximise)(const EncodedTerm *encoded, const Update *update);
    bool may_overshoot; /* maximise() works on an approximation to Q, so its step is checked */
    /* Optional. Follows maximise(), for parameters that components have in common. */
    void (*pool)(const EncodedTerm *encoded, const Update *updates, size_t count);

    /* Optional. Takes the place of the family's prior, if that is on a spread. */
    PriorDensity *spread_prior;

    /* ---- For the search and the diagnosis. */

    /* Writes encoded->n_coordinates numbers, in which near rows are alike. The search tries them
     * both as they are and standardised. */
    void (*locate)(const EncodedTerm *encoded, const double *row, double *coordinates);
    /* Optional. Rough parameters for all the rows, if zeros would not do for a first pass. */
    void (*guess)(const EncodedTerm *encoded, double *params);
    /* Optional. Refuses data that cannot be fitted. */
    bool (*check)(const EncodedTerm *encoded, Error *error);
    /* Optional. The most free parameters that such rows can determine in k components. */
    double (*capacity)(const EncodedTerm *encoded, size_t k);
    /* Optional, for an unbounded likelihood. Moves `params` onto the floor if they are below it,
     * and tells whether a component of that many rows has collapsed. */
    void (*constrain)(const EncodedTerm *encoded, double *params, double *scratch);
    bool (*collapsed)(const EncodedTerm *encoded, const double *params, double rows,
                      double *scratch);
    /* Optional, for a free spread: spreads_occam() of the components that the term covers, given
     * the rows[mixture->k] of all. NAN if holds or a prior bound the likelihood. */
    double (*occam)(const EncodedTerm *encoded, const Mixture *mixture, const double *rows);
    /* Optional, for `max_gain` in a one-parameter family whose rows are {count, size}: the inverse
     * of locate(), whose unit must then be the standard error of the most precise row. */
    double (*parameter_at)(const EncodedTerm *encoded, double coordinate);
};

struct Family {
    const char *name;
    const char *summary; /* what a row is, in a few words */
    InputShape input;
    Param params[MAX_PARAMS];
    PriorShape prior;
    bool in_format_1;          /* the first format of saved models has it */
    const char *robust_models; /* optional: the options to advise where it collapses on strays */

    /* Optional. The list ends with a name of NULL, and the hook rewrites term->params to suit. */
    const Structure *structures;
    void (*apply_structure)(Term *term);

    /* A family gives either or both. Its own steps serve where they can. */
    Steps steps;
    const Univariate *univariate;

    /* For preset parameters. Writes them from the term's own values, or with NULL `data` tells
     * whether they are known without. */
    bool (*preset)(const Term *term, const Dataset *data, double *params);

    /* For a centre in DOMAIN_REAL: how widely a component's rows lie about it in a column. */
    double (*spread)(const Term *term, const double *params, size_t column);
    /* Optional. Rewrites `params`, once, in the form that draw() takes. */
    void (*prepare_draws)(const Term *term, double *params);
    /* Fills a row. `size` is its number of trials, or its exposure. */
    void (*draw)(const Term *term, const double *params, double size, Random *random, double *row);
    /* For a family with `gaps`. Replaces each NAN among the term's own rows by its mean, given the
     * rest of its row. */
    void (*complete)(const Term *term, const double *params, Dataset *rows);
    /* Optional, for real columns: a component's mean in one. */
    double (*mean)(const Term *term, const double *params, size_t column);
    /* Optional. Of two columns, the line of equal density that holds `share` of a component: writes
     * the point on it at `turn`, from 0 to 1. */
    void (*contour)(const Term *term, const double *params, const size_t columns[2], double share,
                    double turn, double point[2]);
    /* Optional, for one-number counts. The row's posterior mean rate, were it from `params`. */
    double (*estimate)(const double *params, const double *row);
    /* Optional. What a row adds to a component, as `--show estep` names and counts it. Without
     * these, a row adds its own numbers, or one to the level that it has. */
    const char *count_names[2];
    void (*count)(const double *row, double counts[2]);
};

/* Finds one of the family's structures by name or alias, in either case. */
MUST_USE bool family_find_structure(const Family *family, Span name, size_t *structure);

/* Whether its components lie anywhere in particular. Zeros and noise do not. */
static inline bool family_has_centre(const Family *family) {
    return family->params[0].centre;
}
