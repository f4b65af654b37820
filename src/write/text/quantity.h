/* A fit's numbers as people read them. A positive definite matrix becomes the square roots of its
 * diagonal and its correlations, a yes/no item keeps one of its two answers, and of a very long
 * parameter only a part is kept. */
#pragma once

#include "write/report.h"

typedef enum { VIEW_VALUE, VIEW_ROOT, VIEW_CORRELATION } View;

/* One number that every component, or some, may have. */
typedef struct {
    const char *group; /* "mean" */
    char *member;      /* "waiting" or "colour = red", or NULL if the group has no more */
    size_t indent;     /* the bytes of `member` that only repeat the quantity before */
    const Entry *entry;
    View view;
    int decimals;
} Quantity;

typedef struct {
    size_t count;
    Quantity *list;
    size_t left_out;
} Quantities;

Quantities quantities_new(const Report *report);
void quantities_free(Quantities *quantities);

/* What does not exist is NAN. */
typedef struct {
    double value, se, lower, upper;
    bool held;
    bool baseline; /* it is 0 by definition */
    int decimals;
} Estimate;

Estimate quantity_estimate(const Quantity *quantity, const Report *report, size_t k);
