/* The default text: a report for people, with the answer last. Fits of a batch that have only a few
 * numbers each share one table, and others get a report each, without the trace. */
#pragma once

#include "base/names.h"
#include "write/report.h"
#include "write/text/grid.h"

/* {0} is empty. */
typedef struct {
    Buffer reports; /* each opens with a blank line */
    TextGrid table;
    Names captions; /* what the fits in the table are of */
} TextReport;

/* `name` is the fit's in a batch, and NULL for a lone fit. */
void text_report_add(TextReport *text, const Report *report, const char *name);

/* Moves what `part` holds to the end of `text`. */
void text_report_join(TextReport *text, TextReport *part);

/* Leaves it empty. */
void text_report_print(Buffer *out, TextReport *text, bool bold);
void text_report_free(TextReport *text);
