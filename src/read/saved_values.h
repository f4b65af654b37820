/* Reads a saved model's parameters and holds, by their descriptions alone. */
#pragma once

#include <cJSON.h>

#include "model/mixture.h"

/* `mixture` has as many components as the object. Messages name the field, but not the file. */
MUST_USE bool saved_values_read(const cJSON *object, Mixture *mixture, Error *error);
