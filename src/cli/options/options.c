#include "cli/options/options.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "cli/options/constraints.h"
#include "cli/options/covariate_options.h"
#include "cli/options/model_choices.h"
#include "cli/options/rough_options.h"
#include "cli/options/start_options.h"
#include "cli/options/value.h"
#include "family/table.h"
#include "read/limits.h"

enum { MAX_STARTS = 1000000, MAX_REPLICATES = 100000, MAX_ITERATIONS = 1000000000 };

/* These two leave the default in place if the option is absent. */
static bool take_choice(const Options *options, OptionId id, size_t *index, Error *error) {
    const char *text = options->arguments->given[id];
    return !text || value_choice(id, span_of(text), index, error);
}

static bool take_whole(const Options *options, OptionId id, uint64_t lowest, uint64_t highest,
                       uint64_t *number, Error *error) {
    const char *text = options->arguments->given[id];
    return !text || value_whole(id, span_of(text), lowest, highest, number, error);
}

/* What to do instead of giving an option that the family does not take. */
static const char *advice(const Options *options, size_t id) {
    bool defaulted = !options->saved && !options->arguments->given[OPTION_MODEL] &&
                     !options->arguments->given[OPTION_PART];
    if (id == OPTION_COLUMNS || id == OPTION_EXCLUDE)
        return defaulted ? ", which is the default; name its counts with --successes and --trials "
                           "or --failures, or choose another with -m"
                         : "; name its counts with --successes and --trials or --failures";
    if (defaulted)
        return ", which is the default; choose another with -m";
    return id == OPTION_SUCCESSES ? "; name its data with --columns" : "";
}

/* Each is FAMILY:COLUMNS. A saved model knows its columns, and the roles give those of counts. */
static bool read_parts(Options *options, Error *error) {
    const Arguments *arguments = options->arguments;
    Formula *formula = &options->model.formula;
    if (arguments->n_parts > 0 &&
        (arguments->given[OPTION_MODEL] || arguments->given[OPTION_COLUMNS]))
        return error_usage(error,
                           "--part names both the family and its columns, so it clashes with --%s",
                           arguments->given[OPTION_MODEL] ? "model" : "columns");
    for (size_t part = 0; part < arguments->n_parts; part++) {
        const char *text = arguments->parts[part];
        Span family = {text, strcspn(text, ":")};
        const char *columns =
            text[family.length] && text[family.length + 1] ? span_end(family) + 1 : NULL;
        if (!formula_extend(formula, family, family_named, error))
            return false;
        bool counts = formula_input(formula, part).kind == INPUT_TRIALS;
        if (formula_parts(formula) != part + 1 || (!columns && !counts && !options->saved))
            return error_usage(error, "--part: '%s' is not FAMILY:COLUMNS, such as gaussian:x,y",
                               text_excerpt(span_of(text)).text);
        if (columns && counts && arguments->given[OPTION_SUCCESSES])
            return error_usage(error,
                               "--part %s and --successes both name the successes; use one of them",
                               text_excerpt(span_of(text)).text);
        options->input.parts[part].columns = columns;
    }
    return true;
}

static bool applies(const Options *options, const Formula *formula, const OptionSpec *spec) {
    for (size_t i = 0; spec->applies && i < formula->count; i++)
        if (spec->applies(formula->families[i], options->arguments->command))
            return true;
    return !spec->applies;
}

/* An option must apply to every model in a list, but for the one that adds to the list. */
static bool check_option(const Options *options, size_t id, Error *error) {
    const Formula *lacking = NULL;
    bool any = false;
    for (size_t i = options->n_choices; i-- > 0;) {
        bool suits = applies(options, &options->choices[i].formula, &OPTION_TABLE[id]);
        lacking = suits ? lacking : &options->choices[i].formula;
        any |= suits;
    }
    if (!lacking || (any && id == OPTION_COVARIANCE))
        return true;
    char *name = formula_name(lacking);
    error_usage(error, "--%s does not apply to the %s model%s", OPTION_TABLE[id].name, name,
                advice(options, id));
    free(name);
    return false;
}

