#include "model/schema.h"

#include <stdlib.h>

const char *const ROLE_NAMES[N_ROLES] = {
    [ROLE_SUCCESSES] = "successes", [ROLE_FAILURES] = "failures", [ROLE_TRIALS] = "trials",
    [ROLE_TOSSES] = "tosses",       [ROLE_EXPOSURE] = "exposure", [ROLE_FREQ] = "freq",
    [ROLE_LABEL] = "label",
};

size_t schema_width(const Schema *schema, const InputShape *shape) {
    if (shape->kind == INPUT_TRIALS)
        return 2;
    return shape->kind == INPUT_NUMBER ? 1 + (size_t)shape->exposure : schema->n_columns;
}

void schema_free(Schema *schema) {
    for (size_t role = 0; role < N_ROLES; role++)
        free(schema->roles[role]);
    for (size_t column = 0; column < schema->n_columns; column++) {
        free(schema->columns[column]);
        if (schema->levels)
            names_free(&schema->levels[column]);
    }
    free(schema->columns);
    free(schema->levels);
    names_free(&schema->labels);
    *schema = (Schema){0};
}
