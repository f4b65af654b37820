#include "write/plot/dots.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/observations.h"
#include "model/score.h"

enum { MOST_DOTS = 2500, MOST_EXTREMES = 200, FEW_VALUES = 25, RUG = 7 };

Axis dots_axis(const Margin *margin, Spacing spacing, Range reach) {
    Range rows = range_divisible(margin_range(margin, spacing)), range = rows;
    Range slack = {range_at(rows, spacing, -0.25), range_at(rows, spacing, 1.25)};
    if (range_has(slack, reach.low))
        range = range_with(range, reach.low);
    if (range_has(slack, reach.high))
        range = range_with(range, reach.high);
    return (Axis){margin->name, range_padded(range, spacing),
                  margin_is_count(margin) && !margin_is_rate(margin) && !margin_is_binary(margin),
                  .spacing = spacing};
}

/* Appends the rows that a sample would hide though they stand out. */
static void add_extremes(Subset *shown, const Dataset *data, DotOf *dot_of, const void *context) {
    Range x = RANGE_EMPTY, y = RANGE_EMPTY;
    size_t most = shown->count + MOST_EXTREMES;
    for (size_t i = 0; i < shown->count; i++) {
        Point at = dot_of(context, dataset_row(data, shown->rows[i])).at;
        x = range_with(x, at.x);
        y = range_with(y, at.y);
    }
    x = range_padded(x, SPACING_EVEN);
    y = range_padded(y, SPACING_EVEN);
    shown->rows = memory_resize(shown->rows, most, sizeof(size_t));
    shown->freq = memory_resize(shown->freq, most, sizeof(double));
    for (size_t row = 0; row < data->rows && shown->count < most; row++) {
        Point at = dot_of(context, dataset_row(data, row)).at;
        if (at.x < x.low || at.x > x.high || at.y < y.low || at.y > y.high) {
            shown->rows[shown->count] = row;
            shown->freq[shown->count++] = shown->freq[0];
        }
    }
}

static Dataset copy_rows(const Dataset *data, const Subset *shown) {
    size_t count = shown->count;
    Dataset rows = {count, data->width, memory_zeroed(count * data->width, sizeof(double)), NULL,
                    data->label ? NEW(int32_t, count) : NULL};
    for (size_t i = 0; i < count; i++) {
        memcpy(rows.values + i * data->width, dataset_row(data, shown->rows[i]),
               data->width * sizeof(double));
        if (data->label)
            rows.label[i] = data->label[shown->rows[i]];
    }
    return rows;
}

/* The likeliest component of each shown row. That of a unit depends on all its rows. */
static size_t *classify(const Canvas *canvas, const Subset *shown) {
    bool units = canvas->mixture->model->schema->roles[ROLE_UNIT];
    size_t k = canvas->mixture->k, *classes = NEW(size_t, shown->count);
    Dataset rows = units ? *canvas->report->data : copy_rows(&canvas->data, shown);
    double *posterior = memory_zeroed(rows.rows * (k + 1), sizeof(double));
    score_rows(canvas->mixture, &rows, posterior, posterior + rows.rows * k);
    for (size_t i = 0; i < shown->count; i++)
        classes[i] = gsl_stats_max_index(posterior + (units ? shown->rows[i] : i) * k, 1, k);
    free(posterior);
    if (!units)
        dataset_free(&rows);
    return classes;
}

/* How far dots are scattered about a value, on an axis that has only a few. A unit's stay on its
 * path. */
static double jitter(const Canvas *canvas, const Axis *axis) {
    double length = axis->range.high - axis->range.low;
    if (axis->levels)
        return 0.2;
    return !canvas->mixture->model->schema->roles[ROLE_UNIT] && axis->whole &&
                   axis->spacing == SPACING_EVEN && length < FEW_VALUES
               ? length / 90
               : 0;
}

/* From -1 to 1, and evenly spread over successive i if `step` is irrational. */
static double offset(size_t i, double step) {
    return 2 * fmod((double)i * step, 1) - 1;
}

