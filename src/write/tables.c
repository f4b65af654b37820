#include "write/tables.h"

#include <math.h>

#include "model/family.h"
#include "write/checks.h"
#include "write/context.h"
#include "write/estep.h"

/* The scale of log-likelihoods and of all that is measured against them. */
static const double NATS = 1;

/* A `number` above 0 follows each name, and entries that the component lacks are then left out. */
static void put_entries(Table *table, const Report *report, size_t k, const double *component,
                        size_t number) {
    const Entries *entries = report->entries;
    for (const Entry *entry = entries->list; entry < entries->list + entries->count; entry++)
        if (number == 0 || entry_slot(entry, k) != NO_SLOT)
            table_number(table, (Heading){NULL, entry->name, number},
                         report_value(report->model, entry, k, component),
                         report_scale(report->model, entry, k, component));
}

static void put_trace_row(Table *table, const Report *report, size_t iteration) {
    const Trace *trace = &report->result->trace;
    const TraceRow *row = &trace->rows[iteration];
    context_open_row(table, report);
    table_number(table, NAMED("iter"), (double)iteration, CELL_AS_READ);
    table_text(table, NAMED("step"), STEP_NAMES[row->step]);
    table_number(table, NAMED("loglik"), row->loglik, NATS);
    if (model_has_prior(report->model))
        table_number(table, NAMED("objective"), row->objective, NATS);
    if (report->bound) {
        table_number(table, NAMED("q"), row->q, NATS);
        table_number(table, NAMED("bound"), row->bound, NATS);
    }
    size_t size = report->model->size;
    for (size_t k = 0; k * size < trace->width; k++)
        put_entries(table, report, k, trace->values + iteration * trace->width + k * size, k + 1);
    table_end_row(table);
}

static void fill_trace(Table *table, const Report *report) {
    if (report_failed(report))
        context_failed_row(table, report);
    for (size_t iteration = 0; iteration < report->result->trace.length; iteration++)
        put_trace_row(table, report, iteration);
}

/* A limit has the decimals of its estimate, or more if it takes more to show the interval. With
 * `named`, the columns carry the entry's name. */
static void put_uncertainty(Table *table, const Report *report, const Entry *entry, size_t k,
                            bool named) {
    const Result *result = report->result;
    const char *const kinds[] = {"se", "lower", "upper"};
    const double *const arrays[] = {result->se, result->lower, result->upper};
    size_t first = k * report->model->size;
    double se = report_entry(entry, k, result->se ? result->se + first : NULL);
    double scale = isnan(se) ? se
                             : fmin(100 * se, report_scale(report->model, entry, k,
                                                           mixture_component(&result->mixture, k)));
    for (size_t i = 0; i < 3; i++)
        table_number(table, named ? (Heading){kinds[i], entry->name, 0} : NAMED(kinds[i]),
                     report_entry(entry, k, arrays[i] ? arrays[i] + first : NULL),
                     i == 0 ? se : scale);
}

/* A NULL `component` gives the one row of a failed fit. */
static void put_estimate(Table *table, const Report *report, const Entry *entry, size_t k,
                         const double *component) {
    char room[NUMBER_ROOM];
    context_open_row(table, report);
    table_text(table, NAMED("component"), component ? report_label(report->labels, k, room) : NULL);
    table_text(table, NAMED("parameter"), component ? entry->name : NULL);
    table_number(table, NAMED("estimate"), report_value(report->model, entry, k, component),
                 report_scale(report->model, entry, k, component));
    put_uncertainty(table, report, entry, k, false);
    table_end_row(table);
}

static void fill_estimates(Table *table, const Report *report) {
    const Mixture *mixture = &report->result->mixture;
    const Entries *entries = report->entries;
    if (report_failed(report))
        put_estimate(table, report, entries->list, 0, NULL);
    for (size_t k = 0; k < mixture->k; k++)
        for (const Entry *entry = entries->list; entry < entries->list + entries->count; entry++)
            if (entry_slot(entry, k) != NO_SLOT)
                put_estimate(table, report, entry, k, mixture_component(mixture, k));
}

/* Only where the components differ in it. */
static void put_family(Table *table, const Report *report, size_t k) {
    if (formula_fewest_components(&report->model->formula) > 1)
        table_text(table, NAMED("family"),
                   report_failed(report) ? NULL : model_family_of(report->model, k)->name);
}

static const Model *model_of(const Report *report, const Summary *summary) {
    return summary->model ? summary->model : report->model;
}

static void put_structure(Table *table, const Model *model) {
    table_text(table, NAMED("covariance"), model_structure_name(model));
}

static void put_model(Table *table, const Model *model) {
    table_text(table, NAMED("model"), model->name);
    put_structure(table, model);
}

static void fill_params(Table *table, const Report *report) {
    const Mixture *mixture = &report->result->mixture;
    bool failed = report_failed(report);
    for (size_t k = 0; k < (failed ? 1 : mixture->k); k++) {
        char room[NUMBER_ROOM];
        context_open_row(table, report);
        table_text(table, NAMED("component"),
                   failed ? NULL : report_label(report->labels, k, room));
        put_family(table, report, k);
        put_entries(table, report, k, failed ? NULL : mixture_component(mixture, k), 0);
        for (size_t e = 0; report->se && e < report->entries->count; e++)
            put_uncertainty(table, report, &report->entries->list[e], k, true);
        context_status(table, &report->result->summary);
        context_holds(table, report, k, k + 1);
        if (table->format != FORMAT_TEXT)
            context_columns(table, report);
        context_error(table, report);
        if (report->several)
            put_model(table, report->model);
        table_end_row(table);
    }
}

