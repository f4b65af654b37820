#include "cli/options/arguments.h"

#include <getopt.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

/* What getopt_long returns for an operand, and for the long form of the first option. */
enum { OPERAND = 1, FIRST_LONG = 256 };

typedef struct {
    struct option longs[N_OPTIONS + 1];
    char letters[2 * N_OPTIONS + 3];
} GetoptTables;

/* The letters open with "-:", so that operands come in order and a missing value is told apart. */
static GetoptTables getopt_tables(void) {
    GetoptTables tables = {.letters = "-:"};
    char *letter = tables.letters + strlen(tables.letters);
    for (int id = 0; id < N_OPTIONS; id++) {
        const OptionSpec *spec = &OPTION_TABLE[id];
        tables.longs[id] = (struct option){
            spec->name, spec->argument ? required_argument : no_argument, NULL, FIRST_LONG + id};
        if (spec->letter)
            *letter++ = spec->letter;
        if (spec->letter && spec->argument)
            *letter++ = ':';
    }
    return tables;
}

/* N_OPTIONS if the code is no option's. */
static size_t option_of_code(int code) {
    size_t id = 0;
    while (id < N_OPTIONS && code != FIRST_LONG + (int)id &&
           (code == 0 || code != OPTION_TABLE[id].letter))
        id++;
    return id;
}

/* Levenshtein's distance, with a swap of neighbours as one edit. Only the start of a long word is
 * compared. */
static size_t edit_distance(Span a, Span b) {
    enum { LONGEST = 32 };
    size_t edits[LONGEST + 1][LONGEST + 1];
    size_t rows = a.length < LONGEST ? a.length : LONGEST;
    size_t columns = b.length < LONGEST ? b.length : LONGEST;
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0) {
                least = edits[i - 1][j - 1] + (text_lower(a.text[i - 1]) != b.text[j - 1]);
                least = edits[i - 1][j] < least ? edits[i - 1][j] + 1 : least;
                least = edits[i][j - 1] < least ? edits[i][j - 1] + 1 : least;
            }
            if (i > 1 && j > 1 && a.text[i - 1] == b.text[j - 2] &&
                a.text[i - 2] == b.text[j - 1] && edits[i - 2][j - 2] < least)
                least = edits[i - 2][j - 2] + 1;
            edits[i][j] = least;
        }
    }
    return edits[rows][columns];
}

/* Of "--name=value", the name. */
static Span name_in(const char *word) {
    word += strspn(word, "-");
    return (Span){word, strcspn(word, "=")};
}

/* Suggests the options that the word begins, or else the nearest, if it is near enough. */
static bool refuse_unknown(const char *word, Error *error) {
    Span typed = name_in(word);
    Buffer nearest = {0};
    size_t least = typed.length / 2;
    for (size_t id = 0; id < N_OPTIONS && word[1] == '-' && typed.length > 0; id++) {
        const char *name = OPTION_TABLE[id].name;
        size_t distance =
            strncmp(name, typed.text, typed.length) == 0 ? 0 : edit_distance(typed, span_of(name));
        if (distance < least)
            nearest.length = 0;
        if (distance <= least) {
            buffer_add_item(&nearest, " or --", name);
            least = distance;
        }
    }
    if (nearest.length > 0)
        error_usage(error, "unknown option '%.40s'; did you mean --%s?", word,
                    buffer_string(&nearest));
    else
        error_usage(error, "unknown option '%.40s'; emfit --help lists the options", word);
    buffer_free(&nearest);
    return false;
}

static bool refuse_option(int code, const char *word, Error *error) {
    size_t id = option_of_code(optopt);
    if (id == N_OPTIONS)
        return refuse_unknown(optopt ? (const char[]){'-', (char)optopt, '\0'} : word, error);
    if (code == ':')
        return error_usage(error, "--%s needs a value: --%s %s", OPTION_TABLE[id].name,
                           OPTION_TABLE[id].name, OPTION_TABLE[id].argument);
    return error_usage(error, "--%s takes no value", OPTION_TABLE[id].name);
}

/* Whether the word after an option is another option, which getopt takes for a value all the same.
 * Values such as -9 and -- are common, but no file is named so by choice. */
static bool is_option(const char *word, const OptionSpec *before) {
    if (word[0] != '-' || !word[1])
        return false;
    if (option_takes_path(before))
        return true;
    if (word[1] == '-')
        return text_is_letter(word[2]);
    return !word[2] && option_of_code(word[1]) < N_OPTIONS;
}

