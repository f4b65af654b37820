/* The estimates of a fit, each with its interval beside it. */
#pragma once

#include "write/text/grid.h"
#include "write/text/quantity.h"

/* What stands beside an estimate. */
typedef enum { DETAIL_NONE, DETAIL_INTERVAL, DETAIL_SE } Detail;

/* Within the width of a screen: a line for each component if that fits, and else one for each
 * quantity. Returns false if there was no room for the standard errors that the fit has. */
bool estimates_print(Buffer *out, const Report *report, const Quantities *quantities);

/* The cells of a line for each component: the titles, and those of component k. */
void estimates_put_titles(TextGrid *grid, const Quantities *quantities, Detail detail);
void estimates_put_component(TextGrid *grid, const Report *report, const Quantities *quantities,
                             size_t k, Detail detail);
