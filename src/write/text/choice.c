#include "write/text/choice.h"

#include <math.h>

#include "write/layout.h"
#include "write/text/grid.h"

enum { MOST_ROWS = 24 };

const char *choice_criterion_name(Criterion criterion) {
    static const char *const NAMES[N_CRITERIA] = {[CRITERION_BIC] = "BIC",
                                                  [CRITERION_AIC] = "AIC",
                                                  [CRITERION_ICL] = "ICL",
                                                  [CRITERION_SABIC] = "SABIC"};
    return NAMES[criterion];
}

/* Why a candidate lost, where its criterion does not tell. */
static const char *remark_on(const Summary *summary, double distance) {
    if (summary->status != STATUS_CONVERGED)
        return STATUS_NAMES[summary->status];
    if (summary->warnings[WARNING_UNIDENTIFIABLE])
        return "unidentifiable";
    if (summary->warnings[WARNING_REDUNDANT_COMPONENT])
        return "redundant";
    if (summary->warnings[WARNING_DEGENERATE])
        return "degenerate";
    return distance < 0 ? "weak evidence" : "";
}

static void put_figure(TextGrid *grid, double value, int decimals) {
    if (isnan(value))
        grid_cell(grid, ALIGN_RIGHT, 2, "%s", "");
    else
        grid_cell(grid, ALIGN_RIGHT, 2, "%.*f", decimals, value);
}

static void put_title(TextGrid *grid, const char *title) {
    grid_cell(grid, ALIGN_RIGHT, 2, "%s", title);
}

static void put_titles(TextGrid *grid, const Report *report, bool brief) {
    grid_open_titles(grid);
    if (result_compares_models(report->result)) {
        grid_cell(grid, ALIGN_LEFT, 2, "model");
        grid_cell(grid, ALIGN_LEFT, 1, "%s", "");
    }
    put_title(grid, "K");
    put_title(grid, "loglik");
    put_title(grid, "params");
    put_title(grid, brief ? "" : "entropy");
    put_title(grid, brief ? "" : "smallest");
    put_title(grid, report->tested ? "LRT" : "");
    put_title(grid, report->tested ? "p" : "");
    put_title(grid, choice_criterion_name(report->criterion));
    put_title(grid, "distance");
    grid_end_row(grid);
}

static void put_candidate(TextGrid *grid, const Report *report, const Summary *summary,
                          bool brief) {
    const Summary *winner = &report->result->summary;
    bool chosen = result_chose(report->result, summary);
    double distance = summary->criteria[report->criterion] - winner->criteria[report->criterion];
    if (result_compares_models(report->result)) {
        const char *structure = model_structure_name(summary->model);
        grid_cell(grid, ALIGN_LEFT, 2, "%s", summary->model->name);
        grid_cell(grid, ALIGN_LEFT, 1, "%s", structure ? structure : "");
    }
    put_figure(grid, (double)summary->k, 0);
    put_figure(grid, summary->loglik, 2);
    put_figure(grid, summary->status == STATUS_FAILED ? NAN : (double)summary->n_params, 0);
    put_figure(grid, brief ? NAN : summary->entropy, 3);
    put_figure(grid, brief || summary->k == 1 ? NAN : summary->smallest, 3);
    put_figure(grid, report->tested ? summary->lrt : NAN, 2);
    put_figure(grid, report->tested ? summary->p_value : NAN, summary->p_value < 0.001 ? 5 : 3);
    put_figure(grid, summary->criteria[report->criterion], 2);
    if (chosen || isnan(distance))
        put_title(grid, chosen ? "chosen" : "");
    else
        grid_cell(grid, ALIGN_RIGHT, 2, "%+.2f", distance);
    grid_cell(grid, ALIGN_LEFT, 2, "%s", chosen ? "<--" : remark_on(summary, distance));
    grid_end_row(grid);
}

static bool is_abridged(const Result *result) {
    return result_compares_models(result) && result->n_selection > MOST_ROWS;
}

/* A long table keeps the chosen model whole, and the best sound K of each other. */
static bool is_shown(const Report *report, const Summary *row) {
    const Result *result = report->result;
    if (!is_abridged(result) || row->model == result->summary.model)
        return true;
    const Summary *best = NULL;
    for (const Summary *other = result->selection; other < result->selection + result->n_selection;
         other++)
        if (other->model == row->model &&
            (!best || (!*remark_on(other, 0) &&
                       (*remark_on(best, 0) ||
                        other->criteria[report->criterion] < best->criteria[report->criterion]))))
            best = other;
    return row == best;
}

static TextGrid candidates(const Report *report, bool brief) {
    TextGrid grid = {0};
    put_titles(&grid, report, brief);
    for (size_t i = 0; i < report->result->n_selection; i++)
        if (is_shown(report, &report->result->selection[i]))
            put_candidate(&grid, report, &report->result->selection[i], brief);
    return grid;
}

void choice_print(Buffer *out, const Report *report) {
    TextGrid grid = candidates(report, false);
    if (grid_width(&grid) > LAYOUT_WIDTH) {
        grid_free(&grid);
        grid = candidates(report, true);
    }
    grid_print(out, &grid, report->bold);
    if (is_abridged(report->result))
        buffer_format(out, "--show selection has all %zu fits.\n", report->result->n_selection);
}
