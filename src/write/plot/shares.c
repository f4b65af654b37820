#include "write/plot/shares.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "write/plot/columns.h"

double share_in(const Share *share, const Mixture *mixture, size_t k, const double *numbers) {
    return term_covers(share->term, k) ? numbers[k * mixture->model->size + share->slot] : NAN;
}

/* One span of a term's shares: the levels of a column, or else all its columns. */
static void observe(Share *span, size_t size, size_t column, const Dataset *data) {
    double total = 0;
    for (size_t row = 0; row < data->rows; row++) {
        const double *values = dataset_row(data, row) + span->term->place;
        if (span->level && values[column] >= 0)
            span[(size_t)values[column]].observed += dataset_freq(data, row);
        for (size_t j = 0; !span->level && j < size; j++)
            span[j].observed += dataset_freq(data, row) * fmax(values[j], 0);
    }
    for (size_t i = 0; i < size; i++)
        total += span[i].observed;
    for (size_t i = 0; i < size && total > 0; i++)
        span[i].observed /= total;
}

/* Numbers come first, by value, so that 10 follows 9. */
static int compare_levels(const void *a, const void *b) {
    const char *texts[] = {((const Share *)a)->level, ((const Share *)b)->level};
    double values[2];
    for (size_t i = 0; i < 2; i++) {
        char *end = NULL;
        values[i] = fmin(strtod(texts[i], &end), INFINITY);
        values[i] = end == texts[i] ? INFINITY : values[i];
    }
    return values[0] != values[1] ? (values[0] > values[1]) * 2 - 1 : strcmp(texts[0], texts[1]);
}

static void add_term(Shares *shares, const Term *term, const Dataset *data) {
    const Param *param = term_centre(term);
    bool levels = param->extent == EXTENT_LEVELS;
    for (size_t span = 0, slot = param->offset; span < param_spans(param); span++) {
        size_t size = param_span_size(param, span);
        Share *first = shares->list + shares->count;
        for (size_t j = 0; j < size; j++)
            first[j] = (Share){.column = term->columns[levels ? span : j],
                               .level = levels ? term->levels[span].text[j] : NULL,
                               .slot = slot++,
                               .term = term,
                               .item = shares->count + (levels ? 0 : j)};
        if (size > 0)
            observe(first, size, span, data);
        if (levels)
            qsort(first, size, sizeof *first, compare_levels);
        shares->count += size;
    }
}

/* How far the components are from the data's share. Among equals, common ones come first. */
static double interest(const Share *share, const Mixture *mixture) {
    double score = 1e-6 * share->observed;
    for (size_t k = 0; k < mixture->k; k++)
        score += mixture_weight(mixture, k) *
                 fmax(fabs(share_in(share, mixture, k, mixture->values) - share->observed), 0);
    return score;
}

/* Goes down the items by their interest, and takes each that there is still room for. Only an item
 * that is too long for the whole panel is cut, to its most telling levels. */
static void keep_most_telling(Shares *shares, const Mixture *mixture, size_t most) {
    size_t count = shares->count, items = count ? shares->list[count - 1].item + 1 : 0, room = most;
    double *own = NEW(double, count), *sums = NEW(double, items);
    size_t *sizes = NEW(size_t, items), *quota = NEW(size_t, items);
    size_t *order = NEW(size_t, count + items);
    bool *kept = NEW(bool, count);
    for (size_t i = 0; i < count; i++) {
        sums[shares->list[i].item] += own[i] = -interest(&shares->list[i], mixture);
        sizes[shares->list[i].item]++;
    }
    gsl_sort_index(order, sums, 1, items);
    for (size_t i = 0; i < items; i++) {
        size_t size = sizes[order[i]];
        room -= quota[order[i]] = size <= room ? size : size > most ? (room + 1) / 2 : 0;
    }
    gsl_sort_index(order, own, 1, count);
    for (size_t i = 0; i < count; i++) {
        size_t *left = &quota[shares->list[order[i]].item];
        *left -= kept[order[i]] = *left > 0;
    }
    shares->count = 0;
    for (size_t i = 0; i < count; i++)
        if (kept[i])
            shares->list[shares->count++] = shares->list[i];
    shares->left_out = count - shares->count;
    void *arrays[] = {own, sums, sizes, quota, order, kept};
    for (size_t i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
}

Shares shares_new(const Mixture *mixture, const Dataset *data, const char *columns, size_t most) {
    const Model *model = mixture->model;
    Shares shares = {.list = NEW(Share, model->size)};
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (term->onward && term_has_shares(term))
            add_term(&shares, term, data);
    size_t count = shares.count;
    shares.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!columns || columns_include(columns, shares.list[i].column))
            shares.list[shares.count++] = shares.list[i];
    if (shares.count > most)
        keep_most_telling(&shares, mixture, most);
    return shares;
}

void shares_free(Shares *shares) {
    free(shares->list);
}
