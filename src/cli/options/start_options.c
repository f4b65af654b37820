#include "cli/options/start_options.h"

#include <math.h>
#include <strings.h>

#include "base/memory.h"
#include "cli/options/value.h"

enum { LARGEST_AUTO_K = 100 };

static bool settle_components(const char *text, FitOptions *fit, Error *error) {
    if (strcasecmp(text, "auto") == 0) {
        fit->k_min = 1;
        fit->k_max = LARGEST_AUTO_K;
        fit->k_auto = true;
        return true;
    }
    const char *dash = text + strcspn(text, "-");
    uint64_t low = 0;
    uint64_t high = 0;
    if (!value_whole(OPTION_COMPONENTS, span_between(text, dash), 1, MAX_COMPONENTS, &low, error) ||
        !value_whole(OPTION_COMPONENTS, span_of(*dash ? dash + 1 : text), low, MAX_COMPONENTS,
                     &high, error))
        return error_usage(error,
                           "--components: '%s' is not a number from 1 to the limit of %d, a "
                           "rising range such as 1-6, or auto",
                           text_excerpt(span_of(text)).text, MAX_COMPONENTS);
    fit->k_min = (size_t)low;
    fit->k_max = (size_t)high;
    return true;
}

static bool imply_k(FitOptions *fit, size_t k, OptionId by, Error *error) {
    const char *name = OPTION_TABLE[by].name;
    if (k > MAX_COMPONENTS)
        return error_usage(error, "--%s gives %zu components, past the limit of %d", name, k,
                           MAX_COMPONENTS);
    if (fit->k_min > 0 && (fit->k_min != k || fit->k_max != k))
        return error_usage(error, "--%s gives %zu component%s, but other options ask for %zu", name,
                           k, k == 1 ? "" : "s", fit->k_min != k ? fit->k_min : fit->k_max);
    fit->k_min = fit->k_max = k;
    return true;
}

/* `*numbers` is set even on failure. */
static bool read_start(Options *options, OptionId id, double **numbers, Error *error) {
    const char *list = options->arguments->given[id];
    size_t count = 0;
    for (Span item; text_next_item(&list, &item); count++) {
        *numbers = memory_resize(*numbers, count + 1, sizeof **numbers);
        if (!value_fraction(id, item, *numbers + count, error))
            return false;
    }
    return count == 0 || imply_k(&options->fit, count, id, error);
}

static bool settle_weights(Options *options, Error *error) {
    double *weights = NULL;
    bool read = read_start(options, OPTION_INIT_WEIGHTS, &weights, error);
    options->fit.init_weights = weights;
    if (!read || !weights)
        return read;
    double total = 0;
    for (size_t k = 0; k < options->fit.k_min; k++) {
        if (weights[k] < 0)
            return error_usage(error, "--init-weights: a weight must be 0 or more, not %g",
                               weights[k]);
        total += weights[k];
    }
    if (total == 0 || isinf(total))
        return error_usage(error, "--init-weights sum to %g, so they cannot be scaled to 1", total);
    for (size_t k = 0; k < options->fit.k_min; k++)
        weights[k] /= total;
    return true;
}

static bool check_conflicts(const Options *options, Error *error) {
    char *const *given = options->arguments->given;
    OptionId start = given[OPTION_INIT] ? OPTION_INIT : OPTION_INIT_FROM;
    const char *columns = given[OPTION_COLUMNS];
    if (given[OPTION_INIT] && given[OPTION_INIT_FROM])
        return error_usage(error, "--init and --init-from both give the start; use one of them");
    if ((given[start] || given[OPTION_INIT_WEIGHTS]) && options->fit.k_min != options->fit.k_max)
        return error_usage(error, "--%s starts one K, so -k cannot be a range or auto",
                           OPTION_TABLE[given[start] ? start : OPTION_INIT_WEIGHTS].name);
    if (given[start] && options->fit.starts > 1)
        return error_usage(error, "--%s gives the one start, so --starts does not apply",
                           OPTION_TABLE[start].name);
    if (given[OPTION_INIT] && options->input.parts->input.kind == INPUT_NUMBERS && columns &&
        strchr(columns, ',') && !given[OPTION_EXCLUDE])
        return error_usage(error,
                           "--init needs a model of one column; for several, use --init-from");
    return true;
}

static bool settle_ratios(Options *options, Error *error) {
    for (size_t i = 0; i < options->n_constraints; i++)
        if (options->constraints[i].kind == CONSTRAINT_RATIO &&
            !imply_k(&options->fit, options->constraints[i].count, OPTION_RATIO, error))
            return false;
    return true;
}

/* The fewest components that some of the models can have, or with `all`, that all can. */
static size_t fewest_for(const Options *options, bool all) {
    size_t k = formula_fewest_components(&options->model.formula);
    for (size_t i = 1; i < options->n_choices; i++) {
        size_t own = formula_fewest_components(&options->choices[i].formula);
        k = (own > k) == all ? own : k;
    }
    return k;
}

size_t start_options_fewest_k(const Options *options) {
    size_t k = fewest_for(options, true);
    for (size_t i = 0; i < options->n_constraints; i++) {
        size_t named = options->constraints[i].component;
        k = named != EVERY_COMPONENT && named >= k ? named + 1 : k;
    }
    return k;
}

bool start_options_settle(Options *options, Error *error) {
    char *const *given = options->arguments->given;
    FitOptions *fit = &options->fit;
    const Saved *saved = options->saved;
    if (given[OPTION_COMPONENTS] && !settle_components(given[OPTION_COMPONENTS], fit, error))
        return false;
    size_t families = fewest_for(options, false);
    if (fit->k_min < families && fit->k_min < fit->k_max && families <= fit->k_max)
        fit->k_min = families;
    if (!check_conflicts(options, error))
        return false;
    double *init = NULL;
    bool read = read_start(options, OPTION_INIT, &init, error);
    fit->init = init;
    if (!read || !settle_weights(options, error) || !settle_ratios(options, error))
        return false;
    if (saved && saved->groups.n_columns == 0)
        return imply_k(fit, saved->mixtures[0].k, OPTION_INIT_FROM, error);
    if (fit->k_min == 0 && !saved && !given[OPTION_LABEL])
        fit->k_min = fit->k_max = start_options_fewest_k(options) > DEFAULT_K
                                      ? start_options_fewest_k(options)
                                      : DEFAULT_K;
    return true;
}
