#include "model/constraint.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/entry.h"

const char *const CONSTRAINT_NAMES[N_CONSTRAINT_KINDS] = {
    [CONSTRAINT_FIX] = "fix", [CONSTRAINT_EQUAL] = "equal", [CONSTRAINT_RATIO] = "ratio"};

enum { NAMES_SHOWN = 12 };

bool constraint_read_name(Constraint *constraint, Span text) {
    const char *digits = span_end(text);
    while (digits > text.text && text_is_digit(digits[-1]))
        digits--;
    constraint->name = text;
    constraint->component = EVERY_COMPONENT;
    if (digits == text.text || digits[-1] != '.')
        return true;
    size_t number = 0;
    for (const char *at = digits; at < span_end(text) && number <= MAX_COMPONENTS; at++)
        number = 10 * number + (size_t)(*at - '0');
    constraint->name = span_between(text.text, digits - 1);
    constraint->component = number - 1;
    return number >= 1 && number <= MAX_COMPONENTS;
}

static void add_hold(Model *model, Hold hold) {
    if ((model->n_holds & (model->n_holds - 1)) == 0)
        model->holds = memory_resize(model->holds, 2 * model->n_holds + 1, sizeof hold);
    model->holds[model->n_holds++] = hold;
}

void model_hold(Model *model, const Param *param, Hold hold) {
    size_t mirror = param_mirror(param, hold.slot);
    add_hold(model, hold);
    if (mirror > hold.slot)
        add_hold(model, (Hold){mirror, hold.component, hold.value});
}

static bool check_value(const Constraint *constraint, const Param *param, size_t slot, double value,
                        Error *error) {
    bool variance = param->domain == DOMAIN_DEFINITE && slot == param_mirror(param, slot);
    const char *demand =
        isinf(value) && !param->reciprocal
            ? "finite"
            : domain_demand(variance || param->reciprocal ? DOMAIN_POSITIVE : param->domain, value);
    return !demand || error_usage(error, "--%s: %s must be %s, not %g",
                                  CONSTRAINT_NAMES[constraint->kind], param->name, demand, value);
}

static bool fix_slot(Model *model, const Constraint *fix, const Param *param, size_t slot,
                     Error *error) {
    if (param->shared && fix->component != EVERY_COMPONENT)
        return error_usage(error, "--fix: the components share one %s, so hold it with no number",
                           param->name);
    if (param == model->weight_coef && fix->component == 0 && fix->count && *fix->values != 0)
        return error_usage(error, "--fix: %s is 0 in component 1, which is the baseline",
                           param->name);
    if (fix->count && !check_value(fix, param, slot, *fix->values, error))
        return false;
    model_hold(model, param,
               (Hold){slot, fix->component, fix->count ? param_shown(param, *fix->values) : NAN});
    return true;
}

/* Weights sum to 1, so those that are tied are known. */
static bool tie_weights(Model *model, const Constraint *constraint, const Param *param,
                        Error *error) {
    double total = 0;
    for (size_t k = 0; k < constraint->count; k++)
        total += constraint->values[k];
    if (constraint->count == 0)
        model_hold(model, param, (Hold){param->offset, EVERY_COMPONENT, NAN});
    for (size_t k = 0; k < constraint->count; k++) {
        if (!check_value(constraint, param, param->offset, constraint->values[k] / total, error))
            return false;
        model_hold(model, param, (Hold){param->offset, k, constraint->values[k] / total});
    }
    return true;
}

/* The largest ratio leads, so that no follower can leave a domain that the leader is in. */
static bool tie_slot(Model *model, const Constraint *constraint, Param *param, size_t slot,
                     Error *error) {
    if (constraint->count && param->reciprocal)
        return error_usage(error, "--ratio does not apply to %s; use --equal or --fix",
                           param->name);
    Tie tie = {true, param_first(param), constraint->count ? constraint->values : NULL};
    for (size_t k = 0; tie.ratios && k < constraint->count; k++)
        if (param_covers(param, k) && fabs(tie.ratios[k]) > fabs(tie.ratios[tie.leader]))
            tie.leader = k;
    if (tie.ratios && (tie.leader >= constraint->count || tie.ratios[tie.leader] == 0))
        return error_usage(error, "--ratio: %s needs a ratio other than 0", param->name);
    for (size_t k = 0; tie.ratios && k < constraint->count; k++) {
        double multiple = tie.ratios[k] / fabs(tie.ratios[tie.leader]);
        if (param_covers(param, k) && !check_value(constraint, param, slot, multiple, error))
            return false;
    }
    if (model->ties && model->ties[slot].tied && model->ties[slot].ratios != tie.ratios)
        return error_usage(error, "--ratio: %s is tied in another way too", param->name);
    model_tie(model, param, slot, tie);
    return true;
}

static bool holds_whole(const Constraint *constraint, const Param *param) {
    return constraint->kind == CONSTRAINT_FIX && constraint->count == 0 &&
           constraint->component == EVERY_COMPONENT &&
           span_equal(constraint->name, span_of(param->name));
}

static bool apply_to_slot(Model *model, const Constraint *constraint, size_t slot, Error *error) {
    Param *param = (Param *)model_param_at(model, slot);
    if (param->manifold && !holds_whole(constraint, param))
        return error_usage(
            error,
            "--%s %s clashes with --covariance %s, which joins the components' %s in its own way; "
            "hold all of it with --fix %s, or choose another structure",
            CONSTRAINT_NAMES[constraint->kind], text_excerpt(constraint->name).text,
            model_structure_name(model), param->name, param->name);
    if (constraint->kind == CONSTRAINT_FIX)
        return fix_slot(model, constraint, param, slot, error);
    return param->domain != DOMAIN_WEIGHT ? tie_slot(model, constraint, param, slot, error)
                                          : tie_weights(model, constraint, param, error);
}

