#include "write/text/estimates.h"

#include <math.h>
#include <stdio.h>

#include "base/utf8.h"
#include "model/family.h"
#include "write/layout.h"

enum { MOST_DECIMALS = 8 };

/* `after` follows the number, and `before` leads it. NAN leaves the cell empty. */
static void put_number(TextGrid *grid, int gap, const char *before, double value, int decimals,
                       const char *after) {
    if (isnan(value))
        grid_cell(grid, ALIGN_RIGHT, gap, "%s", "");
    else if (value != 0 &&
             (fabs(value) >= 1e12 || (decimals > MOST_DECIMALS && fabs(value) < 1e-4)))
        grid_cell(grid, ALIGN_POINT, gap, "%s%.3e%s", before, value, after);
    else
        grid_cell(grid, ALIGN_POINT, gap, "%s%.*f%s", before,
                  value == 0 && decimals > MOST_DECIMALS ? 0 : decimals,
                  fabs(value) < 0.5 * pow(10, -decimals) ? 0 : value, after);
}

static void put_estimate(TextGrid *grid, Estimate estimate, Detail detail) {
    int decimals = estimate.baseline ? 0 : estimate.decimals;
    put_number(grid, detail == DETAIL_SE ? 3 : 2, "", estimate.value, decimals, "");
    if (detail == DETAIL_SE)
        put_number(grid, 2, "", estimate.se, decimals, "");
    if (detail == DETAIL_NONE)
        return;
    if (estimate.held)
        grid_cell(grid, ALIGN_RIGHT, 1, "held");
    else
        put_number(grid, detail == DETAIL_SE ? 2 : 1, "(", estimate.lower, decimals, ",");
    put_number(grid, 1, "", estimate.held ? NAN : estimate.upper, decimals, ")");
}

static void put_title(TextGrid *grid, const char *title, Detail detail) {
    grid_words(grid, ALIGN_RIGHT, 2, title);
    if (detail == DETAIL_SE)
        grid_cell(grid, ALIGN_RIGHT, 2, "se");
    if (detail != DETAIL_NONE) {
        grid_cell(grid, ALIGN_RIGHT, 1, "95%%");
        grid_cell(grid, ALIGN_LEFT, 1, "CI");
    }
}

static bool families_differ(const Report *report) {
    return formula_fewest_components(&report->model->formula) > 1;
}

void estimates_put_titles(TextGrid *grid, const Quantities *quantities, Detail detail) {
    grid_cell(grid, ALIGN_LEFT, 2, "component");
    for (const Quantity *it = quantities->list; it < quantities->list + quantities->count; it++) {
        Buffer title = {0};
        buffer_format(&title, "%s%s%s", it->group, it->member ? "." : "",
                      it->member ? it->member : "");
        put_title(grid, buffer_string(&title), detail);
        buffer_free(&title);
    }
}

void estimates_put_component(TextGrid *grid, const Report *report, const Quantities *quantities,
                             size_t k, Detail detail) {
    Buffer name = {0};
    char room[NUMBER_ROOM];
    buffer_add_text(&name, report_label(report->labels, k, room));
    if (families_differ(report))
        buffer_add_item(&name, " ", model_family_of(report->model, k)->name);
    grid_words(grid, ALIGN_LEFT, 2, buffer_string(&name));
    for (size_t i = 0; i < quantities->count; i++)
        put_estimate(grid, quantity_estimate(&quantities->list[i], report, k), detail);
    buffer_free(&name);
}

static TextGrid by_component(const Report *report, const Quantities *quantities, Detail detail) {
    TextGrid grid = {0};
    grid_open_titles(&grid);
    estimates_put_titles(&grid, quantities, detail);
    grid_end_row(&grid);
    for (size_t k = 0; k < report->result->mixture.k; k++) {
        estimates_put_component(&grid, report, quantities, k, detail);
        grid_end_row(&grid);
    }
    return grid;
}

/* A group is named on its first line, and an item on the line of its first answer. */
static void put_label(TextGrid *grid, const Quantity *quantity, const char *last_group) {
    bool same = quantity->member && strcmp(last_group, quantity->group) == 0;
    const char *member = quantity->member ? quantity->member : "";
    Buffer label = {0};
    buffer_repeat(&label, ' ', utf8_count((Span){member, quantity->indent}));
    buffer_add_text(&label, member + quantity->indent);
    grid_words(grid, ALIGN_LEFT, 0, same ? "" : quantity->group);
    grid_words(grid, ALIGN_LEFT, 1, buffer_string(&label));
    buffer_free(&label);
}

/* The components from `first` up to `end`, side by side. */
typedef struct {
    size_t first, end;
    Detail detail;
} Band;

