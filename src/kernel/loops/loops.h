/* Gives each compiled variant of a loop its own name: LOOP(sums) is sums_avx2 in the AVX2 build. */
#pragma once

#include "kernel/kernel.h"

#ifndef VARIANT
#define VARIANT portable
#endif

#define LOOP_JOIN(name, variant) name##_##variant
#define LOOP_EXPAND(name, variant) LOOP_JOIN(name, variant)
#define LOOP(name) LOOP_EXPAND(name, VARIANT)

DotLoop LOOP(dot);
AddLoop LOOP(add);
RotateLoop LOOP(rotate);
ProductLoop LOOP(product);
PosteriorLoop LOOP(posteriors);
SparseDensityLoop LOOP(sparse_linear);
SparseStatsLoop LOOP(sparse_sums);
RatioLoop LOOP(ratios);
SoftmaxLoop LOOP(softmax);
AddTermLoop LOOP(add_term);
WeighTermLoop LOOP(weigh_term);
CompletionLoop LOOP(complete);
StudentDensityLoop LOOP(student_densities);
StudentWeightLoop LOOP(student_weights);
ExpsLoop LOOP(exps);
LogisticsLoop LOOP(logistics);
MultiplyLoop LOOP(multiply);
FloorLoop LOOP(floor_logs);
WeighLoop LOOP(weigh);
WeighedSumLoop LOOP(weighed_sum);
Log1psLoop LOOP(log1ps);
DeviancesLoop LOOP(deviances);
RisingsLoop LOOP(risings);
GammaPeaksLoop LOOP(gamma_peaks);
LogsLoop LOOP(logs);
ReciprocalsLoop LOOP(reciprocals);
LeapLogsLoop LOOP(leap_logs);
LeapReciprocalsLoop LOOP(leap_reciprocals);
DensityLoop LOOP(linear), LOOP(lookup), LOOP(diagonal_normal), LOOP(full_normal);
StatsLoop LOOP(sums), LOOP(histogram), LOOP(diagonal_moments), LOOP(full_moments);
