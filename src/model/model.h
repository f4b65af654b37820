/* A formula applied to a file's columns. A component's log density is the sum of the terms that
 * cover it. Every component has the same slots: its weight, then each term's parameters. */
#pragma once

#include "model/formula.h"
#include "model/param.h"

enum {
    MAX_COMPONENTS = 1000,
    MAX_MODEL_VALUES = 10000000, /* numbers in all components together */
    MAX_PRIOR_VALUES = 2,
};

typedef struct {
    bool given; /* --prior */
    double values[MAX_PRIOR_VALUES];
    double weight_shape; /* --weight-prior, or 0 for none */
} Prior;

typedef struct Steps Steps;
typedef struct Univariate Univariate;
typedef struct Constraint Constraint;

/* One family on some of a row's values, in some of the components. */
struct Term {
    const Family *family;
    const Steps *steps;
    size_t structure; /* an index in family->structures */
    Prior prior;

    size_t first; /* the component that it covers, */
    bool onward;  /* and whether it covers all later ones too */
    bool main;    /* of its part's alternatives, it is the one that places the rows */

    size_t part;
    InputShape input; /* that of the whole part, which sets the form of its values */
    /* A one-number family has a term for each of its part's columns. They stand together. */
    size_t copy, copies;
    size_t n_columns;
    char *const *columns; /* [n_columns] */
    const Names *levels;  /* [n_columns], or NULL */
    size_t place, width;  /* its values within a row */
    double period;        /* of angles */
    /* It may read more, from `extra_place` on: an upper bound, and then covariates. */
    bool censored;
    const Design *design; /* or NULL */
    size_t extra_place, extra_width;

    size_t n_params;
    Param *params;       /* in the family's order */
    size_t offset, size; /* their slots */
};

/* A slot whose values are multiples of one another across the components. */
typedef struct {
    bool tied;
    size_t leader;        /* the component that the others follow */
    const double *ratios; /* [k], or NULL if all are equal */
} Tie;

#define EVERY_COMPONENT SIZE_MAX

/* A value that is not estimated. */
typedef struct {
    size_t slot;
    size_t component; /* from 0, or EVERY_COMPONENT */
    double value;     /* or NAN to hold it at its start */
} Hold;

/* `schema` must outlive it. */
typedef struct {
    Formula formula;
    const Schema *schema;
    size_t structure; /* --covariance: an index in the structures of the families that have any */
    Prior prior;

    /* Set by model_init(). */
    char *name;
    size_t n_terms;
    Term *terms;
    size_t n_params;
    Param *params;      /* the weight, and then every term's */
    Param *weight_coef; /* the last of them, if the weights have covariates; or NULL */
    size_t size;        /* slots in a component */
    size_t width;       /* values in a row */
    Tie *ties;          /* [size], or NULL if there are none */

    /* Set by model_constrain(). */
    size_t n_constraints;
    const Constraint *constraints;
    size_t n_holds;
    Hold *holds;
} Model;

/* Lays out the terms and parameters, given the first four fields. The rest are overwritten, so a
 * copy of a model can be changed and laid out anew. */
void model_init(Model *model);

/* A copy of just what model_init() is given. */
Model model_unlaid(const Model *model);

/* Leaves the first four fields. */
void model_free(Model *model);

/* Refuses a family that cannot take the schema's kind of rows. */
MUST_USE bool model_check_terms(const Model *model, Error *error);

/* Refuses k components past MAX_COMPONENTS or MAX_MODEL_VALUES. Call it before making a Mixture. */
MUST_USE bool model_check_size(const Model *model, size_t k, Error *error);

/* Where a row has the covariates of a design. */
size_t model_design_place(const Model *model, DesignId id);

static inline bool model_has_prior(const Model *model) {
    return model->prior.given || model->prior.weight_shape > 0;
}

/* The name of its covariance structure, or NULL if no family has any. */
const char *model_structure_name(const Model *model);

const Param *model_param_at(const Model *model, size_t slot);

/* Ties one slot of `param`. */
void model_tie(Model *model, Param *param, size_t slot, Tie tie);

static inline bool term_covers(const Term *term, size_t k) {
    return k == term->first || (term->onward && k > term->first);
}

/* The first component that has the parameter. Its weight_coef is 0 by definition. */
static inline size_t param_first(const Param *param) {
    return param->term ? param->term->first : param->design != NULL;
}

static inline bool param_covers(const Param *param, size_t k) {
    return param->term ? term_covers(param->term, k) : k >= param_first(param);
}

/* One past the last of k components that it covers. */
static inline size_t term_end(const Term *term, size_t k) {
    return term->onward ? k : term->first + 1;
}

/* These read a term's own row, which is its values and then its extras. */
static inline double term_size_of(const Term *term, const double *row) {
    return term->width > 1 ? row[1] : 1;
}

static inline double term_upper(const Term *term, const double *row) {
    return row[term->censored ? term->width : 0];
}

static inline bool term_is_interval(const Term *term, const double *row) {
    return term->censored && term_upper(term, row) != row[0];
}

static inline const double *term_covariates(const Term *term, const double *row) {
    return row + term->width + term->censored;
}

/* The parameter that says where a component lies, or NULL if the family has none. */
const Param *term_centre(const Term *term);

/* The family of component k, in the first part that has alternatives, if any has. */
const Family *model_family_of(const Model *model, size_t k);

/* The first main term: in most models, the only term. */
const Term *model_main_term(const Model *model);