static void draw_tick(FILE *out, const Frame *frame, size_t k, Point at) {
    Point place = frame_clamp(frame, frame_place(frame, at.x, at.y));
    double left = frame->box.left, foot = frame->box.top + frame->box.height;
    Point on_x[] = {{place.x, foot}, {place.x, foot - RUG}};
    Point on_y[] = {{left, place.y}, {left + RUG, place.y}};
    svg_thread(out, k, isnan(at.y) ? on_x : on_y, 2);
}

/* Each row is joined to the next along of its unit. */
void dots_join_units(const Canvas *canvas, const Frame *frame, DotOf *dot_of, const void *context) {
    const Dataset *data = &canvas->data;
    if (!canvas->mixture->model->schema->roles[ROLE_UNIT] || data->rows > MOST_DOTS)
        return;
    Subset all = subset_new(data, MOST_DOTS);
    size_t *classes = classify(canvas, &all), unit = survey_place(data, SURVEY_UNIT);
    for (size_t i = 0; i < data->rows; i++) {
        Point from = dot_of(context, dataset_row(data, i)).at, to = {INFINITY, NAN};
        for (size_t j = 0; j < data->rows; j++) {
            if (dataset_row(data, j)[unit] != dataset_row(data, i)[unit])
                continue;
            Point at = dot_of(context, dataset_row(data, j)).at;
            to = at.x > from.x && at.x < to.x && !isnan(at.y) ? at : to;
        }
        Point ends[] = {frame_clamp(frame, frame_place(frame, from.x, from.y)),
                        frame_clamp(frame, frame_place(frame, to.x, to.y))};
        if (!isnan(from.y) && !isnan(to.y))
            svg_thread(canvas->out, classes[i], ends, 2);
    }
    free(classes);
    subset_free(&all);
}

void dots_draw(const Canvas *canvas, const Frame *frame, DotOf *dot_of, const void *context,
               Buffer *remarks) {
    const Dataset *data = &canvas->data;
    Subset shown = subset_new(data, MOST_DOTS);
    double usual_freq = dataset_total(data) / (double)shown.count;
    double usual_radius = shown.count > MOST_DOTS / 4 ? 1.7 : 2.6;
    bool ticks = false, rings = false, hollow = false;
    if (data->rows > MOST_DOTS) {
        add_extremes(&shown, data, dot_of, context);
        frame_remark(remarks, "a sample of rows");
    }
    size_t *classes = classify(canvas, &shown);
    for (size_t i = 0; i < shown.count; i++) {
        Dot dot = dot_of(context, dataset_row(data, shown.rows[i]));
        if (isnan(dot.at.x) != isnan(dot.at.y)) {
            draw_tick(canvas->out, frame, classes[i], dot.at);
            ticks = true;
        }
        if (isnan(dot.at.x) || isnan(dot.at.y))
            continue;
        Point place =
            frame_place(frame, dot.at.x + jitter(canvas, &frame->x) * offset(i, 0.7548776662),
                        dot.at.y + jitter(canvas, &frame->y) * offset(i, 0.5698402910));
        double radius = usual_radius * fmin(fmax(sqrt(shown.freq[i] / usual_freq), 0.5), 4);
        bool outside = !range_has(frame->x.range, dot.at.x) || !range_has(frame->y.range, dot.at.y);
        place = frame_clamp(frame, place);
        svg_marker(canvas->out, classes[i], place, radius, dot.censored ? SVG_HOLLOW : 0.55);
        if (outside)
            svg_ring(canvas->out, place, radius + 3);
        rings |= outside;
        hollow |= dot.censored;
    }
    const char *notes[] = {ticks ? "ticks: one value missing" : NULL,
                           hollow ? "hollow: censored" : NULL,
                           rings ? "ringed: off the axes" : NULL};
    for (size_t i = 0; i < LENGTH(notes); i++)
        if (notes[i])
            frame_remark(remarks, "%s", notes[i]);
    free(classes);
    subset_free(&shown);
}
