#include "write/holds.h"

enum { HELD = 1, ESTIMATED = 2, MIXED = HELD | ESTIMATED };

static unsigned state_of_entry(const Mixture *mixture, const Entry *entry, size_t k) {
    size_t slot = entry_slot(entry, k);
    return slot == NO_SLOT ? 0 : mixture_freedom(mixture, k)[slot] == VALUE_HELD ? HELD : ESTIMATED;
}

/* Of all the blocks that have this name. */
static unsigned state_of(const Mixture *mixture, const char *name, size_t k) {
    const Model *model = mixture->model;
    unsigned freedom = 0;
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (strcmp(param->name, name) == 0 && !param->preset)
            freedom |= mixture_block_freedom(mixture, k, param);
    return (freedom & VALUE_HELD ? HELD : 0) |
           (freedom & (VALUE_FREE | VALUE_TIED) ? ESTIMATED : 0);
}

/* A `number` of 0 is left out. */
static void add_name(Buffer *list, const char *name, size_t number) {
    buffer_add_text(list, name);
    if (number > 0) {
        buffer_add_byte(list, '.');
        buffer_commit(list, number_whole(buffer_room(list, NUMBER_ROOM), number));
    }
    buffer_add_byte(list, '\0');
}

static void name_param(Buffer *list, const Report *report, const char *name, HoldsWanted wanted) {
    const Mixture *mixture = &report->result->mixture;
    unsigned state = wanted.held ? HELD : ESTIMATED;
    bool alone = wanted.brief && wanted.first + 1 == wanted.end;
    size_t agreeing = 0;
    for (size_t k = wanted.first; wanted.brief && k < wanted.end; k++)
        agreeing += state_of(mixture, name, k) == state;
    if (agreeing == wanted.end - wanted.first) {
        add_name(list, name, 0);
        return;
    }
    for (size_t k = wanted.first; k < wanted.end; k++) {
        unsigned found = state_of(mixture, name, k);
        if (found == state)
            add_name(list, name, k + 1);
        for (size_t e = 0; found == MIXED && e < report->entries->count; e++) {
            const Entry *entry = &report->entries->list[e];
            if (strcmp(entry->param, name) == 0 && state_of_entry(mixture, entry, k) == state)
                add_name(list, entry->name, alone ? 0 : k + 1);
        }
    }
}

static bool is_first_of_its_name(const Model *model, const Param *param) {
    const Param *first = model->params;
    while (strcmp(first->name, param->name) != 0)
        first++;
    return first == param;
}

void holds_name(Buffer *list, const Report *report, HoldsWanted wanted) {
    const Model *model = report->result->mixture.model;
    for (size_t p = 0; wanted.first < wanted.end && p < model->n_params; p++)
        if (is_first_of_its_name(model, &model->params[p]))
            name_param(list, report, model->params[p].name, wanted);
}

bool holds_are_partial(const Report *report) {
    const Mixture *mixture = &report->result->mixture;
    for (size_t k = 0; k < mixture->k && mixture->model->n_holds > 0; k++)
        for (size_t p = 0; p < mixture->model->n_params; p++)
            if (is_first_of_its_name(mixture->model, &mixture->model->params[p]) &&
                state_of(mixture, mixture->model->params[p].name, k) == MIXED)
                return true;
    return false;
}
