/* What the user, or a saved model, says about a file. {0} leaves everything to be inferred. */
#pragma once

#include "model/schema.h"
#include "read/groups.h"

typedef struct {
    const char *roles[N_ROLES];              /* each a COL, or NULL */
    double size;                             /* --size, or 0 */
    const char *columns, *exclude, *na, *by; /* each a LIST as it was typed, or NULL */
    size_t skip;                             /* lines to pass over at the top */
    int threads;
    char delimiter; /* ' ' stands for runs of spaces */
    char decimal;   /* '.' or ',' */
    bool no_header;

    /* An earlier fit or a saved model, which supplies what the options above do not name. Its freq
     * and label columns are used only if the file has them. Either may be NULL. */
    const Schema *schema;
    const Groups *groups;

    /* Optional. Called as bytes are read, by one thread at a time. `total` is 0 for a pipe. */
    void (*progress)(void *context, size_t done, size_t total);
    void *progress_context;
} ReadOptions;
