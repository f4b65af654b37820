#include "family/table.h"

#include "base/text.h"

/* Each row names the Family that one file of this folder defines. */
#define EVERY_FAMILY(ROW)                                                                          \
    ROW(BINOMIAL)                                                                                  \
    ROW(BETABINOMIAL)                                                                              \
    ROW(POISSON)                                                                                   \
    ROW(NEGBINOMIAL)                                                                               \
    ROW(MULTINOMIAL)                                                                               \
    ROW(DIRICHLETMULTINOMIAL)                                                                      \
    ROW(CATEGORICAL)                                                                               \
    ROW(GAUSSIAN)                                                                                  \
    ROW(STUDENT_T)                                                                                 \
    ROW(EXPONENTIAL)                                                                               \
    ROW(GAMMA)                                                                                     \
    ROW(LOGNORMAL)                                                                                 \
    ROW(WEIBULL)                                                                                   \
    ROW(BETA)                                                                                      \
    ROW(VONMISES)                                                                                  \
    ROW(ZERO)                                                                                      \
    ROW(UNIFORM)

#define DECLARE(family) extern const Family family;
#define ADDRESS(family) &(family),

EVERY_FAMILY(DECLARE)

const Family *const FAMILIES[] = {EVERY_FAMILY(ADDRESS)};
const size_t N_FAMILIES = sizeof FAMILIES / sizeof(const Family *);

const Family *family_named(const char *name) {
    for (size_t i = 0; i < N_FAMILIES; i++)
        if (text_is(span_of(name), FAMILIES[i]->name))
            return FAMILIES[i];
    return NULL;
}
