/* How many parameters a table of answers can determine. */
#pragma once

#include "model/model.h"

/* The dimension of the set of tables that k latent classes can make of the term's items, or an
 * upper bound on it where the model is too large to tell. */
double latent_class_dimension(const Term *term, size_t k);
