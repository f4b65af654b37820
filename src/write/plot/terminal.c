/* The pictures in characters: a table whose last columns are bars. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "write/layout.h"
#include "write/line.h"
#include "write/plot/histogram.h"
#include "write/plot/plot.h"
#include "write/plot/scale.h"
#include "write/plot/shares.h"
#include "write/plot/subject.h"
#include "write/report.h"

enum {
    MOST_BINS = 36,
    MOST_HISTOGRAMS = 6,
    MOST_OUTCOMES = 40,
    MOST_PROFILES = 7,
    NAME_LETTERS = 24,
    LEVEL_LETTERS = 15,
    LABEL_LETTERS = 9,
    SHARE_LETTERS = 4,
    LONGEST_SHARE_BAR = 20,
    HISTOGRAM_COLUMNS = 5,
};

/* Cells, which it owns, row after row. */
typedef struct {
    size_t width, count;
    char **cells;
    Alignment *columns;
} Grid;

static Grid grid_new(size_t rows, size_t width) {
    return (Grid){width, 0, memory_zeroed(rows * width, sizeof(char *)), NEW(Alignment, width)};
}

static void grid_put(Grid *grid, size_t row, size_t column, char *text) {
    Span cell = span_of(text);
    line_measure(&grid->columns[column], &cell, 1);
    grid->cells[row * grid->width + column] = text;
    grid->count++;
}

/* The letters left on the screen, right of the first `columns`. */
static size_t grid_room(const Grid *grid, size_t columns) {
    size_t used = 0;
    for (size_t column = 0; column < columns; column++)
        used += grid->columns[column].width + LINE_GAP;
    return used < LAYOUT_WIDTH ? LAYOUT_WIDTH - used : 1;
}

/* Frees the grid, which must be full. */
static void grid_write(Grid *grid, Buffer *out) {
    Span *row = NEW(Span, grid->width);
    for (size_t i = 0; i < grid->count; i++) {
        row[i % grid->width] = span_of(grid->cells[i]);
        if ((i + 1) % grid->width == 0)
            line_write(out, FORMAT_TEXT, row, grid->columns, grid->width, false);
    }
    for (size_t i = 0; i < grid->count; i++)
        free(grid->cells[i]);
    free(row);
    free(grid->cells);
    free(grid->columns);
}

/* The user's text as a cell of at most `letters`, which is at least 1. It loses its middle. */
static char *short_cell(const char *text, size_t letters) {
    Buffer cell = {0};
    cell_text(&cell, FORMAT_TEXT, span_of(text));
    Span rest = buffer_span(&cell);
    size_t count = utf8_count(rest), head = (letters - 1) / 2;
    if (count <= letters)
        return buffer_string(&cell);
    for (size_t i = 0; i < head; i++)
        utf8_take(&rest);
    int head_bytes = (int)(rest.text - cell.bytes);
    for (size_t i = 0; i <= count - letters; i++)
        utf8_take(&rest);
    char *cut = memory_format("%.*s~%.*s", head_bytes, cell.bytes, (int)rest.length, rest.text);
    buffer_free(&cell);
    return cut;
}

static char *component_cell(const Mixture *mixture, size_t k, size_t letters) {
    char room[NUMBER_ROOM];
    return short_cell(report_label(&mixture->model->schema->labels, k, room), letters);
}

static size_t bar_length(double share, size_t room) {
    return (size_t)lround(share * (double)room);
}

/* ---- Histograms. */

static char *bin_cell(const Histogram *histogram, size_t bin) {
    double step = histogram->whole ? 1 : histogram->width;
    double low = histogram_edge(histogram, bin), high = low + histogram->width - histogram->whole;
    if (high == low)
        return memory_string(scale_label(low, step).text);
    return memory_format("%s..%s", scale_label(low, step).text, scale_label(high, step).text);
}

static char *rows_cell(double rows, double peak, bool counted) {
    if (peak < 0.1 || peak > 1e9)
        return memory_format("%.3g", rows);
    int decimals = (peak < 10) + (peak < 1000);
    return memory_format("%.*f", counted && rows == floor(rows) ? 0 : decimals, rows);
}

static size_t middle_point(const Histogram *histogram, size_t bin) {
    return bin * histogram->steps + histogram->steps / 2;
}

/* The component that expects the most rows in a bin. */
static char *leader_cell(const Histogram *histogram, const Mixture *mixture, size_t bin) {
    size_t point = middle_point(histogram, bin), leader = 0;
    for (size_t k = 1; k < histogram->k; k++)
        if (histogram_curve(histogram, k)[point] > histogram_curve(histogram, leader)[point])
            leader = k;
    bool none = histogram_curve(histogram, leader)[point] == 0;
    return none ? memory_string("-") : component_cell(mixture, leader, LABEL_LETTERS);
}

/* Both shares are from 0 to 1. The first letter stands for 0, and a rare row still shows. */
static char *bar_cell(double observed, double fitted, size_t room) {
    size_t length = observed > 0 ? (size_t)fmax(1, (double)bar_length(observed, room - 1)) : 0;
    size_t mark = bar_length(fitted, room - 1);
    char *bar = NEW(char, room + 2);
    memset(bar, ' ', mark);
    memset(bar + 1, '#', length);
    bar[0] = '|';
    if (mark > 0)
        bar[mark] = 'o';
    return bar;
}

