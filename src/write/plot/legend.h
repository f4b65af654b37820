/* What the marks in a fit's panels stand for. */
#pragma once

#include "write/plot/panel.h"

/* Writes lines of keys from the top left of `box`. Returns the height that they take. */
double legend_draw(const Canvas *canvas, Box box);
