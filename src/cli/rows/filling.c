#include "cli/rows/filling.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/impute.h"
#include "model/logit.h"
#include "write/number.h"

static void set_up(Filling *filling, const StreamRows *rows, size_t k) {
    size_t width = rows->data.width;
    *filling = (Filling){.data = {.width = width},
                         .shares = NEW(double, STREAM_MAX_ROWS *k),
                         .cells = NEW(Span, rows->n_cells),
                         .types = NEW(uint8_t, rows->n_cells),
                         .texts = NEW(char, width *NUMBER_ROOM)};
}

/* A row with no data leaves the weights. */
static void share_out(double *shares, RowState state, const RowScore *score, const double *row) {
    if (state == ROW_USABLE)
        memcpy(shares, score->posterior, score->mixture->k * sizeof *shares);
    else
        logit_weights_at(score->mixture, row, shares);
}

void filling_impute(Filling *filling, const StreamRows *rows, const RowScore *scores, size_t k) {
    Dataset *data = &filling->data;
    if (!filling->cells)
        set_up(filling, rows, k);
    free(data->values);
    data->values = memory_copy(rows->gapped, rows->data.rows * data->width, sizeof(double));
    for (size_t start = 0, stop = 0; start < rows->data.rows; start = stop) {
        const Mixture *mixture = scores[start].mixture;
        for (; stop < rows->data.rows && scores[stop].mixture == mixture; stop++)
            if (mixture)
                share_out(filling->shares + (stop - start) * mixture->k, rows->state[stop],
                          &scores[stop], dataset_row(data, stop));
        Dataset run = {.rows = stop - start,
                       .width = data->width,
                       .values = data->values + start * data->width};
        if (mixture)
            impute_rows(mixture, filling->shares, &run);
    }
}

/* A number is data, and so keeps its digits in all but the format for people. */
static void write_value(Filling *filling, const Term *term, size_t j, size_t cell, double value,
                        Format format) {
    char *text = filling->texts + (term->place + j) * NUMBER_ROOM;
    bool level = term->input.kind == INPUT_LEVELS;
    filling->types[cell] = level ? VALUE_UNKNOWN : VALUE_JSON;
    if (level)
        filling->cells[cell] = span_of(term->levels[j].text[(size_t)value]);
    else
        filling->cells[cell] = span_between(
            text, format == FORMAT_TEXT ? number_brief(text, value) : number_exact(text, value));
}

void filling_write_row(Filling *filling, const StreamRows *rows, size_t row, const RowScore *score,
                       Format format) {
    const Model *model = score->mixture ? score->mixture->model : NULL;
    const double *before = rows->gapped + row * rows->data.width;
    const double *after = dataset_row(&filling->data, row);
    memcpy(filling->cells, rows->cells + row * rows->n_cells, rows->n_cells * sizeof(Span));
    if (rows->types)
        memcpy(filling->types, rows->types + row * rows->n_cells, rows->n_cells);
    for (size_t t = 0; model && t < model->n_terms; t++) {
        const Term *term = &model->terms[t];
        for (size_t j = 0, at = term->place; j < term->width; j++, at++)
            if (isfinite(after[at]) && after[at] != before[at] && rows->sources[at] < rows->n_cells)
                write_value(filling, term, j, rows->sources[at], after[at], format);
    }
}

void filling_free(Filling *filling) {
    dataset_free(&filling->data);
    free(filling->shares);
    free(filling->cells);
    free(filling->types);
    free(filling->texts);
}
