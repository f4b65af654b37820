/* Rows of cells, already in one format, under named columns. A row gives only the cells that it
 * has, and the table's columns are all that any row named. So fits that differ in K, columns or
 * levels, or that failed, still make one rectangle. */
#pragma once

#include "base/names.h"
#include "write/cell.h"

/* A column's name in parts, which are joined by dots: "se.p", "posterior.2". */
typedef struct {
    const char *prefix; /* or NULL */
    const char *name;
    size_t component; /* from 1, or 0 for none */
} Heading;

/* Goes before the name of one of the user's columns, but only shows if that is a name of ours. */
extern const char TABLE_INPUT_PREFIX[];

#define NAMED(text) ((Heading){.name = (text)})
#define INPUT_NAMED(text) ((Heading){.prefix = TABLE_INPUT_PREFIX, .name = (text)})

typedef struct {
    uint32_t next;   /* the column to its right, or TABLE_END */
    size_t last_row; /* from 1: the last that has a cell in it */
    size_t repeats;  /* of its name, in that row */
    bool numeric, from_input, opens_band;
} Column;

#define TABLE_END UINT32_MAX

typedef struct {
    Format format;
    size_t n_rows;
    Names names;
    Column *columns; /* [names.count] */
    uint32_t first;  /* the leftmost column */
    uint32_t latest; /* the column of the open row's last cell, or TABLE_END */
    Buffer text;     /* each cell, then a NUL */
    Buffer slots;    /* uint32_t: each cell's column, and TABLE_END after each row */
    Buffer name;     /* scratch */
} Table;

Table table_new(Format format);
void table_free(Table *table);

/* Drops the rows and keeps the columns, which makes the next rows cheap. */
void table_clear(Table *table);

/* Each adds a cell to the open row. A NULL `text` does not exist. */
void table_text(Table *table, Heading heading, const char *text);
void table_number(Table *table, Heading heading, double value, double scale);
void table_flag(Table *table, Heading heading, bool value);

/* If text folds the table, a band opens at the column of the cell just added. */
void table_open_band(Table *table);

void table_end_row(Table *table);

/* The same as if the rows of `part` had been added to `table`. */
void table_append(Table *table, const Table *part);

const char *table_title(const Table *table, size_t column);

/* {0} is the start of the first row. */
typedef struct {
    size_t slot, text;
} TableCursor;

/* Gives the row's next cell and returns its column, or returns TABLE_END and moves to the next. */
uint32_t table_next(const Table *table, TableCursor *cursor, Span *cell);
