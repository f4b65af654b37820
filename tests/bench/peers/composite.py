"""Models that are put together from families, in numpy."""
import numpy as np

from continuous import Normal
from numpy_em import Array, BinaryItems, Linear, Model, Poisson


class Parts(Linear):
    """Three normal columns, then items."""

    def __init__(self, rows: Array) -> None:
        self.normal, self.items = Normal(rows[:, :3]), BinaryItems(rows[:, 3:])

    def log_densities(self, model: Model) -> Array:
        return self.normal.log_densities(model) + self.items.log_densities(model)

    def maximise(self, posterior: Array, model: Model) -> Model:
        return self.normal.maximise(posterior, model) | self.items.maximise(posterior, model)


class Beside(Linear):
    """A first component with no parameters and the log density `fixed`, beside a `family`."""

    def log_densities(self, model: Model) -> Array:
        return np.vstack([self.fixed, self.family.log_densities(model)])

    def maximise(self, posterior: Array, model: Model) -> Model:
        return self.family.maximise(posterior[1:], model)

    def constant(self) -> float:
        return self.family.constant()


class ZeroAndPoisson(Beside):
    def __init__(self, rows: Array) -> None:
        self.fixed, self.family = np.where(rows[:, 0] == 0, 0, -np.inf), Poisson(rows)


class UniformAndNormal(Beside):
    def __init__(self, rows: Array) -> None:
        self.fixed, self.family = np.full(len(rows), -np.log(np.ptp(rows, 0)).sum()), Normal(rows)
