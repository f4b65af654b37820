#include "write/plot/legend.h"

#include <math.h>

#include "model/family.h"

enum { LINE = 20, GAP = 12, SYMBOL = 30, MOST_KEYS = 21, KEY_ROOM = 340 };

typedef struct {
    FILE *out;
    Box box;
    Point pen;
} Legend;

/* Writes a key's text, and returns the middle of the space for its symbol. */
static Point add_key(Legend *legend, const char *text) {
    double width = SYMBOL + fmin(svg_text_width(text), KEY_ROOM);
    if (legend->pen.x + width > legend->box.left + legend->box.width)
        legend->pen = (Point){legend->box.left, legend->pen.y + LINE};
    Point at = legend->pen;
    svg_text(legend->out, (Point){at.x + SYMBOL, at.y}, "", KEY_ROOM, "%s", text);
    legend->pen.x += width + GAP;
    return (Point){at.x + 12, at.y - 4};
}

static void add_bar_key(Legend *legend, const char *style, const char *text) {
    Point at = add_key(legend, text);
    svg_bar(legend->out, (Box){at.x - 12, at.y - 6, 24, 12}, style);
}

static void add_series_key(Legend *legend, size_t series, const char *text) {
    Point at = add_key(legend, text), ends[] = {{at.x - 12, at.y}, {at.x + 12, at.y}};
    svg_line(legend->out, series, ends, 2);
    if (series < SVG_DATA)
        svg_marker(legend->out, series, at, 3.2, 1);
}

static void add_component_key(Legend *legend, const Report *report, size_t k) {
    const Result *result = report->result;
    const Model *model = result->mixture.model;
    const Names *labels = &model->schema->labels;
    size_t weight = k * model->size;
    Buffer text = {0};
    if (k < labels->count)
        buffer_add_text(&text, labels->text[k]);
    else
        buffer_format(&text, "component %zu", k + 1);
    if (formula_fewest_components(&model->formula) > 1)
        buffer_format(&text, ", %s", model_family_of(model, k)->name);
    buffer_format(&text, " (%.3g%%", 100 * mixture_weight(&result->mixture, k));
    if (result->lower && result->lower[weight] < result->upper[weight])
        buffer_format(&text, ", %.3g to %.3g", 100 * result->lower[weight],
                      100 * result->upper[weight]);
    buffer_add_byte(&text, ')');
    add_series_key(legend, k, buffer_string(&text));
    buffer_free(&text);
}

double legend_draw(const Canvas *canvas, Box box) {
    Legend legend = {canvas->out, box, {box.left, box.top + LINE}};
    if (canvas->keys.bars)
        add_bar_key(&legend, "bar", "data");
    if (canvas->keys.imputed)
        add_bar_key(&legend, "imputed", "censored, placed by the fit");
    if (canvas->keys.steps)
        add_series_key(&legend, SVG_DATA, "data, with no model");
    if (canvas->keys.shares)
        svg_ring(canvas->out, add_key(&legend, "share of like rows"), 4);
    if (canvas->keys.mixture)
        add_series_key(&legend, SVG_MIXTURE, "mixture");
    for (size_t k = 0; k < canvas->mixture->k && k < MOST_KEYS; k++)
        add_component_key(&legend, canvas->report, k);
    if (canvas->mixture->k > MOST_KEYS)
        add_key(&legend, "and more");
    return legend.pen.y - box.top;
}
