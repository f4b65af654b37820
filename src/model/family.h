/* What the engine needs to know of a family of distributions. Hooks marked optional may be NULL.
 * `params` are one component's own parameters, and `row` is one row of a Dataset. */
#pragma once

#include "base/random.h"
#include "model/encoded.h"
#include "model/mixture.h"

/* The numbers that --prior takes. */
typedef struct {
    const char *form;    /* for help and errors: "A,B" */
    const char *meaning; /* "Beta(A,B) on p" */
    size_t count;
    size_t param;                    /* what it is a prior on: an index in Model.params */
    double lowest[MAX_PRIOR_VALUES]; /* each number is at least this */
    /* The log prior density of one component. Adds its derivatives to `gradient`. */
    double (*log_density)(const Encoded *encoded, const double *params, double *gradient,
                          double *scratch);
} PriorShape;

/* Terms of this size in a log density would cancel away more than 1e-10. */
#define HUGE_TERM 1e6
#define HUGE_ROW __builtin_inf()

struct Family {
    const char *name;
    const char *summary; /* what a row is, in a few words */
    InputShape input;
    Param params[MAX_PARAMS - 1]; /* name, domain and extent */
    PriorShape prior;

    /* ---- The pass over the data. */

    /* Sets the sizes in `binding`, and what the family precomputes from encoded->data. */
    void (*bind)(Encoded *encoded);
    /* Turns a row into what the vector loops read. Returns the part of its log density that no
     * parameter changes. */
    double (*encode)(const Encoded *encoded, const double *row, EncodedRow out);
    /* Computes encoded->n_constants numbers that log_densities() needs of one component. */
    void (*prepare)(const Encoded *encoded, const double *params, double *constants);
    /* tile[k][row] = the row's log density under component k, less what encode() returned. */
    void (*log_densities)(const Encoded *encoded, const Block *block, const Tile *tile);
    /* Adds each row, weighted by tile[k][row], to stats[k][encoded->n_stats]. */
    void (*accumulate)(const Encoded *encoded, const Block *block, const Tile *tile, double *stats);
    /* Optional. The whole log density, in a form that keeps its precision at huge counts. It serves
     * the rows for which encode() returned HUGE_ROW. */
    double (*exact_log_density)(const Encoded *encoded, const double *params, const double *row);

    /* ---- After the pass. `mixture` holds the parameters at which `expected` was gathered. */

    /* The M-step of component k. Held parameters must keep their values. */
    void (*maximise)(const Encoded *encoded, const Statistics *statistics, Mixture *mixture,
                     size_t k);
    /* The derivatives of Q, and so of the log-likelihood, by component k's parameters. */
    void (*gradient)(const Encoded *encoded, const Statistics *statistics, const Mixture *mixture,
                     size_t k, double *gradient);

    /* ---- For the search and the diagnosis. */

    /* Writes encoded->n_coordinates numbers, in which near rows are alike. The search
     * tries them both as they are and standardised. */
    void (*locate)(const Encoded *encoded, const double *row, double *coordinates);
    /* Optional. Rough parameters for all the rows, if zeros would not do for a first pass. */
    void (*guess)(const Encoded *encoded, double *params);
    /* Optional. Refuses data that cannot be fitted. */
    bool (*check)(const Encoded *encoded, Error *error);
    /* Optional. The most free parameters that such rows can determine in k components. */
    double (*capacity)(const Encoded *encoded, size_t k);
    /* Optional, for an unbounded likelihood. Moves `params` onto the floor if they are below it,
     * and tells whether a component of that many rows has collapsed. */
    void (*constrain)(const Encoded *encoded, double *params, double *scratch);
    bool (*collapsed)(const Encoded *encoded, const double *params, double rows, double *scratch);
    /* Optional, for a free spread: spreads_occam() of components with these rows[k]. NAN if holds
     * or a prior bound the likelihood. */
    double (*occam)(const Encoded *encoded, const Mixture *mixture, const double *rows);
    /* Optional, for `max_gain` in a one-parameter family whose rows are {count, size}: the inverse
     * of locate(), whose unit must then be the standard error of the most precise row. */
    double (*parameter_at)(const Encoded *encoded, double coordinate);

    /* ---- For users. */

    /* Optional. Rewrites `params`, once, in the form that draw() takes. */
    void (*prepare_draws)(const Model *model, double *params);
    /* Fills a row. `size` is its number of trials, or its exposure. */
    void (*draw)(const Model *model, const double *params, double size, Random *random,
                 double *row);
    /* Optional, for one-number counts. The row's posterior mean rate, were it from `params`. */
    double (*estimate)(const double *params, const double *row);
    /* Optional. What a row adds to a component, as `--show estep` names and counts it. Without
     * these, a row adds its own numbers, or one to the level that it has. */
    const char *count_names[2];
    void (*count)(const double *row, double counts[2]);
};

/* Finds a family by name, or returns NULL. */
typedef const Family *FamilyFinder(const char *name);
