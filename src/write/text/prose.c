#include "write/text/prose.h"

#include <math.h>
#include <string.h>

#include "base/utf8.h"
#include "model/constraint.h"
#include "model/family.h"
#include "write/holds.h"
#include "write/layout.h"

enum { MOST_NAMES = 7 };

static const char *plural(double count) {
    return count == 1 ? "" : "s";
}

/* What stands before item i of "a, b and c". */
static const char *joint(size_t i, size_t count) {
    return i == 0 ? "" : i + 1 < count ? ", " : " and ";
}

/* Without a header a column's name is its number, which alone would read as a quantity. */
static void add_column(Buffer *text, const char *lead, const char *name) {
    if (name)
        buffer_format(text, "%s%s%s", lead, name[strspn(name, "0123456789")] ? "" : "column ",
                      name);
}

static void add_names(Buffer *text, char *const *names, size_t count) {
    if (count > MOST_NAMES)
        buffer_format(text, "%zu columns, %s to %s", count, names[0], names[count - 1]);
    for (size_t i = 0; count <= MOST_NAMES && i < count; i++)
        add_column(text, joint(i, count), names[i]);
}

/* "1 zero and 2 poisson components". Parts name their families beside their columns. */
static void add_components(Buffer *text, const Model *model, size_t k) {
    const Formula *formula = &model->formula;
    size_t named = formula_parts(formula) > 1 ? 0 : formula->count;
    if (named == 0 && k > 0)
        buffer_format(text, "%zu ", k);
    for (size_t i = 0; i < named; i++) {
        buffer_add_text(text, joint(i, named));
        if (k > 0)
            buffer_format(text, "%zu ", i + 1 < named ? 1 : k - i);
        buffer_add_text(text, formula->families[i]->name);
    }
    buffer_format(text, "%scomponent%s", named ? " " : "",
                  plural((double)(k > 0 && named > 1 ? k + 1 - named : k)));
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (param_is_matrix(param) && param->term->n_columns > 1 && model_structure_name(model)) {
            buffer_format(text, " (%s covariance)", model_structure_name(model));
            return;
        }
}

static void add_trials(Buffer *text, const Schema *schema) {
    char *const *roles = schema->roles;
    add_column(text, "", roles[ROLE_TOSSES]);
    add_column(text, "", roles[ROLE_SUCCESSES]);
    add_column(text, roles[ROLE_SUCCESSES] ? " and " : "", roles[ROLE_FAILURES]);
    add_column(text, " out of ", roles[ROLE_TRIALS]);
    if (!roles[ROLE_TRIALS] && schema->size > 0)
        buffer_format(text, " out of %.0f", schema->size);
}

static void add_columns(Buffer *text, const Model *model) {
    const Schema *schema = model->schema;
    const Formula *formula = &model->formula;
    size_t parts = formula_parts(formula);
    for (size_t part = 0, first = 0, family = 0; part < parts; part++) {
        size_t count = schema_part_columns(schema, part);
        buffer_add_text(text, joint(part, parts));
        if (schema->roles[ROLE_LOWER] && schema->roles[ROLE_UPPER])
            buffer_format(text, "values between %s and %s", schema->roles[ROLE_LOWER],
                          schema->roles[ROLE_UPPER]);
        else if (count > 0)
            add_names(text, schema->columns + first, count);
        else
            add_trials(text, schema);
        first += count;
        for (size_t i = 0; parts > 1 && family < formula->count && formula->parts[family] == part;)
            buffer_format(text, "%s%s", i++ ? "+" : " (", formula->families[family++]->name);
        buffer_add_text(text, parts > 1 ? ")" : "");
    }
}

/* The roles of the columns that are not data. */
static void add_roles(Buffer *text, const Schema *schema) {
    static const char *const WORDS[N_ROLES] = {[ROLE_EXPOSURE] = "exposure",
                                               [ROLE_LABEL] = "label",
                                               [ROLE_EVENT] = "event",
                                               [ROLE_UNIT] = "unit",
                                               [ROLE_SAMPLING_WEIGHTS] = "sampling weight",
                                               [ROLE_CLUSTER] = "cluster"};
    size_t count = 0;
    for (size_t role = 0; role < N_ROLES; role++)
        count += schema->roles[role] && WORDS[role];
    for (size_t role = 0, i = 0; role < N_ROLES; role++)
        if (schema->roles[role] && WORDS[role]) {
            buffer_format(text, "%s%s as the %s", i == 0 ? ", with " : joint(i, count),
                          schema->roles[role], WORDS[role]);
            i++;
        }
}

static void add_rough_rows(Buffer *text, const Report *report) {
    const Result *result = report->result;
    if (result->rows_censored > 0 && result->rows_censored != result->n)
        buffer_format(text, " %.12g value%s censored.", result->rows_censored,
                      result->rows_censored == 1 ? " is" : "s are");
    if (!report->model->schema->truncated)
        return;
    Bounds seen = report->model->schema->seen;
    buffer_add_text(text, " Only values");
    if (isfinite(seen.low))
        buffer_format(text, " from %.12g", seen.low);
    if (isfinite(seen.high))
        buffer_format(text, " up to %.12g", seen.high);
    buffer_format(text, " could be seen, which are %.3g%% of all", 100 * result->in_range);
    if (report->rows_outside > 0)
        buffer_format(text, "; %zu row%s outside that range %s left out", report->rows_outside,
                      plural((double)report->rows_outside),
                      report->rows_outside == 1 ? "was" : "were");
    buffer_add_text(text, ".");
}

