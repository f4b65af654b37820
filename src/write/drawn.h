/* Rows drawn from a mixture, as a table that a fit reads with no options but the model's name. */
#pragma once

#include "base/buffer.h"
#include "model/family.h"
#include "write/cell.h"

/* Each appends to a line that may already have the cells of a group, and ends it. */
void drawn_header(Buffer *out, Format format, const Model *model);
void drawn_row(Buffer *out, Format format, const Model *model, const double *row, size_t source);
void drawn_nothing(Buffer *out, Format format, const Model *model);

/* Whether a column of a file of covariates is outdated by what is drawn. */
bool drawn_replaces(const Schema *schema, const char *name);
