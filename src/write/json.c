#include "write/json.h"

#include <cJSON.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/constraint.h"
#include "model/family.h"
#include "write/holds.h"
#include "write/json_params.h"

static void put_group(cJSON *fit, const Report *report) {
    cJSON *group =
        node_put(fit, "group", report->n_group_columns ? cJSON_CreateObject() : node_string(NULL));
    const char *text = report->group_key;
    for (size_t i = 0; i < report->n_group_columns; i++, text += strlen(text) + 1)
        node_put(group, report->group_columns[i], node_string(text));
}

static void put_designs(cJSON *columns, const Schema *schema) {
    cJSON *factors = memory_checked(cJSON_CreateObject());
    for (DesignId id = 0; id < N_DESIGNS; id++) {
        const Design *design = schema_design(schema, id);
        cJSON *names =
            design->count ? node_put(columns, DESIGN_NAMES[id], cJSON_CreateArray()) : NULL;
        for (size_t i = 0; names && i < design->n_regressors; i++) {
            const Regressor *regressor = &design->regressors[i];
            node_push(names, node_string(regressor->name));
            if (!regressor->factor || cJSON_GetObjectItemCaseSensitive(factors, regressor->name))
                continue;
            cJSON *levels = node_put(factors, regressor->name, cJSON_CreateArray());
            for (size_t level = 0; level < regressor->levels.count; level++)
                node_push(levels, node_string(regressor->levels.text[level]));
        }
    }
    if (factors->child)
        node_put(columns, "factors", factors);
    else
        cJSON_Delete(factors);
}

static void put_columns(cJSON *fit, const Schema *schema) {
    cJSON *columns = node_put(fit, "columns", cJSON_CreateObject());
    cJSON *data = schema->n_columns ? node_put(columns, "data", cJSON_CreateArray()) : NULL;
    for (size_t i = 0; i < schema->n_columns; i++)
        node_push(data, node_string(schema->columns[i]));
    cJSON *parts = schema->parts ? node_put(columns, "parts", cJSON_CreateArray()) : NULL;
    for (size_t i = 0; parts && i < schema->n_columns; i++)
        node_push(parts, node_number(schema->parts[i] + 1));
    for (size_t role = 0; role < N_ROLES; role++)
        if (schema->roles[role])
            node_put(columns, ROLE_NAMES[role], node_string(schema->roles[role]));
    for (size_t role = 0; role < N_PAIR_ROLES; role++) {
        const Names *names = &schema->pairs[role];
        cJSON *list =
            names->count ? node_put(columns, ROLE_NAMES[role], cJSON_CreateArray()) : NULL;
        for (size_t i = 0; i < names->count; i++)
            node_push(list, node_string(names->text[i]));
    }
    put_designs(columns, schema);
    node_put(fit, "size", node_number(schema->size > 0 ? schema->size : NAN));
    if (schema->truncated) {
        cJSON *range = node_put(fit, "truncate", cJSON_CreateArray());
        node_push(range, node_number(schema->seen.low));
        node_push(range, node_number(schema->seen.high));
    }
}

static void put_model(cJSON *fit, const Model *model) {
    put_columns(fit, model->schema);
    if (model->schema->period > 0)
        node_put(fit, "period", node_number(model->schema->period));
    node_put(fit, "covariance", node_string(model_structure_name(model)));
    cJSON *prior =
        node_put(fit, "prior", model->prior.given ? cJSON_CreateArray() : node_string(NULL));
    for (size_t i = 0; model->prior.given && i < formula_prior(&model->formula)->count; i++)
        node_push(prior, node_number(model->prior.values[i]));
    node_put(fit, "weight_prior",
             node_number(model->prior.weight_shape > 0 ? model->prior.weight_shape : NAN));
}

static void put_na(cJSON *fit, const char *list) {
    cJSON *spellings = node_put(fit, "na", list ? cJSON_CreateArray() : node_string(NULL));
    for (Span item; text_next_item(&list, &item);)
        node_push(spellings, node_any_text(item));
}

