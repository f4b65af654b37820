#include "write/text/quantity.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "write/text/grid.h"

/* A group longer than its limit is cut down to a screenful. */
enum { MOST_CORRELATIONS = 15, MOST_MEMBERS = 100, SCREENFUL = 15 };

enum { WIDEST_NAME = 22 }; /* of the two that make up a member */

/* Less than this is a zero that EM has not quite reached. */
static const double NEGLIGIBLE = 1e-9;

/* An entry's parameter and slot, in the first component that has it. */
typedef struct {
    const Param *param;
    size_t slot;
} Place;

static Place place_of(const Model *model, const Entry *entry) {
    size_t k = 0;
    while (entry_slot(entry, k) == NO_SLOT)
        k++;
    return (Place){model_param_at(model, entry_slot(entry, k)), entry_slot(entry, k)};
}

static double number_at(const double *numbers, size_t at) {
    return numbers ? numbers[at] : NAN;
}

static Estimate estimate_of(const Quantity *quantity, const Result *result, size_t k) {
    const Mixture *mixture = &result->mixture;
    size_t slot = entry_slot(quantity->entry, k);
    if (slot == NO_SLOT)
        return (Estimate){NAN, NAN, NAN, NAN, .held = false};
    size_t at = k * mixture->model->size + slot;
    Estimate found = {param_shown(model_param_at(mixture->model, slot), mixture->values[at]),
                      number_at(result->se, at),
                      number_at(result->lower, at),
                      number_at(result->upper, at),
                      .held = mixture->freedom[at] == VALUE_HELD,
                      .baseline = mixture->freedom[at] == VALUE_ABSENT};
    if (quantity->view == VIEW_ROOT)
        return (Estimate){sqrt(found.value), found.se / (2 * sqrt(found.value)), sqrt(found.lower),
                          sqrt(found.upper), .held = found.held};
    if (quantity->view == VIEW_CORRELATION)
        return (Estimate){found.value / report_scale(mixture->model, quantity->entry, k,
                                                     mixture_component(mixture, k)),
                          number_at(result->correlations.se, at),
                          number_at(result->correlations.lower, at),
                          number_at(result->correlations.upper, at), .held = found.held};
    return found;
}

/* The decimals that give `size` so many digits. */
static int decimals_for(double size, int digits) {
    return size > 0 && isfinite(size) ? digits - 1 - (int)floor(log10(size)) : 0;
}

/* A share or a positive number that is far below the others of its line gets two digits anyway. */
Estimate quantity_estimate(const Quantity *quantity, const Report *report, size_t k) {
    Estimate estimate = estimate_of(quantity, report->result, k);
    Domain domain = place_of(report->model, quantity->entry).param->domain;
    bool small = domain != DOMAIN_REAL && domain != DOMAIN_SIMPLEX &&
                 quantity->view != VIEW_CORRELATION &&
                 (estimate.value > NEGLIGIBLE || !domain_is_closed(domain));
    int needed = small ? decimals_for(estimate.value, 2) : 0;
    estimate.decimals = needed > quantity->decimals ? needed : quantity->decimals;
    return estimate;
}

/* Sizes from 0.01 to 100 all get the same decimals, and so line up. Intervals take the place of
 * the last one, unless it takes more to show them. */
static int decimals_of(const Quantity *quantity, const Report *report) {
    const Mixture *mixture = &report->result->mixture;
    double size = 0;
    double se = 0;
    for (size_t k = 0; k < mixture->k; k++) {
        Estimate estimate = estimate_of(quantity, report->result, k);
        double scale = quantity->view == VIEW_VALUE  ? report_scale(report->model, quantity->entry,
                                                                    k, mixture_component(mixture, k))
                       : quantity->view == VIEW_ROOT ? estimate.value
                                                     : 1;
        size = isfinite(scale) ? fmax(size, scale) : size;
        se = fmax(se, estimate.se);
    }
    bool usual = size == 0 || (size >= 0.01 && size < 100) ||
                 (size < NEGLIGIBLE &&
                  domain_is_closed(place_of(report->model, quantity->entry).param->domain));
    int decimals = (usual ? 4 : decimals_for(size, size < 1 ? 3 : 5)) - report->se;
    decimals = decimals_for(se, 2) > decimals ? decimals_for(se, 2) : decimals;
    return decimals > 0 ? decimals : 0;
}

/* Returns the length of all but the second name. */
static size_t name_pair(Quantity *quantity, const char *first, const char *joint,
                        const char *second) {
    Buffer member = {0};
    grid_shorten(&member, first, WIDEST_NAME);
    buffer_add_text(&member, joint);
    size_t length = member.length;
    grid_shorten(&member, second, WIDEST_NAME);
    quantity->member = buffer_string(&member);
    return length;
}

/* Returns false for the first answer of two, which the second implies. */
static bool name_level(Quantity *quantity, Place place) {
    const Term *term = place.param->term;
    size_t column = 0;
    size_t level = place.slot - place.param->offset;
    for (; level >= term->levels[column].count; column++)
        level -= term->levels[column].count;
    const Names *levels = &term->levels[column];
    if (levels->count == 2 && level == 0)
        return false;
    size_t repeated = name_pair(quantity, term->columns[column], " = ", levels->text[level]);
    quantity->indent = levels->count > 2 && level > 0 ? repeated : 0;
    return true;
}

