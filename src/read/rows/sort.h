/* Puts a pile in an order that depends on its rows alone. */
#pragma once

#include "read/rows/pile.h"

/* Sorts by group, then values, then label, and merges equal rows. Their frequencies are summed in
 * the order that they had, so merging some of them earlier changes no bit. */
void sort_and_merge(Pile *pile, int threads);

/* Only brings each group's rows together, in the order that they had. */
void sort_by_group(Pile *pile, size_t n_groups);