static void put_holds(cJSON *fit, const Report *report, bool held) {
    cJSON *names = node_put(fit, held ? "held" : "estimated", cJSON_CreateArray());
    Buffer list = {0};
    holds_name(&list, report, (HoldsWanted){0, report->result->mixture.k, held, .brief = false});
    for (size_t at = 0; at < list.length; at += strlen(list.bytes + at) + 1)
        node_push(names, cJSON_CreateString(list.bytes + at));
    buffer_free(&list);
}

/* As they were typed, but for the numbers. Only a fit that has ties has these fields. */
static void put_ties(cJSON *fit, const Model *model) {
    cJSON *lists[N_CONSTRAINT_KINDS] = {0};
    for (size_t i = 0; i < model->n_constraints; i++) {
        const Constraint *tie = &model->constraints[i];
        if (tie->kind == CONSTRAINT_FIX)
            continue;
        if (!lists[tie->kind])
            lists[tie->kind] = node_put(fit, CONSTRAINT_NAMES[tie->kind], cJSON_CreateArray());
        cJSON *item = node_push(lists[tie->kind],
                                tie->count ? cJSON_CreateObject() : node_any_text(tie->name));
        if (tie->count == 0)
            continue;
        node_put(item, "parameter", node_any_text(tie->name));
        cJSON *ratios = node_put(item, "ratios", cJSON_CreateArray());
        for (size_t k = 0; k < tie->count; k++)
            node_push(ratios, node_number(tie->values[k]));
    }
}

static void put_figures(cJSON *fit, const Report *report) {
    const Summary *summary = &report->result->summary;
    double exists = report_failed(report) ? NAN : 1;
    node_put(fit, "n", node_number(report->result->n));
    node_put(fit, "rows_skipped", node_number((double)report->rows_skipped));
    if (report->model->schema->censored)
        node_put(fit, "rows_censored", node_number(report->result->rows_censored));
    if (report->model->schema->truncated) {
        node_put(fit, "rows_outside", node_number((double)report->rows_outside));
        node_put(fit, "in_range", node_number(report->result->in_range));
    }
    node_put(fit, "loglik", node_number(summary->loglik));
    if (model_has_prior(report->model))
        node_put(fit, "objective", node_number(summary->objective));
    node_put(fit, "n_params", node_number(exists * (double)summary->n_params));
    node_put(fit, "aic", node_number(summary->criteria[CRITERION_AIC]));
    node_put(fit, "bic", node_number(summary->criteria[CRITERION_BIC]));
    node_put(fit, "icl", node_number(summary->criteria[CRITERION_ICL]));
    node_put(fit, "sabic", node_number(summary->criteria[CRITERION_SABIC]));
    node_put(fit, "entropy", node_number(summary->entropy));
    node_put(fit, "smallest", node_number(summary->smallest));
    node_put(fit, "max_gain", node_number(summary->max_gain));
    node_put(fit, "passed_over", node_number(summary->passed_over));
    node_put(fit, "iterations", node_number(exists * (double)summary->iterations));
    node_put(fit, "passes", node_number(exists * (double)summary->passes));
    node_put(fit, "starts", node_number(exists * (double)summary->starts));
    node_put(fit, "starts_agreeing", node_number(exists * (double)summary->starts_agreeing));
    if (report->resamples > 0)
        node_put(fit, "bootstrap", node_number((double)report->resamples));
    if (report->result->n_selection > 0)
        node_put(fit, "criterion", node_string(CRITERION_NAMES[report->criterion]));
}