static bool settle_model(Options *options, Error *error) {
    covariate_options_await(options);
    options->model.schema = &options->blank;
    if (!read_parts(options, error) || !model_choices_read(options, error))
        return false;
    model_init(&options->model);
    for (size_t id = 0; id < N_OPTIONS; id++)
        if (options->arguments->given[id] && !check_option(options, id, error))
            return false;
    return true;
}

static bool settle_period(Options *options, Error *error) {
    const char *text = options->arguments->given[OPTION_PERIOD];
    options->period = options->saved ? options->saved->schema.period : 0;
    return !text || value_number(OPTION_PERIOD, span_of(text), MIN_PERIOD, MAX_COUNT,
                                 &options->period, error);
}

static bool settle_prior(Options *options, Error *error) {
    const char *weights = options->arguments->given[OPTION_WEIGHT_PRIOR];
    const char *list = options->arguments->given[OPTION_PRIOR];
    const PriorShape *shape = formula_prior(&options->model.formula);
    Prior *prior = &options->model.prior;
    if (weights && !value_number(OPTION_WEIGHT_PRIOR, span_of(weights), 1, MAX_COUNT,
                                 &prior->weight_shape, error))
        return false;
    prior->given = list != NULL;
    if (list && !shape)
        return error_usage(
            error, "--prior does not apply to the %s model, whose families have no prior in common",
            options->model.name);
    for (size_t i = 1; list && i < options->n_choices; i++) {
        const PriorShape *other = formula_prior(&options->choices[i].formula);
        if (!other || strcmp(other->meaning, shape->meaning) != 0)
            return error_usage(
                error, "--prior clashes with a list of models that have no prior in common");
    }
    size_t count = 0;
    for (Span item; text_next_item(&list, &item); count++)
        if (count < shape->count && !value_number(OPTION_PRIOR, item, shape->lowest[count],
                                                  MAX_COUNT, &prior->values[count], error))
            return false;
    if (prior->given && count != shape->count)
        return error_usage(error, "--prior for the %s model is %s, meaning %s", options->model.name,
                           shape->form, shape->meaning);
    return true;
}

