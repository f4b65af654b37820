/* The observed information of a large model, as the information that known components would give,
 * less what their being unknown loses (Louis 1982). */
#pragma once

#include "fit/ascent/hessian.h"

/* Whether it is worth the trouble, beside hessian_differences(). */
bool louis_pays(const HessianSite *site);

InformationMethod louis_information;
