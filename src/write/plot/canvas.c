#include "write/plot/canvas.h"

#include <stdlib.h>

#include "base/memory.h"
#include "model/observations.h"
#include "write/plot/columns.h"

/* They sum to the number of rows, as they did in the fit. */
static double *weighted_frequencies(const Dataset *data) {
    double *freq = NEW(double, data->rows), total = 0;
    for (size_t row = 0; row < data->rows; row++)
        total += freq[row] =
            dataset_freq(data, row) * dataset_row(data, row)[survey_place(data, SURVEY_WEIGHT)];
    double scale = dataset_total(data) / total;
    for (size_t row = 0; row < data->rows; row++)
        freq[row] *= scale;
    return freq;
}

Canvas canvas_new(FILE *out, const PlotSettings *settings, const Report *report) {
    const Mixture *mixture = &report->result->mixture;
    Canvas canvas = {
        out,     settings,      report,
        mixture, *report->data, .columns = columns_of_responses(mixture->model, settings->columns)};
    if (mixture->model->schema->roles[ROLE_SAMPLING_WEIGHTS])
        canvas.data.freq = weighted_frequencies(report->data);
    return canvas;
}

void canvas_free(Canvas *canvas) {
    if (canvas->data.freq != canvas->report->data->freq)
        free(canvas->data.freq);
}
