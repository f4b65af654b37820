#include "fit/inference/degeneracy.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "fit/ascent/assignment.h"
#include "fit/ascent/iterate.h"

static const double VALUES_PER_PARAM = 3; /* with fewer, a component is small */

/* The rows that are likeliest in one component. */
typedef struct {
    double count;
    size_t n_constant, constant; /* the columns that have one value in them, and the first such */
    double value;                /* in that */
} Members;

static Members members_of(Pass *pass, const Mixture *fit, size_t k, const Term *term) {
    const Dataset *data = pass->encoded->data;
    Assignment assignment = assignment_new(pass, fit, NULL);
    double *only = NEW(double, term->n_columns); /* NAN before any value, and infinite after two */
    for (size_t j = 0; j < term->n_columns; j++)
        only[j] = NAN;
    Members members = {0};
    for (size_t row = 0; row < data->rows; row++) {
        if (assignment.home[row] != (int32_t)k)
            continue;
        members.count += dataset_freq(data, row);
        const double *values = dataset_row(data, row) + term->place;
        for (size_t j = 0; j < term->n_columns; j++) {
            if (!isnan(values[j]))
                only[j] = isnan(only[j]) || only[j] == values[j] ? values[j] : INFINITY;
        }
    }
    for (size_t j = term->n_columns; j-- > 0;)
        if (isfinite(only[j]))
            members = (Members){members.count, members.n_constant + 1, j, only[j]};
    free(only);
    assignment_free(&assignment);
    return members;
}

static char *describe(const Members *members, const Term *term) {
    const char *rows = members->count == 1 ? "row" : "rows";
    if (members->n_constant == 0 && term->design)
        return memory_format("%.15g %s that its regression fits exactly", members->count, rows);
    if (members->n_constant == 0)
        return memory_format("%.15g %s, too few or with columns that depend on one another",
                             members->count, rows);
    Excerpt column = text_excerpt(span_of(term->columns[members->constant]));
    double value = members->value;
    if (members->n_constant < term->n_columns)
        return memory_format("the column %s, which is constant in it", column.text);
    if (term->n_columns == 1)
        return memory_format("%.15g %s equal to %.15g", members->count, rows, value);
    return memory_format("%.15g %s%s with %s equal to %.15g", members->count,
                         members->count == 1 ? "" : "identical ", rows, column.text, value);
}

static void warn_of_collapse(Summary *summary, Pass *pass, const Mixture *fit, size_t k) {
    const Term *term = component_collapsed(fit, k, pass);
    Members members = members_of(pass, fit, k, term);
    char *seat = describe(&members, term);
    const char *robust = term->family->robust_models;
    bool stray =
        robust && fit->model->formula.count == 1 && members.count <= (double)term->n_columns;
    summary_warn(summary, WARNING_DEGENERATE,
                 "component %zu sits on %s. The likelihood has no bound there, so loglik and the "
                 "criteria mean little; drop those rows or that column, or use a smaller -k or "
                 "--prior 1%s%s",
                 k + 1, seat, stray ? ". If they are errors, try " : "", stray ? robust : "");
    free(seat);
}

/* The parameters that component k has to itself, besides its weight. */
static double own_params(const Mixture *fit, size_t k) {
    const Model *model = fit->model;
    size_t count = 0;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (param->term && mixture_block_freedom(fit, k, param) & VALUE_FREE)
            count += mixture_free_in_block(fit, k, param);
    return (double)count;
}

void warn_of_degeneracy(Summary *summary, Pass *pass, const Mixture *fit) {
    size_t smallest = fit->k;
    for (size_t k = 0; k < fit->k; k++) {
        if (component_collapsed(fit, k, pass)) {
            if (!summary->warnings[WARNING_DEGENERATE])
                warn_of_collapse(summary, pass, fit, k);
        } else if (mixture_weight(fit, k) > 0 && !mixture_is_anchored(fit, k) &&
                   (smallest == fit->k || mixture_weight(fit, k) < mixture_weight(fit, smallest))) {
            smallest = k;
        }
    }
    if (smallest == fit->k)
        return;
    double rows = round(mixture_weight(fit, smallest) * pass->encoded->observations);
    double values = rows * fmax((double)fit->model->schema->n_columns, 1);
    double params = own_params(fit, smallest);
    /* A free spread can fit as many rows as it has parameters exactly. */
    double needed = params + !isnan(summary->evidence);
    if (rows > 0 && rows < needed && values < VALUES_PER_PARAM * params)
        summary_warn(
            summary, WARNING_SMALL_COMPONENT,
            "component %zu has about %.0f row%s for its %.0f parameter%s, so its estimates "
            "are rough; use a smaller -k, a simpler model or --prior 1",
            smallest + 1, rows, rows == 1 ? "" : "s", params, params == 1 ? "" : "s");
}
