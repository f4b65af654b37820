/* The pictures in characters: a table whose last columns are bars. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "write/layout.h"
#include "write/line.h"
#include "write/plot/columns.h"
#include "write/plot/histogram.h"
#include "write/plot/panel.h"
#include "write/plot/plot.h"
#include "write/plot/shares.h"
#include "write/plot/telling.h"
#include "write/text/grid.h"

enum {
    MOST_BINS = 36,
    MOST_HISTOGRAMS = 6,
    MOST_SHARES = 60,
    MOST_PROFILES = 7,
    NAME_LETTERS = 24,
    LEVEL_LETTERS = 15,
    LABEL_LETTERS = 9,
    SHARE_LETTERS = 4,
    LONGEST_SHARE_BAR = 20,
};

/* Frees the text. */
static void put(TextGrid *grid, Align align, char *text) {
    grid_cell(grid, align, LINE_GAP, "%s", text);
    free(text);
}

/* The letters left on the screen, right of a grid that was filled only to be measured. */
static size_t room_beside(TextGrid *grid) {
    size_t used = grid_width(grid) + LINE_GAP;
    grid_free(grid);
    return used + 1 < LAYOUT_WIDTH ? LAYOUT_WIDTH - used : 2;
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

/* Round edges need only the digits of the bins' width. */
static Numeral edge_numeral(const Bins *bins, size_t bin, double edge) {
    double width = bins->edges[bin + 1] - bins->edges[bin];
    Numeral numeral = axis_numeral(edge, bins->whole ? 1 : width);
    if (fabs(strtod(numeral.text, NULL) - edge) > width / 100)
        numeral = axis_numeral(edge, width / 10);
    return numeral;
}

static char *bin_cell(const Bins *bins, size_t bin) {
    double half = bins->whole / 2.0, low = bins->edges[bin] + half,
           high = bins->edges[bin + 1] - half;
    if (bins->zero_apart && bin == 0)
        return memory_string("0");
    if (high == low)
        return memory_string(edge_numeral(bins, bin, low).text);
    return memory_format("%s..%s", edge_numeral(bins, bin, low).text,
                         edge_numeral(bins, bin, high).text);
}

static char *rows_cell(double rows, double peak, bool counted) {
    if (peak < 0.1 || peak > 1e9)
        return memory_format("%.3g", rows);
    int decimals = (peak < 10) + (peak < 1000);
    return memory_format("%.*f", counted && rows == floor(rows) ? 0 : decimals, rows);
}

/* The component that expects the most rows in a bin. */
static char *leader_cell(const Histogram *histogram, const Mixture *mixture, size_t bin) {
    size_t leader = 0;
    for (size_t k = 1; k < histogram->k; k++)
        if (histogram_expected(histogram, k, bin) > histogram_expected(histogram, leader, bin))
            leader = k;
    bool none = histogram_expected(histogram, leader, bin) == 0;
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

/* On a log axis, a single row is about a doubling from none. */
static double bar_share(double rows, double peak, bool log) {
    return log ? log1p(rows) / log1p(peak) : rows / peak;
}

/* With no room, it leaves out the bars. */
static void fill_histogram(TextGrid *grid, const Histogram *histogram, const Margin *margin,
                           bool log, size_t room) {
    double peak = DBL_MIN;
    for (size_t bin = 0; bin < histogram->bins.count; bin++)
        peak = fmax(peak, fmax(histogram_rows(histogram, bin), histogram_fitted(histogram, bin)));
    put(grid, ALIGN_RIGHT, short_cell(margin->name, NAME_LETTERS));
    const char *titles[] = {"rows", "fitted", "mostly", room ? "# rows, o fitted" : ""};
    for (size_t i = 0; i < LENGTH(titles); i++)
        grid_cell(grid, i + 1 < LENGTH(titles) ? ALIGN_RIGHT : ALIGN_LEFT, LINE_GAP, "%s",
                  titles[i]);
    grid_end_row(grid);
    for (size_t bin = 0; bin < histogram->bins.count; bin++) {
        double rows = histogram_rows(histogram, bin), fitted = histogram_fitted(histogram, bin);
        put(grid, ALIGN_RIGHT, bin_cell(&histogram->bins, bin));
        put(grid, ALIGN_RIGHT, rows_cell(rows, peak, true));
        put(grid, ALIGN_RIGHT, rows_cell(fitted, peak, false));
        put(grid, ALIGN_RIGHT, leader_cell(histogram, margin->mixture, bin));
        if (room)
            put(grid, ALIGN_LEFT,
                bar_cell(bar_share(rows, peak, log), bar_share(fitted, peak, log), room));
        grid_end_row(grid);
    }
}

static void write_histogram(Buffer *out, const PlotSettings *settings, const Margin *margin) {
    Histogram histogram = histogram_new(margin, spacing_if(settings->log_x), MOST_BINS);
    TextGrid grid = {0};
    double imputed = 0;
    fill_histogram(&grid, &histogram, margin, settings->log_y, 0);
    fill_histogram(&grid, &histogram, margin, settings->log_y, room_beside(&grid));
    grid_print(out, &grid, false);
    for (size_t bin = 0; bin < histogram.bins.count; bin++)
        imputed += histogram.imputed[bin];
    if (histogram.outside > 0)
        buffer_format(out, "(outlying rows not shown: %.10g)\n", histogram.outside);
    if (imputed + histogram.beyond > 0)
        buffer_format(out, "(censored rows placed by the fit: %.6g; beyond the bins: %.3g)\n",
                      imputed + histogram.beyond, fmax(histogram.beyond, 0));
    histogram_free(&histogram);
}

static void write_margins(Buffer *out, const Canvas *canvas) {
    const Mixture *mixture = canvas->mixture;
    const char *columns = canvas->columns;
    Variable *variables = NULL;
    size_t count = columns_variables(mixture->model, columns, &variables);
    size_t shown =
        columns ? count : telling_keep(mixture, &canvas->data, variables, count, MOST_HISTOGRAMS);
    for (size_t j = 0; j < shown; j++) {
        Margin margin = margin_of(mixture, &canvas->data, variables[j]);
        write_histogram(out, canvas->settings, &margin);
    }
    if (shown < count)
        buffer_format(out, "(the %zu most telling of %zu columns)\n", shown, count);
    free(variables);
}

/* ---- Profiles. */

static char *name_cell(const Share *share) {
    if (!share->level)
        return short_cell(share->column, NAME_LETTERS);
    char *level = short_cell(share->level, LEVEL_LETTERS);
    char *column = short_cell(share->column, NAME_LETTERS - 1 - utf8_count(span_of(level)));
    char *cell = memory_format("%s=%s", column, level);
    free(column);
    free(level);
    return cell;
}

static char *share_cell(double share, size_t room) {
    if (isnan(share))
        return memory_string("-");
    size_t longest = room > SHARE_LETTERS ? room - SHARE_LETTERS - 1 : 0;
    size_t length = bar_length(share, longest < LONGEST_SHARE_BAR ? longest : LONGEST_SHARE_BAR);
    return memory_format("%.2f%.*s", share, (int)(length + (length > 0)), " ####################");
}

/* With no room, it writes only the names. */
static void fill_profile(TextGrid *grid, const Shares *shares, const Mixture *mixture, size_t shown,
                         size_t room) {
    put(grid, ALIGN_LEFT, memory_string("outcome"));
    for (size_t k = 0; room && k <= shown; k++)
        put(grid, ALIGN_LEFT, k ? component_cell(mixture, k - 1, room) : memory_string("data"));
    grid_end_row(grid);
    for (const Share *share = shares->list; share < shares->list + shares->count; share++) {
        put(grid, ALIGN_LEFT, name_cell(share));
        for (size_t k = 0; room && k <= shown; k++)
            put(grid, ALIGN_LEFT,
                share_cell(k ? share_in(share, mixture, k - 1, mixture->values) : share->observed,
                           room));
        grid_end_row(grid);
    }
}

static void write_profile(Buffer *out, const Shares *shares, const Mixture *mixture) {
    size_t shown = mixture->k < MOST_PROFILES ? mixture->k : MOST_PROFILES;
    TextGrid grid = {0};
    fill_profile(&grid, shares, mixture, shown, 0);
    size_t room = (room_beside(&grid) + LINE_GAP) / (shown + 1) - LINE_GAP;
    fill_profile(&grid, shares, mixture, shown, room);
    grid_print(out, &grid, false);
    if (shares->left_out > 0)
        buffer_format(out, "(the %zu most telling of %zu outcomes)\n", shares->count,
                      shares->count + shares->left_out);
    if (shown < mixture->k)
        buffer_format(out, "(the first %zu of %zu components)\n", shown, mixture->k);
}

void plot_text(Buffer *out, const PlotSettings *settings, const Report *report) {
    Canvas canvas = canvas_new(NULL, settings, report);
    write_margins(out, &canvas);
    Shares shares = shares_new(canvas.mixture, &canvas.data, canvas.columns, MOST_SHARES);
    if (shares.count > 0)
        write_profile(out, &shares, canvas.mixture);
    shares_free(&shares);
    canvas_free(&canvas);
}
