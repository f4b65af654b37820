/* --fix, --equal and --ratio: from the names that users type to a model's holds and ties. */
#pragma once

#include "model/model.h"

typedef enum {
    CONSTRAINT_FIX,
    CONSTRAINT_EQUAL,
    CONSTRAINT_RATIO,
    N_CONSTRAINT_KINDS
} ConstraintKind;

/* "fix", "equal" and "ratio". */
extern const char *const CONSTRAINT_NAMES[N_CONSTRAINT_KINDS];

/* One item of an option's list. */
struct Constraint {
    ConstraintKind kind;
    Span name;        /* of a parameter, or of some of its numbers */
    size_t component; /* from 0, or EVERY_COMPONENT */
    size_t count;
    double *values; /* [count]: the ratios; or the held value, with none to hold it at its start */
};

/* Splits "mean.waiting.2" into a name and a component. A last number is always the component. */
MUST_USE bool constraint_read_name(Constraint *constraint, Span text);

/* The parameter whose name this one begins with, or NULL. */
const Param *constraint_param(const Model *model, Span name);

/* Holds one slot of `param`, and its mirror. */
void model_hold(Model *model, const Param *param, Hold hold);

/* Gives a model its holds and ties. The constraints must outlive it. Before the schema has any
 * columns, names that could depend on them are passed over. */
MUST_USE bool model_constrain(Model *model, const Constraint *constraints, size_t count,
                              Error *error);
