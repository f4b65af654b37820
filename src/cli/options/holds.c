#include "cli/options/holds.h"

#include <math.h>

#include "base/memory.h"
#include "cli/options/value.h"

static const double WEIGHT_SLACK = 1e-9;

static bool find_param(const Model *model, Span name, size_t *param, Error *error) {
    Buffer names = {0};
    name = span_equal(name, span_of("weights")) ? span_of("weight") : name;
    for (*param = 0; *param < model->n_params; ++*param)
        if (span_equal(name, span_of(model->params[*param].name)))
            return true;
    for (size_t p = 1; p < model->n_params; p++)
        buffer_add_item(&names, ", ", model->params[p].name);
    error_usage(error, "--fix: the %s model has no parameter '%s'; it has weights, %s",
                model->family->name, text_excerpt(name).text, buffer_string(&names));
    buffer_free(&names);
    return false;
}

static const char *find_or_end(Span text, char byte) {
    const char *found = memchr(text.text, byte, text.length);
    return found ? found : span_end(text);
}

/* NAME[.COMPONENT][=VALUE] */
static bool parse_hold(const Model *model, Span item, Hold *hold, Error *error) {
    const char *equals = find_or_end(item, '=');
    const char *dot = find_or_end(span_between(item.text, equals), '.');
    uint64_t number = 0;
    *hold = (Hold){.component = HOLD_EVERY_COMPONENT, .value = NAN};
    if (!find_param(model, span_between(item.text, dot), &hold->param, error))
        return false;
    const Param *param = &model->params[hold->param];
    if (dot < equals) {
        if (!value_whole(OPTION_FIX, span_between(dot + 1, equals), 1, MAX_COMPONENTS, &number,
                         error))
            return error_usage(error,
                               "--fix %s: a component's number must follow the dot, as in %s.1",
                               text_excerpt(item).text, param->name);
        hold->component = (size_t)number - 1;
    }
    if (equals == span_end(item))
        return true;
    if (param->domain == DOMAIN_SIMPLEX)
        return error_usage(error, "--fix: %s is not one number; give its values with --init-from",
                           param->name);
    return value_of_param(OPTION_FIX, span_between(equals + 1, span_end(item)), param, &hold->value,
                          error);
}

static bool check_hold(const Options *options, const Model *model, const Hold *hold, Error *error) {
    const Param *param = &model->params[hold->param];
    bool has_start = hold->param == 0 || options->saved || (hold->param == 1 && options->fit.init);
    bool takes_init = hold->param == 1 && param->domain != DOMAIN_SIMPLEX;
    if (isnan(hold->value) && !has_start)
        return error_usage(error, "--fix %s has no value to hold; %s%s--init-from", param->name,
                           param->domain == DOMAIN_SIMPLEX ? "" : "add =VALUE, or ",
                           takes_init ? "give a start with --init or " : "give a start with ");
    if (param->shared && hold->component != HOLD_EVERY_COMPONENT)
        return error_usage(error, "--fix: the components share one %s, so hold it with no number",
                           param->name);
    for (const Hold *other = options->fit.holds; other < hold; other++) {
        bool overlap = other->component == hold->component ||
                       other->component == HOLD_EVERY_COMPONENT ||
                       hold->component == HOLD_EVERY_COMPONENT;
        if (other->param == hold->param && overlap && fabs(other->value - hold->value) > 0)
            return error_usage(error, "--fix holds %s at both %g and %g", param->name, other->value,
                               hold->value);
    }
    return true;
}

bool holds_settle(Options *options, Error *error) {
    const char *list = options->arguments->given[OPTION_FIX];
    FitOptions *fit = &options->fit;
    Model model = options->model;
    model.schema = &(Schema){0};
    model_init(&model);
    Hold *holds = NULL;
    for (Span item; text_next_item(&list, &item); fit->n_holds++) {
        fit->holds = holds = memory_resize(holds, fit->n_holds + 1, sizeof *holds);
        if (!parse_hold(&model, item, &holds[fit->n_holds], error) ||
            !check_hold(options, &model, &holds[fit->n_holds], error))
            return false;
    }
    return fit->k_min == 0 || holds_check_k(fit, error);
}

/* The value at which weight k is held, or NAN. */
static double held_weight(const FitOptions *fit, size_t k) {
    for (const Hold *hold = fit->holds; hold < fit->holds + fit->n_holds; hold++)
        if (hold->param == 0 && (hold->component == k || hold->component == HOLD_EVERY_COMPONENT))
            return hold->value;
    return NAN;
}

static bool check_weights(const FitOptions *fit, size_t n_components, Error *error) {
    double total = 0;
    size_t count = 0;
    for (size_t k = 0; k < n_components; k++) {
        double weight = held_weight(fit, k);
        total += isnan(weight) ? 0 : weight;
        count += isnan(weight) ? 0 : 1;
    }
    if (total > 1 + WEIGHT_SLACK || (count == n_components && total < 1 - WEIGHT_SLACK))
        return error_usage(
            error, "--fix: the held weights sum to %g, but all weights must sum to 1", total);
    return true;
}

bool holds_check_k(const FitOptions *fit, Error *error) {
    bool at_start = false;
    bool at_value = false;
    for (size_t i = 0; i < fit->n_holds; i++) {
        const Hold *hold = &fit->holds[i];
        if (hold->component != HOLD_EVERY_COMPONENT && hold->component >= fit->k_min)
            return error_usage(error, "--fix names component %zu, but the fit %s %zu",
                               hold->component + 1,
                               fit->k_min == fit->k_max ? "has only" : "may have only", fit->k_min);
        at_start |= hold->param == 0 && isnan(hold->value);
        at_value |= hold->param == 0 && !isnan(hold->value);
    }
    if (at_start && at_value)
        return error_usage(error, "--fix: give a value to every weight that is held, or to none");
    return !at_value ||
           (check_weights(fit, fit->k_min, error) && check_weights(fit, fit->k_max, error));
}

bool holds_check_model(const FitOptions *fit, const Model *model, Error *error) {
    for (size_t i = 0; i < fit->n_holds; i++) {
        const Param *param = &model->params[fit->holds[i].param];
        if (!isnan(fit->holds[i].value) && param->size != 1)
            return error_set(error, "--fix: %s is %zu numbers here; give them with --init-from",
                             param->name, param->size);
    }
    return true;
}
