/* How the vector loops see data: blocks of rows stored by column, so that vectors run along rows.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    BLOCK_ROWS = 128, /* also the distance between columns, in every block and tile */
    BLOCK_STEP = 32,  /* the loops take this many rows at a time */
};

/* Stands for log 0. It is finite, so that 0 log 0 is 0 and EM can leave an impossible start. */
#define LOG_ZERO (-1e200)

/* Arrays are aligned to 64 bytes. Rows past the data's end repeat a real row with frequency 0. */
typedef struct {
    size_t index;       /* among the data's blocks */
    size_t rows;        /* a multiple of BLOCK_STEP */
    const double *freq; /* [BLOCK_ROWS] */
    const double *base; /* [BLOCK_ROWS]: the part of the log density that is constant */
    size_t n_features;
    const double *features; /* [n_features][BLOCK_ROWS] */
    size_t n_codes;
    const uint32_t *codes; /* [n_codes][BLOCK_ROWS]: places in a component's table */
    const double *next;    /* the features that will be read next, or NULL */
} Block;

typedef struct {
    size_t index;
    double value;
} Nonzero;

/* A block's features as lists of those that are not 0. Rows past the data's end have none. */
typedef struct {
    size_t rows;
    const size_t *starts; /* [rows + 1]: where each row's list begins */
    const Nonzero *nonzeros;
} SparseBlock;

/* One number for each component and row of a block: first log densities, then posteriors. */
typedef struct {
    size_t k;
    double *cells; /* [k][BLOCK_ROWS] */
    size_t n_constants;
    const double *constants; /* [k][n_constants] */
    double *scratch;
} Tile;
