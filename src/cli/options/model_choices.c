#include "cli/options/model_choices.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cli/options/value.h"
#include "family/table.h"

enum { MAX_FORMULAS = 32 };

static unsigned freedoms_of(const ModelChoice *choice) {
    const Family *family = formula_structured(&choice->formula);
    return family ? family->structures[choice->structure].freedoms : 0;
}

/* One formula's structures stand together, in an order that puts nested ones first. */
static void add_choice(Options *options, ModelChoice choice) {
    size_t place = options->n_choices;
    for (size_t i = options->n_choices, akin = 0; i-- > 0;) {
        const ModelChoice *other = &options->choices[i];
        if (!formula_equal(&other->formula, &choice.formula))
            continue;
        if (other->structure == choice.structure)
            return;
        place = freedoms_of(other) > freedoms_of(&choice) ? i : akin ? place : i + 1;
        akin++;
    }
    options->choices = memory_resize(options->choices, options->n_choices + 1, sizeof choice);
    memmove(options->choices + place + 1, options->choices + place,
            (options->n_choices++ - place) * sizeof choice);
    options->choices[place] = choice;
}

/* Adds the formula in each structure of --covariance, or else in `structure`. */
static bool add_formula(Options *options, const Formula *formula, size_t structure, Error *error) {
    const Family *family = formula_structured(formula);
    const char *list = family ? options->arguments->given[OPTION_COVARIANCE] : NULL;
    if (!list)
        add_choice(options, (ModelChoice){*formula, .structure = structure});
    for (Span name; family && text_next_item(&list, &name);) {
        bool every = text_is(name, "auto");
        if (!every && !family_find_structure(family, name, &structure))
            return value_choice(OPTION_COVARIANCE, name, &structure, error);
        for (size_t i = 0; family->structures[i].name; i++)
            if (every || i == structure)
                add_choice(options, (ModelChoice){*formula, .structure = i});
    }
    return true;
}

static bool add_listed(Options *options, const char *list, Error *error) {
    size_t count = 0;
    for (Span name; text_next_item(&list, &name);) {
        Formula formula = {0};
        size_t index = 0;
        if (++count > MAX_FORMULAS)
            return error_usage(error, "--model lists more than the limit of %d models",
                               MAX_FORMULAS);
        if ((!memchr(name.text, '+', name.length) &&
             !value_choice(OPTION_MODEL, name, &index, error)) ||
            !formula_extend(&formula, name, family_named, error) ||
            !add_formula(options, &formula, 0, error))
            return false;
    }
    return true;
}

static bool add_named(Options *options, Error *error) {
    const char *list = options->arguments->given[OPTION_MODEL];
    if (list)
        return add_listed(options, list, error);
    if (options->model.formula.count > 0)
        return add_formula(options, &options->model.formula, 0, error);
    Formula usual = formula_of(FAMILIES[0]);
    return options->saved || add_formula(options, &usual, 0, error);
}

static bool is_chosen(const Options *options, const Formula *formula) {
    for (size_t i = 0; i < options->n_choices; i++)
        if (formula_equal(&options->choices[i].formula, formula))
            return true;
    return false;
}

/* The saved models replace those that were named, which must include them. */
static bool add_saved(Options *options, Error *error) {
    const Saved *saved = options->saved;
    const char *text = options->arguments->given[OPTION_MODEL];
    for (size_t i = 0; options->n_choices && i < saved->n_models; i++)
        if (!is_chosen(options, &saved->models[i]->formula))
            return error_usage(error, "%s%s, but %s holds a %s model",
                               text ? "--model is " : "--part names other families",
                               text ? text_excerpt(span_of(text)).text : "",
                               options->arguments->model_path, saved->models[i]->name);
    options->n_choices = 0;
    for (size_t i = 0; i < saved->n_models; i++)
        if (!add_formula(options, &saved->models[i]->formula, saved->models[i]->structure, error))
            return false;
    return true;
}

static bool check_start(const Options *options, Error *error) {
    char *const *given = options->arguments->given;
    OptionId start = given[OPTION_INIT] ? OPTION_INIT : OPTION_INIT_FROM;
    const OptionId lists[] = {OPTION_MODEL, OPTION_COVARIANCE};
    for (size_t i = 0; given[start] && i < LENGTH(lists); i++)
        if (given[lists[i]] &&
            (strchr(given[lists[i]], ',') || text_is(span_of(given[lists[i]]), "auto")))
            return error_usage(error, "--%s starts one model, so it clashes with --%s %s",
                               OPTION_TABLE[start].name, OPTION_TABLE[lists[i]].name,
                               text_excerpt(span_of(given[lists[i]])).text);
    return true;
}

/* A file is read once, and every model must be able to explain each of its values. */
static bool settle_input(Options *options, Error *error) {
    const Formula *first = &options->choices->formula;
    options->input.n_parts = formula_parts(first);
    for (size_t part = 0; part < options->input.n_parts; part++)
        options->input.parts[part].input = formula_input(first, part);
    for (const ModelChoice *choice = options->choices;
         choice < options->choices + options->n_choices; choice++) {
        if (!formula_check_comparable(first, &choice->formula, error))
            return false;
        for (size_t part = 0; part < options->input.n_parts; part++) {
            InputShape *common = &options->input.parts[part].input;
            InputShape own = formula_input(&choice->formula, part);
            Support narrower = own.support > common->support ? own.support : common->support;
            *common = input_merged(*common, own);
            common->support = narrower;
        }
    }
    return true;
}

bool model_choices_read(Options *options, Error *error) {
    if (!check_start(options, error) || !add_named(options, error) ||
        (options->saved && !add_saved(options, error)))
        return false;
    options->model = model_choices_get(options, 0, options->model.schema);
    return settle_input(options, error);
}

Model model_choices_get(const Options *options, size_t index, const Schema *schema) {
    Model model = model_unlaid(&options->model);
    model.formula = options->choices[index].formula;
    model.structure = options->choices[index].structure;
    model.schema = schema;
    return model;
}
