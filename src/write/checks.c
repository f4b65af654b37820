#include "write/checks.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/cutoffs.h"
#include "model/family.h"
#include "model/goodness.h"
#include "write/context.h"

static void put_component(Table *table, const char *name, const Report *report, size_t k) {
    char room[NUMBER_ROOM];
    table_text(table, NAMED(name), report_label(report->labels, k, room));
}

/* A fit that gives a table no rows gets one that is empty, so that the columns are always there. */
static void put_empty_row(Table *table, const Report *report, const char *const *names) {
    if (table->format == FORMAT_JSON)
        return;
    context_open_row(table, report);
    for (; *names; names++)
        table_text(table, NAMED(*names), NULL);
    table_end_row(table);
}

void checks_fill_classification(Table *table, const Report *report) {
    if (report_failed(report)) {
        put_empty_row(table, report, (const char *const[]){"component", "rows", NULL});
        return;
    }
    size_t count = report->result->mixture.k;
    double *numbers = goodness_classification(&report->result->mixture, report->data);
    for (size_t k = 0; k < count; k++) {
        context_open_row(table, report);
        put_component(table, "component", report, k);
        table_number(table, NAMED("rows"), numbers[k * (1 + count)], CELL_AS_READ);
        for (size_t j = 1; j <= count; j++)
            table_number(table, (Heading){NULL, "posterior", j}, numbers[k * (1 + count) + j], 1);
        table_end_row(table);
    }
    free(numbers);
}

const char *checks_fit_needs(const Model *model) {
    return goodness_applies(model) ? NULL : "answers, or counts out of a number of trials";
}

/* With very many cells the chi-square distribution is normal, and GSL's series would not end. */
static double p_value(double statistic, double df) {
    if (!(df > 0))
        return NAN;
    return df > 1e6           ? gsl_cdf_ugaussian_Q(statistic / sqrt(2 * df) - sqrt(df / 2))
           : isinf(statistic) ? 0
                              : gsl_cdf_chisq_Q(statistic, df);
}

void checks_fill_fit(Table *table, const Report *report) {
    Goodness goodness = report_failed(report)
                            ? (Goodness){NAN, NAN, NAN, "the fit failed"}
                            : goodness_of_fit(&report->result->mixture, report->data);
    context_open_row(table, report);
    table_number(table, NAMED("g2"), goodness.g2, 1);
    table_number(table, NAMED("x2"), goodness.x2, 1);
    table_number(table, NAMED("df"), goodness.df, CELL_AS_READ);
    table_number(table, NAMED("p_value"), p_value(goodness.g2, goodness.df), 1);
    table_number(table, NAMED("p_value.x2"), p_value(goodness.x2, goodness.df), 1);
    if (goodness.obstacle || table->format != FORMAT_TEXT)
        table_text(table, NAMED("note"), goodness.obstacle);
    table_end_row(table);
}

const char *checks_residuals_need(const Model *model) {
    for (size_t part = 0; part < formula_parts(&model->formula); part++)
        if (formula_input(&model->formula, part).kind == INPUT_LEVELS)
            return NULL;
    return "columns of answers";
}

void checks_fill_residuals(Table *table, const Report *report) {
    size_t count = 0;
    Item *items = report_failed(report) ? NULL : goodness_items(report->model, &count);
    if (count < 2)
        put_empty_row(table, report, (const char *const[]){"first", "second", "residual", NULL});
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++) {
            context_open_row(table, report);
            table_text(table, NAMED("first"), items[a].name);
            table_text(table, NAMED("second"), items[b].name);
            table_number(
                table, NAMED("residual"),
                goodness_residual(&report->result->mixture, report->data, &items[a], &items[b]), 1);
            table_end_row(table);
        }
    free(items);
}

const char *checks_cutoffs_need(const Model *model) {
    return conditional_applies(model) ? NULL : "a row to be one number";
}

/* The row whose size is nearest the mean, and the range that the values are known to span. */
static const double *typical_row(const Report *report, Bounds *observed) {
    const Dataset *data = report->data;
    const Term *term = model_main_term(report->model);
    double mean = 0;
    for (size_t row = 0; row < data->rows; row++)
        mean += dataset_freq(data, row) * term_size_of(term, dataset_row(data, row));
    mean /= dataset_total(data);
    const double *typical = data->values;
    *observed = (Bounds){INFINITY, -INFINITY};
    for (size_t row = 0; row < data->rows; row++) {
        const double *values = dataset_row(data, row);
        if (fabs(term_size_of(term, values) - mean) < fabs(term_size_of(term, typical) - mean))
            typical = values;
        *observed = (Bounds){fmin(observed->low, term_upper(term, values)),
                             fmax(observed->high, values[0])};
    }
    return typical;
}

static void put_cutoff(Table *table, const Report *report, const Cutoff *cutoff, double scale,
                       double size) {
    context_open_row(table, report);
    put_component(table, "below", report, cutoff->below);
    put_component(table, "above", report, cutoff->above);
    table_number(table, NAMED("cutoff"), cutoff->at, scale);
    table_number(table, NAMED("error.below"), cutoff->error_below, 1);
    table_number(table, NAMED("error.above"), cutoff->error_above, 1);
    if (model_main_term(report->model)->input.sized || report->model->schema->roles[ROLE_EXPOSURE])
        table_number(table, NAMED("size"), size, CELL_AS_READ);
    table_end_row(table);
}

void checks_fill_cutoffs(Table *table, const Report *report) {
    size_t count = 0;
    if (!report_failed(report)) {
        Bounds observed;
        Conditional conditional =
            conditional_new(&report->result->mixture, typical_row(report, &observed), true);
        Cutoff *cutoffs = cutoffs_find(&conditional, observed, &count);
        for (size_t i = 0; i < count; i++)
            put_cutoff(table, report, &cutoffs[i],
                       conditional.whole
                           ? CELL_AS_READ
                           : fmin(observed.high - observed.low,
                                  fmax(fabs(cutoffs[i].at), 1e-3 * (observed.high - observed.low))),
                       conditional.size);
        free(cutoffs);
        conditional_free(&conditional);
    }
    if (count == 0)
        put_empty_row(
            table, report,
            (const char *const[]){"below", "above", "cutoff", "error.below", "error.above", NULL});
}
