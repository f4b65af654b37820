/* What the readers refuse. man/emfit-input.7 states each of these. */
#pragma once

enum {
    MAX_RECORD_MIB = 16,
    MAX_RECORD_BYTES = MAX_RECORD_MIB << 20,
    MAX_COLUMNS = 100000,
    MAX_HEADER_ROWS = 100,
    MAX_FOOTER_ROWS = 1000,
    MAX_LEVELS = 10000, /* of one column */
    MAX_GROUPS = 10000000,
    MAX_JSON_DEPTH = 100,
};

/* 2^53: above it, doubles no longer hold every whole number. */
#define MAX_COUNT 9007199254740992.0

#define MIN_PERIOD 1e-9 /* of angles; the longest is MAX_COUNT */
