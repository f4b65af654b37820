#include "model/formula.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/family.h"

Formula formula_of(const Family *family) {
    return (Formula){.count = 1, .families = {family}};
}

/* Whether a row of one family can be read as a row of the other. */
static bool rows_agree(const InputShape *a, const InputShape *b) {
    if (a->whole != b->whole)
        return false;
    if (a->support == SUPPORT_ZERO || b->support == SUPPORT_ZERO)
        return input_is_one_number(a) && input_is_one_number(b);
    return a->kind == b->kind || (!a->whole && a->kind != INPUT_LEVELS && b->kind != INPUT_LEVELS);
}

static bool add_family(Formula *formula, const Family *family, size_t part, Error *error) {
    size_t alternatives = 1;
    for (size_t i = 0; i < formula->count; i++) {
        const Family *other = formula->families[i];
        alternatives += formula->parts[i] == part;
        if (formula->parts[i] == part && !rows_agree(&other->input, &family->input))
            return error_usage(error,
                               "%s+%s cannot be one mixture: a row of the first is %s, and of the "
                               "second %s",
                               other->name, family->name, other->summary, family->summary);
    }
    if (alternatives > MAX_ALTERNATIVES || formula->count == MAX_FAMILIES)
        return error_usage(error, "the model is past the limit of %d families, or %d joined by +",
                           MAX_FAMILIES, MAX_ALTERNATIVES);
    formula->parts[formula->count] = (uint8_t)part;
    formula->families[formula->count++] = family;
    return true;
}

bool formula_extend(Formula *formula, Span text, FamilyFinder *find_family, Error *error) {
    size_t part = formula_parts(formula);
    for (const char *at = text.text;; part += *at++ == '*') {
        const char *start = at;
        while (at < span_end(text) && !text_among(*at, "+*"))
            at++;
        Excerpt name = text_excerpt(text_trim(span_between(start, at)));
        const Family *family = find_family(name.text);
        if (!family)
            return error_usage(error, "there is no model '%s'; --help lists them", name.text);
        if (!add_family(formula, family, part, error))
            return false;
        if (at == span_end(text))
            return true;
    }
}

char *formula_name(const Formula *formula) {
    Buffer name = {0};
    for (size_t i = 0; i < formula->count; i++)
        buffer_add_item(&name, i > 0 && formula_ends_part(formula, i - 1) ? "*" : "+",
                        formula->families[i]->name);
    return buffer_string(&name);
}

bool formula_equal(const Formula *a, const Formula *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = a->families[i] == b->families[i] && a->parts[i] == b->parts[i];
    return equal;
}

size_t formula_fewest_components(const Formula *formula) {
    size_t most = 1;
    for (size_t i = 0, run = 1; i < formula->count;
         run = formula_ends_part(formula, i++) ? 1 : run + 1)
        most = run > most ? run : most;
    return most;
}

InputShape formula_input(const Formula *formula, size_t part) {
    InputShape merged = {.kind = INPUT_LEVELS, .support = SUPPORT_ZERO, .gaps = true};
    for (size_t i = 0; i < formula->count; i++)
        if (formula->parts[i] == part)
            merged = input_merged(merged, formula->families[i]->input);
    return merged;
}

static const char *refusal_to_compare(const Formula *a, const Formula *b) {
    bool alike = formula_parts(a) == formula_parts(b);
    for (size_t part = 0; alike && part < formula_parts(a); part++) {
        InputShape first = formula_input(a, part);
        InputShape second = formula_input(b, part);
        if ((first.whole || first.kind == INPUT_LEVELS) !=
            (second.whole || second.kind == INPUT_LEVELS))
            return "one is discrete and the other continuous, and a probability is not a density";
        alike = rows_agree(&first, &second) && input_width(&first, 1) == input_width(&second, 1);
    }
    return alike ? NULL : "their rows are of different kinds";
}

bool formula_check_comparable(const Formula *a, const Formula *b, Error *error) {
    const char *refusal = refusal_to_compare(a, b);
    if (!refusal)
        return true;
    char *names[] = {formula_name(a), formula_name(b)};
    error_usage(error, "%s and %s cannot be compared: %s", names[0], names[1], refusal);
    free(names[0]);
    free(names[1]);
    return false;
}

bool formula_is_sized(const Formula *formula) {
    bool sized = false;
    for (size_t i = 0; i < formula->count; i++)
        sized |= formula->families[i]->input.sized;
    return sized;
}

const PriorShape *formula_prior(const Formula *formula) {
    const PriorShape *found = NULL;
    for (size_t i = 0; i < formula->count; i++) {
        const PriorShape *prior = &formula->families[i]->prior;
        if (found && prior->count && prior->log_density != found->log_density)
            return NULL;
        found = prior->count ? prior : found;
    }
    return found;
}

const Family *formula_structured(const Formula *formula) {
    for (size_t i = 0; i < formula->count; i++)
        if (formula->families[i]->structures)
            return formula->families[i];
    return NULL;
}
