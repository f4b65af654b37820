/* Names what a fit held, or what it estimated. */
#pragma once

#include "write/report.h"

typedef struct {
    size_t first, end; /* the components */
    bool held;         /* or else estimated */
    bool brief;        /* where all the components agree, a name stands alone */
} HoldsWanted;

/* Adds each name to `list`, followed by a NUL. "p.2" stands for all of p in the second component.
 * Of a parameter that is held only in part, each number is named: "mean.height.2". */
void holds_name(Buffer *list, const Report *report, HoldsWanted wanted);

/* Whether any parameter is held only in part. */
bool holds_are_partial(const Report *report);
