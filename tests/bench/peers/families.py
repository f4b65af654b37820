"""Binds rows to the numpy form of a family, tallied where emfit would tally them."""
import numpy as np

import composite
import continuous
import regression
from gaussian import Gaussian
from numpy_em import Array, BinaryItems, Binomial, Family, Multinomial, Poisson, SparseMultinomial
from overdispersed import BetaBinomial, DirichletMultinomial, NegativeBinomial

FAMILIES = {"binomial": Binomial, "betabinomial": BetaBinomial, "poisson": Poisson,
            "negbinomial": NegativeBinomial, "multinomial": Multinomial,
            "categorical": BinaryItems, "gaussian": Gaussian, "documents": SparseMultinomial,
            "dirichletmultinomial": DirichletMultinomial, "exponential": continuous.Exponential,
            "gamma": continuous.Gamma, "lognormal": continuous.Lognormal, "beta": continuous.Beta,
            "weibull": continuous.Weibull, "censored weibull": continuous.Weibull,
            "vonmises": continuous.VonMises, "multivariate t": continuous.Student,
            "gaussian with missing cells": continuous.Gapped,
            "gaussian and categorical parts": composite.Parts,
            "poisson regression": regression.PoissonRegression,
            "gaussian regression": regression.NormalRegression,
            "classes with weight covariates": regression.GatedItems,
            "zero+poisson": composite.ZeroAndPoisson,
            "uniform+gaussian": composite.UniformAndNormal}


def bind(family: str, rows: Array) -> Family:
    if family not in ("betabinomial", "negbinomial"):
        return FAMILIES[family](rows)
    distinct, freq = np.unique(rows, axis=0, return_counts=True)
    return FAMILIES[family](distinct, freq.astype(float))
