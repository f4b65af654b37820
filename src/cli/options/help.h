/* What emfit says about itself. */
#pragma once

#include <stdio.h>

void help_print(FILE *out);
void help_print_usage(FILE *out);
void help_print_version(FILE *out);
