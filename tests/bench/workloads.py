"""Simulated data sets, drawn by numpy from fixed seeds and kept in the cache."""
import gzip
import json
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from measure import settings
from numpy_em import Array, Model, to_lists


def cached(name: str, write: Callable[[Path], object]) -> Path:
    path = settings.cache / name
    if not path.exists():
        partial = path.with_name(f"partial-{os.getpid()}-{name}")
        write(partial)
        partial.rename(path)
    return path


def generator(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def counts_table(rows: int, rates: tuple[float, ...] = (0.1, 0.45, 0.8)) -> pl.DataFrame:
    random = generator("counts")
    trials = random.integers(20, 201, rows)
    successes = random.binomial(trials, random.choice(rates, rows))
    return pl.DataFrame({"id": np.arange(rows), "successes": successes, "trials": trials})


def counts(rows: int, form: str = "csv") -> Path:
    if form == "csv.gz":
        return gzipped(counts(rows))
    writer = {"csv": "write_csv", "json": "write_json", "jsonl": "write_ndjson"}[form]
    return cached(f"counts-{rows}.{form}", lambda path: getattr(counts_table(rows), writer)(path))


def gzipped(path: Path) -> Path:
    return cached(f"{path.name}.gz", lambda to: to.write_bytes(gzip.compress(path.read_bytes(), 1)))


def groups(count: int, rows: int) -> Path:
    def write(path: Path) -> None:
        keys = generator("groups").permutation(np.repeat(np.arange(count), rows))
        counts_table(count * rows, (0.3, 0.6)).select(
            pl.Series("group", keys), "successes", "trials").write_csv(path)
    return cached(f"groups-{count}x{rows}.csv", write)


class Drawn:
    """Keeps in files what a subclass gives: its `name`, `columns`, draw() and `start`."""

    @property
    def npy(self) -> Path:
        return cached(f"{self.name}.npy", lambda path: np.save(path, self.draw()))

    @property
    def csv(self) -> Path:
        def write(path: Path) -> None:
            columns = [values.astype(int) if (values == values.round()).all() else values
                       for values in np.load(self.npy).T]
            pl.DataFrame(columns, self.columns, orient="col", nan_to_null=True).write_csv(path)
        return cached(f"{self.name}.csv", write)

    @property
    def start_npz(self) -> Path:
        """The start as the peers read it."""
        path = settings.cache / f"{self.name}-start.npz"
        np.savez(path, **self.start)
        return path


@dataclass
class Workload(Drawn):
    """A mixture's rows, and a start for EM that is some iterations away from the maximum."""
    family: str
    rows: int
    k: int
    d: int = 1
    covariance: str = ""
    decimals: int | None = 6

    def __str__(self) -> str:
        columns = f" d={self.d}" if self.d > 1 or self.covariance else ""
        return f"{self.family} {self.covariance}".strip() + \
            f"{columns} K={self.k}, {self.rows:,} rows"

    @property
    def name(self) -> str:
        return f"{self.family}{self.covariance}-{self.rows}x{self.d}-k{self.k}-{self.decimals}"

    @property
    def columns(self) -> list[str]:
        named = {"binomial": ["successes", "trials"], "betabinomial": ["successes", "trials"],
                 "poisson": ["events", "exposure"]}
        return named.get(self.family, [f"x{j}" for j in range(self.d)])

    @property
    def options(self) -> list[str]:
        return ["-m", self.family, "-k", str(self.k),
                *(["--covariance", self.covariance] if self.covariance else []),
                *(["--exposure", "exposure"] if self.family == "poisson" else [])]

    @cached_property
    def truth(self) -> Model:
        random, k, d = generator(f"{self.family}{self.k}x{self.d}"), self.k, self.d
        spread = (np.arange(k) + 0.5) / k
        if self.family == "gaussian":
            roots = np.eye(d) + random.normal(0, 0.3 / np.sqrt(d), (k, d, d))
            cov = roots @ roots.transpose(0, 2, 1)
            own = {"mean": random.normal(0, 2.5, (k, d)) if d > 1 else 5.0 * np.arange(k)[:, None],
                   "cov": np.einsum("kii->ki", cov).copy() if self.covariance == "diag" else cov}
        else:
            own = {"binomial": {"p": spread},
                   "betabinomial": {"p": spread, "rho": np.full(k, 0.02)},
                   "poisson": {"rate": 1 + 30 * spread**2},
                   "negbinomial": {"mean": 1e3 * 1e3**spread, "dispersion": np.full(k, 0.2)},
                   "multinomial": {"probs": random.dirichlet(np.full(d, 4.0), k)},
                   "categorical": {"probs": random.uniform(0.15, 0.85, (k, d))}}[self.family]
        return {"weight": (1 + spread) / (1 + spread).sum(), **own}

    @cached_property
    def start(self) -> Model:
        """Each component a quarter of the way to the average one, and wider if it is Gaussian."""
        start = {name: 0.75 * values + 0.25 * values.mean(0) for name, values in self.truth.items()}
        if self.family == "negbinomial":
            start["mean"] = 1.3 * self.truth["mean"]
        if self.family == "gaussian":
            start["cov"] *= 30 if self.d > 1 else 4
        return start

    def draw_gaussian(self, random: np.random.Generator, source: Array) -> Array:
        rows = random.normal(size=(self.rows, self.d))
        for k, (mean, cov) in enumerate(zip(self.truth["mean"], self.truth["cov"])):
            root = np.linalg.cholesky(np.diag(cov) if cov.ndim == 1 else cov)
            rows[source == k] = rows[source == k] @ root.T + mean
        return rows if self.decimals is None else rows.round(self.decimals)

    def draw(self) -> Array:
        random, n = generator(self.name), self.rows
        source = random.choice(self.k, n, p=self.truth["weight"])
        if self.family == "gaussian":
            return self.draw_gaussian(random, source)
        own = {name: values[source] for name, values in self.truth.items()}
        if self.family == "binomial":
            trials = random.integers(20, 100001, n)
            return np.c_[random.binomial(trials, own["p"]), trials]
        if self.family == "betabinomial":
            trials, size = random.integers(20, 2001, n), 1 / own["rho"] - 1
            rates = random.beta(own["p"] * size, (1 - own["p"]) * size)
            return np.c_[random.binomial(trials, rates), trials]
        if self.family == "poisson":
            exposure = random.uniform(0.5, 5, n).round(6)
            return np.c_[random.poisson(own["rate"] * exposure), exposure]
        if self.family == "negbinomial":
            scale = own["mean"] * own["dispersion"]
            return np.c_[random.poisson(random.gamma(1 / own["dispersion"], scale))]
        if self.family == "multinomial":
            return random.multinomial(random.integers(20, 201, n), own["probs"])
        return (random.random((n, self.d)) < own["probs"]).astype(np.int8)

    @property
    def start_file(self) -> Path:
        """The start as emfit reads it."""
        values = to_lists(self.start)
        if self.covariance == "diag":
            values["cov"] = [np.diag(variances).tolist() for variances in values["cov"]]
        if self.family == "categorical":
            values["probs"] = [{name: {"0": 1 - p, "1": p} for name, p in zip(self.columns, probs)}
                               for probs in values["probs"]]
        return model_file(f"{self.name}-start", self.family, values)


def model_file(name: str, family: str, values: dict[str, list]) -> Path:
    components = [dict(zip(values, each)) for each in zip(*values.values())]
    path = settings.cache / f"{name}.json"
    path.write_text(json.dumps({"model": family, "components": components}))
    return path


COUNTS_MODEL = {"weight": [0.3, 0.3, 0.4], "p": [0.1, 0.45, 0.8]}

# Each with the ratio that an iteration must reach.
GAUSSIANS = [(Workload("gaussian", 2_000_000, 3, 1, "diag"), 10),
             (Workload("gaussian", 500_000, 16, 16, "diag"), 5),
             (Workload("gaussian", 500_000, 8, 8, "full"), 10),
             (Workload("gaussian", 100_000, 8, 32, "full"), 10)]
DISCRETE = [(Workload("binomial", 1_000_000, 4), 12),
            (Workload("categorical", 200_000, 4, 20), 5),
            (Workload("poisson", 1_000_000, 4), 10),
            (Workload("multinomial", 500_000, 4, 6), 10),
            (Workload("negbinomial", 500_000, 3), 10),
            (Workload("betabinomial", 500_000, 3), 10)]
