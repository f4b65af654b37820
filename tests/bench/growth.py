"""Time and memory when one size of the job grows tenfold, and on keys that strain a hash table."""
from collections.abc import Callable

import numpy as np
import polars as pl

from iteration import plain_em
from measure import Command, duration, emfit, measure, row, table, verdict, wanted
from numpy_em import Array
from workloads import Workload, cached, counts, generator, groups

KEYS = 1_000_000
FIXED_WORK = ["--starts", 1, "--plain", "--tol", 0, "--max-iter", 10]


def answers(levels: int) -> Command:
    def draw() -> pl.DataFrame:
        return pl.DataFrame(generator("levels").integers(0, levels, (100 * levels, 3)), list("abc"))
    path = cached(f"levels-{levels}.csv", lambda to: draw().write_csv(to))
    return emfit(path, "-m", "categorical", "-c", "a,b,c", *FIXED_WORK)


def keys(name: str, values: Array) -> Command:
    path = cached(f"keys-{name}.csv", lambda to: pl.DataFrame({"x": values}).write_csv(to))
    return emfit(path, "-m", "poisson", "-k", 1, *FIXED_WORK)


def random_keys(top: int) -> Array:
    """Two million rows on 50,000 distinct values."""
    random = generator("keys")
    return random.choice(random.integers(0, top, 50_000), 2 * KEYS)


TENFOLD: list[tuple[str, int, Callable[[int], Command]]] = [
    ("rows of counts", 1_000_000, lambda n: emfit(counts(n), "-k", 3)),
    ("Gaussian rows", 200_000, lambda n: emfit(Workload("gaussian", n, 3, 3, "full").csv,
                                               "-m", "gaussian", "-k", 3)),
    ("Gaussian columns, diag", 30, lambda d: plain_em(Workload("gaussian", 20_000, 3, d, "diag"),
                                                      10)),
    ("categorical items", 500, lambda d: plain_em(Workload("categorical", 2000, 3, d), 10)),
    ("groups", 10_000, lambda n: emfit(groups(n, 30), "--by", "group", "-f", "csv")),
    ("levels, with 100 rows each", 1000, answers),
]

AWKWARD: list[tuple[str, Callable[[], Command], Callable[[], Command]]] = [
    ("one count of 10^15", lambda: keys("small", random_keys(100)),
     lambda: keys("huge", np.append(random_keys(100), 10**15))),
    ("keys 2^20 apart", lambda: keys("random", random_keys(50_000 << 20)),
     lambda: keys("spaced", random_keys(50_000) << 20)),
]


def compare(name: str, usual: Command, strained: Command, limit: float) -> None:
    before, after = measure(usual, budget=0.3), measure(strained, budget=0.3)
    slower, larger = after.seconds / before.seconds, after.megabytes / before.megabytes
    row(name, f"{duration(before.seconds)} to {duration(after.seconds)}",
        verdict(f"{slower:.1f}×", slower <= limit),
        f"{before.megabytes:.0f} to {after.megabytes:.0f} MB",
        verdict(f"{larger:.1f}×", larger <= limit))


def run() -> None:
    table("Growth", "change", "time", "ratio", "memory", "ratio")
    for name, size, command in TENFOLD:
        if wanted(name):
            compare(f"{name}: {size:,} to {10 * size:,}", command(size), command(10 * size), 15)
    for name, usual, strained in AWKWARD:
        if wanted(name):
            compare(name, usual(), strained(), 2)
