/* Two columns of counts whose names say too little. They are successes and failures if their sum is
 * constant, or successes and trials if the second is constant and never exceeded. Either way, every
 * row has the same number of trials. */
#pragma once

#include "read/plan/plan.h"

/* The plan has the second column as the failures. The first rows that differ settle its role, and
 * the converter holds the others to it. */
MUST_USE bool bare_pair_settle(ColumnPlan *plan, Parser *parser, Error *error);

#define BARE_PAIR_ADVICE                                                                           \
    "give --successes COL with --trials COL or --failures COL, or choose another --model"
