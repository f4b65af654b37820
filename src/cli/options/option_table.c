#include "cli/options/option_table.h"

#include "family/table.h"
#include "fit/options.h"
#include "write/plot/settings.h"

const char *const COMMAND_NAMES[N_COMMANDS] = {
    [COMMAND_FIT] = "fit", [COMMAND_PREDICT] = "predict", [COMMAND_SAMPLE] = "sample"};

static const char *models(size_t index) {
    return index < N_FAMILIES ? FAMILIES[index]->name : NULL;
}

static const char *criteria(size_t index) {
    return index < N_CRITERIA ? CRITERION_NAMES[index] : NULL;
}

static const char *preferences(size_t index) {
    static const char *const NAMES[N_PREFERENCES] = {
        [PREFER_EVIDENCE] = "evidence", [PREFER_LIKELIHOOD] = "likelihood"};
    return index < N_PREFERENCES ? NAMES[index] : NULL;
}

static const char *covariances(size_t index) {
    for (size_t i = 0; i < N_FAMILIES; i++)
        if (FAMILIES[i]->structures)
            return FAMILIES[i]->structures[index].name;
    return NULL;
}

static const char *formats(size_t index) {
    return index < N_FORMATS ? FORMAT_NAMES[index] : NULL;
}

static const char *shows(size_t index) {
    static const char *const OTHERS[N_SHOWS] = {
        [SHOW_ROWS] = "rows", [SHOW_PLOT] = "plot", [SHOW_BOUND] = "bound"};
    return index < N_TABLES ? TABLE_KINDS[index].name : index < N_SHOWS ? OTHERS[index] : NULL;
}

static const char *panels(size_t index) {
    return index < N_PANEL_KINDS ? PANEL_NAMES[index] : NULL;
}

static const char *axes(size_t index) {
    return index == 0 ? "x" : index == 1 ? "y" : NULL;
}

static const char *shells(size_t index) {
    static const char *const NAMES[N_SHELLS] = {[SHELL_BASH] = "bash", [SHELL_ZSH] = "zsh"};
    return index < N_SHELLS ? NAMES[index] : NULL;
}

static const char *yes_or_no(size_t index) {
    return index == 0 ? "yes" : index == 1 ? "no" : NULL;
}

static bool has_trials(const Family *family, CommandId command) {
    (void)command;
    return family->input.kind == INPUT_TRIALS;
}

static bool has_columns(const Family *family, CommandId command) {
    return !has_trials(family, command);
}

static bool has_levels(const Family *family, CommandId command) {
    (void)command;
    return family->input.kind == INPUT_LEVELS;
}

static bool has_size(const Family *family, CommandId command) {
    return command == COMMAND_SAMPLE ? family->input.sized : has_trials(family, command);
}

static bool has_exposure(const Family *family, CommandId command) {
    (void)command;
    return family->input.exposure;
}

static bool has_tails(const Family *family, CommandId command) {
    (void)command;
    return family->univariate != NULL;
}

static bool has_period(const Family *family, CommandId command) {
    (void)command;
    return family->input.angle;
}

static bool has_covariance(const Family *family, CommandId command) {
    (void)command;
    return family->structures != NULL;
}

static bool starts_from_a_number(const Family *family, CommandId command) {
    (void)command;
    for (const Param *param = family->params; param < family->params + MAX_PARAMS; param++)
        if (param->centre && param->domain != DOMAIN_SIMPLEX)
            return true;
    return false;
}

enum {
    FIT = 1 << COMMAND_FIT,
    SAMPLE = 1 << COMMAND_SAMPLE,
    READING = FIT | 1 << COMMAND_PREDICT,
    ALL = READING | SAMPLE,
};

