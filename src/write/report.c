#include "write/report.h"

#include <math.h>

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

double report_scale(const Model *model, const Entry *entry, const double *component) {
    const Param *param = &model->params[entry->param];
    size_t place = entry->index - param->offset;
    size_t columns = model->schema->n_columns;
    if (param->domain == DOMAIN_LOCATION)
        return component_deviation(model, component, place);
    if (param->domain == DOMAIN_COVARIANCE && model_has_correlations(model))
        return component_deviation(model, component, place / columns) *
               component_deviation(model, component, place % columns);
    return fabs(component[entry->index]);
}
