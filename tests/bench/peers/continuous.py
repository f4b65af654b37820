"""Families of real numbers in numpy. Most take one matrix product for each of EM's two steps."""
import numpy as np
from scipy.optimize import brentq
from scipy.special import betaln, digamma, gammaln, i0e, i1e, zeta

from numpy_em import LOG_2PI, Array, Linear, Model, products, symmetric, with_intercept

LARGEST_DF = 1e6


def root(score: Array, guess: float) -> float:
    return brentq(score, guess / 1e3, guess * 1e3)


class Exponential(Linear):
    features = staticmethod(with_intercept)

    def natural(self, rate: Array, **_: Array) -> Array:
        return np.log(rate), -rate

    def estimate(self, means: Array, model: Model) -> Model:
        return {"rate": 1 / means[1]}


class Gamma(Linear):
    def features(self, rows: Array) -> Array:
        return with_intercept(np.c_[rows, np.log(rows)])

    def natural(self, mean: Array, shape: Array, **_: Array) -> Array:
        return shape * np.log(shape / mean) - gammaln(shape), -shape / mean, shape - 1

    def estimate(self, means: Array, model: Model) -> Model:
        return {"mean": means[1], "shape": np.array([
            root(lambda a: np.log(a) - digamma(a) - gap, 0.5 / gap)
            for gap in np.log(means[1]) - means[2]])}


class Lognormal(Linear):
    def features(self, rows: Array) -> Array:
        return products(with_intercept(np.log(rows)))

    def natural(self, meanlog: Array, sdlog: Array, **_: Array) -> Array:
        return (-(meanlog / sdlog)**2 / 2 - np.log(sdlog) - LOG_2PI / 2, meanlog / sdlog**2 - 1,
                -0.5 / sdlog**2)

    def estimate(self, means: Array, model: Model) -> Model:
        return {"meanlog": means[1], "sdlog": np.sqrt(means[2] - means[1]**2)}


class Beta(Linear):
    def features(self, rows: Array) -> Array:
        return with_intercept(np.log(np.c_[rows, 1 - rows]))

    def natural(self, mean: Array, precision: Array, **_: Array) -> Array:
        a, b = precision * [mean, 1 - mean]
        return -betaln(a, b), a - 1, b - 1

    def estimate(self, means: Array, model: Model) -> Model:
        """One Newton step in the two shapes."""
        both = model["precision"]
        shapes = both * [model["mean"], 1 - model["mean"]]
        slope, curve = means[1:] - digamma(shapes) + digamma(both), zeta(2, shapes)
        shared = (slope / curve).sum(0) / (1 / zeta(2, both) - (1 / curve).sum(0))
        shapes += (slope + shared) / curve
        return {"mean": shapes[0] / shapes.sum(0), "precision": shapes.sum(0)}


class VonMises(Linear):
    def features(self, rows: Array) -> Array:
        return with_intercept(np.c_[np.cos(rows), np.sin(rows)])

    def natural(self, direction: Array, concentration: Array, **_: Array) -> Array:
        return (-np.log(i0e(concentration)) - concentration - LOG_2PI,
                concentration * np.cos(direction), concentration * np.sin(direction))

    def estimate(self, means: Array, model: Model) -> Model:
        return {"direction": np.arctan2(means[2], means[1]), "concentration": np.array([
            root(lambda kappa: i1e(kappa) / i0e(kappa) - length, length / (1 - length))
            for length in np.hypot(*means[1:])])}


class Normal(Linear):
    def features(self, rows: Array) -> Array:
        return products(with_intercept(rows))

    @staticmethod
    def distances(mean: Array, cov: Array) -> Array:
        """The squared Mahalanobis distance's coefficients on the features."""
        d = mean.shape[1]
        centring = np.concatenate([-mean[:, :, None], np.broadcast_to(np.eye(d), cov.shape)], 2)
        form = centring.mT @ np.linalg.solve(cov, centring) * (2 - np.eye(d + 1))
        return form[:, *np.triu_indices(d + 1)]

    def natural(self, mean: Array, cov: Array, **_: Array) -> Array:
        coefficients = self.distances(mean, cov)
        coefficients[:, 0] += np.linalg.slogdet(2 * np.pi * cov)[1]
        return -coefficients.T / 2

    @staticmethod
    def from_moments(moments: Array) -> Model:
        moments = moments / moments[:, :1, :1]
        return {"mean": moments[:, 0, 1:],
                "cov": moments[:, 1:, 1:] - moments[:, 1:, :1] * moments[:, :1, 1:]}

    def estimate(self, means: Array, model: Model) -> Model:
        return self.from_moments(symmetric(means.T))


