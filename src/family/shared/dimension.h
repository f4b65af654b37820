/* How many parameters a table of answers can determine. */
#pragma once

#include "model/schema.h"

/* The dimension of the set of tables that k latent classes can make of the schema's items, or an
 * upper bound on it where the model is too large to tell. */
double latent_class_dimension(const Schema *schema, size_t k);
