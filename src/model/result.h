/* The outcome of one fit. A number that does not exist is NAN. */
#pragma once

#include "model/mixture.h"

typedef enum { STATUS_CONVERGED, STATUS_MAX_ITER, STATUS_FAILED, N_STATUSES } Status;
extern const char *const STATUS_NAMES[N_STATUSES];

typedef enum { CRITERION_BIC, CRITERION_AIC, CRITERION_ICL, CRITERION_SABIC, N_CRITERIA } Criterion;
extern const char *const CRITERION_NAMES[N_CRITERIA];

typedef enum { STEP_START, STEP_EM, STEP_BFGS, STEP_NEWTON, STEP_BOUNDARY, N_STEPS } Step;
extern const char *const STEP_NAMES[N_STEPS];

typedef enum {
    WARNING_UNIDENTIFIABLE,
    WARNING_DEGENERATE,
    WARNING_REDUNDANT_COMPONENT,
    WARNING_MORE_COMPONENTS,
    WARNING_SEARCH_UNSETTLED,
    WARNING_SMALL_COMPONENT,
    WARNING_OUTLIERS,
    WARNING_SEPARATION,
    WARNING_ABSENT_LEVEL,
    WARNING_FRACTIONAL_FREQ,
    WARNING_FREQ_WEIGHTS,
    WARNING_HEAP,
    WARNING_NO_STANDARD_ERRORS,
    WARNING_ROWS_SKIPPED,
    WARNING_UNUSED_FREQ,
    WARNING_SIMILAR_LEVELS,
    N_WARNINGS,
} Warning;
extern const char *const WARNING_CODES[N_WARNINGS];

/* The figures of one model at one K. */
typedef struct {
    const Model *model; /* NULL only where a lone fit failed */
    size_t k;
    Status status;
    double loglik;    /* -INFINITY if some row is impossible, as at a start of p = 0 */
    double objective; /* loglik plus the log prior */
    size_t n_params;
    double criteria[N_CRITERIA];
    double evidence;    /* the log of the best at this K, if there is a free spread */
    double passed_over; /* the highest log-likelihood that was rejected as spurious */
    double max_gain;
    double loglik_range; /* from the worst row to the best, or NAN if it was not needed */
    double entropy;  /* relative: 1 if every row's component is certain, 0 if none is favoured */
    double smallest; /* of the weights */
    double lrt, p_value; /* of --test-k, against one component fewer */
    size_t iterations, passes, starts, starts_agreeing;
    char *warnings[N_WARNINGS]; /* the message of each warning that applies, else NULL */
} Summary;

/* Row i is iteration i. */
typedef struct {
    Step step;
    double loglik, objective;
    double q, bound; /* only if asked for, and on plain EM steps */
} TraceRow;

/* A trace carries the parameters if k * model_entry_count() is at most this. */
enum { TRACE_MAX_ENTRIES = 12 };

typedef struct {
    size_t length, capacity;
    TraceRow *rows;
    size_t width;   /* k * model->size if the trace carries the parameters, else 0 */
    double *values; /* [length][width], each laid out as Mixture.values */
} Trace;

typedef struct {
    Summary summary;
    char *error; /* why, if summary.status is STATUS_FAILED; then there are no estimates */
    double n;
    double rows_censored; /* counted by their frequencies */
    double in_range;      /* under truncation: the share of the population that could be seen */
    Mixture mixture;
    double *se, *lower,
        *upper; /* of param_shown(), laid out as mixture.values; NULL without --se */
    /* Likewise, in place of each element off the diagonal of a matrix, those of its correlation. */
    struct {
        double *se, *lower, *upper;
    } correlations;
    Names absent; /* the levels, such as "sex=male", that other groups have but this one lacks */
    Trace trace;
    size_t n_selection; /* 0 unless K or the model was chosen */
    Summary *selection;
} Result;

/* A result with no estimates. */
Result result_failed(const char *message);
void result_free(Result *result);

/* Sets a warning. Its message names the cause, and what to do next. */
PRINTF_LIKE(3) void summary_warn(Summary *summary, Warning warning, const char *format, ...);

/* A copy that owns its warnings, as a row of Result.selection. */
Summary summary_for_table(const Summary *summary, const Model *model, size_t k);

/* Makes it refer to to[i] wherever it did to from[i], which is laid out alike. */
void result_change_models(Result *result, const Model *from, const Model *to);

static inline bool result_chose(const Result *result, const Summary *row) {
    return row->k == result->summary.k && row->model == result->summary.model;
}

/* Whether its selection has more than one model. */
static inline bool result_compares_models(const Result *result) {
    return result->n_selection > 0 &&
           result->selection->model != result->selection[result->n_selection - 1].model;
}

/* Copies trace->width of `values`. */
void trace_append(Trace *trace, TraceRow row, const double *values);
void trace_free(Trace *trace);
