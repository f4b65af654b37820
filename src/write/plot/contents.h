/* Which panels a fit gets. */
#pragma once

#include "write/plot/panel.h"

enum { MOST_PANELS = 24 };

typedef struct {
    size_t count;
    Panel panels[MOST_PANELS];
} Contents;

Contents contents_of(const Canvas *canvas);