static void fill_histogram(Grid *grid, const Histogram *histogram, const Mixture *mixture) {
    double peak = histogram_peak(histogram);
    for (size_t bin = 0; bin < histogram->bins; bin++) {
        double fitted = histogram_total(histogram, middle_point(histogram, bin));
        grid_put(grid, bin + 1, 0, bin_cell(histogram, bin));
        grid_put(grid, bin + 1, 1, rows_cell(histogram->observed[bin], peak, true));
        grid_put(grid, bin + 1, 2, rows_cell(fitted, peak, false));
        grid_put(grid, bin + 1, 3, leader_cell(histogram, mixture, bin));
    }
    size_t room = grid_room(grid, HISTOGRAM_COLUMNS - 1);
    for (size_t bin = 0; bin < histogram->bins; bin++) {
        double fitted = histogram_total(histogram, middle_point(histogram, bin));
        grid_put(grid, bin + 1, 4, bar_cell(histogram->observed[bin] / peak, fitted / peak, room));
    }
}

static void write_histogram(Buffer *out, const Mixture *mixture, const Dataset *data,
                            size_t column) {
    Histogram histogram = histogram_new(mixture, data, column, MOST_BINS);
    Grid grid = grid_new(histogram.bins + 1, HISTOGRAM_COLUMNS);
    const char *titles[] = {"rows", "fitted", "mostly", "# rows, o fitted"};
    grid_put(&grid, 0, 0, short_cell(histogram.name, NAME_LETTERS));
    for (size_t i = 0; i < LENGTH(titles); i++) {
        grid_put(&grid, 0, i + 1, memory_string(titles[i]));
        grid.columns[i].right = true;
    }
    fill_histogram(&grid, &histogram, mixture);
    grid_write(&grid, out);
    if (histogram.outside > 0)
        buffer_format(out, "(outlying rows not shown: %.10g)\n", histogram.outside);
    histogram_free(&histogram);
}

static void write_margins(Buffer *out, const Mixture *mixture, const Dataset *data) {
    bool *chosen = subject_telling_columns(mixture, MOST_HISTOGRAMS);
    for (size_t column = 0; column < data->width; column++)
        if (chosen[column])
            write_histogram(out, mixture, data, column);
    if (data->width > MOST_HISTOGRAMS)
        buffer_format(out, "(the %d most telling of %zu columns)\n", MOST_HISTOGRAMS, data->width);
    free(chosen);
}

/* ---- Profiles. */

static char *outcome_cell(const Outcome *outcome) {
    if (!outcome->level)
        return short_cell(outcome->column, NAME_LETTERS);
    char *level = short_cell(outcome->level, LEVEL_LETTERS);
    char *column = short_cell(outcome->column, NAME_LETTERS - 1 - utf8_count(span_of(level)));
    char *cell = memory_format("%s=%s", column, level);
    free(column);
    free(level);
    return cell;
}

static char *share_cell(double share, size_t room) {
    size_t longest = room > SHARE_LETTERS ? room - SHARE_LETTERS - 1 : 0;
    size_t length = bar_length(share, longest < LONGEST_SHARE_BAR ? longest : LONGEST_SHARE_BAR);
    return memory_format("%.2f%.*s", share, (int)(length + (length > 0)), " ####################");
}

static void write_profile(Buffer *out, const Mixture *mixture, const Dataset *data) {
    Shares shares = shares_new(mixture, data, MOST_OUTCOMES);
    size_t shown = mixture->k < MOST_PROFILES ? mixture->k : MOST_PROFILES;
    Grid grid = grid_new(shares.count + 1, shown + 2);
    grid_put(&grid, 0, 0, memory_string("outcome"));
    for (size_t i = 0; i < shares.count; i++)
        grid_put(&grid, i + 1, 0, outcome_cell(&shares.outcomes[i]));
    size_t room = (grid_room(&grid, 1) + LINE_GAP) / (shown + 1) - LINE_GAP;
    grid_put(&grid, 0, 1, memory_string("data"));
    for (size_t k = 0; k < shown; k++)
        grid_put(&grid, 0, k + 2, component_cell(mixture, k, room));
    for (size_t i = 0; i < shares.count; i++) {
        const Outcome *outcome = &shares.outcomes[i];
        grid_put(&grid, i + 1, 1, share_cell(outcome->observed, room));
        for (size_t k = 0; k < shown; k++)
            grid_put(&grid, i + 1, k + 2,
                     share_cell(mixture_component(mixture, k)[outcome->index], room));
    }
    grid_write(&grid, out);
    if (shares.left_out > 0)
        buffer_format(out, "(the %zu most telling of %zu outcomes)\n", shares.count,
                      shares.count + shares.left_out);
    if (shown < mixture->k)
        buffer_format(out, "(the first %zu of %zu components)\n", shown, mixture->k);
    shares_free(&shares);
}

void plot_text(Buffer *out, const Result *result, const Dataset *data) {
    const Mixture *mixture = &result->mixture;
    if (result->summary.status == STATUS_FAILED)
        return;
    if (subject_has_shares(mixture->model))
        write_profile(out, mixture, data);
    else if (subject_is_normal(mixture->model))
        write_margins(out, mixture, data);
    else
        write_histogram(out, mixture, data, 0);
}
