#include "model/result.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

const char *const STATUS_NAMES[N_STATUSES] = {
    [STATUS_CONVERGED] = "converged",
    [STATUS_MAX_ITER] = "max-iter",
    [STATUS_FAILED] = "failed",
};

const char *const CRITERION_NAMES[N_CRITERIA] = {
    [CRITERION_BIC] = "bic",
    [CRITERION_AIC] = "aic",
    [CRITERION_ICL] = "icl",
    [CRITERION_SABIC] = "sabic",
};

const char *const STEP_NAMES[N_STEPS] = {
    [STEP_START] = "start",       [STEP_EM] = "em", [STEP_BFGS] = "bfgs", [STEP_NEWTON] = "newton",
    [STEP_BOUNDARY] = "boundary",
};

const char *const WARNING_CODES[N_WARNINGS] = {
    [WARNING_UNIDENTIFIABLE] = "unidentifiable",
    [WARNING_DEGENERATE] = "degenerate",
    [WARNING_REDUNDANT_COMPONENT] = "redundant-component",
    [WARNING_MORE_COMPONENTS] = "more-components",
    [WARNING_SEARCH_UNSETTLED] = "search-unsettled",
    [WARNING_SMALL_COMPONENT] = "small-component",
    [WARNING_OUTLIERS] = "outliers",
    [WARNING_SEPARATION] = "separation",
    [WARNING_ABSENT_LEVEL] = "absent-level",
    [WARNING_FRACTIONAL_FREQ] = "fractional-freq",
    [WARNING_FREQ_WEIGHTS] = "freq-weights",
    [WARNING_HEAP] = "heap",
    [WARNING_NO_STANDARD_ERRORS] = "no-standard-errors",
    [WARNING_ROWS_SKIPPED] = "rows-skipped",
    [WARNING_UNUSED_FREQ] = "unused-freq",
    [WARNING_SIMILAR_LEVELS] = "similar-levels",
};

Result result_failed(const char *message) {
    Summary summary = {.status = STATUS_FAILED,
                       .loglik = NAN,
                       .objective = NAN,
                       .criteria = {NAN, NAN, NAN, NAN},
                       .evidence = NAN,
                       .passed_over = NAN,
                       .max_gain = NAN,
                       .entropy = NAN,
                       .smallest = NAN,
                       .lrt = NAN,
                       .p_value = NAN};
    return (Result){.summary = summary,
                    .error = memory_string(message),
                    .n = NAN,
                    .rows_censored = NAN,
                    .in_range = NAN};
}

Summary summary_for_table(const Summary *summary, const Model *model, size_t k) {
    Summary copy = *summary;
    copy.model = model;
    copy.k = k;
    for (size_t i = 0; i < N_WARNINGS; i++)
        copy.warnings[i] = summary->warnings[i] ? memory_string(summary->warnings[i]) : NULL;
    return copy;
}

void result_change_models(Result *result, const Model *from, const Model *to) {
    if (!result->error)
        result->mixture.model = result->summary.model = to + (result->summary.model - from);
    for (Summary *row = result->selection; row && row < result->selection + result->n_selection;
         row++)
        row->model = to + (row->model - from);
}

static void summary_free(Summary *summary) {
    for (size_t warning = 0; warning < N_WARNINGS; warning++)
        free(summary->warnings[warning]);
}

void result_free(Result *result) {
    summary_free(&result->summary);
    free(result->error);
    names_free(&result->absent);
    mixture_free(&result->mixture);
    free(result->se);
    free(result->lower);
    free(result->upper);
    free(result->correlations.se);
    free(result->correlations.lower);
    free(result->correlations.upper);
    trace_free(&result->trace);
    for (size_t i = 0; i < result->n_selection; i++)
        summary_free(&result->selection[i]);
    free(result->selection);
    *result = (Result){0};
}

void summary_warn(Summary *summary, Warning warning, const char *format, ...) {
    char message[ERROR_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    free(summary->warnings[warning]);
    summary->warnings[warning] = memory_string(message);
}

void trace_append(Trace *trace, TraceRow row, const double *values) {
    if (trace->length == trace->capacity) {
        trace->capacity = 2 * trace->capacity + 24;
        trace->rows = memory_resize(trace->rows, trace->capacity, sizeof row);
        trace->values =
            memory_resize(trace->values, trace->capacity * trace->width, sizeof *values);
    }
    memcpy(trace->values + trace->length * trace->width, values, trace->width * sizeof *values);
    trace->rows[trace->length++] = row;
}

void trace_free(Trace *trace) {
    free(trace->rows);
    free(trace->values);
    *trace = (Trace){0};
}
