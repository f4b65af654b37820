/* The figures of a finished run, and the warnings that it deserves. */
#pragma once

#include "fit/search.h"

/* With `chosen_k`, other K are being tried anyway, so it does not look for one more component. */
Summary diagnose(Runner *runner, const Winner *winner, bool chosen_k);
