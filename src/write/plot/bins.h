/* Where a histogram's bins lie. */
#pragma once

#include "write/plot/margin.h"

typedef struct {
    size_t count;
    double *edges; /* [count + 1]. A bin holds its lower edge, and the last its upper one too */
    Spacing spacing;
    double width;    /* of an ordinary bin, under that spacing */
    bool whole;      /* the values are whole, and the edges halfway between them */
    bool zero_apart; /* the first bin holds a count of 0, and no other value */
} Bins;

/* There are about `most`, or fewer. Data that came in bins keeps them. */
Bins bins_new(const Margin *margin, Spacing spacing, size_t most);

/* The values up to this one lie before the bin. It is a hair from the edge, so that 0.3 / 0.1 does
 * not fall short of 3. */
double bins_cut(const Bins *bins, size_t bin);

/* bins->count if the value is in none. */
size_t bins_find(const Bins *bins, double value);

/* What a bin's rows are multiplied by, for its area to show them. */
double bins_stretch(const Bins *bins, size_t bin);
