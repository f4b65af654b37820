/* Random mixtures of any family, and data drawn from them. */
#pragma once

#include "base/random.h"
#include "fit/fit.h"
#include "model/family.h"

typedef struct {
    const Family *family;
    size_t structure;
    size_t k, rows;
    size_t columns; /* for families that take several */
    size_t levels;  /* the most that an item has */
    double size;    /* the most trials, and the scale of rates */
    double spread;  /* how far apart components tend to be: 1 overlaps, 4 hardly does */
    uint64_t seed;
    bool exposure; /* give one even to a family that would rather go without */
} Recipe;

/* Holds pointers into itself, so it is never copied. */
typedef struct {
    Schema schema;
    Model model;
    Mixture truth;
    Dataset data;
} Problem;

/* The columns and model of a recipe, with a `truth` of zeros and no data. */
Problem *problem_blank(Recipe recipe);

/* With a random truth, and data drawn from it. */
Problem *problem_new(Recipe recipe);

/* Replaces the data with fresh draws from `truth`. Equal rows are tallied. */
void problem_draw(Problem *problem, Recipe recipe);

void problem_free(Problem *problem);

/* How many covariance structures it has, or 1 if it has none. */
size_t count_structures(const Family *family);

/* The command line's defaults, for k components on one thread. */
FitOptions default_options(size_t k);

/* The n-th recipe of the search study, which cycles through the families. */
Recipe study_recipe(size_t number, size_t most_rows);

/* By how much EM beats our fit from the truth, and from the best of `starts` random starts that owe
 * nothing to the search's own. */
double lead_of_truth(const Problem *problem, const Summary *ours);
double lead_of_random_starts(const Problem *problem, const Summary *ours, size_t starts);
