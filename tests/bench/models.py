"""Workloads of the models that go beyond one family over whole, exact rows."""
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from measure import emfit, execute, scratch
from numpy_em import Array, Model
from workloads import Drawn, generator

Random = np.random.Generator
COVARIATES = "x1,x2,x3,x4,x5"
ITEMS = ",".join(f"q{j}" for j in range(12))


def numbers(value: Any) -> Any:
    """An object's values. An item of emfit's has two levels, and the peer wants the second."""
    if not isinstance(value, dict):
        return value
    return value["1"] if set(value) == {"0", "1"} else list(map(numbers, value.values()))


def fitted_model(fit: dict[str, Any]) -> Model:
    """emfit's JSON as the peers hold a model, with any component that has no parameters first."""
    components = sorted(fit["components"], key=lambda c: c.get("family") not in ("zero", "uniform"))
    for component in components:
        for part in component.pop("parts", []):
            component.update(part)
    return {name: np.array([numbers(each[name]) for each in components if name in each], float)
            for name, value in components[-1].items() if not isinstance(value, str)}


@dataclass
class Example(Drawn):
    family: str  # as peers/families.py knows it
    header: str
    words: str
    sample: Callable[[Random, Array], Array]  # given each row's component
    rows: int = 500_000
    k: int = 3

    def __str__(self) -> str:
        return f"{self.family} K={self.k}, {self.rows:,} rows"

    @property
    def name(self) -> str:
        return f"{self.family.replace(' ', '-')}-{self.rows}-k{self.k}"

    @property
    def columns(self) -> list[str]:
        return self.header.split(",")

    @property
    def options(self) -> list[str]:
        return [*self.words.split(), "-k", str(self.k)]

    def draw(self) -> Array:
        random = generator(self.name)
        return np.c_[self.sample(random, random.integers(self.k, size=self.rows))].round(9)

    @cached_property
    def start_file(self) -> Path:
        """Wherever two iterations from one of emfit's own starts end."""
        path = scratch(f"{self.name}-start")
        execute(emfit(self.csv, *self.options, "--starts", 1, "--max-iter", 2, "--save", path))
        return path

    @property
    def start(self) -> Model:
        return fitted_model(json.loads(self.start_file.read_text()))


def line(random: Random, source: Array, respond: Callable[[Array], Array]) -> Array:
    x = random.normal(size=(len(source), 5))
    slopes = random.normal(0, 0.3, (source.max() + 1, 5))
    return np.c_[respond(0.5 + source + np.vecdot(x, slopes[source])), x]


def cloud(random: Random, source: Array, d: int, stretch: Array = 1) -> Array:
    centres = random.normal(0, 2, (source.max() + 1, d))
    return centres[source] + random.normal(size=(len(source), d)) * stretch


def answers(random: Random, source: Array) -> Array:
    return random.random((len(source), 12)) < random.uniform(0.15, 0.85, (4, 12))[source]


def gated(random: Random, source: Array) -> Array:
    """Normal covariates with a centre for each class make the weights a logit."""
    return np.c_[cloud(random, source, 2, 3), answers(random, source)]


def gapped(random: Random, source: Array) -> Array:
    rows = cloud(random, source, 5)
    rows[:, 1:][random.random((len(rows), 4)) < 0.1] = np.nan
    return rows


def lifetimes(random: Random, source: Array) -> Array:
    return 3.0**source * random.weibull(2.5, len(source))


def censored(random: Random, source: Array) -> Array:
    life, watched = lifetimes(random, source), random.uniform(0.1, 12, len(source))
    return np.c_[np.minimum(life, watched), life <= watched]


def bags(random: Random, source: Array) -> Array:
    shares = random.gamma(random.uniform(1, 8, (source.max() + 1, 6))[source])
    return random.multinomial(random.integers(20, 201, len(source)),
                              shares / shares.sum(1, keepdims=True))


def claims(random: Random, source: Array) -> Array:
    exposure = random.uniform(0.5, 5, len(source))
    return np.c_[random.poisson(source**2 * exposure), exposure]


def noisy(random: Random, source: Array) -> Array:
    return np.where(source[:, None], cloud(random, source, 2),
                    random.uniform(-10, 10, (len(source), 2)))


def single(family: str, sample: Callable[[Random, Array], Array]) -> Example:
    return Example(family, "x", f"-m {family}", sample)


REGRESSIONS = [
    Example(f"{family} regression", f"y,{COVARIATES}",
            f"-m {family} -c y --covariates {COVARIATES}", sample, 100_000)
    for family, sample in [("poisson", lambda r, s: line(r, s, lambda at: r.poisson(np.exp(at)))),
                           ("gaussian", lambda r, s: line(r, s, lambda at: r.normal(at, 0.5)))]]

# Each with the ratio that an iteration must reach.
EXAMPLES = [*((example, 8) for example in REGRESSIONS), *((example, 5) for example in [
    Example("classes with weight covariates", f"u,v,{ITEMS}",
            f"-m categorical -c {ITEMS} --weight-covariates u,v", gated, 20_000, 4),
    single("exponential", lambda r, s: r.exponential(8.0**s)),
    single("gamma", lambda r, s: r.gamma(6, 3.0**s)),
    single("lognormal", lambda r, s: r.lognormal(s, 0.4)),
    single("weibull", lifetimes),
    single("beta", lambda r, s: r.beta(4 + 6 * s, 16 - 6 * s)),
    single("vonmises", lambda r, s: r.vonmises(2.0 * s - 2, 4)),
    Example("multivariate t", "a,b,c,d", "-m t",
            lambda r, s: cloud(r, s, 4, np.sqrt(5 / r.chisquare(5, (len(s), 1))))),
    Example("dirichletmultinomial", "a,b,c,d,e,f", "-m dirichletmultinomial", bags),
    Example("zero+poisson", "y,years", "-m zero+poisson -c y --exposure years", claims),
    Example("uniform+gaussian", "a,b", "-m uniform+gaussian", noisy),
    Example("gaussian with missing cells", "a,b,c,d,e", "-m gaussian", gapped),
    Example("gaussian and categorical parts", f"a,b,c,{ITEMS}",
            f"--part gaussian:a,b,c --part categorical:{ITEMS}",
            lambda r, s: np.c_[cloud(r, s, 3), answers(r, s)]),
    Example("censored weibull", "days,died", "-m weibull -c days --event died", censored)])]
