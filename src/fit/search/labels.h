/* Matches components to labels. Where few rows are labelled, the rest settle what the components
 * are, and EM cannot make two of them trade places. */
#pragma once

#include "fit/search/init.h"

/* If the labelled rows fit better with the components in another order, makes `fit` a start that
 * has them so, and returns true. */
bool labels_match(Init *init, Mixture *fit);
