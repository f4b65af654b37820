/* Lays fits out down a figure: for each a heading, its panels in rows, and a legend. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "write/plot/contents.h"
#include "write/plot/legend.h"
#include "write/plot/plot.h"

enum {
    WIDTH = 960,
    LONE_WIDTH = 620, /* with a single panel, which is also the larger of an unequal pair */
    MARGIN = 16,
    LINE = 20,
    HEADROOM = 36, /* over a panel, for its letter and its note */
    TALL_PANEL = 330,
    SHORT_PANEL = 270,
};

static const double TITLE_STRETCH = 1.3; /* its letters against ordinary ones */

static PanelDrawer *const DRAWERS[N_PANEL_KINDS] = {[PANEL_HISTOGRAM] = panel_histogram,
                                                    [PANEL_SCATTER] = panel_scatter,
                                                    [PANEL_PROFILE] = panel_profile,
                                                    [PANEL_SURVIVAL] = panel_survival,
                                                    [PANEL_REGRESSION] = panel_regression,
                                                    [PANEL_WEIGHTS] = panel_weights,
                                                    [PANEL_ESTIMATES] = panel_estimates,
                                                    [PANEL_SELECTION] = panel_selection,
                                                    [PANEL_TRACE] = panel_trace};

struct Figure {
    const PlotSettings *settings;
    bool batch;
    FILE *out; /* writes to `body`, which is kept back until the size is known */
    char *body;
    size_t length;
    size_t fits;
    double width, height; /* so far */
};

Figure *figure_new(const PlotSettings *settings, bool batch) {
    Figure *figure = NEW(Figure, 1);
    *figure = (Figure){settings, batch, .width = LONE_WIDTH};
    figure->out = memory_checked(open_memstream(&figure->body, &figure->length));
    return figure;
}

void figure_free(Figure *figure) {
    if (!figure)
        return;
    fclose(figure->out);
    free(figure->body);
    free(figure);
}

static Point new_line(Figure *figure, double height) {
    return (Point){MARGIN, figure->height += height};
}

static void add_description(Figure *figure, const Result *result, double room) {
    const Model *model = result->mixture.model;
    const Summary *summary = &result->summary;
    const char *shape = model->schema->n_columns > 1 ? model_structure_name(model) : NULL;
    svg_text(figure->out, new_line(figure, LINE - 2), "note", room,
             "%s%s%s, K = %zu, n = %.10g, log-likelihood %.8g%s", model->name, shape ? ", " : "",
             shape ? shape : "", summary->k, result->n, summary->loglik,
             summary->status == STATUS_CONVERGED ? "" : ", not converged");
}

/* A blank title leaves the heading to a caption. In a batch, each fit keeps its name. */
static void add_heading(Figure *figure, const char *name, const Result *result, double room) {
    const char *title = figure->settings->title;
    bool blank = title && text_trim(span_of(title)).length == 0;
    if (blank && !figure->batch)
        return;
    bool named = !title || figure->batch, titled = title && !blank;
    svg_text(figure->out, new_line(figure, LINE + 8), "title", room / TITLE_STRETCH, "%s%s%s",
             titled ? title : "", titled && named ? ": " : "", named ? name : "");
    if (!blank)
        add_description(figure, result, room);
}

/* How many panels, from `first` on, share a row. Four make a square, and a profile needs width. */
static size_t row_length(const Contents *contents, size_t first) {
    size_t left = 0, most = 3;
    while (first + left < contents->count && contents->panels[first + left].kind != PANEL_ESTIMATES)
        left++;
    for (size_t i = 0; i < left && i < most; i++)
        if (left == 4 || contents->panels[first + i].kind == PANEL_PROFILE)
            most = 2;
    return left == 0 ? 1 : left < most ? left : most;
}

static double panel_width(const Panel *row, size_t count, size_t i, double room) {
    if (count == 1 && row->kind != PANEL_ESTIMATES)
        return fmin(room, row->kind > PANEL_ESTIMATES && room > LONE_WIDTH ? room / 2 : LONE_WIDTH);
    if (count == 2 && row[0].kind < PANEL_ESTIMATES && row[1].kind > PANEL_ESTIMATES &&
        room > LONE_WIDTH)
        return i == 0 ? 0.62 * room : 0.38 * room;
    return room / (double)count;
}

static void add_panels(Figure *figure, Canvas *canvas, const Contents *contents, double room) {
    for (size_t first = 0, count = 0; first < contents->count; first += count) {
        const Panel *row = contents->panels + first;
        count = row_length(contents, first);
        Box box = {MARGIN, figure->height + HEADROOM, 0, count > 2 ? SHORT_PANEL : TALL_PANEL};
        for (size_t i = 0; i < count; i++) {
            box.left += box.width;
            box.width = panel_width(row, count, i, room);
            if (contents->count > 1)
                svg_text(figure->out, (Point){box.left, box.top - 12}, "letter", INFINITY, "%c",
                         (int)('a' + first + i));
            figure->height =
                fmax(figure->height, box.top + DRAWERS[row[i].kind](canvas, &row[i], box));
        }
    }
}

void figure_add(Figure *figure, const char *name, const Report *report) {
    if (report_failed(report) || ++figure->fits > FIGURE_MAX_FITS)
        return;
    Canvas canvas = canvas_new(figure->out, figure->settings, report);
    Contents contents = contents_of(&canvas);
    double width = contents.count > 1 ? WIDTH : LONE_WIDTH;
    bool has_components = false;
    for (size_t i = 0; i < contents.count; i++)
        has_components |= contents.panels[i].kind <= PANEL_ESTIMATES;
    figure->width = fmax(figure->width, width);
    add_heading(figure, name, report->result, width - 2 * MARGIN);
    add_panels(figure, &canvas, &contents, width - MARGIN);
    if (has_components)
        figure->height +=
            legend_draw(&canvas, (Box){MARGIN, figure->height, width - 2 * MARGIN, 0});
    figure->height += MARGIN;
    canvas_free(&canvas);
}

void figure_write(Figure *figure, FILE *out) {
    if (figure->fits > FIGURE_MAX_FITS) {
        svg_text(figure->out, new_line(figure, LINE), "", INFINITY, "The first %d of %zu fits.",
                 FIGURE_MAX_FITS, figure->fits);
        figure->height += MARGIN;
    }
    bool whole = fflush(figure->out) == 0 && !ferror(figure->out);
    svg_document(out, figure->width, figure->height, memory_checked(whole ? figure->body : NULL));
}