static void put_components(cJSON *fit, const Report *report) {
    const Result *result = report->result;
    const Model *model = report->model;
    const char *const keys[] = {"se", "lower", "upper"};
    const double *const arrays[] = {result->se, result->lower, result->upper};
    cJSON *components = node_put(fit, "components", cJSON_CreateArray());
    for (size_t k = 0; k < result->mixture.k; k++) {
        char room[NUMBER_ROOM];
        cJSON *component = node_push(components, cJSON_CreateObject());
        node_put(component, "label", node_any_text(span_of(report_label(report->labels, k, room))));
        if (formula_fewest_components(&model->formula) > 1)
            node_put(component, "family", node_string(model_family_of(model, k)->name));
        json_put_params(component,
                        &(Numbers){model, k, mixture_component(&result->mixture, k), 0, true});
        for (size_t i = 0; report->se && i < LENGTH(keys); i++)
            json_put_params(
                node_put(component, keys[i], cJSON_CreateObject()),
                &(Numbers){model, k, arrays[i] ? arrays[i] + k * model->size : NULL, NAN, false});
    }
}

static void put_tables(cJSON *fit, const Report *report, unsigned tables, Table *scratch) {
    for (size_t id = 0; id < N_TABLES; id++) {
        if (!(tables >> id & 1))
            continue;
        Buffer text = {0};
        table_clear(&scratch[id]);
        TABLE_KINDS[id].fill(&scratch[id], report);
        layout_json(&text, &scratch[id]);
        node_put(fit, TABLE_KINDS[id].name, node_raw(&text));
    }
}

static void put_warnings(cJSON *fit, const Summary *summary) {
    cJSON *warnings = node_put(fit, "warnings", cJSON_CreateArray());
    for (size_t i = 0; i < N_WARNINGS; i++) {
        if (!summary->warnings[i])
            continue;
        cJSON *warning = node_push(warnings, cJSON_CreateObject());
        node_put(warning, "code", node_string(WARNING_CODES[i]));
        node_put(warning, "message", node_any_text(span_of(summary->warnings[i])));
    }
}

/* Whether a reader of the first format would take the model for what it is. */
static bool fits_format_1(const Report *report) {
    const Model *model = report->model;
    const Family *structured = formula_structured(&model->formula);
    return (!structured || structured->structures[model->structure].in_format_1) &&
           model->n_terms == 1 && model->terms->family->in_format_1 &&
           !model->schema->roles[ROLE_UNIT] && schema_covariate_count(model->schema) == 0 &&
           model->terms->steps == &model->terms->family->steps && !holds_are_partial(report);
}

void json_write(Buffer *out, const Report *report, unsigned tables, Table *scratch) {
    const Result *result = report->result;
    cJSON *fit = memory_checked(cJSON_CreateObject());
    node_put(fit, "format", node_number(fits_format_1(report) ? 1 : 2));
    node_put(fit, "file", node_any_text(span_of(report->file)));
    put_group(fit, report);
    node_put(fit, "model", node_string(report->model->name));
    node_put(fit, "k", node_number(result->summary.k > 0 ? (double)result->summary.k : NAN));
    put_model(fit, report->model);
    put_na(fit, report->na);
    node_put(fit, "status", node_string(STATUS_NAMES[result->summary.status]));
    if (report_failed(report))
        node_put(fit, "error", node_any_text(span_of(result->error)));
    put_figures(fit, report);
    if (!report_failed(report)) {
        put_holds(fit, report, false);
        put_holds(fit, report, true);
        put_ties(fit, report->model);
        cJSON *absent = result->absent.count ? node_put(fit, "absent", cJSON_CreateArray()) : NULL;
        for (size_t i = 0; i < result->absent.count; i++)
            node_push(absent, node_string(result->absent.text[i]));
        put_components(fit, report);
    }
    put_tables(fit, report, tables | 1U << TABLE_TRACE, scratch);
    put_warnings(fit, &result->summary);
    char *text = memory_checked(cJSON_PrintUnformatted(fit));
    buffer_add_text(out, text);
    buffer_add_byte(out, '\n');
    cJSON_free(text);
    cJSON_Delete(fit);
}
