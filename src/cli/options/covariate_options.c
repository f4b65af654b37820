#include "cli/options/covariate_options.h"

void covariate_options_await(Options *options) {
    static const OptionId OPTION_OF[N_DESIGNS] = {
        [DESIGN_CENTRE] = OPTION_COVARIATES, [DESIGN_WEIGHTS] = OPTION_WEIGHT_COVARIATES};
    for (DesignId id = 0; id < N_DESIGNS; id++)
        schema_design(&options->blank, id)->awaited =
            options->arguments->given[OPTION_OF[id]] ||
            (options->saved && schema_design(&options->saved->schema, id)->count > 0);
}

static bool check_regression(const Options *options, Error *error) {
    const Model *model = &options->model;
    if (options->arguments->given[OPTION_INIT])
        return error_usage(error, "--init gives one number a component, so it clashes with "
                                  "--covariates; use --init-from");
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (model->prior.given && term->family->prior.count > 0 &&
            term->params[term->family->prior.param].design)
            return error_usage(error,
                               "--prior is on %s, which --covariates replaces, so the two clash",
                               term->family->params[term->family->prior.param].name);
    return model_check_terms(model, error);
}

static bool check_logit(const Options *options, Error *error) {
    if (options->model.prior.weight_shape > 0)
        return error_usage(error, "--weight-prior is on constant weights, so it clashes with "
                                  "--weight-covariates");
    for (size_t i = 0; i < options->n_constraints; i++) {
        const Constraint *constraint = &options->constraints[i];
        if (span_equal(constraint->name, span_of("weight")) ||
            span_equal(constraint->name, span_of("weights")))
            return error_usage(error,
                               "--%s on the weights clashes with --weight-covariates, by which "
                               "they vary; name weight_coef instead",
                               CONSTRAINT_NAMES[constraint->kind]);
    }
    return true;
}

bool covariate_options_check(const Options *options, Error *error) {
    bool regression = options->blank.covariates.awaited;
    bool logit = options->blank.weight_covariates.awaited;
    if (options->arguments->given[OPTION_FACTORS] && !regression && !logit)
        return error_usage(error, "--factors needs --covariates or --weight-covariates");
    return (!regression || check_regression(options, error)) &&
           (!logit || check_logit(options, error));
}

bool covariate_options_check_sample(const Options *options, Error *error) {
    const Arguments *arguments = options->arguments;
    if (schema_covariate_count(&options->saved->schema) == 0)
        return error_usage(
            error, "sample reads no data for a model without covariates, but was given '%s'",
            *arguments->files);
    if (!arguments->files_named)
        return error_usage(
            error, "%s has covariates, so sample needs a file of them: emfit sample MODEL FILE",
            arguments->model_path);
    return !arguments->given[OPTION_ROWS] ||
           error_usage(error,
                       "-n clashes with a file of covariates, which has a row for each draw");
}