static void put_corner(TextGrid *grid, const char *title) {
    grid_open_titles(grid);
    grid_cell(grid, ALIGN_SPILL, 0, "%s", title);
    grid_cell(grid, ALIGN_LEFT, 0, "%s", "");
}

static void put_heading(TextGrid *grid, const Report *report, Band band) {
    char room[NUMBER_ROOM];
    bool lone = report->result->mixture.k == 1;
    put_corner(grid, lone ? "" : "component");
    for (size_t k = band.first; k < band.end; k++)
        put_title(grid, lone ? "estimate" : report_label(report->labels, k, room), band.detail);
    grid_end_row(grid);
    if (!families_differ(report))
        return;
    size_t beside = band.detail == DETAIL_SE ? 3 : band.detail == DETAIL_INTERVAL ? 2 : 0;
    put_corner(grid, "family");
    for (size_t k = band.first; k < band.end; k++) {
        grid_words(grid, beside ? ALIGN_SPILL : ALIGN_RIGHT, 2,
                   model_family_of(report->model, k)->name);
        for (size_t i = 0; i < beside; i++)
            grid_cell(grid, ALIGN_LEFT, 0, "%s", "");
    }
    grid_end_row(grid);
}

static bool band_has(Band band, const Quantity *quantity) {
    for (size_t k = band.first; k < band.end; k++)
        if (entry_slot(quantity->entry, k) != NO_SLOT)
            return true;
    return false;
}

/* A lone component has no weight to speak of. */
static TextGrid by_quantity(const Report *report, const Quantities *quantities, Band band) {
    TextGrid grid = {0};
    const char *last_group = "";
    put_heading(&grid, report, band);
    for (size_t i = report->result->mixture.k == 1; i < quantities->count; i++) {
        const Quantity *quantity = &quantities->list[i];
        if (!band_has(band, quantity))
            continue;
        put_label(&grid, quantity, last_group);
        for (size_t k = band.first; k < band.end; k++)
            put_estimate(&grid, quantity_estimate(quantity, report, k), band.detail);
        grid_end_row(&grid);
        last_group = quantity->group;
    }
    return grid;
}

static bool print_if_it_fits(Buffer *out, TextGrid grid, bool bold) {
    bool fits = grid_width(&grid) <= LAYOUT_WIDTH;
    if (fits)
        grid_print(out, &grid, bold);
    grid_free(&grid);
    return fits;
}

static bool band_fits(const Report *report, const Quantities *quantities, Band band) {
    TextGrid grid = by_quantity(report, quantities, band);
    bool fits = grid_width(&grid) <= LAYOUT_WIDTH;
    grid_free(&grid);
    return fits;
}

static void print_in_bands(Buffer *out, const Report *report, const Quantities *quantities,
                           Detail detail) {
    size_t k = report->result->mixture.k;
    for (size_t first = 0, end = 1; first < k; first = end++) {
        while (end < k && band_fits(report, quantities, (Band){first, end + 1, detail}))
            end++;
        TextGrid grid = by_quantity(report, quantities, (Band){first, end, detail});
        buffer_repeat(out, '\n', first > 0);
        grid_print(out, &grid, report->bold);
    }
}

static bool has_members(const Quantities *quantities) {
    for (size_t i = 0; i < quantities->count; i++)
        if (quantities->list[i].member)
            return true;
    return false;
}

/* Returns false, having printed nothing, if it fits neither way round. */
static bool print_whole(Buffer *out, const Report *report, const Quantities *quantities,
                        Detail detail) {
    size_t k = report->result->mixture.k;
    bool down = k > 1 && (!has_members(quantities) || k > quantities->count);
    return (down &&
            print_if_it_fits(out, by_component(report, quantities, detail), report->bold)) ||
           print_if_it_fits(out, by_quantity(report, quantities, (Band){0, k, detail}),
                            report->bold);
}

static bool has_intervals(const Report *report, const Quantities *quantities) {
    for (size_t i = 0; i < quantities->count; i++)
        for (size_t k = 0; k < report->result->mixture.k; k++)
            if (!isnan(quantity_estimate(&quantities->list[i], report, k).lower))
                return true;
    return false;
}

bool estimates_print(Buffer *out, const Report *report, const Quantities *quantities) {
    bool uncertain = has_intervals(report, quantities);
    Detail detail = uncertain ? DETAIL_INTERVAL : DETAIL_NONE;
    if (uncertain && print_whole(out, report, quantities, DETAIL_SE))
        return true;
    if (!print_whole(out, report, quantities, detail))
        print_in_bands(out, report, quantities, detail);
    return !uncertain;
}
