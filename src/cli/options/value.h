/* Reads the value of an option. Each failure is a usage error that names both. */
#pragma once

#include "base/text.h"
#include "cli/options/option_table.h"

/* A finite number from `lowest` to `highest`. */
MUST_USE bool value_number(OptionId id, Span text, double lowest, double highest, double *number,
                           Error *error);

/* Any number, which may be written as a fraction: 1/3. */
MUST_USE bool value_fraction(OptionId id, Span text, double *number, Error *error);

/* A whole number, which may be written as 1e6. */
MUST_USE bool value_whole(OptionId id, Span text, uint64_t lowest, uint64_t highest,
                          uint64_t *number, Error *error);

/* The index of `text` among the option's choices. */
MUST_USE bool value_choice(OptionId id, Span text, size_t *index, Error *error);
