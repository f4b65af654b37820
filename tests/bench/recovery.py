"""Whether the default fit finds simulated groups, beside scikit-learn and mclust."""
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from measure import emfit, execute, remembered, row, settings, table, verdict
from numpy_em import Array
from rivals import present, program

# The constants of the evidence were chosen on problems numbered below 1000.
FIRST, COUNT = 1000, 600
SHAPES_COUNT = 200  # each takes fourteen times the fits
MOST_K = 5
MOST_SPLIT = 0.03
OUTLIER = -1


@dataclass
class Problem:
    path: Path
    k: int
    gap: int
    rows: int
    columns: int
    units: str
    flaw: str
    truth: Array


def centres(random: np.random.Generator, k: int, columns: int, gap: int) -> Array:
    """The nearest two are `gap` apart. In half the problems only two columns tell them apart."""
    points = random.normal(size=(k, columns))
    if columns == 1:
        points = np.arange(k, dtype=float)[:, None]
    elif random.integers(2):
        points[:, 2:] = 0
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    return points * gap / apart[apart > 0].min() if k > 1 else points


def draw(number: int) -> Problem:
    """In half the problems each group has a shape of its own, and in the rest all are round."""
    random = np.random.default_rng(number)
    k, gap = int(random.choice([1, 2, 2, 3])), int(random.integers(2, 6))
    rows, columns = (int(random.choice(among)) for among in ([50, 100, 300, 1000], [1, 2, 5, 10]))
    units, flaw = random.choice(["like", "unlike"]), random.choice(["clean", "outliers", "rounded"])
    truth = random.choice(k, rows, p=random.dirichlet(np.full(k, 10)))
    stretch = random.lognormal(0, 0.35 * random.integers(2), (k, 1, columns))
    shapes = np.linalg.qr(random.normal(size=(k, columns, columns)))[0] * stretch
    x = centres(random, k, columns, gap)[truth]
    x += np.einsum("nij,nj->ni", shapes[truth], random.normal(size=(rows, columns)))
    if flaw == "outliers":
        count = max(1, rows // 100)
        x[:count] += random.normal(0, 10, (count, columns))
        truth[:count] = OUTLIER
    if flaw == "rounded":
        x = np.round(2 * x) / 2
    if units == "unlike":
        x *= 10.0 ** random.integers(-2, 3, columns)
    path = settings.cache / "recovery" / f"{number}-{k}.csv"
    path.parent.mkdir(exist_ok=True)
    np.savetxt(path, x, "%.7g", ",", header=",".join(f"x{j}" for j in range(columns)), comments="")
    return Problem(path, k, gap, rows, columns, units, flaw, truth)


def rand_index(truth: Array, found: Array) -> float:
    """Hubert and Arabie's adjusted index, over the rows that are not outliers."""
    def pairs(counts: Array) -> float:
        return float(np.sum(counts * (counts - 1) / 2))
    both = np.zeros((truth.max() + 1, found.max() + 1))
    np.add.at(both, (truth[truth != OUTLIER], found[truth != OUTLIER]), 1)
    first, second = pairs(both.sum(1)), pairs(both.sum(0))
    chance = first * second / pairs(both.sum())
    return (pairs(both) - chance) / ((first + second) / 2 - chance)


def groups(truth: Array, found: Array) -> int:
    """A component that is mostly outliers is no group."""
    return sum(np.mean(truth[found == name] == OUTLIER) < 0.5 for name in np.unique(found))


def ours(problem: Problem, covariance: str) -> list[list[int]]:
    def components(k: object) -> list[int]:
        command = emfit(problem.path, "-m", "gaussian", "--covariance", covariance, "-k", k,
                        "--show", "rows", "-f", "csv", threads=1)
        return [int(line.split(",")[problem.columns]) for line in execute(command).split()[1:]]
    return [components(problem.k), components(f"1-{MOST_K}")]


def theirs(peer: tuple[str, ...], problems: list[Problem]) -> list[list[list[int]]]:
    command = program(*peer, MOST_K, *(problem.path for problem in problems))
    return remembered(f"{' '.join(peer)} {problems[0].path.name} {len(problems)}",
                      lambda: list(map(json.loads, execute(command).splitlines())))


def scores(problem: Problem, answer: list[list[int]]) -> list[float]:
    """The index with K given and with K chosen, whether K is right, and whether one was split."""
    given, chosen = map(np.array, answer)
    count = groups(problem.truth, chosen)
    if problem.k == 1:
        return [np.nan, np.nan, np.nan, count > 1]
    return [rand_index(problem.truth, given), rand_index(problem.truth, chosen),
            count == problem.k, np.nan]


def summarise(name: str, scored: Array, judged: bool = False) -> None:
    """`scored` is by program, problem and score; emfit comes first."""
    cells = []
    for means, form in zip(np.nanmean(scored, axis=1).T, (".3f", ".3f", ".0%", ".1%")):
        holds = means[0] <= MOST_SPLIT if len(cells) == 3 else means[0] >= means.max()
        cells.append(verdict(" / ".join(format(mean, form) for mean in means), holds or not judged))
    row(name, scored.shape[1], *cells)


def compare(problems: list[Problem], covariance: str, peers: dict[str, tuple[str, ...]]) -> None:
    answers = {"emfit": [ours(problem, covariance) for problem in problems]}
    for name, peer in peers.items():
        if present(name):
            answers[name] = theirs(peer, problems)
    scored = np.array([list(map(scores, problems, each)) for each in answers.values()], float)
    table(f"Recovery of simulated groups, --covariance {covariance}: {' / '.join(answers)}",
          "problems", "count", "Rand index, K given", "K chosen", "K right", "single groups split")
    kinds: dict[str, Callable[[Problem], object]] = {
        "{} SD apart": lambda problem: problem.gap, "{} rows": lambda problem: problem.rows,
        "d={}": lambda problem: problem.columns, "{} units": lambda problem: problem.units,
        "{}": lambda problem: problem.flaw}
    for form, kind in kinds.items():
        values = np.array(list(map(kind, problems)))
        for value in np.unique(values):
            summarise(form.format(value), scored[:, values == value])
    summarise("all", scored, judged=True)


def run() -> None:
    problems = [draw(number) for number in range(FIRST, FIRST + COUNT)]
    compare(problems, "full", {"scikit-learn": ("clusters.py",), "mclust": ("clusters.R", "full")})
    compare(problems[:SHAPES_COUNT], "auto", {"mclust": ("clusters.R", "auto")})
