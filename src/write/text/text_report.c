#include "write/text/text_report.h"

#include <math.h>

#include "write/layout.h"
#include "write/text/choice.h"
#include "write/text/estimates.h"
#include "write/text/prose.h"

enum { LONGEST_WHOLE_TRACE = 100, MOST_QUANTITIES_IN_TABLE = 4 };

static const double VISIBLE_GAIN = 5e-5;

/* From the user's start every textbook step is of interest, or else 0 to 10, 20, 30 ... 100, 200
 * and so on. After a search, only 0, 1, 10, 100 and so on. */
static bool is_shown(size_t iteration, const Report *report) {
    const TraceRow *rows = report->result->trace.rows;
    size_t last = report->result->trace.length - 1;
    bool polishes = iteration > 0 && rows[iteration].step != STEP_EM &&
                    rows[iteration].objective - rows[iteration - 1].objective < VISIBLE_GAIN;
    if (polishes && iteration < last)
        return false;
    if (iteration == last || (report->given_start && last <= LONGEST_WHOLE_TRACE))
        return true;
    while (iteration >= 10 && iteration % 10 == 0)
        iteration /= 10;
    return iteration < (report->given_start ? 10U : 2U);
}

/* A NULL `values` gives the titles. */
static void put_trace_values(TextGrid *grid, const Report *report, const double *values) {
    const Entries *entries = report->entries;
    const Model *model = report->model;
    Buffer cell = {0};
    for (size_t k = 0; k < report->result->mixture.k; k++)
        for (const Entry *entry = entries->list; entry < entries->list + entries->count; entry++) {
            const double *component = values ? values + k * model->size : NULL;
            if (entry_slot(entry, k) == NO_SLOT)
                continue;
            cell.length = 0;
            if (values)
                cell_number(&cell, FORMAT_TEXT, report_value(model, entry, k, component),
                            report_scale(model, entry, k, component));
            else
                buffer_format(&cell, "%s.%zu", entry->name, k + 1);
            grid_words(grid, values ? ALIGN_POINT : ALIGN_RIGHT, 2, buffer_string(&cell));
        }
    buffer_free(&cell);
}

static TextGrid trace_grid(const Report *report, bool with_values) {
    const Trace *trace = &report->result->trace;
    bool prior = model_has_prior(report->model);
    TextGrid grid = {0};
    grid_open_titles(&grid);
    grid_cell(&grid, ALIGN_RIGHT, 0, "iter");
    grid_cell(&grid, ALIGN_LEFT, 2, "step");
    grid_cell(&grid, ALIGN_RIGHT, 2, "loglik");
    if (prior)
        grid_cell(&grid, ALIGN_RIGHT, 2, "objective");
    if (with_values)
        put_trace_values(&grid, report, NULL);
    grid_end_row(&grid);
    for (size_t i = 0; i < trace->length; i++) {
        if (!is_shown(i, report))
            continue;
        grid_cell(&grid, ALIGN_RIGHT, 0, "%zu", i);
        grid_cell(&grid, ALIGN_LEFT, 2, "%s", STEP_NAMES[trace->rows[i].step]);
        grid_cell(&grid, ALIGN_RIGHT, 2, "%.4f", trace->rows[i].loglik);
        if (prior)
            grid_cell(&grid, ALIGN_RIGHT, 2, "%.4f", trace->rows[i].objective);
        if (with_values)
            put_trace_values(&grid, report, trace->values + i * trace->width);
        grid_end_row(&grid);
    }
    return grid;
}

static void print_trace(Buffer *out, const Report *report) {
    TextGrid grid = trace_grid(report, report->given_start && report->result->trace.width > 0);
    if (grid_width(&grid) > LAYOUT_WIDTH) {
        grid_free(&grid);
        grid = trace_grid(report, false);
    }
    grid_print(out, &grid, report->bold);
    buffer_add_byte(out, '\n');
}

static void add_figures(Buffer *text, const Report *report) {
    const Summary *summary = &report->result->summary;
    Criterion other = report->criterion == CRITERION_BIC ? CRITERION_AIC : report->criterion;
    buffer_format(text, "loglik %.4f, %zu parameter%s, %s %.2f, BIC %.2f", summary->loglik,
                  summary->n_params, summary->n_params == 1 ? "" : "s",
                  choice_criterion_name(other), summary->criteria[other],
                  summary->criteria[CRITERION_BIC]);
    if (!isnan(summary->entropy))
        buffer_format(text, ", entropy %.3f", summary->entropy);
}

static void print_report(Buffer *out, const Report *report, const Quantities *quantities) {
    Buffer text = {0};
    if (report->result->n_selection > 0) {
        choice_print(out, report);
        buffer_add_byte(out, '\n');
    }
    prose_model(&text, report, true);
    prose_constraints(&text, report);
    prose_search(&text, report);
    prose_print(out, &text);
    buffer_add_byte(out, '\n');
    bool has_errors = estimates_print(out, report, quantities);
    buffer_add_byte(out, '\n');
    if (quantities->left_out > 0)
        buffer_format(&text, "--show estimates has %zu more numbers for each component%s.",
                      quantities->left_out, has_errors ? "" : ", and the standard errors");
    else if (!has_errors)
        buffer_add_text(&text, "--show estimates has the standard errors.");
    prose_print(out, &text);
    add_figures(&text, report);
    prose_print(out, &text);
    buffer_free(&text);
}

