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
        if (formula->parts[i] == part && other == family && !family_has_centre(family))
            return error_usage(error, "a mixture can have only one %s component", family->name);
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

size_t formula_main(const Formula *formula, size_t part) {
    size_t found = MAX_FAMILIES;
    for (size_t i = 0; i < formula->count; i++)
        found = formula->parts[i] == part && family_has_centre(formula->families[i]) ? i : found;
    return found;
}

/* `part` is the last so far. */
static bool check_part(const Formula *formula, size_t part, Error *error) {
    const Family *last = formula->families[formula->count - 1];
    return formula_main(formula, part) < MAX_FAMILIES ||
           error_usage(error,
                       "%s has nothing to fit by itself; join it to another family, as in %s+%s",
                       last->name, last->name, last->input.whole ? "poisson" : "gaussian");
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
        bool ends_part = at == span_end(text) || *at == '*';
        if (!add_family(formula, family, part, error) ||
            (ends_part && !check_part(formula, part, error)))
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
    bool proportions = true;
    for (size_t i = 0; i < formula->count; i++) {
        const Family *family = formula->families[i];
        if (formula->parts[i] != part)
            continue;
        merged = input_merged(merged, family->input);
        proportions &= family->input.support == SUPPORT_UNIT || !family_has_centre(family);
    }
    if (proportions && merged.support == SUPPORT_REAL)
        merged.support = SUPPORT_PROBABILITY; /* noise keeps to their range */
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
        alike = rows_agree(&first, &second) && first.angle == second.angle &&
                input_width(&first, 1) == input_width(&second, 1);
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

/* All priors on a spread take the same number, and mean the same by it. */
static PriorDensity *prior_kind(const Family *family) {
    return family->params[family->prior.param].centre ? family->prior.log_density : NULL;
}

const PriorShape *formula_prior(const Formula *formula) {
    const Family *found = NULL;
    for (size_t i = 0; i < formula->count; i++) {
        const Family *family = formula->families[i];
        if (found && family->prior.count && prior_kind(family) != prior_kind(found))
            return NULL;
        found = family->prior.count ? family : found;
    }
    return found ? &found->prior : NULL;
}

const Family *formula_structured(const Formula *formula) {
    for (size_t i = 0; i < formula->count; i++)
        if (formula->families[i]->structures)
            return formula->families[i];
    return NULL;
}
