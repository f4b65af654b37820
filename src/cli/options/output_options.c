#include "cli/options/output_options.h"

#include <strings.h>

#include "cli/options/value.h"

bool output_options_show(const OutputOptions *output, size_t show) {
    for (size_t i = 0; i < output->n_shown; i++)
        if (output->shown[i] == show)
            return true;
    return false;
}

static void show(OutputOptions *output, size_t id) {
    if (!output_options_show(output, id))
        output->shown[output->n_shown++] = id;
}

/* Text without titles is for a script, and so is no report. */
static void show_defaults(const Arguments *arguments, OutputOptions *output) {
    if (arguments->command != COMMAND_FIT)
        show(output, SHOW_ROWS);
    else if (output->format == FORMAT_TEXT && output->header)
        output->report = true;
    else if (output->format != FORMAT_JSON)
        show(output, TABLE_PARAMS);
}

static bool settle_shown(const Arguments *arguments, OutputOptions *output, Error *error) {
    const char *list = arguments->given[OPTION_SHOW];
    output->by_default = !list;
    if (output->by_default)
        show_defaults(arguments, output);
    for (Span item; text_next_item(&list, &item);) {
        size_t id = 0;
        if (!value_choice(OPTION_SHOW, item, &id, error))
            return false;
        output->bound |= id == SHOW_BOUND;
        show(output, id == SHOW_BOUND ? TABLE_TRACE : id);
    }
    if (arguments->command == COMMAND_PREDICT &&
        (output->n_shown > 1 || !output_options_show(output, SHOW_ROWS)))
        return error_usage(error, "--show: predict prints only rows; for other tables, fit with "
                                  "--init-from MODEL --tol 0 --max-iter 0");
    if (output->tail && !output_options_show(output, SHOW_ROWS))
        return error_usage(error, "--tail adds a column to the rows; use predict, or --show rows");
    if (output_options_show(output, SHOW_PLOT) && output->format != FORMAT_TEXT)
        return error_usage(error,
                           "--show plot needs the text format; --plot FILE.svg works in any");
    if (output->n_shown > 1 && (output->format == FORMAT_CSV || output->format == FORMAT_TSV))
        return error_usage(error, "--show: %s holds one table; name one, or use text or json",
                           FORMAT_NAMES[output->format]);
    return true;
}

bool output_options_suit(const OutputOptions *output, const Model *model, Error *error) {
    for (size_t id = 0; id < N_TABLES; id++) {
        const TableKind *kind = &TABLE_KINDS[id];
        if (output_options_show(output, id) && kind->needs && kind->needs(model))
            return error_usage(error, "--show %s does not apply to this %s model: it needs %s",
                               kind->name, model->name, kind->needs(model));
    }
    return true;
}

static bool settle_files(OutputOptions *output, Error *error) {
    static const char *const OTHER_PICTURES[] = {".png", ".pdf", ".jpg", ".jpeg", ".eps", NULL};
    const char *extension = output->plot ? strrchr(output->plot, '.') : NULL;
    for (const char *const *other = OTHER_PICTURES; extension && *other; other++)
        if (strcasecmp(extension, *other) == 0)
            return error_usage(error, "--plot writes SVG, so name the file .svg, not %s",
                               extension);
    if (output->save && strcmp(output->save, "-") == 0)
        return error_usage(error, "--save needs a file; -f json prints the model");
    if (output->plot && strcmp(output->plot, "-") == 0)
        return error_usage(error, "--plot needs a file; --show plot prints a picture");
    return true;
}

bool output_options_settle(const Arguments *arguments, const Model *model, OutputOptions *output,
                           Error *error) {
    const char *name = arguments->given[OPTION_FORMAT];
    size_t format = arguments->command == COMMAND_FIT ? FORMAT_TEXT : FORMAT_CSV;
    if (name && !value_choice(OPTION_FORMAT, span_of(name), &format, error))
        return false;
    if (arguments->command == COMMAND_SAMPLE && format != FORMAT_CSV && format != FORMAT_TSV)
        return error_usage(error, "--format: sample writes csv or tsv");
    *output = (OutputOptions){.format = (Format)format,
                              .header = !arguments->given[OPTION_OMIT_HEADER],
                              .tail = arguments->given[OPTION_TAIL],
                              .save = arguments->given[OPTION_SAVE],
                              .plot = arguments->given[OPTION_PLOT]};
    return settle_shown(arguments, output, error) && output_options_suit(output, model, error) &&
           settle_files(output, error) &&
           plot_options_settle(arguments, output_options_show(output, SHOW_PLOT), &output->picture,
                               error);
}
