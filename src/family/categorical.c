/* One answer to each item, independent within a class:  f = prod_item probs[item][answer]. A
 * missing answer is left out of the product.
 * M-step:  each level's share of the item's expected answers. A Dirichlet(A) prior adds A - 1 to
 * each.
 *
 * For speed, neighbouring items are bundled, and their answers read as the digits of one code. So
 * eight yes/no items take one lookup in a table of 256 sums. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/special.h"
#include "family/shared/dimension.h"
#include "family/shared/hooks.h"
#include "model/estep.h"
#include "model/prior.h"

enum {
    MAX_BUNDLE = 256,    /* entries in a bundle's table */
    SCORING_BUNDLE = 32, /* the same for any batch, and small, as each group keeps its tables */
    ROWS_PER_ENTRY = 16, /* with fewer rows, filling a table costs more than it saves */
    MAX_AXES = 16,       /* coordinates of one item; further levels share them */
};

typedef struct {
    size_t levels;
    size_t digits;        /* the levels, and one more if some answer is missing */
    size_t first;         /* its first level's place in `probs` */
    size_t bundle, table; /* its bundle's number, and where that bundle's table starts */
    size_t stride;        /* its digit's place value */
    bool opens;           /* it is the first of its bundle */
} Item;

static size_t axes_of(const Item *item) {
    return item->levels <= 2 ? 1 : item->levels < MAX_AXES ? item->levels : MAX_AXES;
}

static Item *items_new(const EncodedTerm *encoded) {
    const Dataset *data = encoded->data;
    Item *items = NEW(Item, data->width);
    for (size_t row = 0; row < data->rows; row++)
        for (size_t j = 0; j < data->width; j++)
            items[j].digits |= encoded->scoring || dataset_row(data, row)[j] < 0;
    for (size_t j = 0, first = 0; j < data->width; first += items[j++].levels) {
        items[j].levels = encoded->term->levels[j].count;
        items[j].digits = items[j].levels ? items[j].levels + items[j].digits : 1;
        items[j].first = first;
    }
    return items;
}

static void bind(EncodedTerm *encoded) {
    Item *items = encoded->own = items_new(encoded);
    double limit = encoded->scoring
                       ? SCORING_BUNDLE
                       : fmin(MAX_BUNDLE, (double)encoded->data->rows / ROWS_PER_ENTRY);
    size_t bundles = 0;
    size_t table = 0;
    size_t size = 0;
    for (Item *item = items; item < items + encoded->data->width; item++) {
        item->opens = item == items || (double)(size * item->digits) > limit;
        if (item->opens) {
            bundles++;
            table += size;
            size = 1;
        }
        item->bundle = bundles - 1;
        item->table = table;
        item->stride = size;
        size *= item->digits;
        encoded->n_coordinates += axes_of(item);
    }
    lookup_bind(encoded, bundles, table + size);
    encoded->prepares_by_data = !encoded->scoring;
    encoded->n_scratch = encoded->n_stats + encoded->term->size;
    encoded->component_cost = 40 * (double)encoded->n_stats + 600 * (double)encoded->term->size;
}

static double encode(const EncodedTerm *encoded, const double *row, EncodedRow out) {
    const Item *items = encoded->own;
    size_t code = 0;
    for (size_t j = 0; j < encoded->data->width; j++) {
        const Item *item = &items[j];
        size_t digit = row[j] < 0 ? item->levels : (size_t)(int32_t)row[j];
        code = (item->opens ? item->table : code) + digit * item->stride;
        out.codes[item->bundle * BLOCK_ROWS] = (uint32_t)code;
    }
    return 0;
}

/* Each item widens its bundle's table by one digit. */
static void prepare(const EncodedTerm *encoded, const double *probs, double *tables) {
    const Item *items = encoded->own;
    for (const Item *item = items; item < items + encoded->data->width; item++) {
        double *table = tables + item->table;
        if (item->opens)
            table[0] = 0;
        for (size_t digit = item->digits; digit-- > 0;) {
            double term = digit < item->levels ? log_or_zero(probs[item->first + digit]) : 0;
            for (size_t i = 0; i < item->stride; i++)
                table[digit * item->stride + i] = table[i] + term;
        }
    }
}

