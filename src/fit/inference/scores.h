/* Each row's score: the derivatives of its log-likelihood by a transform's coordinates. */
#pragma once

#include "fit/ascent/hessian.h"

/* score[site->transform->size] is that of one observation, whatever the row's frequency. Times the
 * frequencies, the scores sum to the gradient, less any prior's. */
typedef void ScoreVisitor(void *context, size_t row, const double *score);

/* Shows the rows of `encoded` to `visit`, in order and on the caller's thread. The site's
 * transform is one that transform_centre() laid out. */
void scores_visit(const HessianSite *site, const Encoded *encoded, ScoreVisitor *visit,
                  void *context);
