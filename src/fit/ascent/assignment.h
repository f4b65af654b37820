/* What a fit says of each row. */
#pragma once

#include "fit/ascent/pass.h"

typedef struct {
    int32_t *home;  /* [rows]: the likeliest component */
    double *loglik; /* [rows] */
} Assignment;

/* One pass. If `shares` is not NULL, it gets frequency times posterior, as pass_assign() takes. */
Assignment assignment_new(Pass *pass, const Mixture *fit, double *shares);
void assignment_free(Assignment *assignment);
