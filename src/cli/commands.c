#include "cli/commands.h"

#include <unistd.h>

#include "cli/options/completion.h"
#include "cli/options/help.h"
#include "cli/options/value.h"
#include "cli/process/input.h"
#include "cli/process/message.h"
#include "cli/process/progress.h"
#include "family/table.h"

static ExitStatus (*const COMMANDS[N_COMMANDS])(const Options *options) = {
    [COMMAND_FIT] = command_fit,
    [COMMAND_PREDICT] = command_predict,
    [COMMAND_SAMPLE] = command_sample,
};

static ExitStatus print_text(const Arguments *arguments) {
    Error error;
    size_t shell = 0;
    if (arguments->given[OPTION_HELP])
        help_print(stdout);
    else if (arguments->given[OPTION_VERSION])
        help_print_version(stdout);
    else if (value_choice(OPTION_COMPLETION, span_of(arguments->given[OPTION_COMPLETION]), &shell,
                          &error))
        completion_print(stdout, (Shell)shell);
    else
        return message_failure(&error);
    return EXIT_OK;
}

static bool reads_the_keyboard(const Arguments *arguments) {
    for (size_t i = 0; i < arguments->n_files; i++)
        if (strcmp(arguments->files[i], "-") == 0)
            return isatty(STDIN_FILENO);
    return false;
}

/* Rows that are appended to their own file would be read again, without end. */
static bool feeds_itself(const Options *options) {
    struct stat output;
    return options_show(options, SHOW_ROWS) && fstat(STDOUT_FILENO, &output) == 0 &&
           output.st_size > 0 &&
           input_among(&output, options->arguments->files, options->arguments->n_files);
}

static ExitStatus run_settled(const Options *options) {
    const Arguments *arguments = options->arguments;
    bool typing = reads_the_keyboard(arguments);
    if (typing && !arguments->files_named) {
        help_print_usage(stderr);
        return EXIT_USAGE;
    }
    if (feeds_itself(options)) {
        message_error("the output is also an input; write it to another file");
        return EXIT_USAGE;
    }
    if (options->quiet)
        message_silence_warnings();
    else if (!typing)
        progress_start();
    ExitStatus status = COMMANDS[arguments->command](options);
    progress_stop();
    return status;
}

static ExitStatus run_parsed(const Arguments *arguments) {
    Error error;
    Saved *saved = NULL;
    if (arguments->model_path) {
        saved = saved_read(arguments->model_path, family_named, &error);
        if (!saved)
            return message_failure(&error);
    }
    Options options;
    ExitStatus status = options_settle(arguments, saved, &options, &error)
                            ? run_settled(&options)
                            : message_failure(&error);
    options_free(&options);
    saved_free(saved);
    return status;
}

ExitStatus commands_run(int argc, char *const *argv) {
    Arguments arguments;
    Error error;
    ExitStatus status = !arguments_parse(argc, argv, &arguments, &error) ? message_failure(&error)
                        : arguments_ask_for_text(&arguments)             ? print_text(&arguments)
                                                                         : run_parsed(&arguments);
    arguments_free(&arguments);
    return status;
}
