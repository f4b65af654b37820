#include "model/schema.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/dataset.h"

const char *const ROLE_NAMES[N_ROLES] = {
    [ROLE_SUCCESSES] = "successes", [ROLE_FAILURES] = "failures",
    [ROLE_TRIALS] = "trials",       [ROLE_TOSSES] = "tosses",
    [ROLE_EXPOSURE] = "exposure",   [ROLE_FREQ] = "freq",
    [ROLE_LABEL] = "label",         [ROLE_LOWER] = "lower",
    [ROLE_UPPER] = "upper",         [ROLE_EVENT] = "event",
    [ROLE_UNIT] = "unit",           [ROLE_SAMPLING_WEIGHTS] = "sampling-weights",
    [ROLE_CLUSTER] = "se-cluster",
};

bool support_holds(Support support, double x) {
    if (support == SUPPORT_PROBABILITY)
        return x >= 0 && x <= 1;
    if (support == SUPPORT_ZERO)
        return x == 0;
    if (support == SUPPORT_REAL || (support == SUPPORT_NONNEGATIVE && x == 0))
        return true;
    return x > 0 && (support != SUPPORT_UNIT || x < 1);
}

static Support support_of_both(Support a, Support b) {
    Support first = a < b ? a : b;
    if (a != SUPPORT_PROBABILITY && b != SUPPORT_PROBABILITY)
        return first;
    return first >= SUPPORT_UNIT   ? SUPPORT_PROBABILITY
           : first == SUPPORT_REAL ? first
                                   : SUPPORT_NONNEGATIVE;
}

InputShape input_merged(InputShape a, InputShape b) {
    a.kind = b.kind < a.kind ? b.kind : a.kind;
    a.support = support_of_both(a.support, b.support);
    a.angle |= b.angle;
    a.gaps &= b.gaps;
    a.whole |= b.whole;
    a.exposure |= b.exposure;
    a.sized |= b.sized;
    return a;
}

size_t input_width(const InputShape *shape, size_t n_columns) {
    if (!input_is_one_number(shape))
        return n_columns;
    return (shape->kind == INPUT_TRIALS || shape->exposure ? 2 : 1) * (n_columns ? n_columns : 1);
}

bool input_is_missing(const InputShape *shape, const double *values, size_t width) {
    return values_missing(values, width) > (shape->gaps ? width - 1 : 0);
}

bool input_is_empty(const InputShape *shape, const double *values, size_t width) {
    if (shape->kind == INPUT_TRIALS || shape->exposure)
        return values[1] == 0;
    bool levels = shape->kind == INPUT_LEVELS;
    size_t blanks = 0;
    while (blanks < width && values[blanks] == (levels ? LEVEL_MISSING : 0))
        blanks++;
    return (shape->sized || levels) && blanks == width;
}

size_t schema_part_columns(const Schema *schema, size_t part) {
    size_t count = 0;
    for (size_t column = 0; column < schema->n_columns; column++)
        count += part == (schema->parts ? schema->parts[column] : 0);
    return count;
}

bool schema_is_blank(const Schema *schema) {
    return schema->n_columns == 0 && !schema->roles[ROLE_SUCCESSES] && !schema->roles[ROLE_TOSSES];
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
    design_free(&schema->covariates);
    design_free(&schema->weight_covariates);
    for (size_t role = 0; role < N_ROLES; role++)
        free(schema->roles[role]);
    for (size_t column = 0; column < schema->n_columns; column++) {
        free(schema->columns[column]);
        if (schema->levels)
            names_free(&schema->levels[column]);
    }
    for (size_t role = 0; role < N_PAIR_ROLES; role++)
        names_free(&schema->pairs[role]);
    free(schema->columns);
    free(schema->parts);
    free(schema->levels);
    names_free(&schema->labels);
    *schema = (Schema){0};
}
