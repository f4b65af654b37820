/* One fit, with all that the writers say about it. */
#pragma once

#include "model/dataset.h"
#include "model/entry.h"
#include "model/result.h"
#include "write/cell.h"
#include "write/number.h"

typedef struct {
    const char *file; /* NULL leaves it out of the tables */
    size_t n_group_columns;
    char *const *group_columns;
    const char *group_key; /* the group's text in each of them, with a NUL after each */

    const Model *model;     /* its schema is empty if the file could not be read */
    const Entries *entries; /* of the model */
    const Names *labels;    /* of the first components */

    const Result *result;
    const Dataset *data; /* read only if the fit has estimates */
    size_t rows_skipped, rows_outside;
    const char *na; /* the LIST of --na, or NULL */

    Criterion criterion;
    bool se, bound;
    bool several;     /* the command has more than one model */
    size_t resamples; /* of --bootstrap, or 0 */
    bool given_start; /* the user chose where the fit began */
    bool tested;      /* there was --test-k */
    bool bold;        /* titles may be, in text */
} Report;

static inline bool report_failed(const Report *report) {
    return report->result->summary.status == STATUS_FAILED;
}

/* Adds the code of each of its warnings to a list. */
void report_list_warnings(Buffer *list, const Summary *summary, const char *separator);

/* A component's label, or else its number, which is written to `room`. */
const char *report_label(const Names *labels, size_t k, char room[static NUMBER_ROOM]);

/* The same, as a cell. */
void report_write_label(Buffer *out, Format format, const Names *labels, size_t k);

/* An entry's number among those of component k, or NAN if it has none or `numbers` is NULL. */
double report_entry(const Entry *entry, size_t k, const double *numbers);

/* The same, of a component's values, as users see them. */
double report_value(const Model *model, const Entry *entry, size_t k, const double *component);

/* The size against which an entry of component k is known, and so is rounded in text. */
double report_scale(const Model *model, const Entry *entry, size_t k, const double *component);
