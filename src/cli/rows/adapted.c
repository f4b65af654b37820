#include "cli/rows/adapted.h"

#include <stdlib.h>

#include "base/memory.h"

static bool suits(const Schema *fitted, const Schema *read) {
    return fitted->censored == read->censored &&
           schema_has_survey(fitted) == schema_has_survey(read) &&
           !fitted->roles[ROLE_UNIT] == !read->roles[ROLE_UNIT];
}

bool adapted_init(AdaptedFile *adapted, const ScoredFile *file, const Stream *stream,
                  Error *error) {
    *adapted = (AdaptedFile){.file = *file, .schema = *file->read.schema};
    stream_describe_rows(stream, &adapted->schema);
    if (suits(file->read.schema, &adapted->schema))
        return true;
    adapted->models = NEW(Model, file->n_groups);
    adapted->file.mixtures = adapted->mixtures =
        memory_copy(file->mixtures, file->n_groups, sizeof(Mixture));
    const Model *original = NULL;
    Model *model = NULL;
    for (size_t group = 0; group < file->n_groups; group++) {
        if (file->mixtures[group].k == 0)
            continue;
        if (file->mixtures[group].model != original) {
            original = file->mixtures[group].model;
            model = &adapted->models[group];
            *model = *original;
            model->schema = &adapted->schema;
            model_init(model);
            if (!model_check_terms(model, error))
                return false;
        }
        adapted->mixtures[group].model = model;
    }
    return true;
}

void adapted_free(AdaptedFile *adapted) {
    for (size_t group = 0; adapted->models && group < adapted->file.n_groups; group++)
        model_free(&adapted->models[group]);
    free(adapted->models);
    free(adapted->mixtures);
    *adapted = (AdaptedFile){0};
}
