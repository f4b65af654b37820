/* Reads what a saved model says of its columns. Messages name the field, but not the file. */
#pragma once

#include <cJSON.h>

#include "model/family.h"

/* A member by its exact name, or NULL if it is absent or null. */
const cJSON *saved_field(const cJSON *object, const char *name);

/* The same, but quick if it is the member after `previous`, which may be NULL. */
const cJSON *saved_column(const cJSON *object, const cJSON *previous, const char *name);

/* The object that holds the parameters of one part of a component, or NULL. */
const cJSON *saved_part(const cJSON *component, const Formula *formula, size_t part);

/* Fills the schema but for levels and labels. The
 * object has at least one component. */
MUST_USE bool saved_schema_read(const cJSON *object, const Formula *formula, Schema *schema,
                                Error *error);

/* Adds the levels and labels of the object's components. */
MUST_USE bool saved_schema_extend(const cJSON *object, const Formula *formula, Schema *schema,
                                  Error *error);

/* Sets the structure of a model that has its formula. */
MUST_USE bool saved_structure_read(const cJSON *object, Model *model, Error *error);
