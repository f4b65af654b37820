#include <math.h>

#include "write/plot/frame.h"
#include "write/plot/panel.h"

enum { MOST_LABEL_WIDTH = 126, GAP = 10, RIGHT_MARGIN = 24, MOST_BAR_HEIGHT = 22 };

/* Outcomes run down the panel, so that their names can be read. */
static Point place(const Frame *frame, size_t outcome, double share) {
    return frame_place(frame, share, frame->y.range.high - (double)outcome - 0.5);
}

static double label_width(const char *text) {
    return text ? fmin(1.15 * svg_text_width(text), MOST_LABEL_WIDTH) + GAP : 0;
}

static double highest_share(const Mixture *mixture, const Shares *shares) {
    double highest = 0;
    for (size_t i = 0; i < shares->count; i++) {
        highest = fmax(highest, shares->outcomes[i].observed);
        for (size_t k = 0; k < mixture->k; k++)
            highest = fmax(highest, mixture_component(mixture, k)[shares->outcomes[i].index]);
    }
    return highest;
}

static bool starts_column(const Shares *shares, size_t i) {
    return i == 0 || shares->outcomes[i].column != shares->outcomes[i - 1].column;
}

/* Parts one question's levels from those above. */
static void draw_divider(FILE *out, const Frame *frame, size_t outcome) {
    double y = (place(frame, outcome - 1, 0).y + place(frame, outcome, 0).y) / 2;
    svg_rule(out, (Point){frame->box.left - GAP, y}, (Point){frame->box.left + frame->box.width, y},
             "divider");
}

static void draw_outcome(FILE *out, const Frame *frame, const Shares *shares, size_t i,
                         double level_width) {
    const Outcome *outcome = &shares->outcomes[i];
    Point start = place(frame, i, 0), end = place(frame, i, outcome->observed);
    double height = fmin(0.7 * frame->box.height / (double)shares->count, MOST_BAR_HEIGHT);
    svg_rule(out, start, place(frame, i, frame->x.range.high), "grid");
    if (i > 0 && outcome->level && !outcome->follows)
        draw_divider(out, frame, i);
    svg_bar(out, (Box){start.x, start.y - height / 2, end.x - start.x, height});
    Point label = {start.x - GAP, start.y + 4};
    if (outcome->level)
        svg_text(out, label, "note end", MOST_LABEL_WIDTH, "%s", outcome->level);
    label.x -= level_width;
    if (starts_column(shares, i))
        svg_text(out, label, "end", MOST_LABEL_WIDTH, "%s", outcome->column);
}

/* A line runs from column to column. Among one question's levels it would only tangle. */
static void draw_component(FILE *out, const Frame *frame, const Shares *shares,
                           const Mixture *mixture, size_t k) {
    Point link[2] = {0};
    for (size_t i = 0; i < shares->count; i++) {
        link[0] = link[1];
        link[1] = place(frame, i, mixture_component(mixture, k)[shares->outcomes[i].index]);
        if (shares->outcomes[i].follows && starts_column(shares, i))
            svg_line(out, k, link, 2);
        svg_marker(out, k, link[1], 3.8, 1);
    }
}

void panel_profile(FILE *out, Box box, const Mixture *mixture, const Shares *shares) {
    double column_width = 0, level_width = 0;
    for (size_t i = 0; i < shares->count; i++) {
        column_width = fmax(column_width, label_width(shares->outcomes[i].column));
        level_width = fmax(level_width, label_width(shares->outcomes[i].level));
    }
    double margin = column_width + level_width + GAP;
    Frame frame = {
        {box.left + margin, box.top, box.width - margin - RIGHT_MARGIN, box.height - FRAME_FOOT},
        {"probability", {0, fmin(1, 1.25 * highest_share(mixture, shares))}, false},
        {NULL, {0, (double)shares->count}, false}};
    for (size_t i = 0; i < shares->count; i++)
        draw_outcome(out, &frame, shares, i, level_width);
    frame_draw_x(out, &frame);
    for (size_t k = 0; k < mixture->k; k++)
        draw_component(out, &frame, shares, mixture, k);
    if (shares->left_out > 0)
        frame_note(out, &frame, "the %zu most telling of %zu", shares->count,
                   shares->count + shares->left_out);
}
