/* Every option, once. Parsing, the checks of what applies where, --help and the completions all
 * read this table. */
#pragma once

#include "base/buffer.h"
#include "model/family.h"
#include "write/tables.h"

typedef enum { COMMAND_FIT, COMMAND_PREDICT, COMMAND_SAMPLE, N_COMMANDS } CommandId;
extern const char *const COMMAND_NAMES[N_COMMANDS];

/* What --show takes: a TableId, or one of these. */
enum { SHOW_ROWS = N_TABLES, SHOW_PLOT, SHOW_BOUND, N_SHOWS };

typedef enum { SHELL_BASH, SHELL_ZSH, N_SHELLS } Shell;

typedef enum {
    OPTION_MODEL,
    OPTION_PART,
    OPTION_COMPONENTS,
    OPTION_CRITERION,
    OPTION_COVARIANCE,
    OPTION_COVARIATES,
    OPTION_WEIGHT_COVARIATES,
    OPTION_FACTORS,
    OPTION_PERIOD,
    OPTION_FIX,
    OPTION_EQUAL,
    OPTION_RATIO,
    OPTION_PRIOR,
    OPTION_WEIGHT_PRIOR,
    OPTION_SE,
    OPTION_BOOTSTRAP,
    OPTION_TEST_K,

    OPTION_INIT,
    OPTION_INIT_WEIGHTS,
    OPTION_INIT_FROM,
    OPTION_STARTS,
    OPTION_PREFER,
    OPTION_SEED,
    OPTION_TOL,
    OPTION_MAX_ITER,
    OPTION_PLAIN,

    OPTION_SUCCESSES,
    OPTION_FAILURES,
    OPTION_TRIALS,
    OPTION_SIZE,
    OPTION_COLUMNS,
    OPTION_EXCLUDE,
    OPTION_EXPOSURE,
    OPTION_FREQ,
    OPTION_LABEL,
    OPTION_BY,
    OPTION_TICK_BOXES,
    OPTION_UNIT,
    OPTION_SAMPLING_WEIGHTS,
    OPTION_SE_CLUSTER,
    OPTION_LOWER,
    OPTION_UPPER,
    OPTION_EVENT,
    OPTION_CENSORED,
    OPTION_TRUNCATE,

    OPTION_DELIMITER,
    OPTION_DECIMAL,
    OPTION_QUOTES,
    OPTION_NO_HEADER,
    OPTION_HEADER_ROWS,
    OPTION_FOOTER_ROWS,
    OPTION_SKIP,
    OPTION_NA,

    OPTION_FORMAT,
    OPTION_SHOW,
    OPTION_IMPUTE,
    OPTION_TAIL,
    OPTION_OMIT_HEADER,
    OPTION_SAVE,
    OPTION_ROWS,

    OPTION_PLOT,
    OPTION_PLOT_PANELS,
    OPTION_PLOT_TITLE,
    OPTION_PLOT_COLUMNS,
    OPTION_PLOT_LOG,

    OPTION_STRICT,
    OPTION_THREADS,
    OPTION_QUIET,
    OPTION_COMPLETION,
    OPTION_HELP,
    OPTION_VERSION,
    N_OPTIONS,
} OptionId;

/* The name numbered `index` of a set, or NULL past its end. */
typedef const char *Choices(size_t index);

typedef struct {
    const char *name;
    unsigned commands;    /* bit c is set if it applies to CommandId c */
    char letter;          /* or 0 */
    const char *argument; /* what help calls it, or NULL if it takes none */
    const char *help;
    const char *section; /* the heading in help of the options from here on, or NULL */
    Choices *choices;    /* the values that it takes, or NULL */
    bool (*applies)(const Family *family, CommandId command); /* NULL for every model */
} OptionSpec;

extern const OptionSpec OPTION_TABLE[N_OPTIONS];

/* Given twice, an option that takes a list adds to it. */
bool option_takes_list(const OptionSpec *spec);
bool option_takes_column(const OptionSpec *spec);
bool option_takes_path(const OptionSpec *spec);

/* Appends the names, with commas between them. */
void option_list_choices(Buffer *list, Choices *choices);
