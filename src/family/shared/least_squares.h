/* A normal regression on exact values. What a row-wise pass gathers is then sufficient, and gives Q
 * itself and its maximum. These are hooks of LEAST_SQUARES_STEPS. */
#pragma once

#include "model/family.h"

void least_squares_gradient(const EncodedTerm *encoded, const Statistics *statistics,
                            const double *params, double *slopes);
void least_squares_maximise(const EncodedTerm *encoded, const Update *update);
