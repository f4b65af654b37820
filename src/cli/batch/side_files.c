#include "cli/batch/side_files.h"

#include <stdlib.h>
#include <unistd.h>

/* --save may replace the model that --init-from has read, which is how a model is updated. */
static bool check_target(const Arguments *arguments, OptionId id, Error *error) {
    const char *path = arguments->given[id];
    const char *option = OPTION_TABLE[id].name;
    size_t models = arguments->model_path && id != OPTION_SAVE;
    struct stat file;
    if (!path || stat(path, &file) != 0)
        return true;
    if (input_among(&file, arguments->files, arguments->n_files) ||
        input_among(&file, &arguments->model_path, models))
        return error_usage(error, "--%s %s would overwrite an input", option, path);
    if (fstat(STDOUT_FILENO, &file) == 0 && input_among(&file, &path, 1))
        return error_usage(error, "--%s %s would overwrite the output", option, path);
    return true;
}

static bool check_apart(const Replacement *a, const Replacement *b, Error *error) {
    return !a->path || !b->path || strcmp(a->target, b->target) != 0 ||
           error_usage(error, "--save and --plot name the same file, %s", a->path);
}

bool side_files_open(SideFiles *files, const Options *options, Error *error) {
    *files = (SideFiles){.options = options};
    if (options->output.plot)
        files->figure = figure_new(&options->output.picture, options->batch);
    return check_target(options->arguments, OPTION_SAVE, error) &&
           check_target(options->arguments, OPTION_PLOT, error) &&
           replacement_open(&files->model, options->output.save, error) &&
           replacement_open(&files->picture, options->output.plot, error) &&
           check_apart(&files->model, &files->picture, error);
}

void side_files_add(SideFiles *files, const FitJob *fits, size_t count, Span json) {
    if (files->model.stream)
        fwrite(json.text, 1, json.length, files->model.stream);
    for (const FitJob *fit = fits; files->figure && fit < fits + count; fit++) {
        char *name = fit_job_name(fit);
        Report report = fit_job_report(fit, files->options);
        figure_add(files->figure, name, &report);
        free(name);
    }
}

bool side_files_finish(SideFiles *files, bool keep, Error *error) {
    if (keep && files->figure)
        figure_write(files->figure, files->picture.stream);
    bool finished =
        !keep ||
        (replacement_close(&files->model, error) && replacement_close(&files->picture, error) &&
         replacement_commit(&files->model, error) && replacement_commit(&files->picture, error));
    replacement_free(&files->model);
    replacement_free(&files->picture);
    figure_free(files->figure);
    return finished;
}
