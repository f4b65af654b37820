/* What the words in a column's name or a row's label say. */
#pragma once

#include "base/span.h"

enum { MOST_WORDS = 12 };

typedef struct {
    size_t count;
    Span word[MOST_WORDS];
} Words;

/* Splits at punctuation, before a capital as in refCount, and between letters and digits. The last
 * word takes all that is left. */
Words words_of(Span text);

/* As in record_id or "ID number". */
bool words_name_identifier(Span name);

typedef enum {
    SUMMARY_NONE,
    SUMMARY_PERHAPS,   /* Max and SD, which are names too */
    SUMMARY_STATISTIC, /* Average */
    SUMMARY_TOTAL,
    SUMMARY_RESERVED, /* __no_feature, which is marked as no name could be */
} SummaryLabel;

/* Whether a trimmed cell labels a row that sums the others up. */
SummaryLabel words_label_summary(Span cell);
