"""EM in vectorised numpy, for families whose log density is linear in a row's features.

Arrays hold one component or feature a row and one observation a column, which is the faster way
round. A model is a dictionary of arrays, named as emfit names them, with one component a row.
"""
import math
from typing import Any, Protocol

import numpy as np

Array = Any
Model = dict[str, Array]
TINY = 1e-300
LOG_2PI = math.log(2 * math.pi)


class Family(Protocol):
    freq: Array | None

    def log_densities(self, model: Model) -> Array:
        """Leaves out what constant() gives."""

    def maximise(self, posterior: Array, model: Model) -> Model:
        """All but the weights."""

    def constant(self) -> float:
        """The part of the log-likelihood that no parameter changes."""


def log_factorial(counts: Array) -> Array:
    values, places = np.unique(counts, return_inverse=True)
    return np.array([math.lgamma(value + 1) for value in values])[places].reshape(counts.shape)


def total(values: Array, freq: Array | None) -> float:
    return float(values.sum() if freq is None else values @ freq)


def products(x: Array) -> Array:
    """Each pair of rows multiplied, so that a weighted sum of squares is a matrix product."""
    first, second = np.triu_indices(len(x))
    return x[first] * x[second]


def symmetric(sums: Array) -> Array:
    """The matrices that sums of products() stand for."""
    size = int(np.sqrt(2 * sums.shape[-1]))
    first, second = np.triu_indices(size)
    matrices = np.empty((*sums.shape[:-1], size, size))
    matrices[..., first, second] = matrices[..., second, first] = sums
    return matrices


def with_intercept(rows: Array) -> Array:
    return np.vstack([np.ones(len(rows)), rows.T])


class Linear:
    """The log density is natural(model) times the features, the first of which is 1."""
    freq = None

    def __init__(self, rows: Array) -> None:
        self.x = self.features(rows)

    def log_densities(self, model: Model) -> Array:
        return np.array(self.natural(**model)).T @ self.x

    def maximise(self, posterior: Array, model: Model) -> Model:
        sums = self.x @ posterior.T
        return self.estimate(sums / sums[0], model)

    def constant(self) -> float:
        return 0


class Multinomial:
    def __init__(self, rows: Array, freq: Array | None = None) -> None:
        self.x = np.ascontiguousarray(rows.T, dtype=float)
        self.freq = freq

    def log_densities(self, model: Model) -> Array:
        return np.log(model["probs"] + TINY) @ self.x

    def maximise(self, posterior: Array, model: Model) -> Model:
        counts = posterior @ self.x.T
        return {"probs": counts / counts.sum(1, keepdims=True)}

    def constant(self) -> float:
        return total(log_factorial(self.x.sum(0)) - log_factorial(self.x).sum(0), self.freq)


class SparseMultinomial(Multinomial):
    def __init__(self, rows: Array) -> None:
        from scipy.sparse import csr_array
        self.x, self.freq = csr_array(rows).astype(float).T, None

    def constant(self) -> float:
        return log_factorial(self.x.sum(0)).sum() - log_factorial(self.x.data).sum()


class Binomial(Multinomial):
    def __init__(self, rows: Array, freq: Array | None = None) -> None:
        super().__init__(np.stack([rows[:, 0], rows[:, 1] - rows[:, 0]]).T, freq)

    def log_densities(self, model: Model) -> Array:
        return super().log_densities({"probs": np.array([model["p"], 1 - model["p"]]).T})

    def maximise(self, posterior: Array, model: Model) -> Model:
        return {"p": super().maximise(posterior, model)["probs"][:, 0]}


class Poisson(Multinomial):
    """A row is a count and its exposure."""

    def log_densities(self, model: Model) -> Array:
        return np.array([np.log(model["rate"]), -model["rate"]]).T @ self.x

    def maximise(self, posterior: Array, model: Model) -> Model:
        events, exposure = self.x @ posterior.T
        return {"rate": events / exposure}

    def constant(self) -> float:
        return total(self.x[0] * np.log(self.x[1]) - log_factorial(self.x[0]), self.freq)


class BinaryItems(Multinomial):
    """`probs` holds each item's chance of a 1."""

    def log_densities(self, model: Model) -> Array:
        log_no = np.log(1 - model["probs"] + TINY)
        densities = (np.log(model["probs"] + TINY) - log_no) @ self.x
        densities += log_no.sum(1, keepdims=True)
        return densities

    def maximise(self, posterior: Array, model: Model) -> Model:
        return {"probs": posterior @ self.x.T / posterior.sum(1, keepdims=True)}

    def constant(self) -> float:
        return 0


def expect(family: Family, model: Model) -> tuple[Array, Array]:
    """The posteriors, and each row's log-likelihood less its constant."""
    tile = family.log_densities(model)
    tile += np.log(model["weight"])[:, None]
    top = tile.max(0)
    tile -= top
    np.exp(tile, out=tile)
    sums = tile.sum(0)
    tile /= sums
    return tile, top + np.log(sums)


def loglik(family: Family, model: Model) -> float:
    return total(expect(family, model)[1], family.freq) + family.constant()


def em(family: Family, model: Model, iterations: int = 10000, gain: float = 1e-6) -> Model:
    before = -math.inf
    for _ in range(iterations):
        posterior, rows = expect(family, model)
        now = total(rows, family.freq)
        if now - before < gain:
            break
        before = now
        if family.freq is not None:
            posterior *= family.freq
        sizes = posterior.sum(1)
        model = {"weight": sizes / sizes.sum(), **family.maximise(posterior, model)}
    return model


def to_lists(model: Model) -> dict[str, list]:
    return {name: values.tolist() for name, values in model.items()}


def from_lists(model: dict[str, list]) -> Model:
    return {name: np.array(values, dtype=float) for name, values in model.items()}
