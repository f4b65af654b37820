#include "cli/side_files.h"

#include <stdlib.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* --save may replace the model that --init-from has read, which is how a model is updated. */
static bool check_target(const Arguments *arguments, OptionId id, Error *error) {
    const char *path = arguments->given[id];
    const char *option = OPTION_TABLE[id].name;
    struct stat target;
    struct stat other;
    if (!path || stat(path, &target) != 0 || !S_ISREG(target.st_mode))
        return true;
    for (size_t i = 0; i <= arguments->n_files; i++) {
        const char *input = i < arguments->n_files ? arguments->files[i]
                            : id == OPTION_SAVE    ? NULL
                                                   : arguments->model_path;
        if (input && input_stat(input, &other) && is_same_file(&target, &other))
            return error_usage(error, "--%s %s would overwrite an input", option, path);
    }
    if (fstat(STDOUT_FILENO, &other) == 0 && is_same_file(&target, &other))
        return error_usage(error, "--%s %s would overwrite the output", option, path);
    return true;
}

bool side_files_open(SideFiles *files, const Options *options, Error *error) {
    *files = (SideFiles){0};
    if (options->output.plot)
        files->sheet = plot_sheet_new(options->fit.criterion);
    return check_target(options->arguments, OPTION_SAVE, error) &&
           check_target(options->arguments, OPTION_PLOT, error) &&
           replacement_open(&files->model, options->output.save, error) &&
           replacement_open(&files->picture, options->output.plot, error);
}

void side_files_add(SideFiles *files, const FitJob *fits, size_t count, Span json) {
    if (files->model.stream)
        fwrite(json.text, 1, json.length, files->model.stream);
    for (const FitJob *fit = fits; files->sheet && fit < fits + count; fit++) {
        char *title = job_name(fit);
        plot_sheet_add(files->sheet, title, &fit->result,
                       job_group(fit) ? &job_group(fit)->data : NULL);
        free(title);
    }
}

bool side_files_finish(SideFiles *files, bool keep, Error *error) {
    if (keep && files->sheet)
        plot_sheet_write(files->sheet, files->picture.stream);
    bool finished =
        !keep ||
        (replacement_close(&files->model, error) && replacement_close(&files->picture, error) &&
         replacement_commit(&files->model, error) && replacement_commit(&files->picture, error));
    replacement_free(&files->model);
    replacement_free(&files->picture);
    if (files->sheet)
        plot_sheet_free(files->sheet);
    return finished;
}
