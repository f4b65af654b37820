/* Saved models: one JSON result, or one for each group. */
#pragma once

#include "model/family.h"
#include "read/groups.h"

/* The newest `format` that can be read. */
enum { SAVED_FORMAT = 2 };

/* The groups share columns, levels and labels, but each has its own model and K. */
typedef struct {
    Schema schema; /* no labels if the components are merely numbered */
    size_t n_models;
    Model **models; /* the distinct ones */
    Groups groups;
    char *na;          /* the spellings of a missing value, as a LIST; or NULL */
    Mixture *mixtures; /* [groups.keys.count], with their holds; k is 0 where the fit had failed */
} Saved;

/* "-" is standard input. Returns NULL on failure, as when every fit in the file had failed. */
MUST_USE Saved *saved_read(const char *path, FamilyFinder *find_family, Error *error);

/* Accepts NULL. */
void saved_free(Saved *saved);
