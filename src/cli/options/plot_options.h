/* The options that shape --plot and --show plot. */
#pragma once

#include "cli/options/arguments.h"
#include "write/plot/settings.h"

/* `in_terminal` tells that there is --show plot. */
MUST_USE bool plot_options_settle(const Arguments *arguments, bool in_terminal,
                                  PlotSettings *settings, Error *error);
