/* The covariances that a structure allows, as the engine sees them. */
#pragma once

#include "model/manifold.h"

extern const Manifold AXES_MANIFOLD;