/* `apart` tells that the value was a word of its own. */
static bool take_option(Arguments *arguments, size_t id, const char *value, bool apart,
                        Error *error) {
    const OptionSpec *spec = &OPTION_TABLE[id];
    if (spec->argument && apart && is_option(value, spec))
        return error_usage(error,
                           "--%s needs a value, but '%.40s' looks like an option; if it is the "
                           "value, write --%s=%.40s",
                           spec->name, value, spec->name, value);
    if (arguments->given[id] && option_takes_column(spec))
        return error_usage(error, "--%s is given twice, but takes one %s", spec->name,
                           strcmp(spec->argument, "COL") == 0 ? "column" : "column, or one list");
    if (spec->argument && !*value)
        return error_usage(error, "--%s has an empty value", spec->name);
    if (id == OPTION_PART)
        arguments->parts[arguments->n_parts++] = value;
    char *earlier = arguments->given[id];
    arguments->given[id] = earlier && option_takes_list(spec)
                               ? memory_format("%s,%s", earlier, value)
                               : memory_string(spec->argument ? value : "");
    free(earlier);
    return true;
}

static const char *shift_operand(Arguments *arguments) {
    const char *first = arguments->files[0];
    memmove(arguments->files, arguments->files + 1, --arguments->n_files * sizeof first);
    return first;
}

static void take_command(Arguments *arguments) {
    if (arguments->n_files > 0 && strcmp(arguments->files[0], "help") == 0 &&
        !arguments->given[OPTION_HELP])
        arguments->given[OPTION_HELP] = memory_string("");
    for (CommandId command = 0; arguments->n_files > 0 && command < N_COMMANDS; command++) {
        if (strcmp(arguments->files[0], COMMAND_NAMES[command]) == 0) {
            arguments->command = command;
            shift_operand(arguments);
            return;
        }
    }
}

static bool take_files(Arguments *arguments, Error *error) {
    const char *command = COMMAND_NAMES[arguments->command];
    bool fitting = arguments->command == COMMAND_FIT;
    if (!fitting && arguments->n_files == 0)
        return error_usage(error, "%s needs a saved model: emfit %s MODEL", command, command);
    arguments->model_path = fitting ? arguments->given[OPTION_INIT_FROM] : shift_operand(arguments);
    arguments->files_named = arguments->n_files > 0;
    if (arguments->command == COMMAND_SAMPLE && arguments->n_files > 1)
        return error_usage(error, "sample reads one file of covariates, but was also given '%s'",
                           arguments->files[1]);
    if (!arguments->files_named && arguments->command != COMMAND_SAMPLE)
        arguments->files[arguments->n_files++] = "-";
    size_t readers = arguments->model_path && strcmp(arguments->model_path, "-") == 0;
    for (size_t i = 0; i < arguments->n_files; i++)
        readers += strcmp(arguments->files[i], "-") == 0;
    return readers <= 1 || error_usage(error, "standard input can be read only once");
}

/* Given a file, sample reads it as predict would. */
static bool command_takes(const Arguments *arguments, size_t id) {
    bool reading = arguments->files_named &&
                   (id == OPTION_TRIALS || id == OPTION_EXPOSURE || id == OPTION_COVARIATES ||
                    id == OPTION_WEIGHT_COVARIATES || (id >= OPTION_DELIMITER && id <= OPTION_NA));
    return reading || OPTION_TABLE[id].commands >> arguments->command & 1;
}

static bool check_command(const Arguments *arguments, Error *error) {
    for (size_t id = 0; id < N_OPTIONS; id++)
        if (arguments->given[id] && !command_takes(arguments, id))
            return error_usage(error, "--%s does not apply to the %s command",
                               OPTION_TABLE[id].name, COMMAND_NAMES[arguments->command]);
    return true;
}

bool arguments_parse(int argc, char *const *argv, Arguments *arguments, Error *error) {
    *arguments = (Arguments){.files = NEW(const char *, (size_t)argc + 1),
                             .parts = NEW(const char *, (size_t)argc)};
    GetoptTables tables = getopt_tables();
    optind = 0; /* starts getopt afresh */
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.longs, NULL)) != -1;) {
        if (code == OPERAND)
            arguments->files[arguments->n_files++] = optarg;
        else if (code == '?' || code == ':')
            return refuse_option(code, argv[optind - 1], error);
        else if (!take_option(arguments, option_of_code(code), optarg, optarg == argv[optind - 1],
                              error))
            return false;
    }
    while (optind < argc)
        arguments->files[arguments->n_files++] = argv[optind++];
    take_command(arguments);
    return arguments_ask_for_text(arguments) ||
           (check_command(arguments, error) && take_files(arguments, error));
}

void arguments_free(Arguments *arguments) {
    for (size_t id = 0; id < N_OPTIONS; id++)
        free(arguments->given[id]);
    free(arguments->files);
    free(arguments->parts);
    *arguments = (Arguments){0};
}

bool arguments_ask_for_text(const Arguments *arguments) {
    char *const *given = arguments->given;
    return given[OPTION_HELP] || given[OPTION_VERSION] || given[OPTION_COMPLETION];
}
