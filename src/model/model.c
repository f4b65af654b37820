#include "model/model.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/family.h"
#include "model/logit.h"
#include "model/univariate.h"

static void add_params(Model *model, Term *term) {
    term->params = model->params + model->n_params;
    term->offset = model->size;
    for (size_t p = 0; p < MAX_PARAMS && term->family->params[p].name; p++)
        term->params[term->n_params++] = term->family->params[p];
    if (term->family->apply_structure)
        term->family->apply_structure(term);
    for (Param *param = term->params; param < term->params + term->n_params; param++) {
        if (param->centre && term->design)
            *param = (Param){COEFFICIENT_NAMES[DESIGN_CENTRE], DOMAIN_REAL, EXTENT_DESIGN,
                             .centre = true, .design = term->design};
        param->term = term;
        param->offset = model->size;
        model->size += param->size = param_count(param);
    }
    model->n_params += term->n_params;
    term->size = model->size - term->offset;
}

/* A family's own steps take only exact values, with no covariates. */
static void choose_steps(const Schema *schema, Term *term) {
    const Univariate *univariate = term_univariate(term);
    if (!univariate)
        return;
    term->censored = schema->censored;
    if (design_is_used(&schema->covariates) && family_has_centre(term->family))
        term->design = &schema->covariates;
    term->extra_width = term->censored + (term->design ? term->design->count : 0);
    if (term->censored || term->design || schema->truncated || !term->steps->bind ||
        (schema->roles[ROLE_EXPOSURE] && term->steps->lacks_exposure))
        term->steps = univariate->steps;
    if (term->design && univariate->exact_steps && !term->censored && !schema->truncated &&
        !term->prior.given)
        term->steps = univariate->exact_steps;
}

/* Adds the terms of one family, given what they have in common. */
static void add_terms(Model *model, Term common) {
    const InputShape *input = &common.family->input;
    bool by_column = input_is_one_number(&common.input);
    size_t stride = input_width(&common.input, 1);
    common.copies = by_column && common.n_columns > 1 ? common.n_columns : 1;
    common.n_columns /= common.copies;
    common.width = input_width(input, common.n_columns);
    choose_steps(model->schema, &common);
    for (; common.copy < common.copies; common.copy++) {
        Term *term = &model->terms[model->n_terms++];
        *term = common;
        term->columns = common.copy ? common.columns + common.copy : common.columns;
        term->place += common.copy * stride;
        add_params(model, term);
    }
}

static void add_part(Model *model, size_t part, size_t first_column, size_t n_columns) {
    const Schema *schema = model->schema;
    InputShape input = formula_input(&model->formula, part);
    for (size_t i = 0, first = 0; i < model->formula.count; i++) {
        const Family *family = model->formula.families[i];
        if (model->formula.parts[i] == part)
            add_terms(model, (Term){.family = family,
                                    .steps = &family->steps,
                                    .structure = family->structures ? model->structure : 0,
                                    .prior = family->prior.count ? model->prior : (Prior){0},
                                    .first = first++,
                                    .onward = formula_ends_part(&model->formula, i),
                                    .main = i == formula_main(&model->formula, part),
                                    .part = part,
                                    .period = schema->period > 0 ? schema->period : 2 * M_PI,
                                    .input = input,
                                    .n_columns = n_columns,
                                    .columns = n_columns ? schema->columns + first_column : NULL,
                                    .levels = schema->levels ? schema->levels + first_column : NULL,
                                    .place = model->width});
    }
    model->width += input_width(&input, n_columns);
}

static void add_weight_coef(Model *model) {
    Param *param = model->weight_coef = &model->params[model->n_params++];
    *param = (Param){COEFFICIENT_NAMES[DESIGN_WEIGHTS], DOMAIN_REAL, EXTENT_DESIGN,
                     .design = &model->schema->weight_covariates, .offset = model->size};
    model->size += param->size = param_count(param);
}

Model model_unlaid(const Model *model) {
    return (Model){model->formula, model->schema, model->structure, model->prior, .size = 0};
}

