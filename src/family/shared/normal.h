/* The normal distribution of one number, whose parameters are its mean and its variance. */
#pragma once

#include "model/univariate.h"

extern const Univariate NORMAL_DISTRIBUTION;

/* Its hooks of these names, which serve any family with a location and a squared scale. */
double normal_working(const double *row);
double normal_variance(double centre, const double *others);
