#include "write/plot/contents.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "write/plot/columns.h"
#include "write/plot/covariate.h"
#include "write/plot/plot.h"
#include "write/plot/telling.h"

/* Unless the user names more. */
enum { MOST_OF_A_KIND = 6, MOST_PARTS = 4, MOST_REGRESSORS = 4 };

/* ---- What can be asked for */

/* What the model lacks for a kind of panel, or NULL. */
static const char *lack(PanelKind kind, const Model *model, const char *columns) {
    size_t variables = columns_count_variables(model, columns);
    if ((kind == PANEL_HISTOGRAM || kind == PANEL_SURVIVAL || kind == PANEL_REGRESSION) &&
        variables == 0)
        return "a column of numbers";
    if (kind == PANEL_SCATTER && variables < 2)
        return "two columns of numbers";
    if (kind == PANEL_PROFILE && !columns_have_shares(model, columns))
        return "categories, or counts over the columns";
    if (kind == PANEL_REGRESSION && model->schema->covariates.count == 0)
        return "--covariates";
    if (kind == PANEL_WEIGHTS && model->schema->weight_covariates.count == 0)
        return "--weight-covariates";
    return NULL;
}

bool plot_check(const PlotSettings *settings, const Model *model, Error *error) {
    const char *list = settings->columns;
    for (Span item; text_next_item(&list, &item);) {
        char *name = text_copy(item);
        bool known = columns_of_responses(model, name) ||
                     design_find(&model->schema->covariates, name) ||
                     design_find(&model->schema->weight_covariates, name);
        free(name);
        if (!known)
            return error_usage(error, "--plot-columns: the model has no column '%s'",
                               text_excerpt(item).text);
    }
    for (size_t i = 0; i < settings->n_panels; i++) {
        const char *needed =
            lack(settings->panels[i], model, columns_of_responses(model, settings->columns));
        if (needed)
            return error_usage(error, "--plot-panels: %s needs %s",
                               PANEL_NAMES[settings->panels[i]], needed);
    }
    return true;
}

/* ---- What is drawn */

static bool same_variable(Variable a, Variable b) {
    return a.term == b.term && a.column == b.column;
}

static void add(Contents *contents, Panel panel) {
    for (const Panel *old = contents->panels; old < contents->panels + contents->count; old++)
        if (old->kind == panel.kind && same_variable(old->x, panel.x) &&
            same_variable(old->y, panel.y) && old->regressor == panel.regressor)
            return;
    if (contents->count < MOST_PANELS)
        contents->panels[contents->count++] = panel;
}

/* How far a regressor moves the predictors over the rows. A weight's coefficients are contrasts
 * between components, so there each counts alike. */
static double effect(const Mixture *mixture, DesignId id, const Regressor *regressor) {
    const Model *model = mixture->model;
    double sum = 0;
    for (const Param *param = model->params; param < model->params + model->n_params; param++) {
        if (!param->design || (param == model->weight_coef) != (id == DESIGN_WEIGHTS))
            continue;
        for (size_t k = 0; k < mixture->k; k++) {
            const double *slopes = mixture_component(mixture, k) + param->offset + 1;
            double weight = id == DESIGN_WEIGHTS ? 1 : mixture_weight(mixture, k);
            for (size_t j = regressor->first;
                 param_covers(param, k) && j < regressor->first + regressor_width(regressor); j++)
                sum += weight * fabs(slopes[j]) * param->design->deviations[j];
        }
    }
    return sum;
}

/* Those that the user names, or else the strongest few that do not just follow an earlier one. */
static void add_regressors(Contents *contents, const Canvas *canvas, Panel panel) {
    const Model *model = canvas->mixture->model;
    DesignId id = panel.kind == PANEL_WEIGHTS ? DESIGN_WEIGHTS : DESIGN_CENTRE;
    const Design *design = schema_design(model->schema, id);
    size_t count = design->n_regressors, taken = 0, *order = NEW(size_t, count + 1);
    double *weakness = NEW(double, count + 1);
    for (panel.regressor = 0; panel.regressor < count; panel.regressor++) {
        const Regressor *regressor = &design->regressors[panel.regressor];
        weakness[panel.regressor] = -effect(canvas->mixture, id, regressor);
        if (columns_include(canvas->settings->columns, regressor->name)) {
            add(contents, panel);
            taken = MOST_REGRESSORS;
        }
    }
    gsl_sort_index(order, weakness, 1, count);
    for (size_t i = 0; i < count && taken < MOST_REGRESSORS; i++) {
        panel.regressor = order[i];
        if (!covariate_is_derived(model, &canvas->data, id, panel.regressor)) {
            add(contents, panel);
            taken++;
        }
    }
    free(weakness);
    free(order);
}

