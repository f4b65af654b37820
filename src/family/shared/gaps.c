#include "family/shared/gaps.h"

#include <math.h>

#include "model/encoded_term.h"

static void add_word(Buffer *table, size_t word) {
    buffer_add(table, (Span){(const char *)&word, sizeof word});
}

static bool lack_the_same(const double *a, const double *b, size_t width) {
    bool same = true;
    for (size_t j = 0; j < width; j++)
        same &= !isnan(a[j]) == !isnan(b[j]);
    return same;
}

/* The last run takes in the padding, which repeats its last row. */
static void add_runs(Buffer *table, const Dataset *data, size_t index) {
    size_t rows = block_real_rows(data, index);
    for (size_t start = 0, end = 0; start < rows; start = end) {
        const double *first = dataset_row(data, index * BLOCK_ROWS + start);
        while (end < rows &&
               lack_the_same(first, dataset_row(data, index * BLOCK_ROWS + end), data->width))
            end++;
        size_t count = values_missing(first, data->width);
        if (count == 0)
            continue;
        GapRun run = {start, end < rows ? end : (rows + BLOCK_STEP - 1) / BLOCK_STEP * BLOCK_STEP,
                      count};
        buffer_add(table, (Span){(const char *)&run, sizeof run});
        for (size_t j = 0; j < data->width; j++)
            if (isnan(first[j]))
                add_word(table, j);
    }
    buffer_repeat(table, 0, sizeof(GapRun));
}

/* It opens with the place of each block's runs. */
Buffer gaps_tabulate(const Dataset *data) {
    Buffer table = {0};
    for (size_t index = 0; data->width > 1 && index < blocks_for(data->rows); index++) {
        if (!values_missing(dataset_row(data, index * BLOCK_ROWS),
                            block_real_rows(data, index) * data->width))
            continue;
        if (table.length == 0)
            buffer_repeat(&table, 0, blocks_for(data->rows) * sizeof(size_t));
        ((size_t *)(void *)table.bytes)[index] = table.length / sizeof(size_t);
        add_runs(&table, data, index);
    }
    return table;
}

/* A run's own work is not vectorised, and all of it is done twice in a pass. */
double gaps_cost(const size_t *table, const Dataset *data, bool matrix) {
    double cost = 0;
    for (size_t index = 0; table && index < blocks_for(data->rows); index++)
        for (const GapRun *run = gaps_in_block(table, index); run && run->count > 0;
             run = gap_run_next(run)) {
            double m = (double)run->count;
            double rows = (double)(run->end - run->start + 8);
            cost +=
                400 * (1 + m) + (matrix ? 16 * m * m * m + 4 * m * rows * (double)data->width : 0);
        }
    return cost / (double)data->rows;
}
