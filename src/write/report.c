#include "write/report.h"

#include <math.h>

void report_list_warnings(Buffer *list, const Summary *summary, const char *separator) {
    for (size_t warning = 0; warning < N_WARNINGS; warning++)
        if (summary->warnings[warning])
            buffer_add_item(list, separator, WARNING_CODES[warning]);
}

const char *report_label(const Names *labels, size_t k, char room[static NUMBER_ROOM]) {
    if (k < labels->count)
        return labels->text[k];
    /* Labels may be numbers too, so pass over those that are taken. */
    size_t number = labels->count;
    for (size_t unlabelled = labels->count; unlabelled <= k;) {
        *number_whole(room, ++number) = '\0';
        unlabelled += names_find(labels, room, strlen(room)) == NAMES_ABSENT;
    }
    return room;
}

void report_write_label(Buffer *out, Format format, const Names *labels, size_t k) {
    char room[NUMBER_ROOM];
    if (labels->count == 0 && format != FORMAT_JSON)
        buffer_commit(out, number_whole(buffer_room(out, NUMBER_ROOM), k + 1));
    else
        cell_text(out, format, span_of(report_label(labels, k, room)));
}

double report_entry(const Entry *entry, size_t k, const double *numbers) {
    size_t slot = entry_slot(entry, k);
    return numbers && slot != NO_SLOT ? numbers[slot] : NAN;
}

double report_value(const Model *model, const Entry *entry, size_t k, const double *component) {
    double value = report_entry(entry, k, component);
    return isnan(value) ? value : param_shown(model_param_at(model, entry_slot(entry, k)), value);
}

double report_scale(const Model *model, const Entry *entry, size_t k, const double *component) {
    size_t slot = entry_slot(entry, k);
    if (!component || slot == NO_SLOT)
        return 0;
    const Param *param = model_param_at(model, slot);
    return param_shown(param, param_scale(param, component, slot));
}
