/* Lays fits out down a sheet: a title, a legend, then the data's panel beside the progress. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/plot/panel.h"
#include "write/plot/plot.h"
#include "write/plot/subject.h"

enum {
    WIDTH = 960,
    MARGIN = 16,
    LINE = 20,
    DATA_WIDTH = 600,
    PANEL_HEIGHT = 330,
    OUTCOME_HEIGHT = 17,
    MOST_OUTCOMES = 36,
    MOST_KEYS = 21,
    KEY_WIDTH = 30,
    KEY_ROOM = 220,
};

static const double TITLE_STRETCH = 1.3; /* its letters against ordinary ones */

struct PlotSheet {
    Criterion criterion;
    FILE *out; /* writes to `body`, which is kept back until the height is known */
    char *body;
    size_t length;
    size_t fits;
    Point pen;
};

PlotSheet *plot_sheet_new(Criterion criterion) {
    PlotSheet *sheet = NEW(PlotSheet, 1);
    sheet->criterion = criterion;
    sheet->out = memory_checked(open_memstream(&sheet->body, &sheet->length));
    return sheet;
}

void plot_sheet_free(PlotSheet *sheet) {
    if (!sheet)
        return;
    fclose(sheet->out);
    free(sheet->body);
    free(sheet);
}

static void new_line(PlotSheet *sheet, double height) {
    sheet->pen = (Point){MARGIN, sheet->pen.y + height};
}

/* Writes a key's text, and returns the middle of the space for its symbol. */
static Point add_key(PlotSheet *sheet, const char *text) {
    double width = KEY_WIDTH + fmin(svg_text_width(text), KEY_ROOM) + MARGIN;
    if (sheet->pen.x + width > WIDTH)
        new_line(sheet, LINE);
    Point at = sheet->pen;
    svg_text(sheet->out, (Point){at.x + KEY_WIDTH, at.y}, "", KEY_ROOM, "%s", text);
    sheet->pen.x += width;
    return (Point){at.x + 12, at.y - 4};
}

static void add_series_key(PlotSheet *sheet, size_t series, const char *text) {
    Point at = add_key(sheet, text), ends[] = {{at.x - 12, at.y}, {at.x + 12, at.y}};
    svg_line(sheet->out, series, ends, 2);
    svg_marker(sheet->out, series, at, 3.2, 1);
}

static void add_component_keys(PlotSheet *sheet, const Mixture *mixture) {
    const Names *labels = &mixture->model->schema->labels;
    for (size_t k = 0; k < mixture->k && k < MOST_KEYS; k++) {
        double percent = 100 * mixture_weight(mixture, k);
        char *text = k < labels->count ? memory_format("%s (%.3g%%)", labels->text[k], percent)
                                       : memory_format("component %zu (%.3g%%)", k + 1, percent);
        add_series_key(sheet, k, text);
        free(text);
    }
    if (mixture->k > MOST_KEYS)
        add_key(sheet, "and more");
}

static void add_legend(PlotSheet *sheet, const Mixture *mixture, bool bars, bool total) {
    new_line(sheet, LINE + 4);
    if (bars) {
        Point at = add_key(sheet, "data");
        svg_bar(sheet->out, (Box){at.x - 12, at.y - 6, 24, 12});
    }
    if (total)
        add_series_key(sheet, SVG_MIXTURE, "mixture");
    add_component_keys(sheet, mixture);
    new_line(sheet, LINE + 8);
}

/* Returns the box that it filled. */
static Box add_data(PlotSheet *sheet, const Mixture *mixture, const Dataset *data) {
    bool profile = subject_has_shares(mixture->model);
    bool scatter = subject_is_normal(mixture->model) && data->width > 1;
    add_legend(sheet, mixture, !scatter, !scatter && !profile && mixture->k > 1);
    Box box = {MARGIN, sheet->pen.y, DATA_WIDTH, PANEL_HEIGHT};
    if (profile) {
        Shares shares = shares_new(mixture, data, MOST_OUTCOMES);
        box.height = fmax(box.height, (double)(shares.count + 3) * OUTCOME_HEIGHT);
        panel_profile(sheet->out, box, mixture, &shares);
        shares_free(&shares);
    } else if (scatter) {
        panel_scatter(sheet->out, box, mixture, data);
    } else {
        panel_histogram(sheet->out, box, mixture, data);
    }
    return box;
}

static void add_title(PlotSheet *sheet, const char *title, const Result *result) {
    const Summary *summary = &result->summary;
    new_line(sheet, LINE + 8);
    char *figures = memory_format(
        "%s, K = %zu, n = %.10g, log-likelihood %.8g%s", result->mixture.model->name, summary->k,
        result->n, summary->loglik, summary->status == STATUS_CONVERGED ? "" : ", not converged");
    double room = (WIDTH - 3 * MARGIN - svg_text_width(figures)) / TITLE_STRETCH;
    svg_text(sheet->out, sheet->pen, "title", room, "%s", title);
    svg_text(sheet->out, (Point){WIDTH - MARGIN, sheet->pen.y}, "end", INFINITY, "%s", figures);
    free(figures);
}

void plot_sheet_add(PlotSheet *sheet, const char *title, const Result *result,
                    const Dataset *data) {
    if (result->summary.status == STATUS_FAILED || ++sheet->fits > PLOT_MAX_FITS)
        return;
    add_title(sheet, title, result);
    Box box = add_data(sheet, &result->mixture, data);
    double left = box.left + box.width;
    panel_progress(sheet->out, (Box){left, box.top, WIDTH - left, PANEL_HEIGHT}, result,
                   sheet->criterion);
    new_line(sheet, box.height);
}

void plot_sheet_write(PlotSheet *sheet, FILE *out) {
    if (sheet->fits > PLOT_MAX_FITS) {
        new_line(sheet, LINE);
        svg_text(sheet->out, sheet->pen, "", INFINITY, "The first %d of %zu fits.", PLOT_MAX_FITS,
                 sheet->fits);
    }
    bool whole = fflush(sheet->out) == 0 && !ferror(sheet->out);
    svg_document(out, WIDTH, sheet->pen.y + MARGIN, memory_checked(whole ? sheet->body : NULL));
}
