#include "model/tailored.h"

#include <math.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/constraint.h"

static bool is_held(const Model *model, size_t slot) {
    for (size_t i = 0; i < model->n_holds; i++)
        if (model->holds[i].slot == slot && model->holds[i].component == EVERY_COMPONENT)
            return true;
    return false;
}

/* Whether covariate j has a coefficient to estimate. */
static bool is_estimated(const Model *model, const Design *design, size_t j) {
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (param->design == design && !is_held(model, param->offset + 1 + j))
            return true;
    return false;
}

static void drop_covariate(Model *model, const Design *design, size_t j) {
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (param->design == design && !is_held(model, param->offset + 1 + j))
            model_hold(model, param, (Hold){param->offset + 1 + j, EVERY_COMPONENT, 0});
}

/* Where the baseline is absent, the first level that is there stands for it. */
static void drop_absent_levels(Tailored *tailored, const Design *design, const Dataset *data,
                               size_t place) {
    for (size_t i = 0; i < design->n_regressors; i++) {
        const Regressor *factor = &design->regressors[i];
        bool has_baseline = false;
        for (size_t level = 0; level < factor->levels.count; level++) {
            bool present = regressor_has_level(factor, level, data, place);
            if (level > 0 && !(present && has_baseline))
                drop_covariate(&tailored->model, design, factor->first + level - 1);
            if (!present) {
                char *name = regressor_level_name(factor, level);
                names_add(&tailored->absent, name, strlen(name));
                free(name);
            }
            has_baseline |= present;
        }
    }
}

static bool check_sizes(const Design *design, Error *error) {
    for (size_t j = 0; j < design->count; j++)
        if (!(design->deviations[j] < 1e100 && design->deviations[j] > 1e-100))
            return error_set(error, "the covariate %s is too %s to compute with; rescale it",
                             text_excerpt(span_of(design->names[j])).text,
                             design->deviations[j] < 1 ? "small" : "large");
    return true;
}

static bool check_rank(const Model *model, const Design *design, const Dataset *data, size_t place,
                       Error *error) {
    size_t n = design->count;
    double *products = design_cross_products(design, data, place);
    size_t j = 0;
    for (size_t held = 0; held < n; held++)
        for (size_t i = 0; !is_estimated(model, design, held) && i < n; i++)
            products[held * n + i] = products[i * n + held] = i == held;
    while (j < n && products[j * n + j] > 0)
        j++;
    bool constant = j < n;
    j = constant ? j : matrix_sweep(products, n, n);
    free(products);
    return j == n || error_set(error, "the covariate %s %s; leave it out",
                               text_excerpt(span_of(design->names[j])).text,
                               constant ? "is constant" : "is collinear with those before it");
}

bool tailored_init(Tailored *tailored, const Model *model, const Dataset *data, Error *error) {
    *tailored = (Tailored){.schema = *model->schema, .model = *model};
    for (DesignId id = 0; id < N_DESIGNS; id++) {
        Design *design = schema_design(&tailored->schema, id);
        design->means = NEW(double, design->count);
        design->deviations = NEW(double, design->count);
        design_measure(design, data, model_design_place(model, id));
    }
    tailored->model.schema = &tailored->schema;
    model_init(&tailored->model);
    bool sound = model_constrain(&tailored->model, model->constraints, model->n_constraints, error);
    for (DesignId id = 0; id < N_DESIGNS && sound; id++) {
        const Design *design = schema_design(&tailored->schema, id);
        size_t place = model_design_place(model, id);
        drop_absent_levels(tailored, design, data, place);
        sound = design->count == 0 || (check_sizes(design, error) &&
                                       check_rank(&tailored->model, design, data, place, error));
    }
    return sound;
}

void tailored_report(Tailored *tailored, Result *result) {
    if (result->error || tailored->absent.count == 0)
        return;
    result->absent = tailored->absent;
    tailored->absent = (Names){0};
    summary_warn(&result->summary, WARNING_ABSENT_LEVEL,
                 "no row has %s%s; such a level's coefficient is held at 0, and a factor's "
                 "baseline is the first level that occurs",
                 text_excerpt(span_of(*result->absent.text)).text,
                 result->absent.count > 1 ? ", nor some other levels" : "");
}

void tailored_free(Tailored *tailored) {
    model_free(&tailored->model);
    names_free(&tailored->absent);
    for (DesignId id = 0; id < N_DESIGNS; id++) {
        free(schema_design(&tailored->schema, id)->means);
        free(schema_design(&tailored->schema, id)->deviations);
    }
}
