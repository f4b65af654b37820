/* The sentences of the text report. Each function appends to a paragraph. */
#pragma once

#include "write/report.h"

/* What was fitted, and to which columns. `counted` adds how many components and rows. */
void prose_model(Buffer *text, const Report *report, bool counted);

/* What was not free to vary, if anything. */
void prose_constraints(Buffer *text, const Report *report);

/* How the fit ended, how sure the search is of it, and what it was warned of. */
void prose_search(Buffer *text, const Report *report);

/* Prints a paragraph within the width of a screen, and empties it. */
void prose_print(Buffer *out, Buffer *text);
