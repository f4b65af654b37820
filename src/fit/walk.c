#include "fit/walk.h"

#include <math.h>

Walk walk_new(const Binding *binding, size_t k, int threads) {
    return (Walk){pass_new(binding, k, threads), point_new(binding->model, k),
                  point_new(binding->model, k), point_new(binding->model, k)};
}

void walk_free(Walk *walk) {
    pass_free(&walk->pass);
    point_free(&walk->here);
    point_free(&walk->trial);
    point_free(&walk->probe);
}

void walk_begin(Walk *walk, const Mixture *start) {
    mixture_assign(&walk->trial.at, start);
    point_expect(&walk->trial, &walk->pass);
    walk_accept(walk);
}

double walk_try(Walk *walk) {
    point_expect(&walk->trial, &walk->pass);
    double rise = walk->trial.objective - walk->here.objective;
    if (isnan(rise))
        return -INFINITY;
    return rise < 0 && rise >= -point_noise(&walk->here, &walk->pass) ? 0 : rise;
}

void walk_accept(Walk *walk) {
    Point left = walk->here;
    walk->here = walk->trial;
    walk->trial = left;
    point_maximise(&walk->here, &walk->pass);
}

bool walk_em(Walk *walk) {
    mixture_assign(&walk->trial.at, &walk->here.em);
    if (walk_try(walk) < 0)
        return false;
    walk_accept(walk);
    return true;
}