/* "age and sex", after `lead`; or nothing if there are no covariates. */
static void add_regressors(Buffer *text, const char *lead, const Design *design) {
    size_t count = design->n_regressors;
    if (count > MOST_NAMES)
        buffer_format(text, "%s%zu columns", lead, count);
    for (size_t i = 0; count <= MOST_NAMES && i < count; i++)
        buffer_format(text, "%s%s", i ? joint(i, count) : lead, design->regressors[i].name);
}

void prose_model(Buffer *text, const Report *report, bool counted) {
    const Result *result = report->result;
    const Schema *schema = report->model->schema;
    buffer_add_text(text, "Fitted ");
    add_components(text, report->model, counted ? result->mixture.k : 0);
    buffer_add_text(text, " to ");
    add_columns(text, report->model);
    add_regressors(text, ", regressed on ", &schema->covariates);
    if (counted)
        buffer_format(text, "%s in %.12g %s%s", schema->covariates.count ? "," : "", result->n,
                      schema->roles[ROLE_UNIT]   ? "unit"
                      : schema->roles[ROLE_FREQ] ? "case"
                                                 : "row",
                      plural(result->n));
    add_column(text, counted ? " counted by " : ", counted by ", schema->roles[ROLE_FREQ]);
    add_roles(text, schema);
    buffer_add_text(text, model_has_prior(report->model) ? ", under a prior." : ".");
    add_regressors(text, " The weights depend on ", &schema->weight_covariates);
    buffer_add_text(text, schema->weight_covariates.n_regressors ? "." : "");
    if (counted)
        add_rough_rows(text, report);
}

static void add_held(Buffer *text, const Report *report) {
    Buffer list = {0};
    holds_name(&list, report, (HoldsWanted){0, report->result->mixture.k, true, .brief = true});
    size_t count = 0;
    for (size_t at = 0; at < list.length; at += strlen(list.bytes + at) + 1)
        if (count++ < MOST_NAMES)
            buffer_format(text, "%s%s", at ? ", " : " Held fixed: ", list.bytes + at);
    if (count > MOST_NAMES)
        buffer_format(text, " and %zu more", count - MOST_NAMES);
    buffer_add_text(text, count ? "." : "");
    buffer_free(&list);
}

void prose_constraints(Buffer *text, const Report *report) {
    const Model *model = report->model;
    add_held(text, report);
    for (size_t i = 0; i < model->n_constraints; i++) {
        const Constraint *tie = &model->constraints[i];
        if (tie->kind == CONSTRAINT_FIX)
            continue;
        buffer_format(text, " Across the components, %.*s is%s", (int)tie->name.length,
                      tie->name.text, tie->kind == CONSTRAINT_EQUAL ? " equal" : "");
        for (size_t k = 0; k < tie->count; k++)
            buffer_format(text, "%s%g", k ? ":" : " in the ratio ", tie->values[k]);
        buffer_add_byte(text, '.');
    }
}

void prose_search(Buffer *text, const Report *report) {
    const Summary *summary = &report->result->summary;
    if (summary->status == STATUS_MAX_ITER)
        buffer_format(text, " Stopped at --max-iter %zu", summary->iterations);
    else
        buffer_add_text(text, " Converged");
    if (report->given_start)
        buffer_add_text(text, " from the given start.");
    else if (summary->starts <= 1)
        buffer_add_byte(text, '.');
    else if (summary->warnings[WARNING_SEARCH_UNSETTLED])
        buffer_format(text, ", but as the unconfirmed best of %zu starts.", summary->starts);
    else if (summary->starts_agreeing == summary->starts)
        buffer_format(text, ", and all %zu starts agree.", summary->starts);
    else
        buffer_format(text, ", and %zu of %zu starts reached this fit.", summary->starts_agreeing,
                      summary->starts);
    if (summary->max_gain == 0)
        buffer_add_text(text, " No mixture of any size is more likely.");
    if (report->resamples > 0)
        buffer_format(text, " The intervals are from %zu resamples.", report->resamples);
    if (!isnan(summary->passed_over))
        buffer_format(text, " A spurious maximum, at loglik %.2f, was passed over.",
                      summary->passed_over);
    Buffer codes = {0};
    report_list_warnings(&codes, summary, ", ");
    if (codes.length > 0)
        buffer_format(text, " Warnings: %s.", buffer_string(&codes));
    buffer_free(&codes);
}

void prose_print(Buffer *out, Buffer *text) {
    Buffer safe = {0};
    cell_escape(&safe, buffer_span(text));
    size_t column = 0;
    for (const char *word = buffer_string(&safe); *(word += strspn(word, " "));) {
        Span span = {word, strcspn(word, " ")};
        size_t width = utf8_count(span);
        bool wraps = column + 1 + width > LAYOUT_WIDTH;
        buffer_repeat(out, wraps ? '\n' : ' ', column > 0);
        column = wraps || column == 0 ? width : column + 1 + width;
        buffer_add(out, span);
        word += span.length;
    }
    buffer_repeat(out, '\n', column > 0);
    buffer_free(&safe);
    text->length = 0;
}
