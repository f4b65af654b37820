#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/score.h"
#include "write/plot/frame.h"
#include "write/plot/panel.h"
#include "write/plot/subject.h"

enum { MOST_POINTS = 2500, ELLIPSE_POINTS = 73 };

static const double RADIUS_95 = 2.4477468306808166; /* sqrt(-2 log 0.05) */

typedef struct {
    FILE *out;
    const Mixture *mixture;
    const Dataset *data;
    size_t x, y; /* the columns */
    Frame frame;
} Scatter;

static void choose_columns(Scatter *scatter) {
    bool *chosen = subject_telling_columns(scatter->mixture, 2);
    while (!chosen[scatter->x])
        scatter->x++;
    for (scatter->y = scatter->x + 1; !chosen[scatter->y];)
        scatter->y++;
    free(chosen);
}

/* It takes in the ellipses too, unless they reach far beyond the rows. */
static Axis column_axis(const Scatter *scatter, size_t column) {
    const Mixture *mixture = scatter->mixture;
    Range rows = subset_range(scatter->data, (Measure){column, NO_SIZE}), range = rows;
    double slack = (rows.high - rows.low) / 4;
    for (size_t k = 0; k < mixture->k; k++) {
        double mean = subject_mean(mixture, k, column);
        double reach = RADIUS_95 * sqrt(subject_cov(mixture, k, column, column));
        if (mean - reach > rows.low - slack && mean + reach < rows.high + slack)
            range = (Range){fmin(range.low, mean - reach), fmax(range.high, mean + reach)};
    }
    return (Axis){mixture->model->schema->columns[column], range_padded(range), false};
}

static bool in_view(const Scatter *scatter, const double *row) {
    return range_side(scatter->frame.x.range, row[scatter->x]) == 0 &&
           range_side(scatter->frame.y.range, row[scatter->y]) == 0;
}

/* All rows if they are few, or else a sample in which each counts once. */
static Dataset shown_rows(const Dataset *data) {
    bool all = data->rows <= MOST_POINTS;
    size_t count = all ? data->rows : MOST_POINTS, *sample = subset_rows(data, count);
    Dataset shown = {count, data->width, memory_zeroed(count * data->width, sizeof(double)),
                     NEW(double, count), NEW(int32_t, count)};
    for (size_t i = 0; i < count; i++) {
        size_t row = all ? i : sample[i];
        memcpy(shown.values + i * data->width, dataset_row(data, row),
               data->width * sizeof(double));
        shown.freq[i] = all ? dataset_freq(data, row) : 1;
        shown.label[i] = data->label ? data->label[row] : LABEL_UNKNOWN;
    }
    free(sample);
    return shown;
}

/* Each takes the look of its likeliest component, and an area in proportion to its frequency. */
static void draw_rows(const Scatter *scatter) {
    Dataset shown = shown_rows(scatter->data);
    size_t k = scatter->mixture->k;
    double *posterior = memory_zeroed(shown.rows * k, sizeof(double));
    double *loglik = NEW(double, shown.rows);
    double usual_freq = dataset_total(&shown) / (double)shown.rows;
    double usual_radius = shown.rows > MOST_POINTS / 4 ? 1.7 : 2.8;
    score_rows(scatter->mixture, &shown, posterior, loglik);
    for (size_t i = 0; i < shown.rows; i++) {
        const double *row = dataset_row(&shown, i);
        double radius = usual_radius * fmin(fmax(sqrt(shown.freq[i] / usual_freq), 0.5), 5);
        if (in_view(scatter, row))
            svg_marker(scatter->out, gsl_stats_max_index(posterior + i * k, 1, k),
                       frame_place(&scatter->frame, row[scatter->x], row[scatter->y]), radius, 0.5);
    }
    free(loglik);
    free(posterior);
    dataset_free(&shown);
}

/* With the correlation as cos(lag), a circle becomes (cos t, cos(t - lag)) in standard units. */
static void draw_ellipse(const Scatter *scatter, size_t k) {
    const Mixture *mixture = scatter->mixture;
    double sd_x = sqrt(subject_cov(mixture, k, scatter->x, scatter->x));
    double sd_y = sqrt(subject_cov(mixture, k, scatter->y, scatter->y));
    double correlation = subject_cov(mixture, k, scatter->x, scatter->y) / sd_x / sd_y;
    double lag = acos(fmin(fmax(correlation, -1), 1));
    Point points[ELLIPSE_POINTS];
    for (size_t i = 0; i < ELLIPSE_POINTS; i++) {
        double t = 2 * M_PI * (double)i / (ELLIPSE_POINTS - 1);
        points[i] = frame_place(
            &scatter->frame, subject_mean(mixture, k, scatter->x) + RADIUS_95 * sd_x * cos(t),
            subject_mean(mixture, k, scatter->y) + RADIUS_95 * sd_y * cos(t - lag));
    }
    svg_line(scatter->out, k, points, ELLIPSE_POINTS);
}

static void write_note(const Scatter *scatter) {
    const Dataset *data = scatter->data;
    double outside = 0;
    for (size_t row = 0; row < data->rows; row++)
        outside += in_view(scatter, dataset_row(data, row)) ? 0 : dataset_freq(data, row);
    char outliers[64] = "";
    if (outside > 0)
        snprintf(outliers, sizeof outliers, "; outliers not shown: %.10g", outside);
    frame_note(scatter->out, &scatter->frame, "95%% ellipses%s%s%s",
               data->width > 2 ? "; the two most telling columns" : "",
               data->rows > MOST_POINTS ? "; a sample of rows" : "", outliers);
}

void panel_scatter(FILE *out, Box box, const Mixture *mixture, const Dataset *data) {
    Scatter scatter = {.out = out, .mixture = mixture, .data = data};
    choose_columns(&scatter);
    scatter.frame =
        frame_draw(out, box, column_axis(&scatter, scatter.x), column_axis(&scatter, scatter.y));
    svg_clip(out, scatter.frame.box);
    draw_rows(&scatter);
    for (size_t k = 0; k < mixture->k; k++)
        draw_ellipse(&scatter, k);
    svg_unclip(out);
    write_note(&scatter);
}
