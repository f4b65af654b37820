#include <stdlib.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/rows/scoring.h"

ExitStatus command_predict(const Options *options) {
    const Saved *saved = options->saved;
    size_t count = options->arguments->n_files;
    Input *inputs = NEW(Input, count);
    ScoredFile *files = NEW(ScoredFile, count);
    for (size_t i = 0; i < count; i++) {
        inputs[i].path = options->arguments->files[i];
        files[i] = (ScoredFile){.input = &inputs[i],
                                .read = options->read,
                                .n_groups = saved->groups.keys.count,
                                .mixtures = saved->mixtures,
                                .labels = &saved->schema.labels};
    }
    ExitStatus status = scoring_print_table(options, files, count);
    for (size_t i = 0; i < count; i++)
        input_free(&inputs[i]);
    free(inputs);
    free(files);
    return status;
}