static void put_keys(TextGrid *grid, const Report *report, bool titles) {
    if (report->file)
        grid_words(grid, ALIGN_LEFT, 2, titles ? "file" : report->file);
    const char *text = report->group_key;
    for (size_t i = 0; i < report->n_group_columns; i++, text += strlen(text) + 1)
        grid_words(grid, ALIGN_LEFT, 2, titles ? report->group_columns[i] : text);
}

static void put_remarks(TextGrid *grid, const Summary *summary) {
    Buffer list = {0};
    if (summary->status != STATUS_CONVERGED)
        buffer_add_text(&list, STATUS_NAMES[summary->status]);
    report_list_warnings(&list, summary, ", ");
    grid_cell(grid, ALIGN_LEFT, 2, "%s", buffer_string(&list));
    buffer_free(&list);
}

static void put_model(TextGrid *grid, const Model *model) {
    const char *structure = model_structure_name(model);
    grid_cell(grid, ALIGN_LEFT, 2, "%s%s%s", model->name, structure ? " " : "",
              structure ? structure : "");
}

/* What is said of the whole fit stands on the line of its first component. */
static void add_to_table(TextGrid *grid, const Report *report, const Quantities *quantities) {
    const Result *result = report->result;
    Detail detail = report->se ? DETAIL_INTERVAL : DETAIL_NONE;
    grid_open_titles(grid);
    put_keys(grid, report, true);
    grid_cell(grid, ALIGN_RIGHT, 2, "n");
    if (report->several)
        grid_cell(grid, ALIGN_LEFT, 2, "model");
    estimates_put_titles(grid, quantities, detail);
    grid_cell(grid, ALIGN_RIGHT, 2, "loglik");
    grid_end_row(grid);
    for (size_t k = 0; k < result->mixture.k; k++) {
        put_keys(grid, report, false);
        if (k == 0)
            grid_cell(grid, ALIGN_RIGHT, 2, "%.12g", result->n);
        else
            grid_cell(grid, ALIGN_RIGHT, 2, "%s", "");
        if (report->several)
            put_model(grid, report->model);
        estimates_put_component(grid, report, quantities, k, detail);
        if (k == 0) {
            grid_cell(grid, ALIGN_RIGHT, 2, "%.2f", result->summary.loglik);
            put_remarks(grid, &result->summary);
        }
        grid_end_row(grid);
    }
}

static void add_caption(Names *captions, const Report *report) {
    Buffer text = {0};
    prose_model(&text, report, false);
    if (report->result->n_selection > 0)
        buffer_format(&text, " %s chose %s.", choice_criterion_name(report->criterion),
                      report->several ? "this model" : "how many");
    names_add(captions, buffer_string(&text), text.length);
    buffer_free(&text);
}

static void print_name(Buffer *out, const char *name) {
    buffer_add_text(out, "== ");
    cell_escape(out, span_of(name));
    buffer_add_text(out, "\n\n");
}

void text_report_add(TextReport *text, const Report *report, const char *name) {
    if (report_failed(report)) { /* stderr has the cause */
        put_keys(&text->table, report, false);
        grid_cell(&text->table, ALIGN_RIGHT, 2, "%s", "");
        grid_cell(&text->table, ALIGN_LEFT, 2, "%s", STATUS_NAMES[STATUS_FAILED]);
        grid_end_row(&text->table);
        return;
    }
    Quantities quantities = quantities_new(report);
    if (name && quantities.count <= MOST_QUANTITIES_IN_TABLE) {
        add_to_table(&text->table, report, &quantities);
        add_caption(&text->captions, report);
    } else {
        buffer_add_byte(&text->reports, '\n');
        if (name)
            print_name(&text->reports, name);
        else
            print_trace(&text->reports, report);
        print_report(&text->reports, report, &quantities);
    }
    quantities_free(&quantities);
}

void text_report_join(TextReport *text, TextReport *part) {
    buffer_add(&text->reports, buffer_span(&part->reports));
    buffer_add(&text->table.cells, buffer_span(&part->table.cells));
    for (size_t i = 0; i < part->captions.count; i++)
        names_add(&text->captions, part->captions.text[i], part->captions.length[i]);
    text_report_free(part);
}

void text_report_print(Buffer *out, TextReport *text, bool bold) {
    Buffer caption = {0};
    for (size_t i = 0; i < text->captions.count; i++) {
        buffer_add_text(&caption, text->captions.text[i]);
        prose_print(out, &caption);
    }
    buffer_repeat(out, '\n', text->captions.count > 0);
    grid_print(out, &text->table, bold);
    Span reports = buffer_span(&text->reports);
    size_t skipped = out->length == 0 && reports.length > 0;
    buffer_add(out, span_between(reports.text + skipped, span_end(reports)));
    buffer_free(&caption);
    text_report_free(text);
}

void text_report_free(TextReport *text) {
    buffer_free(&text->reports);
    grid_free(&text->table);
    names_free(&text->captions);
    *text = (TextReport){0};
}