/* The expected answers at each level, laid out as `probs`. This undoes prepare(): the last item is
 * counted, then summed out of its bundle's histogram. */
static const double *level_counts(const EncodedTerm *encoded, const Statistics *statistics) {
    const Item *items = encoded->own;
    double *counts = statistics->scratch + encoded->n_stats;
    memcpy(statistics->scratch, statistics->stats, encoded->n_stats * sizeof(double));
    for (size_t j = encoded->data->width; j-- > 0;) {
        const Item *item = &items[j];
        double *histogram = statistics->scratch + item->table;
        for (size_t digit = 0; digit < item->digits; digit++) {
            double count = 0;
            for (size_t i = 0; i < item->stride; i++) {
                count += histogram[digit * item->stride + i];
                histogram[i] += digit ? histogram[digit * item->stride + i] : 0;
            }
            if (digit < item->levels)
                counts[item->first + digit] = count;
        }
    }
    return counts;
}

static void maximise(const EncodedTerm *encoded, const Update *update) {
    const Item *items = encoded->own;
    const double *counts = level_counts(encoded, &update->statistics);
    for (const Item *item = items; item < items + encoded->data->width; item++)
        shares_from_counts(counts + item->first, item->levels, prior_pseudo_count(encoded->term, 0),
                           update->params + item->first);
}

static void gradient(const EncodedTerm *encoded, const Statistics *statistics, const double *params,
                     double *slopes) {
    const double *counts = level_counts(encoded, statistics);
    for (size_t i = 0; i < encoded->term->size; i++)
        slopes[i] = ratio_or_zero(counts[i], params[i]);
}

static void guess(const EncodedTerm *encoded, double *probs) {
    const Item *items = encoded->own;
    for (const Item *item = items; item < items + encoded->data->width; item++)
        for (size_t level = 0; level < item->levels; level++)
            probs[item->first + level] = 1 / (double)item->levels;
}

/* Different answers lie 1 apart, and a missing one midway between all. */
static void locate(const EncodedTerm *encoded, const double *row, double *coordinates) {
    const Item *items = encoded->own;
    for (size_t j = 0; j < encoded->data->width; j++) {
        size_t axes = axes_of(&items[j]);
        if (axes == 1)
            *coordinates++ = row[j] < 0 ? 0.5 : row[j];
        for (size_t axis = 0; axes > 1 && axis < axes; axis++)
            *coordinates++ =
                M_SQRT1_2 * (row[j] < 0 ? 1 / (double)axes : (size_t)row[j] % axes == axis);
    }
}

static double capacity(const EncodedTerm *encoded, size_t k) {
    return latent_class_dimension(encoded->term, k);
}

static void draw(const Term *term, const double *probs, double size, Random *random, double *row) {
    (void)size;
    for (size_t j = 0; j < term->n_columns; j++) {
        size_t levels = term->levels[j].count;
        row[j] = levels ? (double)random_choice(random, probs, levels, 1) : LEVEL_MISSING;
        probs += levels;
    }
}

const Family CATEGORICAL = {
    .name = "categorical",
    .summary = "one answer a column (latent classes)",
    .input = {.kind = INPUT_LEVELS},
    .params =
        {{.name = "probs", .domain = DOMAIN_SIMPLEX, .extent = EXTENT_LEVELS, .centre = true}},
    .prior = PRIOR_DIRICHLET_ON("probs", 0),
    .in_format_1 = true,
    .steps = {.bind = bind,
              .encode = encode,
              .prepare = prepare,
              .log_densities = lookup_log_densities,
              .accumulate = lookup_accumulate,
              .maximise = maximise,
              .gradient = gradient,
              .guess = guess,
              .locate = locate,
              .capacity = capacity},
    .draw = draw,
};
