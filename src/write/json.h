/* A fit as one JSON object, which is also its saved model. */
#pragma once

#include "write/tables.h"

/* Appends the object and a line end. It carries the trace, and each table whose bit (1 << TableId)
 * is set in `tables`. `scratch` is N_TABLES tables in FORMAT_JSON, for one thread to reuse. */
void json_write(Buffer *out, const Report *report, unsigned tables, Table *scratch);
