"""Models with covariates, in numpy."""
import numpy as np

from numpy_em import (LOG_2PI, Array, BinaryItems, Linear, Model, log_factorial, products,
                      symmetric, with_intercept)

ONE_START_JITTER = 0.1


def solve(matrices: Array, vectors: Array) -> Array:
    return np.linalg.solve(matrices, vectors[..., None])[..., 0]


class Regression(Linear):
    """The response is the first column, and the others are covariates."""

    def __init__(self, rows: Array) -> None:
        self.y, self.x = rows[:, 0].astype(float), with_intercept(rows[:, 1:])
        self.pairs, self.xy = products(self.x), self.x * self.y

    def one_start(self, k: int) -> Model:
        """Scattered around the least-squares line."""
        line = np.linalg.solve(self.x @ self.x.T, self.x @ self.linked())
        jitter = np.random.default_rng(0).normal(0, ONE_START_JITTER, (k, len(line)))
        return {"weight": np.full(k, 1 / k), "coef": line + jitter,
                "cov": np.full((k, 1, 1), self.y.var())}


class PoissonRegression(Regression):
    def linked(self) -> Array:
        return np.log(self.y + 0.5)

    def log_densities(self, model: Model) -> Array:
        predictor = model["coef"] @ self.x
        self.means = np.exp(predictor)
        return predictor * self.y - self.means

    def maximise(self, posterior: Array, model: Model) -> Model:
        """One Newton step."""
        information = symmetric((posterior * self.means) @ self.pairs.T)
        score = posterior @ self.xy.T - information[:, 0]
        return {"coef": model["coef"] + solve(information, score)}

    def constant(self) -> float:
        return -log_factorial(self.y).sum()


class NormalRegression(Regression):
    def linked(self) -> Array:
        return self.y

    def log_densities(self, model: Model) -> Array:
        variance = model["cov"][:, 0]
        return (self.y - model["coef"] @ self.x)**2 / (-2 * variance) - np.log(variance) / 2

    def maximise(self, posterior: Array, model: Model) -> Model:
        squares, cross = symmetric(posterior @ self.pairs.T), posterior @ self.xy.T
        coef = solve(squares, cross)
        variance = (posterior @ self.y**2 - np.vecdot(coef, cross)) / squares[:, 0, 0]
        return {"coef": coef, "cov": variance[:, None, None]}

    def constant(self) -> float:
        return -len(self.y) * LOG_2PI / 2


class GatedItems(BinaryItems):
    """The weights are a multinomial logit on the first two columns."""

    def __init__(self, rows: Array) -> None:
        super().__init__(rows[:, 2:])
        self.z = with_intercept(rows[:, :2])
        self.pairs = products(self.z)

    def log_densities(self, model: Model) -> Array:
        logits = model["weight_coef"] @ self.z
        self.shares = np.exp(logits)
        sums = self.shares.sum(0)
        self.shares /= sums
        logits -= np.log(sums) + np.log(model["weight"])[:, None]  # which expect() adds
        return super().log_densities(model) + logits

    def maximise(self, posterior: Array, model: Model) -> Model:
        """One Newton step for the weights."""
        shares, coef = self.shares[1:], model["weight_coef"].copy()
        spread = shares[:, None] * (np.eye(len(shares))[:, :, None] - shares)
        information = symmetric(spread @ self.pairs.T).swapaxes(1, 2).reshape(coef[1:].size, -1)
        score = (posterior[1:] - shares) @ self.z.T
        coef[1:] += solve(information, score.ravel()).reshape(score.shape)
        return {"weight_coef": coef, **super().maximise(posterior, model)}