/* The panels of one kind, for the most telling of some variables, which it spoils. */
static void add_for(Contents *contents, const Canvas *canvas, PanelKind kind, Variable *variables,
                    size_t count) {
    size_t most = kind == PANEL_SCATTER || kind == PANEL_REGRESSION ? 2 : MOST_OF_A_KIND;
    if (!canvas->columns)
        count = telling_keep(canvas->mixture, &canvas->data, variables, count, most);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; kind == PANEL_SCATTER && j < i; j++)
            add(contents, (Panel){kind, variables[j], variables[i], 0});
        if (kind == PANEL_REGRESSION)
            add_regressors(contents, canvas, (Panel){kind, variables[i], variables[i], 0});
        else if (kind != PANEL_SCATTER)
            add(contents, (Panel){kind, variables[i], variables[i], 0});
    }
}

/* Exact values, and others that are only known to be larger, as lifetimes are. */
static bool has_survivors(const Canvas *canvas, Variable variable) {
    const Dataset *data = &canvas->data;
    Margin margin = margin_of(canvas->mixture, data, variable);
    bool exact = false, open = false;
    for (size_t row = 0; variable.term->censored && row < data->rows; row++) {
        Range bounds = margin_bounds(&margin, dataset_row(data, row));
        exact |= bounds.low == bounds.high;
        open |= bounds.high == INFINITY;
    }
    return exact && open;
}

/* Each part has a panel of its own, unless the user has named the columns. */
static void add_numbers(Contents *contents, const Canvas *canvas, Variable *variables,
                        size_t count) {
    if (canvas->mixture->model->schema->covariates.count > 0) {
        add_for(contents, canvas, PANEL_REGRESSION, variables, count);
        if (contents->count > 1)
            add_for(contents, canvas, PANEL_HISTOGRAM, variables, 1);
        return;
    }
    if (has_survivors(canvas, *variables))
        add_for(contents, canvas, PANEL_SURVIVAL, variables, 1);
    for (size_t first = 0, parts = 0; first < count && parts < MOST_PARTS; parts++) {
        size_t end = first + 1;
        while (end < count &&
               (canvas->columns || variables[end].term->part == variables[first].term->part))
            end++;
        add_for(contents, canvas, end - first > 1 ? PANEL_SCATTER : PANEL_HISTOGRAM,
                variables + first, end - first);
        first = end;
    }
}

static void add_kind(Contents *contents, const Canvas *canvas, PanelKind kind) {
    const Model *model = canvas->mixture->model;
    Variable *variables = NULL;
    size_t count = columns_variables(model, canvas->columns, &variables);
    if (kind == PANEL_DATA && count > 0)
        add_numbers(contents, canvas, variables, count);
    if ((kind == PANEL_DATA || kind == PANEL_PROFILE) &&
        columns_have_shares(model, canvas->columns))
        add(contents, (Panel){.kind = PANEL_PROFILE});
    if (kind == PANEL_DATA || kind == PANEL_WEIGHTS)
        add_regressors(contents, canvas, (Panel){.kind = PANEL_WEIGHTS});
    else if (kind >= PANEL_ESTIMATES)
        add(contents, (Panel){.kind = kind});
    else if (kind != PANEL_PROFILE)
        add_for(contents, canvas, kind, variables, count);
    free(variables);
}

/* Shares have their intervals in the profile, and weights theirs in the legend. */
static bool has_other_estimates(const Model *model) {
    for (const Param *param = model->params; param < model->params + model->n_params; param++)
        if (param->domain != DOMAIN_WEIGHT && param->domain != DOMAIN_SIMPLEX)
            return true;
    return false;
}

/* The trace only fills the place beside a lone panel. */
Contents contents_of(const Canvas *canvas) {
    const PlotSettings *settings = canvas->settings;
    const Result *result = canvas->report->result;
    const Model *model = canvas->mixture->model;
    Contents contents = {0};
    for (size_t i = 0; i < settings->n_panels; i++)
        add_kind(&contents, canvas, settings->panels[i]);
    if (settings->n_panels > 0)
        return contents;
    add_kind(&contents, canvas, PANEL_DATA);
    if (result->n_selection > 0 || contents.count == 1)
        add_kind(&contents, canvas, result->n_selection > 0 ? PANEL_SELECTION : PANEL_TRACE);
    if (result->lower && has_other_estimates(model))
        add_kind(&contents, canvas, PANEL_ESTIMATES);
    return contents;
}