/* One value cannot be meant for all the numbers of a simplex or a matrix. */
static bool check_several(const Model *model, const Constraint *constraint, const Entry *entry,
                          size_t slot, Error *error) {
    Domain domain = model_param_at(model, slot)->domain;
    if (constraint->count > 0 && (domain == DOMAIN_SIMPLEX || (domain == DOMAIN_DEFINITE &&
                                                               constraint->kind == CONSTRAINT_FIX)))
        return error_usage(error, "--%s: %s is not one number; name one, such as %s%s",
                           CONSTRAINT_NAMES[constraint->kind], text_excerpt(constraint->name).text,
                           text_excerpt(span_of(entry->name)).text,
                           constraint->kind == CONSTRAINT_FIX ? ".1, or give them with --init-from"
                                                              : "");
    return true;
}

static bool apply_to_entry(Model *model, const Constraint *constraint, const Entry *entry,
                           bool several, size_t *found, Error *error) {
    bool every = constraint->component == EVERY_COMPONENT;
    size_t before = *found;
    for (size_t k = 0; k < (every ? MAX_ALTERNATIVES : 1); k++) {
        size_t slot = entry_slot(entry, every ? k : constraint->component);
        if (slot == NO_SLOT || (k > 0 && slot == entry_slot(entry, k - 1)))
            continue;
        if (constraint->kind != CONSTRAINT_FIX && *found > before)
            return error_usage(
                error,
                "--%s %s clashes with --model %s: it cannot join parameters of different families",
                CONSTRAINT_NAMES[constraint->kind], text_excerpt(constraint->name).text,
                model->name);
        ++*found;
        if ((several && !check_several(model, constraint, entry, slot, error)) ||
            !apply_to_slot(model, constraint, slot, error))
            return false;
    }
    return true;
}

const Param *constraint_param(const Model *model, Span name) {
    const char *dot = memchr(name.text, '.', name.length);
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (span_equal(dot ? span_between(name.text, dot) : name, span_of(param->name)))
            return param;
    return NULL;
}

static bool refuse_name(const Model *model, const Entries *entries, const Constraint *constraint,
                        Error *error) {
    Buffer names = {0};
    Names seen = {0};
    bool by_entry = constraint_param(model, constraint->name);
    for (size_t i = 1; i < (by_entry ? entries->count : model->n_params); i++) {
        const char *name = by_entry ? entries->list[i].name : model->params[i].name;
        size_t number = seen.count;
        if (number <= NAMES_SHOWN && names_add(&seen, name, strlen(name)) == number)
            buffer_add_item(&names, ", ",
                            number < NAMES_SHOWN ? text_excerpt(span_of(name)).text : "...");
    }
    error_usage(error, "--%s: the %s model has no parameter '%s'; it has weights, %s",
                CONSTRAINT_NAMES[constraint->kind], model->name,
                text_excerpt(constraint->name).text, buffer_string(&names));
    names_free(&seen);
    buffer_free(&names);
    return false;
}

/* Only a whole parameter can be judged. */
static bool check_without_columns(Model *model, const Constraint *constraint, const Param *param,
                                  Error *error) {
    if (constraint->kind != CONSTRAINT_FIX || !span_equal(constraint->name, span_of(param->name)))
        return true;
    if (param->domain == DOMAIN_SIMPLEX && constraint->count > 0)
        return error_usage(
            error,
            "--fix: %s is not one number; name one as the tables do, or give them with --init-from",
            param->name);
    return param->size == 0 || fix_slot(model, constraint, param, param->offset, error);
}

static bool apply(Model *model, const Entries *entries, const Constraint *constraint, bool *chosen,
                  Error *error) {
    size_t count = entries_match(entries, constraint->name, chosen);
    const Param *param = constraint_param(model, constraint->name);
    if (count == 0 && param && schema_is_blank(model->schema))
        return check_without_columns(model, constraint, param, error);
    if (count == 0)
        return refuse_name(model, entries, constraint, error);
    size_t found = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (chosen[i] &&
            !apply_to_entry(model, constraint, &entries->list[i], count > 1, &found, error))
            return false;
    return found > 0 || error_usage(error, "--fix: component %zu has no parameter '%s'",
                                    constraint->component + 1, text_excerpt(constraint->name).text);
}

/* A parameter that is wholly equal may have a closed form. */
static void mark_shared(const Model *model, Param *param) {
    bool equal = param->can_share && param->has_ties;
    for (size_t slot = param->offset; equal && slot < param->offset + param->size; slot++)
        equal = model->ties[slot].tied && !model->ties[slot].ratios;
    param->shared |= equal;
}

bool model_constrain(Model *model, const Constraint *constraints, size_t count, Error *error) {
    if (count == 0)
        return true;
    Entries entries = entries_new(model);
    bool *chosen = NEW(bool, entries.count);
    bool sound = true;
    for (size_t i = 0; i < count && sound; i++)
        sound = apply(model, &entries, &constraints[i], chosen, error);
    for (size_t p = 0; p < model->n_params; p++)
        mark_shared(model, &model->params[p]);
    model->constraints = constraints;
    model->n_constraints = count;
    free(chosen);
    entries_free(&entries);
    return sound;
}
