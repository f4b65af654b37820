/* What people call the columns of successes, failures and trials. */
#pragma once

#include "base/span.h"
#include "model/schema.h"

/* A name such as t_alt_count: a role, and the words beside it, which tell whose counts these are.
 */
typedef struct {
    Role role; /* or N_ROLES, and then `sample` has all the words */
    bool n;    /* the role's words begin with n, which may mean "number of" or name a sample */
    char sample[64]; /* in lower case, each word between spaces */
} RoleName;

RoleName role_names_parse(Span name);

/* The role that a column of this name usually has, or N_ROLES. */
Role role_names_find(Span name);
