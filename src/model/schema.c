#include "model/schema.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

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

size_t schema_find_level(const Names *known, Span text) {
    size_t code = names_find(known, text.text, text.length);
    if (code != NAMES_ABSENT)
        return code;
    char *longer = memory_format("%.*s.0", (int)text.length, text.text);
    Span other = text_without_zero_fraction(text);
    if (other.length == text.length &&
        text_without_zero_fraction(span_of(longer)).length == text.length)
        other = span_of(longer);
    code = names_find(known, other.text, other.length);
    free(longer);
    return code;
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
