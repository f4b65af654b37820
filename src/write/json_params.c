#include "write/json_params.h"

#include <math.h>

#include "model/family.h"
#include "write/cell.h"

static double number_at(const Numbers *numbers, size_t slot) {
    return slot == NO_SLOT ? numbers->zero : numbers->values ? numbers->values[slot] : NAN;
}

static cJSON *levels_of(const Numbers *numbers, const Param *param) {
    const Term *term = param->term;
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0, slot = param->offset; i < term->n_columns; i++) {
        cJSON *levels = node_put(object, term->columns[i], cJSON_CreateObject());
        for (size_t level = 0; level < term->levels[i].count; level++)
            node_put(levels, term->levels[i].text[level], node_number(number_at(numbers, slot++)));
    }
    return object;
}

/* A vector, or one row of a matrix. */
static void write_row(Buffer *text, const Numbers *numbers, const Param *param, size_t row) {
    buffer_add_byte(text, '[');
    for (size_t i = 0; i < param->term->n_columns; i++) {
        size_t slot = param_is_matrix(param) ? param_matrix_slot(param, row, i) : param->offset + i;
        buffer_repeat(text, ',', i > 0);
        cell_number(text, FORMAT_JSON, number_at(numbers, slot), CELL_AS_READ);
    }
    buffer_add_byte(text, ']');
}

/* As text, since a node for each 0 of a large diagonal matrix would take fifty times the room. */
static cJSON *array_of(const Numbers *numbers, const Param *param) {
    Buffer text = {0};
    bool matrix = param_is_matrix(param);
    buffer_repeat(&text, '[', matrix);
    for (size_t row = 0; row < (matrix ? param->term->n_columns : 1); row++) {
        buffer_repeat(&text, ',', row > 0);
        write_row(&text, numbers, param, row);
    }
    buffer_repeat(&text, ']', matrix);
    return node_raw(&text);
}

static cJSON *coefficients_of(const Numbers *numbers, const Param *param) {
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < param->size; i++)
        node_put(object, param_coefficient_name(param, i),
                 node_number(number_at(numbers, param->offset + i)));
    return object;
}

static cJSON *value_of(const Numbers *numbers, const Param *param) {
    if (param->extent == EXTENT_DESIGN)
        return coefficients_of(numbers, param);
    double first = param->size > 0 ? number_at(numbers, param->offset) : NAN;
    if (param->extent == EXTENT_SCALAR || !param->term)
        return node_number(numbers->estimates ? param_shown(param, first) : first);
    return param->extent == EXTENT_LEVELS ? levels_of(numbers, param) : array_of(numbers, param);
}

/* The copies of a term give each parameter as an array. */
static void put_term(cJSON *object, const Numbers *numbers, const Term *term) {
    for (size_t p = 0; p < term->n_params; p++) {
        const Param *param = &term->params[p];
        cJSON *value = node_put(object, param->name,
                                term->copies > 1 ? cJSON_CreateArray() : value_of(numbers, param));
        for (size_t copy = 0; term->copies > 1 && copy < term->copies; copy++)
            node_push(value, value_of(numbers, &term[copy].params[p]));
    }
}

void json_put_params(cJSON *object, const Numbers *numbers) {
    const Model *model = numbers->model;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (!param->term)
            node_put(object, param->name, value_of(numbers, param));
    cJSON *parts =
        formula_parts(&model->formula) > 1 ? node_put(object, "parts", cJSON_CreateArray()) : NULL;
    for (const Term *term = model->terms; term < model->terms + model->n_terms;
         term += term->copies)
        if (term_covers(term, numbers->k))
            put_term(parts ? node_push(parts, cJSON_CreateObject()) : object, numbers, term);
}
