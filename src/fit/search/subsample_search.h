/* The search on large data: most starts run on weighted samples, and only the best on all rows. */
#pragma once

#include "fit/search/multistart.h"

bool scout_pays(const Encoded *encoded, size_t k);

/* Does what explore() does. `pass` is on all the rows. */
void scout_and_explore(Pass *pass, Expedition expedition, Field *field);
