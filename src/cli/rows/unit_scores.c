#include "cli/rows/unit_scores.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/score.h"

typedef struct {
    Buffer values, freq, label; /* the arrays of a Dataset */
    double *posterior, *loglik; /* by row */
    Names units;                /* their keys */
    size_t *first_row;          /* of each */
} GroupRows;

struct UnitScores {
    const ScoredFile *file;
    GroupRows *groups;
};

static Span key_of(const Dataset *data, size_t row) {
    return (Span){(const char *)(dataset_row(data, row + 1) - SURVEY_WIDTH + SURVEY_UNIT),
                  sizeof(double)};
}

/* The stream has one thread, so the rows come in order. */
static size_t collect(void *context, int thread, const StreamRows *rows) {
    (void)thread;
    const UnitScores *scores = context;
    const Dataset *data = &rows->data;
    for (size_t row = 0; row < data->rows; row++) {
        size_t group = rows->group ? rows->group[row] : 0;
        double freq = dataset_freq(data, row);
        if (rows->state[row] != ROW_USABLE || group >= scores->file->n_groups)
            continue;
        GroupRows *own = &scores->groups[group];
        buffer_add(&own->values,
                   (Span){(const char *)dataset_row(data, row), data->width * sizeof(double)});
        buffer_add(&own->freq, (Span){(const char *)&freq, sizeof freq});
        if (data->label)
            buffer_add(&own->label, (Span){(const char *)&data->label[row], sizeof *data->label});
    }
    return 0;
}

static bool hold_back(void *context, int thread, Error *error) {
    (void)context, (void)thread, (void)error;
    return true;
}

static void score_group(GroupRows *own, const Mixture *mixture) {
    Dataset data = {own->freq.length / sizeof(double), mixture->model->width,
                    (double *)(void *)own->values.bytes, (double *)(void *)own->freq.bytes,
                    (int32_t *)(void *)own->label.bytes};
    own->posterior = NEW(double, data.rows * mixture->k);
    own->loglik = NEW(double, data.rows);
    own->first_row = NEW(size_t, data.rows);
    score_rows(mixture, &data, own->posterior, own->loglik);
    for (size_t row = data.rows; row-- > 0;)
        own->first_row[names_add(&own->units, key_of(&data, row).text, sizeof(double))] = row;
}

UnitScores *unit_scores_new(Stream *stream, const ScoredFile *file, Error *error) {
    UnitScores *scores = NEW(UnitScores, 1);
    StreamReport report;
    *scores = (UnitScores){file, NEW(GroupRows, file->n_groups)};
    if (!stream_run(stream, &(StreamSink){scores, collect, hold_back, false, false}, &report,
                    error)) {
        unit_scores_free(scores);
        return NULL;
    }
    for (size_t group = 0; group < file->n_groups; group++)
        if (file->mixtures[group].k > 0)
            score_group(&scores->groups[group], &file->mixtures[group]);
    return scores;
}

void unit_scores_free(UnitScores *scores) {
    if (!scores)
        return;
    for (GroupRows *own = scores->groups; own < scores->groups + scores->file->n_groups; own++) {
        buffer_free(&own->values);
        buffer_free(&own->freq);
        buffer_free(&own->label);
        free(own->posterior);
        free(own->loglik);
        names_free(&own->units);
        free(own->first_row);
    }
    free(scores->groups);
    free(scores);
}

void unit_scores_recall(const UnitScores *scores, size_t group, const Dataset *rows,
                        double *posterior, double *loglik) {
    const GroupRows *own = &scores->groups[group];
    size_t k = scores->file->mixtures[group].k;
    for (size_t row = 0; row < rows->rows; row++) {
        size_t unit = names_find(&own->units, key_of(rows, row).text, sizeof(double));
        loglik[row] = unit == NAMES_ABSENT ? NAN : own->loglik[own->first_row[unit]];
        if (unit != NAMES_ABSENT)
            memcpy(posterior + row * k, own->posterior + own->first_row[unit] * k,
                   k * sizeof(double));
    }
}
