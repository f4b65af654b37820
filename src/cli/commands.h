/* The commands. Each prints its results and messages, and returns its exit status. */
#pragma once

#include "cli/options/options.h"
#include "cli/process/status.h"

ExitStatus command_fit(const Options *options);
ExitStatus command_predict(const Options *options);
ExitStatus command_sample(const Options *options);

/* Does what the command line says. */
ExitStatus commands_run(int argc, char *const *argv);
