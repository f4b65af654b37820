#include "write/json.h"

#include <cJSON.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/family.h"

/* cJSON's printer would change the last digit of many doubles, so numbers go in as raw text. */
static cJSON *number(double value) {
    char text[NUMBER_ROOM + 1];
    if (!isfinite(value))
        return cJSON_CreateNull();
    *number_exact(text, value) = '\0';
    return cJSON_CreateRaw(text);
}

static cJSON *raw(Buffer *text) {
    cJSON *item = cJSON_CreateRaw(buffer_string(text));
    buffer_free(text);
    return item;
}

/* For text that need not be UTF-8, such as a file's name or a message that quotes a cell. */
static cJSON *any_text(Span bytes) {
    Buffer text = {0};
    cell_text(&text, FORMAT_JSON, bytes);
    return raw(&text);
}

/* Neither this nor put() copies its text. */
static cJSON *string(const char *text) {
    return text ? cJSON_CreateStringReference(text) : cJSON_CreateNull();
}

static cJSON *put(cJSON *object, const char *key, cJSON *item) {
    cJSON_AddItemToObjectCS(object, key, memory_checked(item));
    return item;
}

static cJSON *push(cJSON *array, cJSON *item) {
    cJSON_AddItemToArray(array, memory_checked(item));
    return item;
}

static void put_group(cJSON *fit, const Report *report) {
    cJSON *group = put(fit, "group", report->n_group_columns ? cJSON_CreateObject() : string(NULL));
    const char *text = report->group_key;
    for (size_t i = 0; i < report->n_group_columns; i++, text += strlen(text) + 1)
        put(group, report->group_columns[i], string(text));
}

static void put_columns(cJSON *fit, const Schema *schema) {
    cJSON *columns = put(fit, "columns", cJSON_CreateObject());
    cJSON *data = schema->n_columns ? put(columns, "data", cJSON_CreateArray()) : NULL;
    for (size_t i = 0; i < schema->n_columns; i++)
        push(data, string(schema->columns[i]));
    for (size_t role = 0; role < N_ROLES; role++)
        if (schema->roles[role])
            put(columns, ROLE_NAMES[role], string(schema->roles[role]));
    put(fit, "size", number(schema->size > 0 ? schema->size : NAN));
}

static void put_model(cJSON *fit, const Model *model) {
    bool has_matrix = model->params[model->n_params - 1].extent == EXTENT_MATRIX;
    put_columns(fit, model->schema);
    put(fit, "covariance", string(has_matrix ? COVARIANCE_NAMES[model->covariance] : NULL));
    cJSON *prior = put(fit, "prior", model->prior.given ? cJSON_CreateArray() : string(NULL));
    for (size_t i = 0; model->prior.given && i < model->family->prior.count; i++)
        push(prior, number(model->prior.values[i]));
    put(fit, "weight_prior",
        number(model->prior.weight_shape > 0 ? model->prior.weight_shape : NAN));
}

static void put_na(cJSON *fit, const char *list) {
    cJSON *spellings = put(fit, "na", list ? cJSON_CreateArray() : string(NULL));
    for (Span item; text_next_item(&list, &item);)
        push(spellings, any_text(item));
}

static void put_holds(cJSON *fit, const Mixture *mixture) {
    cJSON *estimated = put(fit, "estimated", cJSON_CreateArray());
    cJSON *held = put(fit, "held", cJSON_CreateArray());
    Buffer name = {0};
    for (size_t p = 0; p < mixture->model->n_params; p++) {
        for (size_t k = 0; k < mixture->k; k++, name.length = 0) {
            buffer_add_text(&name, mixture->model->params[p].name);
            buffer_add_byte(&name, '.');
            buffer_commit(&name, number_whole(buffer_room(&name, NUMBER_ROOM), k + 1));
            push(mixture_holds(mixture, k, p) ? held : estimated,
                 cJSON_CreateString(buffer_string(&name)));
        }
    }
    buffer_free(&name);
}

static void put_figures(cJSON *fit, const Report *report) {
    const Summary *summary = &report->result->summary;
    double exists = report_failed(report) ? NAN : 1;
    put(fit, "n", number(report->result->n));
    put(fit, "rows_skipped", number((double)report->rows_skipped));
    put(fit, "loglik", number(summary->loglik));
    if (model_has_prior(report->model))
        put(fit, "objective", number(summary->objective));
    put(fit, "n_params", number(exists * (double)summary->n_params));
    put(fit, "aic", number(summary->criteria[CRITERION_AIC]));
    put(fit, "bic", number(summary->criteria[CRITERION_BIC]));
    put(fit, "icl", number(summary->criteria[CRITERION_ICL]));
    put(fit, "max_gain", number(summary->max_gain));
    put(fit, "passed_over", number(summary->passed_over));
    put(fit, "iterations", number(exists * (double)summary->iterations));
    put(fit, "passes", number(exists * (double)summary->passes));
    put(fit, "starts", number(exists * (double)summary->starts));
    put(fit, "starts_agreeing", number(exists * (double)summary->starts_agreeing));
    if (report->result->n_selection > 0)
        put(fit, "criterion", string(CRITERION_NAMES[report->criterion]));
}

