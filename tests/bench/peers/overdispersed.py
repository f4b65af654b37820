"""The overdispersed families in numpy, with special functions only at distinct values."""
import numpy as np
from scipy.special import digamma, gammaln, zeta

from numpy_em import Array, Binomial, Model, Multinomial, log_factorial, total

NEWTON_STEPS = 50
NEWTON_TOLERANCE = 1e-6


class NegativeBinomial:
    """The rows are distinct counts."""

    def __init__(self, rows: Array, freq: Array) -> None:
        self.x = rows[:, 0].astype(float)
        self.freq = freq

    def log_densities(self, model: Model) -> Array:
        mean, size = model["mean"][:, None], 1 / model["dispersion"][:, None]
        return (gammaln(self.x + size) + self.x * np.log(mean / (mean + size))
                + (size * np.log(size / (mean + size)) - gammaln(size)))

    def best_size(self, share: Array, mean: float, size: float) -> float:
        """The secant method on the score in log size, which needs no trigamma."""
        def score(at: float) -> float:
            return share @ digamma(self.x + at) - digamma(at) - np.log1p(mean / at)

        step, before = 0.01, score(size)
        for _ in range(NEWTON_STEPS):
            size *= np.exp(step)
            if abs(step) < NEWTON_TOLERANCE:
                break
            now = score(size)
            step, before = np.clip(step * now / (before - now), -1, 1), now
        return size

    def maximise(self, posterior: Array, model: Model) -> Model:
        shares = posterior / posterior.sum(1, keepdims=True)
        means = shares @ self.x
        sizes = [self.best_size(*each) for each in zip(shares, means, 1 / model["dispersion"])]
        return {"mean": means, "dispersion": 1 / np.array(sizes)}

    def constant(self) -> float:
        return -total(log_factorial(self.x), self.freq)


class BetaBinomial(Binomial):
    def __init__(self, rows: Array, freq: Array) -> None:
        super().__init__(rows, freq)
        self.tallies = [np.unique(counts, return_inverse=True)
                        for counts in (*self.x, self.x.sum(0))]

    @staticmethod
    def shapes(model: Model) -> Array:
        return np.array([model["p"], 1 - model["p"]]) * (1 / model["rho"] - 1)

    def log_densities(self, model: Model) -> Array:
        alpha, beta = self.shapes(model)[:, :, None]
        a, b, both = ((gammaln(values + shape) - gammaln(shape)).take(places, axis=1) for
                      shape, (values, places) in zip((alpha, beta, alpha + beta), self.tallies))
        return a + b - both

    def best_shapes(self, posterior: Array, shapes: Array) -> Array:
        counted = [(values, np.bincount(places, posterior)) for values, places in self.tallies]
        for _ in range(NEWTON_STEPS):
            terms = list(zip((*shapes, shapes.sum()), counted))
            slope = np.array([w @ (digamma(x + at) - digamma(at)) for at, (x, w) in terms])
            curve = np.array([w @ (zeta(2, x + at) - zeta(2, at)) for at, (x, w) in terms])
            step = np.linalg.solve(np.diag(curve[:2]) - curve[2], slope[2] - slope[:2]) / shapes
            shapes = shapes * (1 + step / max(1, 2 * np.abs(step).max()))
            if np.abs(step).max() < NEWTON_TOLERANCE:
                break
        return shapes

    def maximise(self, posterior: Array, model: Model) -> Model:
        alpha, beta = np.array([self.best_shapes(*each)
                                for each in zip(posterior, self.shapes(model).T)]).T
        return {"p": alpha / (alpha + beta), "rho": 1 / (alpha + beta + 1)}


class DirichletMultinomial(Multinomial):
    def __init__(self, rows: Array) -> None:
        super().__init__(rows)
        self.counts = [*self.x.astype(int), self.x.sum(0).astype(int)]
        self.values = np.arange(self.counts[-1].max() + 1)

    def rising(self, function: Array, model: Model) -> tuple[Array, Array]:
        """The shapes, and the function's rise from each shape and from their sum, by count."""
        shapes = model["probs"].T * (1 / model["rho"] - 1)
        start = np.vstack([shapes, shapes.sum(0)])[:, :, None]
        return shapes, function(start + self.values) - function(start)

    def log_densities(self, model: Model) -> Array:
        tables = self.rising(gammaln, model)[1]
        tables[-1] *= -1
        return sum(table.take(counts, axis=1) for table, counts in zip(tables, self.counts))

    def maximise(self, posterior: Array, model: Model) -> Model:
        """One step of Minka's fixed point."""
        shapes, tables = self.rising(digamma, model)
        sums = np.vecdot(tables, [[np.bincount(counts, share, len(self.values))
                                   for share in posterior] for counts in self.counts])
        shapes = shapes * sums[:-1] / sums[-1]
        return {"probs": (shapes / shapes.sum(0)).T, "rho": 1 / (shapes.sum(0) + 1)}
