#include "model/entry.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

size_t model_entry_count(const Model *model) {
    size_t count = 0;
    for (const Param *param = model->params; param < model->params + model->n_params; param++) {
        size_t d = param_is_matrix(param) ? param->term->n_columns : param->size;
        count += param->extent == EXTENT_MATRIX ? d * (d + 1) / 2 : d;
    }
    return count;
}

typedef struct {
    const Model *model;
    Entries entries;
    bool several_parts;
    bool merging; /* there are alternatives */
    Names seen;
} Listing;

/* Takes over `name`. */
static void add_entry(Listing *listing, const Param *param, size_t slot, char *name) {
    Entries *entries = &listing->entries;
    size_t at = listing->merging ? names_add(&listing->seen, name, strlen(name)) : entries->count;
    Entry *entry = &entries->list[at];
    if (at == entries->count) {
        *entry = (Entry){.name = name, .param = param->name};
        memset(entry->slots, 0xff, sizeof entry->slots);
        entries->count++;
    } else {
        free(name);
    }
    for (size_t k = 0; k < MAX_ALTERNATIVES; k++)
        if (!param->term || term_covers(param->term, k))
            entry->slots[k] = (uint32_t)slot;
}

/* `*slot` is the next of a parameter that is not a matrix. */
static void list_column(Listing *listing, const Param *param, size_t column, size_t *slot) {
    const Term *term = param->term;
    const char *name = term->columns[column];
    if (param->extent == EXTENT_LEVELS) {
        for (size_t level = 0; level < term->levels[column].count; level++)
            add_entry(
                listing, param, (*slot)++,
                memory_format("%s.%s.%s", param->name, name, term->levels[column].text[level]));
    } else if (param_is_matrix(param)) {
        size_t stop = param->extent == EXTENT_MATRIX ? term->n_columns : column + 1;
        for (size_t other = column; other < stop; other++)
            add_entry(listing, param, param_matrix_slot(param, column, other),
                      memory_format("%s.%s.%s", param->name, name, term->columns[other]));
    } else {
        add_entry(listing, param, (*slot)++, memory_format("%s.%s", param->name, name));
    }
}

static bool recurs_in_another_part(const Model *model, const Param *param) {
    for (const Param *other = model->params; other < model->params + model->n_params; other++)
        if (other->term && other->term->part != param->term->part &&
            strcmp(other->name, param->name) == 0)
            return true;
    return false;
}

/* A scalar is named for its column too, if other terms could have the like. One that has several
 * columns takes the first, and only if it must. */
static void list_param(Listing *listing, const Param *param) {
    const Term *term = param->term;
    size_t slot = param->offset;
    bool qualified = term && term->n_columns > 0 &&
                     (term->n_columns > 1 ? recurs_in_another_part(listing->model, param)
                                          : term->copies > 1 || listing->several_parts);
    if (param->extent == EXTENT_DESIGN)
        for (size_t i = 0; i < param->size; i++)
            add_entry(listing, param, slot++,
                      memory_format("%s.%s%s%s", param->name, qualified ? term->columns[0] : "",
                                    qualified ? "." : "", param_coefficient_name(param, i)));
    else if (param->extent != EXTENT_SCALAR)
        for (size_t column = 0; term && column < term->n_columns; column++)
            list_column(listing, param, column, &slot);
    else if (qualified)
        list_column(listing, param, 0, &slot);
    else
        add_entry(listing, param, slot, memory_string(param->name));
}

Entries entries_new(const Model *model) {
    Listing listing = {.model = model,
                       .entries.list = NEW(Entry, model_entry_count(model)),
                       .several_parts = formula_parts(&model->formula) > 1,
                       .merging = formula_fewest_components(&model->formula) > 1};
    list_param(&listing, model->params);
    for (const Term *term = model->terms; term < model->terms + model->n_terms;
         term += term->copies)
        for (size_t p = 0; p < term->n_params; p++)
            for (size_t copy = 0; copy < term->copies; copy++)
                list_param(&listing, &term[copy].params[p]);
    if (model->weight_coef)
        list_param(&listing, model->weight_coef);
    names_free(&listing.seen);
    return listing.entries;
}

void entries_free(Entries *entries) {
    for (size_t i = 0; i < entries->count; i++)
        free(entries->list[i].name);
    free(entries->list);
    *entries = (Entries){0};
}

static size_t mark(const Entries *entries, Span name, bool whole, bool *chosen) {
    size_t count = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const char *text = entries->list[i].name;
        count += chosen[i] = strncmp(text, name.text, name.length) == 0 &&
                             (whole ? !text[name.length] : text_among(text[name.length], ".="));
    }
    return count;
}

size_t entries_match(const Entries *entries, Span name, bool *chosen) {
    name = span_equal(name, span_of("weights")) ? span_of("weight") : name;
    size_t count = mark(entries, name, true, chosen);
    return count ? count : mark(entries, name, false, chosen);
}