/* One component's estimates, or their standard errors or limits. */
typedef struct {
    const Model *model;
    const double *values; /* NULL if none exists */
    double zero;          /* what stands where a matrix is 0 by structure */
} Numbers;

static double number_at(const Numbers *numbers, size_t index) {
    return index == PARAM_ZERO ? numbers->zero : numbers->values ? numbers->values[index] : NAN;
}

static void fill_levels(cJSON *object, const Numbers *numbers, size_t index) {
    const Schema *schema = numbers->model->schema;
    for (size_t i = 0; i < schema->n_columns; i++) {
        cJSON *levels = put(object, schema->columns[i], cJSON_CreateObject());
        for (size_t level = 0; level < schema->levels[i].count; level++)
            put(levels, schema->levels[i].text[level], number(number_at(numbers, index++)));
    }
}

/* A vector, or one row of a matrix. */
static void write_row(Buffer *text, const Numbers *numbers, const Param *param, size_t row) {
    const Model *model = numbers->model;
    buffer_add_byte(text, '[');
    for (size_t i = 0; i < model->schema->n_columns; i++) {
        size_t index = param->extent == EXTENT_MATRIX ? param_matrix_index(model, param, row, i)
                                                      : param->offset + i;
        buffer_repeat(text, ',', i > 0);
        cell_number(text, FORMAT_JSON, number_at(numbers, index), CELL_AS_READ);
    }
    buffer_add_byte(text, ']');
}

/* As text, since a node for each 0 of a large diagonal matrix would take fifty times the room. */
static cJSON *array_of(const Numbers *numbers, const Param *param) {
    Buffer text = {0};
    bool matrix = param->extent == EXTENT_MATRIX;
    buffer_repeat(&text, '[', matrix);
    for (size_t row = 0; row < (matrix ? numbers->model->schema->n_columns : 1); row++) {
        buffer_repeat(&text, ',', row > 0);
        write_row(&text, numbers, param, row);
    }
    buffer_repeat(&text, ']', matrix);
    return raw(&text);
}

static void put_params(cJSON *object, const Numbers *numbers) {
    for (size_t p = 0; p < numbers->model->n_params; p++) {
        const Param *param = &numbers->model->params[p];
        if (param->extent == EXTENT_SCALAR)
            put(object, param->name, number(number_at(numbers, param->offset)));
        else if (param->extent == EXTENT_LEVELS)
            fill_levels(put(object, param->name, cJSON_CreateObject()), numbers, param->offset);
        else
            put(object, param->name, array_of(numbers, param));
    }
}

static void put_components(cJSON *fit, const Report *report) {
    const Result *result = report->result;
    const Model *model = report->model;
    const char *const keys[] = {"se", "lower", "upper"};
    const double *const arrays[] = {result->se, result->lower, result->upper};
    cJSON *components = put(fit, "components", cJSON_CreateArray());
    for (size_t k = 0; k < result->mixture.k; k++) {
        char room[NUMBER_ROOM];
        cJSON *component = push(components, cJSON_CreateObject());
        put(component, "label", any_text(span_of(report_label(report->labels, k, room))));
        put_params(component, &(Numbers){model, mixture_component(&result->mixture, k), 0});
        for (size_t i = 0; report->se && i < LENGTH(keys); i++)
            put_params(put(component, keys[i], cJSON_CreateObject()),
                       &(Numbers){model, arrays[i] ? arrays[i] + k * model->size : NULL, NAN});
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
        put(fit, TABLE_KINDS[id].name, raw(&text));
    }
}

static void put_warnings(cJSON *fit, const Summary *summary) {
    cJSON *warnings = put(fit, "warnings", cJSON_CreateArray());
    for (size_t i = 0; i < N_WARNINGS; i++) {
        if (!summary->warnings[i])
            continue;
        cJSON *warning = push(warnings, cJSON_CreateObject());
        put(warning, "code", string(WARNING_CODES[i]));
        put(warning, "message", any_text(span_of(summary->warnings[i])));
    }
}

void json_write(Buffer *out, const Report *report, unsigned tables, Table *scratch) {
    const Result *result = report->result;
    cJSON *fit = memory_checked(cJSON_CreateObject());
    put(fit, "format", number(JSON_FORMAT));
    put(fit, "file", any_text(span_of(report->file)));
    put_group(fit, report);
    put(fit, "model", string(report->model->family->name));
    put(fit, "k", number(result->summary.k > 0 ? (double)result->summary.k : NAN));
    put_model(fit, report->model);
    put_na(fit, report->na);
    put(fit, "status", string(STATUS_NAMES[result->summary.status]));
    if (report_failed(report))
        put(fit, "error", any_text(span_of(result->error)));
    put_figures(fit, report);
    if (!report_failed(report)) {
        put_holds(fit, &result->mixture);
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