class Student(Normal):
    def log_densities(self, model: Model) -> Array:
        d, df = model["mean"].shape[1], np.fmin(model["df"], LARGEST_DF)[:, None]
        self.spread = self.distances(model["mean"], model["scale"]) / df @ self.x + 1
        self.log_spread = np.log(self.spread)
        volume = np.linalg.slogdet(model["scale"])[1][:, None] + d * np.log(np.pi * df)
        return gammaln((df + d) / 2) - gammaln(df / 2) - volume / 2 - (df + d) / 2 * self.log_spread

    def maximise(self, posterior: Array, model: Model) -> Model:
        d, df = model["mean"].shape[1], np.fmin(model["df"], LARGEST_DF)
        sizes, sums = posterior.sum(1), (posterior / self.spread) @ self.x.T
        fitted, mean_weight = self.from_moments(symmetric(sums)), sums[:, 0] / sizes * (1 + d / df)
        gaps = (np.vecdot(posterior, self.log_spread) / sizes + mean_weight - 1
                + np.log(df / 2) - digamma((df + d) / 2))
        return {"mean": fitted["mean"], "scale": fitted["cov"] * mean_weight[:, None, None],
                "df": np.array([root(lambda v: np.log(v / 2) - digamma(v / 2) - gap, 1 / gap)
                                for gap in gaps])}


class Gapped(Linear):
    """Normal rows with missing cells, sorted by which cells they have."""

    def __init__(self, rows: Array) -> None:
        patterns, which = np.unique(~np.isnan(rows), axis=0, return_inverse=True)
        self.blocks = [(np.flatnonzero(seen), Normal(rows[which == i][:, seen]))
                       for i, seen in enumerate(patterns)]

    def log_densities(self, model: Model) -> Array:
        return np.hstack([block.log_densities({"mean": model["mean"][:, seen],
                                               "cov": model["cov"][:, seen][:, :, seen]})
                          for seen, block in self.blocks])

    def maximise(self, posterior: Array, model: Model) -> Model:
        """A whole row is expected to be a linear function of the cells that are seen."""
        mean, cov, end = model["mean"][:, :, None], model["cov"], 0
        moments = np.zeros((len(cov), cov.shape[1] + 1, cov.shape[1] + 1))
        for seen, block in self.blocks:
            begin, end = end, end + block.x.shape[1]
            sums = symmetric(posterior[:, begin:end] @ block.x.T)
            slopes = np.linalg.solve(cov[:, seen][:, :, seen], cov[:, seen]).mT
            fill = np.zeros((*moments.shape[:2], len(seen) + 1))
            fill[:, 0, 0] = 1
            fill[:, 1:] = np.concatenate([mean - slopes @ mean[:, seen], slopes], 2)
            moments += fill @ sums @ fill.mT
            moments[:, 1:, 1:] += sums[:, :1, :1] * (cov - slopes @ cov[:, seen])
        return Normal.from_moments(moments)


class Weibull(Linear):
    """A second column, if there is one, is 0 where the true value is larger."""

    def __init__(self, rows: Array) -> None:
        self.x = products(with_intercept(np.log(rows[:, :1])))
        self.exact = self.x[:2] * (rows[:, 1] if rows.shape[1] > 1 else 1)

    def log_densities(self, model: Model) -> Array:
        shape, shift = model["shape"], -model["shape"] * np.log(model["scale"])
        self.hazard = np.exp(np.c_[shift, shape] @ self.x[:2])
        return np.c_[np.log(shape) + shift, shape - 1] @ self.exact - self.hazard

    def maximise(self, posterior: Array, model: Model) -> Model:
        """The best scale for the old shape, then one Newton step along that ridge."""
        shape, (events, logs) = model["shape"], self.exact @ posterior.T
        hazard, first, second = self.x @ (posterior * self.hazard).T
        centre = first / hazard
        step = (1 / shape + logs / events - centre) / (1 / shape**2 + second / hazard - centre**2)
        shift = np.log(events / hazard) - shape * np.log(model["scale"]) - step * centre
        return {"shape": shape + step, "scale": np.exp(-shift / (shape + step))}
