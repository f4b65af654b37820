/* Which families make up a model. In "zero+poisson" they are alternatives: each takes one component
 * but the last, which takes the rest. In "gaussian*categorical" they are independent parts of a
 * row, each with columns of its own. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "model/schema.h"

typedef struct Family Family;
typedef struct PriorShape PriorShape;

/* Finds a family by name, or returns NULL. */
typedef const Family *FamilyFinder(const char *name);

enum { MAX_FAMILIES = 64, MAX_ALTERNATIVES = 6 };

/* {0} is empty. The alternatives of a part stand together, and parts are in order. */
typedef struct {
    size_t count;
    const Family *families[MAX_FAMILIES];
    uint8_t parts[MAX_FAMILIES];
} Formula;

Formula formula_of(const Family *family);

/* Adds the parts that `text` names. */
MUST_USE bool formula_extend(Formula *formula, Span text, FamilyFinder *find_family, Error *error);

/* The text that gives it. The caller frees it. */
char *formula_name(const Formula *formula);

bool formula_equal(const Formula *a, const Formula *b);

static inline size_t formula_parts(const Formula *formula) {
    return formula->count ? formula->parts[formula->count - 1] + 1U : 0;
}

/* Whether family i is the last of its part. */
static inline bool formula_ends_part(const Formula *formula, size_t i) {
    return i + 1 == formula->count || formula->parts[i + 1] != formula->parts[i];
}

/* The last of a part's families that has a centre. Every part has one. */
size_t formula_main(const Formula *formula, size_t part);

/* The fewest components that leave one to each alternative. */
size_t formula_fewest_components(const Formula *formula);

/* What a part asks of a file: whatever any of its alternatives can explain. */
InputShape formula_input(const Formula *formula, size_t part);

/* Whether some part shares out a number of trials. */
bool formula_is_sized(const Formula *formula);

/* Refuses two whose likelihoods are not of the same rows, in the same sense. */
MUST_USE bool formula_check_comparable(const Formula *a, const Formula *b, Error *error);

/* What --prior means: the prior of every family that has one. NULL if none has, or they differ. */
const PriorShape *formula_prior(const Formula *formula);

/* The family whose covariance structures apply, or NULL if none has any. */
const Family *formula_structured(const Formula *formula);
