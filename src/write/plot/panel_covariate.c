/* What changes with a covariate: the components' means, or their weights. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/logit.h"
#include "write/plot/covariate.h"
#include "write/plot/dots.h"

enum { CURVE_POINTS = 121, MOST_RUG_TICKS = 300, RUG = 6, POOLS = 12 };

/* A number of each component, at points along a covariate. */
typedef struct {
    const Mixture *mixture;
    Covariate covariate;
    const Margin *response; /* whose means these are, or NULL for the weights */
    bool joined;            /* there are values between the points */
    size_t count;
    Point *points; /* [k + 1][count], in the data's units. The mixture comes last */
    bool with_mixture;
    Range reach;
} Course;

static void follow_course(Course *course, Spacing spacing) {
    const Covariate *covariate = &course->covariate;
    const Regressor *regressor = covariate->regressor;
    const Dataset *data = covariate->data;
    size_t k = course->mixture->k;
    course->joined = !regressor->factor && !covariate->binary;
    course->count = course->joined ? CURVE_POINTS : regressor->factor ? regressor->levels.count : 2;
    course->points = NEW(Point, (k + 1) * course->count);
    course->reach = RANGE_EMPTY;
    double *values = NEW(double, k);
    double *row = memory_copy(course->response ? margin_usual_row(course->response) : data->values,
                              data->width, sizeof(double));
    for (size_t i = 0; i < course->count; i++) {
        double x = regressor->factor ? (double)i
                                     : range_at(covariate->range, spacing,
                                                (double)i / (double)(course->count - 1));
        bool seen =
            !regressor->factor || regressor_has_level(regressor, i, data, covariate->design_place);
        covariate_put(covariate, x, row);
        logit_weights_at(course->mixture, row, values);
        Point *all = &course->points[k * course->count + i];
        *all = (Point){x, seen ? 0 : NAN};
        for (size_t j = 0; j < k; j++) {
            double y = course->response ? margin_mean(course->response, j, row) : values[j];
            course->points[j * course->count + i] = (Point){x, seen ? y : NAN};
            all->y += values[j] * y;
            course->reach = range_with(course->reach, y);
        }
    }
    free(row);
    free(values);
}

/* Levels have no order, so each gets a mark of its own. Frees the course. */
static void finish(FILE *out, const Frame *frame, Course *course, Buffer *remarks) {
    svg_clip(out, frame->box);
    for (size_t j = 0; j < course->mixture->k + course->with_mixture; j++) {
        Point *points = course->points + j * course->count;
        size_t k = j < course->mixture->k ? j : SVG_MIXTURE, count = 0;
        for (size_t i = 0; i < course->count; i++)
            if (isfinite(points[i].y))
                points[count++] = frame_place(frame, points[i].x, points[i].y);
        double half = fmin(0.32 * frame->box.width / (double)course->count, 22);
        for (size_t i = 0; !course->joined && i < count; i++) {
            Point at = points[i], ends[] = {{at.x - half, at.y}, {at.x + half, at.y}};
            svg_line_over_dots(out, k, ends, 2);
            svg_marker(out, SVG_PROGRESS, at, 5.6, 1);
            svg_marker(out, k, at, 3.6, 1);
        }
        if (course->joined)
            svg_line_over_dots(out, k, points, count);
    }
    svg_unclip(out);
    if (course->covariate.holds_others)
        frame_remark(remarks, "other covariates at their means");
    frame_note(out, frame, remarks);
    covariate_free(&course->covariate);
    free(course->points);
}

static Course course_of(const Canvas *canvas, const Panel *panel, const Margin *response) {
    Spacing spacing = spacing_if(canvas->settings->log_x);
    Course course = {canvas->mixture,
                     covariate_new(canvas->mixture->model, &canvas->data,
                                   response ? DESIGN_CENTRE : DESIGN_WEIGHTS, panel->regressor,
                                   spacing),
                     .response = response};
    follow_course(&course, spacing);
    return course;
}

/* A censored row stands at its one bound, or between its two. */
static Dot dot_of(const void *context, const double *row) {
    const Course *course = context;
    Range bounds = margin_bounds(course->response, row);
    double y = bounds.low == -INFINITY   ? bounds.high
               : bounds.high == INFINITY ? bounds.low
                                         : range_at(bounds, SPACING_EVEN, 0.5);
    return (Dot){{covariate_of(&course->covariate, row), y}, bounds.low < bounds.high};
}

/* Dots at 0 and 1 say little, so rows that are alike in the covariate are pooled. */
static void draw_shares(FILE *out, const Frame *frame, const Course *course) {
    const Dataset *data = course->covariate.data;
    struct {
        double rows, x, y;
    } pools[POOLS + 1] = {0};
    for (size_t i = 0; i < data->rows; i++) {
        Point at = dot_of(course, dataset_row(data, i)).at;
        double freq = dataset_freq(data, i);
        double place = range_fraction(course->covariate.range, frame->x.spacing, at.x);
        if (isnan(at.y) || !range_has((Range){0, 1}, place))
            continue;
        size_t pool = (size_t)lround(place * POOLS);
        pools[pool].rows += freq;
        pools[pool].x += freq * at.x;
        pools[pool].y += freq * at.y;
    }
    for (size_t i = 0; i <= POOLS; i++)
        if (pools[i].rows > 0)
            svg_ring(out,
                     frame_place(frame, pools[i].x / pools[i].rows, pools[i].y / pools[i].rows), 4);
}

double panel_regression(Canvas *canvas, const Panel *panel, Box box) {
    const PlotSettings *settings = canvas->settings;
    Margin response = margin_of(canvas->mixture, &canvas->data, panel->y);
    Course course = course_of(canvas, panel, &response);
    Frame frame =
        frame_draw(canvas->out, box, covariate_axis(&course.covariate, spacing_if(settings->log_x)),
                   dots_axis(&response, spacing_if(settings->log_y), course.reach));
    Buffer remarks = {0};
    frame_remark(&remarks, "fitted means%s",
                 canvas->mixture->model->schema->truncated ? ", before truncation" : "");
    if (course.joined)
        dots_join_units(canvas, &frame, dot_of, &course);
    dots_draw(canvas, &frame, dot_of, &course, &remarks);
    if (margin_is_binary(&response) && !(frame.x.levels && frame.x.levels->count > POOLS)) {
        draw_shares(canvas->out, &frame, &course);
        canvas->keys.shares = true;
        canvas->keys.mixture |= course.with_mixture = canvas->mixture->k > 1;
    }
    finish(canvas->out, &frame, &course, &remarks);
    return box.height;
}

double panel_weights(Canvas *canvas, const Panel *panel, Box box) {
    const Dataset *data = &canvas->data;
    Course course = course_of(canvas, panel, NULL);
    Frame frame = frame_draw(canvas->out, box,
                             covariate_axis(&course.covariate, spacing_if(canvas->settings->log_x)),
                             (Axis){"weight", .range = {-0.04, 1.03}});
    Subset rug = subset_new(data, MOST_RUG_TICKS);
    for (size_t i = 0; course.joined && i < rug.count; i++) {
        double x = covariate_of(&course.covariate, dataset_row(data, rug.rows[i]));
        Point foot = frame_place(&frame, x, frame.y.range.low);
        if (range_has(frame.x.range, x))
            svg_rule(canvas->out, foot, (Point){foot.x, foot.y - RUG}, "divider");
    }
    subset_free(&rug);
    finish(canvas->out, &frame, &course, &(Buffer){0});
    return box.height;
}
