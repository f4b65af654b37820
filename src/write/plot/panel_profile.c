/* Shares run down the panel, so that their names can be read. They have no order, so no line joins
 * them. */
#include <math.h>

#include "write/plot/panel.h"
#include "write/plot/shares.h"

enum {
    MOST_SHARES = 80,
    MOST_NAME_WIDTH = 120,
    GAP = 10,
    LEAST_ROW = 15,
    MOST_BAR_HEIGHT = 24,
    LANE = 6, /* a component's part of a row, where intervals need one each */
    MOST_LANES = 8,
};

typedef struct {
    const Canvas *canvas;
    Shares shares;
    Frame frame;
    double level_width;
} Profile;

static Point place(const Profile *profile, double row, double share) {
    return frame_place(&profile->frame, share, profile->frame.y.range.high - row - 0.5);
}

static double name_width(const char *text) {
    return text ? fmin(1.15 * svg_text_width(text), MOST_NAME_WIDTH) + GAP : 0;
}

static double highest_share(const Profile *profile) {
    const Result *result = profile->canvas->report->result;
    const Shares *shares = &profile->shares;
    double highest = 0;
    for (const Share *share = shares->list; share < shares->list + shares->count; share++) {
        highest = fmax(highest, share->observed);
        for (size_t k = 0; k < result->mixture.k; k++) {
            highest = fmax(highest, share_in(share, &result->mixture, k, result->mixture.values));
            if (result->upper)
                highest = fmax(highest, share_in(share, &result->mixture, k, result->upper));
        }
    }
    return highest;
}

static void draw_data(const Profile *profile, size_t i) {
    FILE *out = profile->canvas->out;
    const Frame *frame = &profile->frame;
    const Share *share = &profile->shares.list[i];
    bool opens = i == 0 || share->item != share[-1].item;
    Point start = place(profile, (double)i, 0), end = place(profile, (double)i, share->observed);
    double row = frame->box.height / (double)profile->shares.count;
    double height = fmin(0.8 * row, MOST_BAR_HEIGHT), right = frame->box.left + frame->box.width;
    if (i > 0)
        svg_rule(out, (Point){start.x - (opens ? GAP : 0), start.y - row / 2},
                 (Point){right, start.y - row / 2}, opens && share->level ? "divider" : "grid");
    svg_bar(out, (Box){start.x, start.y - height / 2, end.x - start.x, height}, "bar");
    Point name = {start.x - GAP, start.y + 4};
    if (share->level)
        svg_text(out, name, "note end", MOST_NAME_WIDTH, "%s", share->level);
    name.x -= profile->level_width;
    if (opens)
        svg_text(out, name, "end", MOST_NAME_WIDTH, "%s", share->column);
}

/* Components stand a little apart within a row, so that equal values all show. */
static void draw_component(const Profile *profile, size_t i, size_t k) {
    const Result *result = profile->canvas->report->result;
    const Mixture *mixture = &result->mixture;
    const Share *share = &profile->shares.list[i];
    double height = profile->frame.box.height / (double)profile->shares.count;
    double lane = fmin(LANE / height, (result->lower ? 0.8 : 0.5) / (double)mixture->k);
    double row = (double)i + lane * ((double)k - (double)(mixture->k - 1) / 2);
    double value = share_in(share, mixture, k, mixture->values);
    if (result->lower && !isnan(share_in(share, mixture, k, result->lower))) {
        Point ends[] = {place(profile, row, share_in(share, mixture, k, result->lower)),
                        place(profile, row, share_in(share, mixture, k, result->upper))};
        svg_line(profile->canvas->out, k, ends, 2);
    }
    if (!isnan(value))
        svg_marker(profile->canvas->out, k, place(profile, row, value), 3.3, 1);
}

double panel_profile(Canvas *canvas, const Panel *panel, Box box) {
    (void)panel;
    const Mixture *mixture = canvas->mixture;
    bool intervals = canvas->report->result->lower;
    Profile profile = {canvas,
                       .shares = shares_new(mixture, &canvas->data, canvas->columns, MOST_SHARES)};
    size_t count = profile.shares.count;
    double column_width = 0, lanes = intervals ? fmin((double)mixture->k, MOST_LANES) + 1 : 0;
    for (size_t i = 0; i < count; i++) {
        column_width = fmax(column_width, name_width(profile.shares.list[i].column));
        profile.level_width = fmax(profile.level_width, name_width(profile.shares.list[i].level));
    }
    double margin = column_width + profile.level_width + GAP;
    double height = fmax(box.height - FRAME_FOOT, (double)count * fmax(LEAST_ROW, LANE * lanes));
    profile.frame = (Frame){{box.left + margin, box.top, box.width - margin - FRAME_RIGHT, height},
                            {"probability", .range = {0, fmin(1, 1.2 * highest_share(&profile))}},
                            {.range = {0, (double)count}}};
    profile.frame.x.range = range_divisible(profile.frame.x.range);
    for (size_t i = 0; i < count; i++)
        draw_data(&profile, i);
    frame_draw_x(canvas->out, &profile.frame);
    for (size_t i = 0; i < count * mixture->k; i++)
        draw_component(&profile, i / mixture->k, i % mixture->k);
    Buffer remarks = {0};
    if (intervals)
        frame_remark(&remarks, "95%% intervals");
    if (profile.shares.left_out > 0)
        frame_remark(&remarks, "the %zu most telling of %zu", count,
                     count + profile.shares.left_out);
    frame_note(canvas->out, &profile.frame, &remarks);
    canvas->keys.bars = true;
    shares_free(&profile.shares);
    return height + FRAME_FOOT;
}
