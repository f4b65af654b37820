#include "kernel/loops/loops.h"

#define QUOTE(text) #text
#define NAME_OF(variant) QUOTE(variant)

const Kernel LOOP(kernel) = {
    .name = NAME_OF(VARIANT),
    .dot = LOOP(dot),
    .add = LOOP(add),
    .product = LOOP(product),
    .posteriors = LOOP(posteriors),
    .ratios = LOOP(ratios),
    .softmax = LOOP(softmax),
    .add_term = LOOP(add_term),
    .weigh_term = LOOP(weigh_term),
    .linear = LOOP(linear),
    .sums = LOOP(sums),
    .sparse_linear = LOOP(sparse_linear),
    .sparse_sums = LOOP(sparse_sums),
    .lookup = LOOP(lookup),
    .histogram = LOOP(histogram),
    .diagonal_normal = LOOP(diagonal_normal),
    .diagonal_moments = LOOP(diagonal_moments),
    .full_normal = LOOP(full_normal),
    .full_moments = LOOP(full_moments),
    .exps = LOOP(exps),
    .logistics = LOOP(logistics),
    .multiply = LOOP(multiply),
    .floor_logs = LOOP(floor_logs),
    .weigh = LOOP(weigh),
    .weighed_sum = LOOP(weighed_sum),
    .log1ps = LOOP(log1ps),
    .deviances = LOOP(deviances),
    .risings = LOOP(risings),
    .logs = LOOP(logs),
    .reciprocals = LOOP(reciprocals),
    .leap_logs = LOOP(leap_logs),
    .leap_reciprocals = LOOP(leap_reciprocals),
};