void model_init(Model *model) {
    const Schema *schema = model->schema;
    *model = model_unlaid(model);
    model->n_params = model->size = 1;
    size_t most_terms = model->formula.count + MAX_ALTERNATIVES * schema->n_columns;
    model->name = formula_name(&model->formula);
    model->terms = memory_resize(NULL, most_terms, sizeof(Term));
    model->params = memory_resize(NULL, 2 + MAX_PARAMS * most_terms, sizeof(Param));
    model->params[0] = (Param){.name = "weight", .domain = DOMAIN_WEIGHT, .size = 1};
    for (size_t part = 0, first_column = 0; part < formula_parts(&model->formula); part++) {
        size_t n_columns = schema_part_columns(schema, part);
        add_part(model, part, first_column, n_columns);
        first_column += n_columns;
    }
    for (size_t t = 0; t < model->n_terms; t++)
        model->terms[t].extra_place = model->width;
    if (design_is_used(&schema->weight_covariates))
        add_weight_coef(model);
    model->width += schema->censored + schema_covariate_count(schema);
    model->width += schema_has_survey(schema) ? SURVEY_WIDTH : 0;
    for (Param *param = model->params; param < model->params + model->n_params; param++)
        for (size_t i = 0; param->shared && model->size <= MAX_MODEL_VALUES && i < param->size; i++)
            model_tie(model, param, param->offset + i, (Tie){true, param->term->first, NULL});
}

void model_free(Model *model) {
    free(model->name);
    free(model->terms);
    free(model->params);
    free(model->ties);
    free(model->holds);
    *model = model_unlaid(model);
}

static bool check_covariates(const Model *model, Error *error) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (!design_is_used(&model->schema->covariates) || !family_has_centre(term->family) ||
            (term->design && !term->input.angle))
            continue;
        if (term->family->univariate && !term->input.angle && term->n_columns > 1)
            return error_usage(
                error,
                "--covariates clashes with %s on %zu columns; name one response with "
                "--columns, or give each a --part",
                term->family->name, term->n_columns);
        return error_usage(error,
                           "--covariates clashes with the %s family, which has no regression; "
                           "--weight-covariates suits any family",
                           term->family->name);
    }
    return true;
}

bool model_check_terms(const Model *model, Error *error) {
    const Schema *schema = model->schema;
    const char *need = schema->truncated  ? "--truncate"
                       : schema->censored ? "a value that is only a bound"
                                          : NULL;
    for (const Term *term = model->terms; need && term < model->terms + model->n_terms; term++)
        if (!term_univariate(term))
            return error_set(error, "%s does not go with the %s model", need, term->family->name);
    return check_covariates(model, error);
}

bool model_check_size(const Model *model, size_t k, Error *error) {
    if (k > MAX_COMPONENTS)
        return error_set(error, "%zu components are past the limit of %d", k, MAX_COMPONENTS);
    if (k < formula_fewest_components(&model->formula))
        return error_usage(error, "%s needs at least %zu components, one for each family",
                           model->name, formula_fewest_components(&model->formula));
    if (model->weight_coef && k * model->weight_coef->size > MAX_WEIGHT_COEFFICIENTS)
        return error_set(error,
                         "the weights would have %zu coefficients, past the limit of %d; use fewer "
                         "covariates or components",
                         k * model->weight_coef->size, MAX_WEIGHT_COEFFICIENTS);
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (!family_has_centre(term->family) && term_end(term, k) > term->first + 1)
            return error_usage(
                error,
                "the last family of %s makes up K, but one %s component is enough; name it first",
                model->name, term->family->name);
    if (k * model->size > MAX_MODEL_VALUES)
        return error_set(error,
                         "the model would hold %zu numbers, past the limit of %d; use fewer "
                         "columns or components",
                         k * model->size, MAX_MODEL_VALUES);
    return true;
}

size_t model_design_place(const Model *model, DesignId id) {
    const Schema *schema = model->schema;
    return model->terms->extra_place + schema->censored +
           (id == DESIGN_WEIGHTS ? schema->covariates.count : 0);
}

const char *model_structure_name(const Model *model) {
    const Family *family = formula_structured(&model->formula);
    return family ? family->structures[model->structure].name : NULL;
}

static int compare_slot(const void *key, const void *element) {
    size_t slot = *(const size_t *)key;
    const Param *param = element;
    return (slot >= param->offset + param->size) - (slot < param->offset);
}

const Param *model_param_at(const Model *model, size_t slot) {
    return bsearch(&slot, model->params, model->n_params, sizeof(Param), compare_slot);
}

void model_tie(Model *model, Param *param, size_t slot, Tie tie) {
    if (!model->ties)
        model->ties = NEW(Tie, model->size);
    model->ties[slot] = model->ties[param_mirror(param, slot)] = tie;
    param->has_ties = true;
}

const Param *term_centre(const Term *term) {
    for (size_t p = 0; p < term->n_params; p++)
        if (term->params[p].centre)
            return &term->params[p];
    return NULL;
}

const Family *model_family_of(const Model *model, size_t k) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (term_covers(term, k) && (term->first > 0 || !term->onward))
            return term->family;
    return model->terms->family;
}

const Term *model_main_term(const Model *model) {
    const Term *term = model->terms;
    while (!term->main)
        term++;
    return term;
}
