/* The command line, split into a command, options and files. Values are still as they were typed.
 */
#pragma once

#include "cli/options/option_table.h"

typedef struct {
    CommandId command;
    char *given[N_OPTIONS]; /* NULL if absent, and "" for an option that takes no value */
    size_t n_parts;
    const char **parts;     /* the value of each --part */
    const char *model_path; /* the MODEL of predict, sample or --init-from; or NULL */
    size_t n_files;
    const char **files; /* "-" alone if none was named */
    bool files_named;
} Arguments;

/* Prints nothing and opens nothing. Call arguments_free() even if it fails. */
MUST_USE bool arguments_parse(int argc, char *const *argv, Arguments *arguments, Error *error);
void arguments_free(Arguments *arguments);

/* Whether --help, --version or --completion stands in for the command. */
bool arguments_ask_for_text(const Arguments *arguments);