/* Returns false if the element does not belong to the quantity's view. */
static bool name_element(Quantity *quantity, Place place) {
    const Param *param = place.param;
    char *const *columns = param->term->columns;
    size_t d = param->term->n_columns;
    size_t at = place.slot - param->offset;
    if ((param_mirror(param, place.slot) != place.slot) != (quantity->view == VIEW_CORRELATION))
        return false;
    if (quantity->view == VIEW_CORRELATION) {
        quantity->group = "corr";
        name_pair(quantity, columns[at / d], ", ", columns[at % d]);
        return true;
    }
    quantity->view = VIEW_ROOT;
    quantity->group = param->root ? param->root : "root";
    if (param->extent != EXTENT_IDENTITY || d == 1)
        quantity->member = memory_string(columns[param->extent == EXTENT_MATRIX ? at / d : at]);
    return true;
}

/* Returns false if the quantity is not shown. */
static bool name_quantity(Quantity *quantity, const Model *model) {
    const Entry *entry = quantity->entry;
    Place place = place_of(model, entry);
    const char *rest = entry->name + strlen(entry->param);
    if (param_is_matrix(place.param))
        return name_element(quantity, place);
    if (quantity->view == VIEW_CORRELATION)
        return false;
    if (place.param->extent == EXTENT_LEVELS)
        return name_level(quantity, place);
    quantity->member = *rest ? memory_string(rest + 1) : NULL;
    return true;
}

/* The only column of a model goes without saying. */
static void drop_lone_column(Quantity *quantity, const Schema *schema) {
    if (quantity->member && schema->n_columns == 1 &&
        strcmp(quantity->member, schema->columns[0]) == 0) {
        free(quantity->member);
        quantity->member = NULL;
    }
}

/* How far apart the components lie in it, or for a correlation how strong it is in any. */
static double interest_of(const Quantity *quantity, const Report *report) {
    const Mixture *mixture = &report->result->mixture;
    bool real = place_of(report->model, quantity->entry).param->domain == DOMAIN_REAL;
    double low = quantity->view == VIEW_CORRELATION || mixture->k == 1 ? 0 : INFINITY;
    double high = -low;
    double scale = real ? 0 : 1;
    for (size_t k = 0; k < mixture->k; k++) {
        double value = estimate_of(quantity, report->result, k).value;
        low = fmin(low, value);
        high = fmax(high, value);
        if (real)
            scale = fmax(scale, report_scale(report->model, quantity->entry, k,
                                             mixture_component(mixture, k)));
    }
    return scale > 0 ? (high - low) / scale : 0;
}

/* Keeps the most telling of the quantities from `first` on, in their order. */
static void cut_down(Quantities *quantities, size_t first, const Report *report) {
    Quantity *group = quantities->list + first;
    size_t count = quantities->count - first;
    double *interest = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        interest[i] = interest_of(&group[i], report);
    for (size_t taken = 0; taken < SCREENFUL; taken++) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = interest[i] > interest[best] ? i : best;
        interest[best] = -1;
    }
    quantities->count = first;
    for (size_t i = 0; i < count; i++) {
        group[i].indent = 0;
        if (interest[i] < 0)
            quantities->list[quantities->count++] = group[i];
        else
            free(group[i].member);
    }
    quantities->left_out += first + count - quantities->count;
    free(interest);
}

static void add_group(Quantities *quantities, const Report *report, const Entry *first,
                      const Entry *end, View view) {
    size_t start = quantities->count;
    for (const Entry *entry = first; entry < end; entry++) {
        Quantity quantity = {.group = entry->param, .entry = entry, .view = view};
        if (!name_quantity(&quantity, report->model))
            continue;
        drop_lone_column(&quantity, report->model->schema);
        /* A multiple of the identity has one root for all its columns. */
        if (quantity.member || quantities->count == start ||
            place_of(report->model, entry - 1).slot != place_of(report->model, entry).slot ||
            quantity.view != VIEW_ROOT)
            quantities->list[quantities->count++] = quantity;
    }
    if (quantities->count - start > (view == VIEW_CORRELATION ? MOST_CORRELATIONS : MOST_MEMBERS))
        cut_down(quantities, start, report);
}

Quantities quantities_new(const Report *report) {
    const Entry *end = report->entries->list + report->entries->count;
    Quantities quantities = {.list = NEW(Quantity, report->entries->count)};
    for (const Entry *first = report->entries->list, *next = first; first < end; first = next) {
        while (next < end && strcmp(next->param, first->param) == 0)
            next++;
        add_group(&quantities, report, first, next, VIEW_VALUE);
        add_group(&quantities, report, first, next, VIEW_CORRELATION);
    }
    for (size_t i = 0; i < quantities.count; i++)
        quantities.list[i].decimals = decimals_of(&quantities.list[i], report);
    return quantities;
}

void quantities_free(Quantities *quantities) {
    for (size_t i = 0; i < quantities->count; i++)
        free(quantities->list[i].member);
    free(quantities->list);
}
