/* The model's columns that a list names. A list has commas, and NULL stands for every column. */
#pragma once

#include "write/plot/margin.h"

/* In either case. Nothing is in a list of NULL. */
bool columns_include(const char *list, const char *name);

/* The columns of numbers, in the list's order. The caller frees `*variables`. */
size_t columns_variables(const Model *model, const char *list, Variable **variables);
size_t columns_count_variables(const Model *model, const char *list);

bool columns_have_shares(const Model *model, const char *list);

/* The list, if it names any response and not only covariates; else NULL. */
const char *columns_of_responses(const Model *model, const char *list);
