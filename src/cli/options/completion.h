/* Completion scripts, made from the option and family tables. */
#pragma once

#include <stdio.h>

#include "cli/options/option_table.h"

void completion_print(FILE *out, Shell shell);
