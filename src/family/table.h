/* Every family that emfit knows. */
#pragma once

#include "model/family.h"

/* The first is the default. */
extern const Family *const FAMILIES[];
extern const size_t N_FAMILIES;

FamilyFinder family_named;
