/* The criterion is drawn as its excess over the lowest, on an axis that turns logarithmic. So a
 * hopeless K stays in sight, and yet differences of a few units can be read. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "write/plot/panel.h"

enum { LEAST_EXCESS = 10, MOST_MODELS = 14, NAME_HEIGHT = 12, MOST_NAME_WIDTH = 130, LEADER = 16 };

/* One model's fits. */
typedef struct {
    const Model *model;
    char *name;
    size_t count;
    Point *points; /* K and the criterion, and later pixels */
    double best;
} Track;

/* Only what tells it from the other models. */
static char *name_of(const Model *model, const Summary *rows, size_t count) {
    const char *structure = model_structure_name(model);
    bool families = false, structures = false;
    for (const Summary *row = rows; row < rows + count; row++) {
        bool same = formula_equal(&row->model->formula, &model->formula);
        families |= !same;
        structures |= same && row->model != model;
    }
    return memory_format("%s%s%s", families ? model->name : "", families && structures ? " " : "",
                         structures && structure ? structure : "");
}

static int by_best(const void *a, const void *b) {
    const Track *first = a, *second = b;
    if (first->best != second->best)
        return first->best > second->best ? 1 : -1;
    return strcmp(first->name, second->name);
}

static int by_end(const void *a, const void *b) {
    const Track *first = a, *second = b;
    double rise = first->points[first->count - 1].y - second->points[second->count - 1].y;
    return rise != 0 ? (rise < 0) * 2 - 1 : by_best(a, b);
}

/* A model's rows stand together. The best model comes first. */
static size_t gather(const Summary *rows, size_t n_rows, Criterion criterion, Track *tracks,
                     Point *points) {
    size_t count = 0;
    for (const Summary *row = rows; row < rows + n_rows; row++) {
        if (row->status == STATUS_FAILED || !isfinite(row->criteria[criterion]))
            continue;
        if (count == 0 || tracks[count - 1].model != row->model)
            tracks[count++] =
                (Track){row->model, name_of(row->model, rows, n_rows), 0, points, INFINITY};
        *points++ = (Point){(double)row->k, row->criteria[criterion]};
        tracks[count - 1].count++;
        tracks[count - 1].best = fmin(tracks[count - 1].best, row->criteria[criterion]);
    }
    qsort(tracks, count, sizeof *tracks, by_best);
    return count;
}

static void draw_track(FILE *out, const Frame *frame, Track *track, double lowest, bool chosen) {
    for (size_t i = 0; i < track->count; i++) {
        Point *point = &track->points[i];
        *point = frame_place(frame, point->x, point->y - lowest);
        svg_marker(out, chosen ? SVG_PROGRESS : SVG_DATA, *point, chosen ? 2.8 : 2, 1);
    }
    (chosen ? svg_line : svg_thread)(out, SVG_PROGRESS, track->points, track->count);
}

/* Each name stands at the end of its line, or as near as its neighbours allow. */
static void draw_names(FILE *out, const Frame *frame, Track *tracks, size_t count,
                       const Model *chosen) {
    double y = INFINITY, x = frame->box.left + frame->box.width + LEADER;
    qsort(tracks, count, sizeof *tracks, by_end);
    for (size_t i = 0; i < count; i++) {
        Point end = tracks[i].points[tracks[i].count - 1];
        y = fmax(fmin(end.y, y - NAME_HEIGHT),
                 frame->box.top + NAME_HEIGHT * (double)(count - i - 1));
        svg_rule(out, (Point){end.x + 5, end.y}, (Point){x - 3, y}, "leader");
        svg_text(out, (Point){x, y + 4}, tracks[i].model == chosen ? "chosen" : "note",
                 MOST_NAME_WIDTH, "%s", tracks[i].name);
    }
}

static Frame draw_frame(FILE *out, Box box, const Track *tracks, size_t count, const char *name) {
    Range x = count ? RANGE_EMPTY : (Range){1, 1}, y = {0, LEAST_EXCESS};
    double names = 0;
    for (const Track *track = tracks; track < tracks + count; track++) {
        names = fmax(names, fmin(svg_text_width(track->name), MOST_NAME_WIDTH));
        for (size_t i = 0; i < track->count; i++) {
            x = range_with(x, track->points[i].x);
            y = range_with(y, track->points[i].y - tracks->best);
        }
    }
    char *up = memory_format("%s above the lowest", name);
    box.width -= names;
    Frame frame =
        frame_draw(out, box, (Axis){"components", {x.low - 0.3, x.high + 0.3}, .whole = true},
                   (Axis){up, range_padded(y, SPACING_EXCESS), .spacing = SPACING_EXCESS});
    free(up);
    frame.y.name = NULL;
    return frame;
}

double panel_selection(Canvas *canvas, const Panel *panel, Box box) {
    (void)panel;
    const Result *result = canvas->report->result;
    const Summary *chosen = &result->summary;
    Criterion criterion = canvas->report->criterion;
    size_t n_rows = result->n_selection ? result->n_selection : 1;
    Point *points = NEW(Point, n_rows);
    Track *tracks = NEW(Track, n_rows);
    size_t count =
        gather(result->n_selection ? result->selection : chosen, n_rows, criterion, tracks, points);
    size_t shown = count < MOST_MODELS ? count : MOST_MODELS;
    char *name = memory_string(CRITERION_NAMES[criterion]);
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper(*letter);
    Frame frame = draw_frame(canvas->out, box, tracks, shown, name);
    double lowest = tracks->best, value = chosen->criteria[criterion];
    for (size_t i = shown; i-- > 0;)
        draw_track(canvas->out, &frame, &tracks[i], lowest, tracks[i].model == chosen->model);
    if (result_compares_models(result))
        draw_names(canvas->out, &frame, tracks, shown, chosen->model);
    Buffer remarks = {0};
    if (shown < count)
        frame_remark(&remarks, "the best %zu of %zu models", shown, count);
    if (isfinite(value)) {
        svg_ring(canvas->out, frame_place(&frame, (double)chosen->k, value - lowest), 8);
        frame_remark(&remarks, "ringed: chosen, %s %.7g", name, value);
    }
    frame_note(canvas->out, &frame, &remarks);
    for (size_t i = 0; i < count; i++)
        free(tracks[i].name);
    free(name);
    free(tracks);
    free(points);
    return box.height;
}
