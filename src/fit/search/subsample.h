/* A small data set that stands for a large one. */
#pragma once

#include "fit/ascent/pass.h"

/* Holds a pointer into itself, so it is never copied. */
typedef struct {
    Dataset data;
    Encoded encoded;
} Subsample;

/* About `rows` of the rows that `pass` is on, with frequencies that add up to the whole's. Every
 * label keeps some. Given a `pilot` fit, the rows that it fits worst are all kept, so that a rare
 * component is not lost. */
Subsample *subsample_new(Pass *pass, const Mixture *pilot, size_t rows, uint64_t seed);
void subsample_free(Subsample *sample);