const OptionSpec OPTION_TABLE[N_OPTIONS] = {
    [OPTION_MODEL] = {"model", FIT, 'm', "NAMES",
                      "the family of the components, or several to choose from",
                      .section = "The mixture", .choices = models},
    [OPTION_PART] = {"part", FIT, 0, "NAME:LIST",
                     .help =
                         "a family for these columns; repeat it, in place of -m, to mix families"},
    [OPTION_COMPONENTS] = {"components", FIT, 'k', "K",
                           .help = "how many (default 2); a range A-B, or auto, tries each and "
                                   "reports the best"},
    [OPTION_CRITERION] = {"criterion", FIT, 0, "NAME", "what picks the best K and model",
                          .choices = criteria},
    [OPTION_COVARIANCE] =
        {"covariance", FIT, 0, "NAMES",
         "the structure of Gaussian covariances; a list, or auto for all, tries each",
         .choices = covariances, .applies = has_covariance},
    [OPTION_COVARIATES] = {"covariates", READING, 0, "LIST",
                           .help = "make each component a regression on these columns"},
    [OPTION_WEIGHT_COVARIATES] = {"weight-covariates", READING, 0, "LIST",
                                  .help = "make the weights a multinomial logit on these columns"},
    [OPTION_FACTORS] = {"factors", FIT, 0, "LIST",
                        .help = "covariates whose numbers are codes for categories"},
    [OPTION_PERIOD] = {"period", FIT, 0, "P",
                       "the length of a cycle, such as 360 or 24 (default radians)",
                       .applies = has_period},
    [OPTION_FIX] = {"fix", FIT, 0, "LIST",
                    .help = "hold parameters at their start (weights, p, p.2) or at a value "
                            "(rate.1=0, p.2=1/3, mean.height.1=170)"},
    [OPTION_EQUAL] = {"equal", FIT, 0, "LIST",
                      .help = "parameters that are the same in every component"},
    [OPTION_RATIO] = {"ratio", FIT, 0, "LIST",
                      .help = "parameters in proportion across the components (mean=1:2)"},
    [OPTION_PRIOR] = {"prior", FIT, 0, "LIST",
                      .help = "estimate under the model's prior, with these numbers"},
    [OPTION_WEIGHT_PRIOR] = {"weight-prior", FIT, 0, "A",
                             .help = "a symmetric Dirichlet(A) prior on the weights"},
    [OPTION_SE] = {"se", FIT, 0, NULL, .help = "add standard errors and 95% intervals"},
    [OPTION_BOOTSTRAP] = {"bootstrap", FIT, 0, "N",
                          .help = "take them from N resamples of the rows"},
    [OPTION_TEST_K] = {"test-k", FIT, 0, "N",
                       .help = "test each K against the one before, with N simulated data sets"},

    [OPTION_INIT] = {"init", FIT, 0, "LIST",
                     "start each component's p, rate or mean here, and do not search",
                     .section = "Starting and stopping", .applies = starts_from_a_number},
    [OPTION_INIT_WEIGHTS] = {"init-weights", FIT, 0, "LIST",
                             .help = "the starting weights (default equal)"},
    [OPTION_INIT_FROM] = {"init-from", FIT, 0, "MODEL", .help = "start from a saved model"},
    [OPTION_STARTS] = {"starts", FIT, 0, "N",
                       .help = "search from N starts (default as many as it takes)"},
    [OPTION_PREFER] = {"prefer", FIT, 0, "NAME", "what picks among the maxima",
                       .choices = preferences},
    [OPTION_SEED] = {"seed", FIT | SAMPLE, 0, "N",
                     .help = "seed the search or the sample (default 1)"},
    [OPTION_TOL] = {"tol", FIT, 0, "X",
                    .help = "stop within X of the maximum (default 1e-6); 0 runs exactly "
                            "--max-iter iterations"},
    [OPTION_MAX_ITER] = {"max-iter", FIT, 0, "N",
                         .help = "stop after N iterations (default 10000)"},
    [OPTION_PLAIN] = {"plain", FIT, 0, NULL, .help = "take only textbook EM steps"},

    [OPTION_SUCCESSES] = {"successes", READING, 0, "COLS",
                          "the count of successes, or a list of such counts",
                          .section = "Columns (a COL is a name, or a number from 1)",
                          .applies = has_trials},
    [OPTION_FAILURES] = {"failures", READING, 0, "COLS", "the count of failures",
                         .applies = has_trials},
    [OPTION_TRIALS] = {"trials", READING, 0, "COLS", "the count of trials", .applies = has_trials},
    [OPTION_SIZE] = {"size", ALL, 0, "N", "every row has N trials", .applies = has_size},
    [OPTION_COLUMNS] = {"columns", READING, 'c', "LIST",
                        "the data of the other models, such as x,y or 2-9", .applies = has_columns},
    [OPTION_EXCLUDE] = {"exclude", READING, 0, "LIST", "columns that are not data",
                        .applies = has_columns},
    [OPTION_EXPOSURE] = {"exposure", READING, 0, "COL", "the time or size behind each count",
                         .applies = has_exposure},
    [OPTION_FREQ] = {"freq", READING, 0, "COL", .help = "how many times each row counts"},
    [OPTION_LABEL] = {"label", READING, 0, "COL",
                      .help = "each row's component, or empty where unknown"},
    [OPTION_BY] = {"by", READING, 0, "LIST", .help = "one fit for each value of these columns"},
    [OPTION_UNIT] = {"unit", READING, 0, "COL",
                     .help = "rows with the same value share a component"},
    [OPTION_SAMPLING_WEIGHTS] = {"sampling-weights", FIT, 0, "COL",
                                 .help = "survey weights; --se then gives sandwich errors"},
    [OPTION_SE_CLUSTER] = {"se-cluster", FIT, 0, "COL",
                           .help = "standard errors that allow for likeness within these clusters"},

    [OPTION_LOWER] = {"lower", READING, 0, "COL", "the value is at least this; empty if unknown",
                      .section = "Values known only roughly (cells such as <2 need no option)",
                      .applies = has_tails},
    [OPTION_UPPER] = {"upper", READING, 0, "COL", "and at most this", .applies = has_tails},
    [OPTION_EVENT] = {"event", READING, 0, "COL",
                      "1 if the value is exact, 0 if the true one is larger", .applies = has_tails},
    [OPTION_CENSORED] = {"censored", READING, 0, NULL,
                         "cells such as <2 may first come late in a stream", .applies = has_tails},
    [OPTION_TRUNCATE] = {"truncate", FIT, 0, "A:B",
                         "only values in this range could be seen; either end may be empty",
                         .applies = has_tails},
    [OPTION_TICK_BOXES] = {"tick-boxes", READING, 0, "LIST",
                           "columns in which an empty cell is an answer", .applies = has_levels},

    [OPTION_DELIMITER] = {"delimiter", READING, 'd', "C",
                          "what separates cells: a character, tab or space",
                          .section = "Input, where the file does not make it evident"},
    [OPTION_DECIMAL] = {"decimal", READING, 0, "C", .help = "the decimal mark: a point or a comma"},
    [OPTION_QUOTES] = {"quotes", READING, 0, "WORD", "whether quotes enclose cells",
                       .choices = yes_or_no},
    [OPTION_NO_HEADER] = {"no-header", READING, 0, NULL, .help = "the first row is data"},
    [OPTION_HEADER_ROWS] = {"header-rows", READING, 0, "N",
                            .help = "the header takes N rows, of which the first has the names"},
    [OPTION_FOOTER_ROWS] = {"footer-rows", READING, 0, "N", .help = "the last N rows are not data"},
    [OPTION_SKIP] = {"skip", READING, 0, "N", .help = "pass over the first N lines"},
    [OPTION_NA] = {"na", READING, 0, "LIST",
                   .help = "more spellings of a missing value, such as 99,-9"},

    [OPTION_FORMAT] = {"format", ALL, 'f', "NAME", "how to print", .section = "Output",
                       .choices = formats},
    [OPTION_SHOW] = {"show", READING, 0, "LIST", "what to print", .choices = shows},
    [OPTION_IMPUTE] = {"impute", 1 << COMMAND_PREDICT, 0, NULL,
                       .help = "fill missing cells with what the model expects"},
    [OPTION_TAIL] = {"tail", READING, 0, NULL,
                     .help = "add to each row the chance of one no more likely"},
    [OPTION_OMIT_HEADER] = {"omit-header", ALL, 0, NULL, .help = "print no column names"},
    [OPTION_SAVE] = {"save", FIT, 0, "FILE", .help = "also write the result as a JSON model"},
    [OPTION_ROWS] = {"rows", SAMPLE, 'n', "N", .help = "how many rows to sample"},

    [OPTION_PLOT] = {"plot", FIT, 0, "FILE.svg", "also draw the fit", .section = "Pictures"},
    [OPTION_PLOT_PANELS] = {"plot-panels", FIT, 0, "LIST", "what to draw", .choices = panels},
    [OPTION_PLOT_TITLE] = {"plot-title", FIT, 0, "TEXT", .help = "the heading, or ' ' for none"},
    [OPTION_PLOT_COLUMNS] = {"plot-columns", FIT, 0, "LIST",
                             .help = "the columns to draw, by name"},
    [OPTION_PLOT_LOG] = {"plot-log", FIT, 0, "LIST", "logarithmic axes", .choices = axes},

    [OPTION_STRICT] = {"strict", READING, 0, NULL, "exit with 3 after any warning",
                       .section = "Running"},
    [OPTION_THREADS] = {"threads", ALL, 'j', "N", .help = "use N threads (default one a CPU)"},
    [OPTION_QUIET] = {"quiet", ALL, 'q', NULL, .help = "show no warnings and no progress"},
    [OPTION_COMPLETION] = {"completion", ALL, 0, "SHELL", "print the completions for a shell",
                           .choices = shells},
    [OPTION_HELP] = {"help", ALL, 'h', NULL, .help = "print this help"},
    [OPTION_VERSION] = {"version", ALL, 'V', NULL, .help = "print the version"},
};

bool option_takes_list(const OptionSpec *spec) {
    return spec->argument && strcmp(spec->argument, "LIST") == 0;
}

bool option_takes_column(const OptionSpec *spec) {
    return spec->argument && strncmp(spec->argument, "COL", strlen("COL")) == 0;
}

bool option_takes_path(const OptionSpec *spec) {
    return spec->argument && (strstr(spec->argument, "FILE") || strstr(spec->argument, "MODEL"));
}

void option_list_choices(Buffer *list, Choices *choices) {
    for (size_t index = 0; choices(index); index++) {
        buffer_add_text(list, index > 0 ? ", " : "");
        buffer_add_text(list, choices(index));
    }
}
