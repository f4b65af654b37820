/* What the user, or a saved model, says about a file. {0} leaves everything to be inferred. */
#pragma once

#include "model/formula.h"
#include "read/groups.h"

/* The level of an empty cell in a column of --tick-boxes. By it a saved model knows such a column.
 */
#define UNTICKED "(blank)"

static inline bool has_unticked(const Names *levels) {
    return names_find(levels, UNTICKED, strlen(UNTICKED)) != NAMES_ABSENT;
}

/* What a model asks of a row. */
typedef struct {
    size_t n_parts;
    struct {
        InputShape input;
        const char *columns; /* the LIST of its --part, or NULL */
    } parts[MAX_FAMILIES];
} RowShape;

typedef enum {
    QUOTES_LIKELY, /* they enclose cells, but one that seems to swallow rows is an error */
    QUOTES_YES,
    QUOTES_NO,
} Quotes;

typedef struct {
    const char *roles[N_ROLES];                  /* each a COL, a LIST of pairs, or NULL */
    double size;                                 /* --size, or 0 */
    const char *columns, *exclude, *na, *by;     /* each a LIST as it was typed, or NULL */
    const char *tick_boxes;                      /* likewise */
    const char *covariates[N_DESIGNS], *factors; /* likewise */
    size_t skip;                                 /* lines to pass over at the top */
    bool censored;          /* cells such as <2 may come, even if the head has none */
    bool response_optional; /* the schema's covariates will do */
    bool truncated;
    Bounds seen;
    int threads;
    char delimiter; /* ' ' stands for runs of spaces */
    char decimal;   /* '.' or ',' */
    Quotes quotes;
    bool no_header;
    size_t header_rows; /* or 0 if not given */
    size_t footer_rows;
    bool footer_known; /* footer_rows was given */

    /* An earlier fit or a saved model, which supplies what the options above do not name. Its freq
     * and label columns are used only if the file has them. Either may be NULL. */
    const Schema *schema;
    const Groups *groups;

    /* Optional. Called as bytes are read, by one thread at a time. `total` is 0 for a pipe. */
    void (*progress)(void *context, size_t done, size_t total);
    void *progress_context;
} ReadOptions;
