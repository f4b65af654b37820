/* The E-step as a table: each distinct row, its posteriors, and its share in each component. */
#pragma once

#include "write/report.h"
#include "write/table.h"

void estep_fill(Table *table, const Report *report);
