/* Reads a file for fitting. The result is the same, to the bit, for any number of threads. */
#pragma once

#include "model/dataset.h"
#include "read/options.h"
#include "read/source.h"

typedef struct {
    Dataset data;        /* part of Loaded.all; without rows that add nothing, so it may be empty */
    size_t rows_skipped; /* for a missing value */
    size_t rows_outside; /* the range that --truncate gives */
    char *error;         /* the group's first bad cell, which leaves it no data; or NULL */
} LoadedGroup;

typedef struct {
    Schema schema; /* its levels and labels are sorted, and shared by the groups */
    Groups groups;
    LoadedGroup *group;     /* [groups.keys.count], at least one */
    char *unused_freq;      /* the message of WARNING_UNUSED_FREQ, or NULL */
    char *lookalikes;       /* that of WARNING_SIMILAR_LEVELS, or NULL */
    size_t records;         /* below the header */
    bool small_freq;        /* some row occurs only a few times */
    bool freq_like_weights; /* the column of --freq seems to hold survey weights */
    bool late_bound; /* reading again as `censored` would mend an error. Set on failure too */
    Dataset all;     /* the rows of every group, one group after another */
} Loaded;

/* On failure there is nothing to free. */
MUST_USE bool load_table(Source *source, const ReadOptions *options, const RowShape *shape,
                         Loaded *loaded, Error *error);
void load_free(Loaded *loaded);
