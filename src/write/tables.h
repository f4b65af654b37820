/* The tables of a fit. */
#pragma once

#include "write/layout.h"
#include "write/report.h"

typedef enum {
    TABLE_TRACE,
    TABLE_PARAMS,
    TABLE_SUMMARY,
    TABLE_SELECTION,
    TABLE_ESTEP,
    TABLE_ESTIMATES,
    TABLE_CLASSIFICATION,
    TABLE_FIT,
    TABLE_RESIDUALS,
    TABLE_CUTOFFS,
    N_TABLES,
} TableId;

typedef struct {
    const char *name;
    /* Adds the fit's rows. A failed fit has one, with no estimates. */
    void (*fill)(Table *table, const Report *report);
    /* How text narrows the table of a single fit. */
    WideRule wide;
    size_t n_keys;
    /* Optional. What the table needs and this model lacks, or NULL. */
    const char *(*needs)(const Model *model);
} TableKind;

extern const TableKind TABLE_KINDS[N_TABLES];
