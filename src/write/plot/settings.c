#include "write/plot/settings.h"

const char *const PANEL_NAMES[N_PANEL_KINDS] = {
    [PANEL_DATA] = "data",       [PANEL_HISTOGRAM] = "histogram", [PANEL_SCATTER] = "scatter",
    [PANEL_PROFILE] = "profile", [PANEL_SURVIVAL] = "survival",   [PANEL_REGRESSION] = "regression",
    [PANEL_WEIGHTS] = "weights", [PANEL_ESTIMATES] = "estimates", [PANEL_SELECTION] = "selection",
    [PANEL_TRACE] = "trace"};
