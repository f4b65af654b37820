/* The normal distribution of one number, whose parameters are its mean and its variance. */
#pragma once

#include "model/univariate.h"

extern const Univariate NORMAL_DISTRIBUTION;
