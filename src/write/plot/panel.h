/* The panels of a figure. */
#pragma once

#include "write/plot/canvas.h"
#include "write/plot/frame.h"
#include "write/plot/margin.h"

typedef struct {
    PanelKind kind;
    Variable x, y;    /* a panel of one variable has it in both */
    size_t regressor; /* in the design that the kind draws */
} Panel;

/* Draws axes and marks within `box`, or further down if they need it. Returns the height used. */
typedef double PanelDrawer(Canvas *canvas, const Panel *panel, Box box);

/* One number: bars for the data, and a line for each component and for the mixture. */
PanelDrawer panel_histogram;

/* Two numbers: the rows, and the region that holds most of each component. */
PanelDrawer panel_scatter;

/* Shares: a bar for each level in the data, and its probability in each component. */
PanelDrawer panel_profile;

/* The share of values above each point, in the model and as censored data implies. */
PanelDrawer panel_survival;

/* Each component's mean over the rows, and its weight, against one covariate. */
PanelDrawer panel_regression, panel_weights;

/* Each parameter across the components, with its intervals. It takes the figure's whole width. */
PanelDrawer panel_estimates;

/* The criterion by K, and the log-likelihood by iteration. */
PanelDrawer panel_selection, panel_trace;

static inline Spacing spacing_if(bool log) {
    return log ? SPACING_LOG : SPACING_EVEN;
}
