#include "cli/options/plot_options.h"

#include "cli/options/value.h"

static bool check_picture(const Arguments *arguments, OptionId id, bool in_terminal, Error *error) {
    bool svg_only = id == OPTION_PLOT_PANELS || id == OPTION_PLOT_TITLE;
    if (!arguments->given[id] || arguments->given[OPTION_PLOT] || (in_terminal && !svg_only))
        return true;
    return error_usage(error, "--%s needs --plot FILE.svg%s", OPTION_TABLE[id].name,
                       svg_only ? "" : " or --show plot");
}

static bool settle_panels(const char *list, PlotSettings *settings, Error *error) {
    unsigned taken = 0;
    for (Span item; text_next_item(&list, &item);) {
        size_t kind = 0;
        if (!value_choice(OPTION_PLOT_PANELS, item, &kind, error))
            return false;
        if (!(taken >> kind & 1))
            settings->panels[settings->n_panels++] = (PanelKind)kind;
        taken |= 1U << kind;
    }
    return true;
}

bool plot_options_settle(const Arguments *arguments, bool in_terminal, PlotSettings *settings,
                         Error *error) {
    char *const *given = arguments->given;
    *settings =
        (PlotSettings){.title = given[OPTION_PLOT_TITLE], .columns = given[OPTION_PLOT_COLUMNS]};
    for (OptionId id = OPTION_PLOT_PANELS; id <= OPTION_PLOT_LOG; id++)
        if (!check_picture(arguments, id, in_terminal, error))
            return false;
    const char *axes = given[OPTION_PLOT_LOG];
    for (Span item; text_next_item(&axes, &item);) {
        size_t axis = 0;
        if (!value_choice(OPTION_PLOT_LOG, item, &axis, error))
            return false;
        *(axis == 0 ? &settings->log_x : &settings->log_y) = true;
    }
    return settle_panels(given[OPTION_PLOT_PANELS], settings, error);
}
