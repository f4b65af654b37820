#include "cli/options/constraints.h"

#include <math.h>

#include "base/memory.h"
#include "cli/options/model_choices.h"
#include "cli/options/value.h"
#include "fit/start.h"

static const OptionId OPTION_OF[N_CONSTRAINT_KINDS] = {[CONSTRAINT_FIX] = OPTION_FIX,
                                                       [CONSTRAINT_EQUAL] = OPTION_EQUAL,
                                                       [CONSTRAINT_RATIO] = OPTION_RATIO};

/* The name of a factor's level has an = of its own, as in coef.sex=male. */
static const char *find_values(Span item) {
    const char *at = span_end(item);
    while (at > item.text && at[-1] != '=')
        at--;
    bool is_level =
        (strncmp(item.text, "coef.", 5) == 0 || strncmp(item.text, "weight_coef.", 12) == 0) &&
        !text_among(*at, "0123456789+-.");
    return at > item.text && !is_level ? at : NULL;
}

static bool read_values(Constraint *constraint, Span text, Error *error) {
    for (const char *at = text.text; at <= span_end(text); at++) {
        const char *start = at;
        while (at < span_end(text) && (*at != ':' || constraint->kind != CONSTRAINT_RATIO))
            at++;
        constraint->values =
            memory_resize(constraint->values, constraint->count + 1, sizeof(double));
        Span item = text_trim(span_between(start, at));
        double *value = &constraint->values[constraint->count++];
        if (constraint->kind == CONSTRAINT_FIX && text_is_any(item, "inf infinity"))
            *value = INFINITY;
        else if (!value_fraction(OPTION_OF[constraint->kind], item, value, error))
            return false;
    }
    return true;
}

/* NAME[.COMPONENT][=VALUE] for --fix, NAME for --equal, and NAME=A:B:C for --ratio. */
static bool read_item(Constraint *constraint, Span item, Error *error) {
    const char *values = constraint->kind == CONSTRAINT_EQUAL ? NULL : find_values(item);
    Span name = text_trim(values ? span_between(item.text, values - 1) : item);
    constraint->name = name;
    constraint->component = EVERY_COMPONENT;
    if (constraint->kind == CONSTRAINT_FIX && name.length > 0 && text_is_digit(*name.text))
        return error_usage(
            error, "--fix %s: each value needs its parameter and component, as in p.1=1/3,p.2=2/3",
            text_excerpt(item).text);
    if (constraint->kind == CONSTRAINT_FIX && !constraint_read_name(constraint, name))
        return error_usage(error,
                           "--fix %s: a component's number must follow the last dot, as in %s.1",
                           text_excerpt(item).text, text_excerpt(constraint->name).text);
    if (values && !read_values(constraint, span_between(values, span_end(item)), error))
        return false;
    return constraint->kind != CONSTRAINT_RATIO || constraint->count > 1 ||
           error_usage(error, "--ratio %s: give a number for each component, as in %s=1:2",
                       text_excerpt(item).text, text_excerpt(name).text);
}

static bool has_param(const Options *options, size_t index, Span name) {
    Model model = model_choices_get(options, index, options->model.schema);
    model_init(&model);
    bool has = constraint_param(&model, name) != NULL;
    model_free(&model);
    return has;
}

/* In a list, it is for the models that have its parameter. If none has, all will refuse it. */
static void deal_out(Options *options, const Constraint *constraint) {
    bool any = false;
    for (size_t i = 0; i < options->n_choices; i++)
        any = any || has_param(options, i, constraint->name);
    for (size_t i = 0; i < options->n_choices; i++) {
        ModelChoice *choice = &options->choices[i];
        if (any && !has_param(options, i, constraint->name))
            continue;
        choice->constraints =
            memory_resize(choice->constraints, choice->n_constraints + 1, sizeof *constraint);
        choice->constraints[choice->n_constraints++] = *constraint;
    }
}

bool constraints_read(Options *options, Error *error) {
    for (ConstraintKind kind = 0; kind < N_CONSTRAINT_KINDS; kind++) {
        const char *list = options->arguments->given[OPTION_OF[kind]];
        for (Span item; text_next_item(&list, &item);) {
            options->constraints =
                memory_resize(options->constraints, options->n_constraints + 1, sizeof(Constraint));
            Constraint *constraint = &options->constraints[options->n_constraints++];
            *constraint = (Constraint){.kind = kind};
            if (!read_item(constraint, item, error))
                return false;
            deal_out(options, constraint);
        }
    }
    return true;
}

/* Weights start equal, but anything else that is held at its start needs one. */
static bool check_starts(const Options *options, const Model *model, Error *error) {
    bool weights_at[2] = {false, false}; /* their start, and a value */
    for (size_t i = 0; i < model->n_constraints; i++) {
        const Constraint *fix = &model->constraints[i];
        const Param *param = constraint_param(model, fix->name);
        if (fix->kind != CONSTRAINT_FIX)
            continue;
        bool is_weight = !param || param->domain == DOMAIN_WEIGHT;
        weights_at[fix->count] |= is_weight;
        if (fix->count == 0 && !is_weight && !options->saved &&
            !(param->centre && options->fit.init))
            return error_usage(
                error,
                "--fix %s has no value to hold; add =VALUE, or give a start with %s--init-from",
                text_excerpt(fix->name).text,
                param->centre && !param->design && param->domain != DOMAIN_SIMPLEX ? "--init or "
                                                                                   : "");
    }
    return !(weights_at[0] && weights_at[1]) ||
           error_usage(error, "--fix: give a value to every weight that is held, or to none");
}

/* A model of no columns shows most faults. The same checks run again on each file's own. */
static bool check_choice(const Options *options, size_t index, Error *error) {
    const FitOptions *fit = &options->fit;
    const ModelChoice *choice = &options->choices[index];
    size_t fewest = formula_fewest_components(&choice->formula);
    Model model = model_choices_get(options, index, options->model.schema);
    model_init(&model);
    bool sound = model_constrain(&model, choice->constraints, choice->n_constraints, error) &&
                 check_starts(options, &model, error) &&
                 (fit->k_min == 0 || options->saved ||
                  (start_check(&model, fit->k_max, fit, error) &&
                   start_check(&model, fit->k_min > fewest ? fit->k_min : fewest, fit, error)));
    model_free(&model);
    return sound;
}

bool constraints_check(const Options *options, Error *error) {
    for (size_t i = 0; i < options->n_choices; i++)
        if (!check_choice(options, i, error))
            return false;
    return true;
}
