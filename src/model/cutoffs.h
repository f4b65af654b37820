/* Where along one number the likeliest component changes. */
#pragma once

#include "model/conditional.h"

typedef struct {
    size_t below, above;             /* the likeliest components on each side */
    double at;                       /* halfway between two counts */
    double error_below, error_above; /* the share of each that lies on the wrong side */
} Cutoff;

/* In ascending order. Those beyond `observed` are left out if next to no row could lie past them.
 * The caller frees them. */
Cutoff *cutoffs_find(const Conditional *conditional, Bounds observed, size_t *count);