static void put_count(Table *table, const char *name, size_t count, bool exists) {
    table_number(table, NAMED(name), exists ? (double)count : NAN, CELL_AS_READ);
}

static void put_sizes(Table *table, const Report *report, const Summary *summary) {
    table_text(table, NAMED("model"), model_of(report, summary)->name);
    put_count(table, "k", summary->k, summary->k > 0);
    table_number(table, NAMED("n"), report->result->n, CELL_AS_READ);
}

static void put_figures(Table *table, const Report *report, const Summary *summary) {
    bool fitted = summary->status != STATUS_FAILED;

    table_number(table, NAMED("loglik"), summary->loglik, NATS);
    if (model_has_prior(report->model))
        table_number(table, NAMED("objective"), summary->objective, NATS);
    put_count(table, "n_params", summary->n_params, fitted);
    table_number(table, NAMED("aic"), summary->criteria[CRITERION_AIC], NATS);
    table_number(table, NAMED("bic"), summary->criteria[CRITERION_BIC], NATS);
    table_number(table, NAMED("icl"), summary->criteria[CRITERION_ICL], NATS);
    table_number(table, NAMED("max_gain"), summary->max_gain, NATS);
    put_count(table, "iterations", summary->iterations, fitted);
    put_count(table, "starts", summary->starts, fitted);
    put_count(table, "starts_agreeing", summary->starts_agreeing, fitted);
    context_status(table, summary);
}

/* These come last, because scripts pick the other columns by position. */
static void put_further_figures(Table *table, const Report *report, const Summary *summary) {
    table_number(table, NAMED("passed_over"), summary->passed_over, NATS);
    table_number(table, NAMED("sabic"), summary->criteria[CRITERION_SABIC], NATS);
    table_number(table, NAMED("entropy"), summary->entropy, 1);
    table_number(table, NAMED("smallest"), summary->smallest, summary->smallest);
    if (table->format != FORMAT_TEXT)
        put_structure(table, model_of(report, summary));
}

/* Any file of a batch may turn out to have bounds, so CSV always has their count. */
static void put_rough_rows(Table *table, const Report *report) {
    if (report->model->schema->censored || table->format != FORMAT_TEXT)
        table_number(table, NAMED("rows_censored"), report->result->rows_censored, CELL_AS_READ);
    if (report->model->schema->truncated) {
        put_count(table, "rows_outside", report->rows_outside, true);
        table_number(table, NAMED("in_range"), report->result->in_range, report->result->in_range);
    }
}

static void fill_summary(Table *table, const Report *report) {
    context_open_row(table, report);
    put_sizes(table, report, &report->result->summary);
    put_figures(table, report, &report->result->summary);
    if (table->format != FORMAT_TEXT) {
        put_count(table, "rows_skipped", report->rows_skipped, true);
        context_holds(table, report, 0, report->result->mixture.k);
    }
    context_columns(table, report);
    context_error(table, report);
    put_further_figures(table, report, &report->result->summary);
    if (table->format == FORMAT_TEXT && report->several)
        put_structure(table, report->model);
    put_rough_rows(table, report);
    table_end_row(table);
}

/* Text leaves the model and n to the summary, and has the choice where the eye starts. */
static void put_candidate(Table *table, const Report *report, const Summary *summary, bool chosen) {
    context_open_row(table, report);
    if (table->format == FORMAT_TEXT) {
        if (report->several)
            put_model(table, model_of(report, summary));
        put_count(table, "k", summary->k, summary->k > 0);
        table_flag(table, NAMED("chosen"), chosen);
        put_figures(table, report, summary);
    } else {
        put_sizes(table, report, summary);
        put_figures(table, report, summary);
        table_flag(table, NAMED("chosen"), chosen);
    }
    put_further_figures(table, report, summary);
    if (report->tested) {
        table_number(table, NAMED("lrt"), summary->lrt, NATS);
        table_number(table, NAMED("p_value"), summary->p_value, summary->p_value);
    }
    table_end_row(table);
}

static void fill_selection(Table *table, const Report *report) {
    const Result *result = report->result;
    if (result->n_selection == 0)
        put_candidate(table, report, &result->summary, !report_failed(report));
    for (size_t i = 0; i < result->n_selection; i++) {
        bool chosen = result_chose(result, &result->selection[i]);
        put_candidate(table, report, chosen ? &result->summary : &result->selection[i], chosen);
    }
}

const TableKind TABLE_KINDS[N_TABLES] = {
    [TABLE_TRACE] = {"trace", fill_trace, WIDE_FOLD, 1, NULL},
    [TABLE_PARAMS] = {"params", fill_params, WIDE_TURN, 0, NULL},
    [TABLE_SUMMARY] = {"summary", fill_summary, WIDE_FOLD, 0, NULL},
    [TABLE_SELECTION] = {"selection", fill_selection, WIDE_FOLD, 1, NULL},
    [TABLE_ESTEP] = {"estep", estep_fill, WIDE_FOLD, 1, NULL},
    [TABLE_ESTIMATES] = {"estimates", fill_estimates, WIDE_KEEP, 0, NULL},
    [TABLE_CLASSIFICATION] = {"classification", checks_fill_classification, WIDE_FOLD, 1, NULL},
    [TABLE_FIT] = {"fit", checks_fill_fit, WIDE_KEEP, 0, checks_fit_needs},
    [TABLE_RESIDUALS] = {"residuals", checks_fill_residuals, WIDE_KEEP, 0, checks_residuals_need},
    [TABLE_CUTOFFS] = {"cutoffs", checks_fill_cutoffs, WIDE_KEEP, 0, checks_cutoffs_need},
};
