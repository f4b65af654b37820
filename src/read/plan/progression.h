/* How the numbers of a column follow one another. Measurements jump about, whereas row numbers and
 * the bins of a histogram go in steps. */
#pragma once

#include "base/span.h"

/* Starts as {0}. */
typedef struct {
    size_t count, fractions;
    size_t rises, falls;
    size_t unit_steps, even_steps; /* of 1, and as large as the first */
    double last, first_step;
    double least, most, sum, squares;
} Progression;

void progression_add(Progression *progression, double value);

/* Whether the last number is, to within `slack`, what the word says of the others: max, sd, n... */
bool progression_ends_in(const Progression *progression, Span statistic, double slack);

/* Whether they only rise or only fall. */
bool progression_is_monotone(const Progression *progression);

/* Whether they number the rows: in even steps, in order with a few gaps, or in any order with none.
 */
bool progression_is_running(const Progression *progression);
bool progression_is_evenly_spaced(const Progression *progression);
