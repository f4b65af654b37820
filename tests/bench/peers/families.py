"""Binds rows to the numpy form of a family, tallied where emfit would tally them."""
import numpy as np

from gaussian import Gaussian
from numpy_em import Array, BinaryItems, Binomial, Family, Multinomial, Poisson
from overdispersed import BetaBinomial, NegativeBinomial

FAMILIES = {"binomial": Binomial, "betabinomial": BetaBinomial, "poisson": Poisson,
            "negbinomial": NegativeBinomial, "multinomial": Multinomial,
            "categorical": BinaryItems, "gaussian": Gaussian}


def bind(family: str, rows: Array) -> Family:
    if family not in ("betabinomial", "negbinomial"):
        return FAMILIES[family](rows, None)
    distinct, freq = np.unique(rows, axis=0, return_counts=True)
    return FAMILIES[family](distinct, freq.astype(float))
