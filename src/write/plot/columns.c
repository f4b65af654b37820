#include "write/plot/columns.h"

#include <stdlib.h>

#include "base/text.h"

bool columns_include(const char *list, const char *name) {
    for (Span item; text_next_item(&list, &item);)
        if (text_is(item, name))
            return true;
    return false;
}

size_t columns_variables(const Model *model, const char *list, Variable **variables) {
    size_t count = variables_list(model, variables), kept = 0;
    Variable *all = *variables;
    if (!list)
        return count;
    for (Span item; text_next_item(&list, &item);)
        for (size_t j = kept; j < count; j++)
            if (text_is(item, variable_name(model, all[j]))) {
                Variable named = all[j];
                all[j] = all[kept];
                all[kept++] = named;
            }
    return kept;
}

size_t columns_count_variables(const Model *model, const char *list) {
    Variable *variables = NULL;
    size_t count = columns_variables(model, list, &variables);
    free(variables);
    return count;
}

bool columns_have_shares(const Model *model, const char *list) {
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t j = 0; term_has_shares(term) && j < term->n_columns; j++)
            if (!list || columns_include(list, term->columns[j]))
                return true;
    return false;
}

const char *columns_of_responses(const Model *model, const char *list) {
    return columns_count_variables(model, list) > 0 || columns_have_shares(model, list) ? list
                                                                                        : NULL;
}