static bool settle_delimiter(const char *text, char *delimiter, Error *error) {
    static const struct {
        const char *word;
        char byte;
    } WORDS[] = {{"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}};
    for (size_t i = 0; i < LENGTH(WORDS); i++)
        if (strcasecmp(text, WORDS[i].word) == 0)
            *delimiter = WORDS[i].byte;
    if (!text[1] && (unsigned char)text[0] < 0x80 && !text_among(text[0], "\"\r\n0123456789"))
        *delimiter = text[0];
    return *delimiter || error_usage(error,
                                     "--delimiter: '%s' is not tab, space or one ASCII character "
                                     "other than a quote, a digit or a line end",
                                     text);
}

static bool settle_layout(Options *options, Error *error) {
    char *const *given = options->arguments->given;
    ReadOptions *read = &options->read;
    uint64_t skip = 0;
    uint64_t header_rows = 0;
    uint64_t footer_rows = 0;
    size_t unquoted = 0;
    if (!take_whole(options, OPTION_SKIP, 0, UINT32_MAX, &skip, error) ||
        !take_whole(options, OPTION_HEADER_ROWS, 0, MAX_HEADER_ROWS, &header_rows, error) ||
        !take_whole(options, OPTION_FOOTER_ROWS, 0, MAX_FOOTER_ROWS, &footer_rows, error) ||
        !take_choice(options, OPTION_QUOTES, &unquoted, error))
        return false;
    if (given[OPTION_NO_HEADER] && header_rows > 0)
        return error_usage(error, "--no-header and --header-rows disagree; use one of them");
    read->skip = (size_t)skip;
    read->header_rows = (size_t)header_rows;
    read->no_header = given[OPTION_NO_HEADER] || (given[OPTION_HEADER_ROWS] && header_rows == 0);
    read->footer_rows = (size_t)footer_rows;
    read->footer_known = given[OPTION_FOOTER_ROWS];
    if (given[OPTION_QUOTES])
        read->quotes = unquoted ? QUOTES_NO : QUOTES_YES;
    return !given[OPTION_DELIMITER] ||
           settle_delimiter(given[OPTION_DELIMITER], &read->delimiter, error);
}

static bool settle_reading(Options *options, Error *error) {
    char *const *given = options->arguments->given;
    const char *decimal = given[OPTION_DECIMAL];
    const char *saved_na = options->saved ? options->saved->na : NULL;
    uint64_t size = 0;
    if (!take_whole(options, OPTION_SIZE, 1, (uint64_t)MAX_COUNT, &size, error))
        return false;
    if (decimal && strcmp(decimal, ".") != 0 && strcmp(decimal, ",") != 0)
        return error_usage(error, "--decimal: '%s' is neither '.' nor ','", decimal);
    if (given[OPTION_SIZE] && given[OPTION_TRIALS])
        return error_usage(error, "--size and --trials both give the trials; use one of them");
    options->read =
        (ReadOptions){.roles = {[ROLE_SUCCESSES] = given[OPTION_SUCCESSES],
                                [ROLE_FAILURES] = given[OPTION_FAILURES],
                                [ROLE_TRIALS] = given[OPTION_TRIALS],
                                [ROLE_EXPOSURE] = given[OPTION_EXPOSURE],
                                [ROLE_FREQ] = given[OPTION_FREQ],
                                [ROLE_LABEL] = given[OPTION_LABEL],
                                [ROLE_LOWER] = given[OPTION_LOWER],
                                [ROLE_UPPER] = given[OPTION_UPPER],
                                [ROLE_EVENT] = given[OPTION_EVENT],
                                [ROLE_UNIT] = given[OPTION_UNIT],
                                [ROLE_SAMPLING_WEIGHTS] = given[OPTION_SAMPLING_WEIGHTS],
                                [ROLE_CLUSTER] = given[OPTION_SE_CLUSTER]},
                      .size = (double)size,
                      .columns = given[OPTION_COLUMNS],
                      .exclude = given[OPTION_EXCLUDE],
                      .na = given[OPTION_NA] ? given[OPTION_NA] : saved_na,
                      .by = given[OPTION_BY],
                      .decimal = *(decimal ? decimal : ""),
                      .tick_boxes = given[OPTION_TICK_BOXES],
                      .covariates = {given[OPTION_COVARIATES], given[OPTION_WEIGHT_COVARIATES]},
                      .factors = given[OPTION_FACTORS],
                      .schema = options->saved ? &options->saved->schema : NULL,
                      .groups = options->saved ? &options->saved->groups : NULL};
    if (options->input.n_parts == 1 && options->input.parts->input.kind != INPUT_TRIALS &&
        !options->read.columns)
        options->read.columns = options->input.parts->columns;
    return settle_layout(options, error);
}

static bool settle_running(Options *options, Error *error) {
    char *const *given = options->arguments->given;
    FitOptions *fit = &options->fit;
    uint64_t starts = 0;
    uint64_t max_iter = FIT_DEFAULT_MAX_ITER;
    uint64_t threads = (uint64_t)parallel_processors();
    size_t criterion = CRITERION_BIC;
    size_t prefer = PREFER_EVIDENCE;
    fit->seed = FIT_DEFAULT_SEED;
    fit->tol = FIT_DEFAULT_TOL;
    if (!take_whole(options, OPTION_STARTS, 1, MAX_STARTS, &starts, error) ||
        !take_whole(options, OPTION_MAX_ITER, 0, MAX_ITERATIONS, &max_iter, error) ||
        !take_whole(options, OPTION_THREADS, 1, MAX_THREADS, &threads, error) ||
        !take_whole(options, OPTION_SEED, 0, UINT64_MAX, &fit->seed, error) ||
        !take_choice(options, OPTION_PREFER, &prefer, error) ||
        !take_choice(options, OPTION_CRITERION, &criterion, error))
        return false;
    fit->starts = (size_t)starts;
    fit->max_iter = (size_t)max_iter;
    fit->threads = options->read.threads = (int)threads;
    fit->criterion = (Criterion)criterion;
    fit->prefer = (Preference)prefer;
    fit->plain = given[OPTION_PLAIN];
    fit->se = given[OPTION_SE] || given[OPTION_SE_CLUSTER];
    options->strict = given[OPTION_STRICT];
    options->quiet = given[OPTION_QUIET];
    return !given[OPTION_TOL] ||
           value_number(OPTION_TOL, span_of(given[OPTION_TOL]), 0, INFINITY, &fit->tol, error);
}

static bool settle_output(Options *options, Error *error) {
    OutputOptions *output = &options->output;
    if (!output_options_settle(options->arguments, &options->model, output, error))
        return false;
    options->fit.bound = output->bound;
    options->fit.trace = options_show(options, TABLE_TRACE) ||
                         (output->report && !options->batch) || output->format == FORMAT_JSON ||
                         output->save || output->plot;
    return true;
}

static bool settle_replicates(Options *options, Error *error) {
    FitOptions *fit = &options->fit;
    uint64_t bootstrap = 0;
    uint64_t test_k = 0;
    if (!take_whole(options, OPTION_BOOTSTRAP, 2, MAX_REPLICATES, &bootstrap, error) ||
        !take_whole(options, OPTION_TEST_K, 1, MAX_REPLICATES, &test_k, error))
        return false;
    fit->bootstrap = (size_t)bootstrap;
    fit->test_k = (size_t)test_k;
    fit->se |= bootstrap > 0;
    return !test_k || fit->k_max > fit->k_min ||
           error_usage(
               error,
               "--test-k compares each K with the one before, so it needs a range, such as -k 1-3");
}

static bool settle_sample(Options *options, Error *error) {
    if (options->arguments->files_named || schema_covariate_count(&options->saved->schema) > 0)
        return covariate_options_check_sample(options, error);
    if (!options->arguments->given[OPTION_ROWS])
        return error_usage(error, "sample needs the number of rows: -n ROWS");
    if (options->read.size == 0)
        options->read.size =
            formula_is_sized(&options->model.formula) ? options->saved->schema.size : 1;
    if (options->read.size == 0)
        return error_usage(error, "%s does not say how many trials a row has; give --size N",
                           options->arguments->model_path);
    return take_whole(options, OPTION_ROWS, 0, (uint64_t)MAX_COUNT, &options->sample_rows, error);
}

bool options_settle(const Arguments *arguments, const Saved *saved, Options *options,
                    Error *error) {
    *options = (Options){.arguments = arguments,
                         .saved = saved,
                         .batch = arguments->n_files > 1 || arguments->given[OPTION_BY] ||
                                  (saved && saved->groups.n_columns > 0)};
    if (!settle_model(options, error) || !settle_reading(options, error) ||
        !rough_options_settle(options, error) || !settle_running(options, error) ||
        !settle_output(options, error))
        return false;
    if (arguments->command == COMMAND_FIT)
        return settle_period(options, error) && settle_prior(options, error) &&
               constraints_read(options, error) && covariate_options_check(options, error) &&
               start_options_settle(options, error) && settle_replicates(options, error) &&
               constraints_check(options, error);
    return arguments->command != COMMAND_SAMPLE || settle_sample(options, error);
}

void options_free(Options *options) {
    free((void *)options->fit.init);
    free((void *)options->fit.init_weights);
    for (size_t i = 0; i < options->n_constraints; i++)
        free(options->constraints[i].values);
    free(options->constraints);
    for (size_t i = 0; i < options->n_choices; i++)
        free(options->choices[i].constraints);
    free(options->choices);
    model_free(&options->model);
    *options = (Options){0};
}
