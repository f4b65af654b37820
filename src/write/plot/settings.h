/* What the user asks of a picture. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    PANEL_DATA, /* those of the next six that suit the model best */
    PANEL_HISTOGRAM,
    PANEL_SCATTER,
    PANEL_PROFILE,
    PANEL_SURVIVAL,
    PANEL_REGRESSION,
    PANEL_WEIGHTS,
    PANEL_ESTIMATES,
    PANEL_SELECTION,
    PANEL_TRACE,
    N_PANEL_KINDS,
} PanelKind;

extern const char *const PANEL_NAMES[N_PANEL_KINDS];

/* {0} leaves every choice to the model. */
typedef struct {
    size_t n_panels;
    PanelKind panels[N_PANEL_KINDS];
    const char *title;   /* or NULL for the name of the fit */
    const char *columns; /* a list with commas, or NULL */
    bool log_x, log_y;
} PlotSettings;
