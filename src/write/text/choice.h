/* The candidates from which a fit was chosen, and how far each fell short. */
#pragma once

#include "write/report.h"

void choice_print(Buffer *out, const Report *report);

/* As papers write it: "BIC". */
const char *choice_criterion_name(Criterion criterion);
