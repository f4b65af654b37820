/* The tables by which a fit is checked and put to use. Each fills as a TableKind does. */
#pragma once

#include "write/report.h"
#include "write/table.h"

void checks_fill_classification(Table *table, const Report *report);
void checks_fill_fit(Table *table, const Report *report);
void checks_fill_residuals(Table *table, const Report *report);
void checks_fill_cutoffs(Table *table, const Report *report);

/* NULL if the table suits a model, which may have no columns yet; else what it needs. */
const char *checks_fit_needs(const Model *model);
const char *checks_residuals_need(const Model *model);
const char *checks_cutoffs_need(const Model *model);
