"""Default commands on data whose groups overlap, is wide, or suits no model; whole processes."""
from collections.abc import Callable
from typing import Any

import numpy as np

from measure import DATA, Timing, agreement, emfit, verdict
from models import REGRESSIONS, Example, Random
from numpy_em import Array, SparseMultinomial, em, loglik
from rivals import RELEASE, program, released, serial
from whole import Race, at_least, judge, run_races, same, scored_loglik
from workloads import Workload, generator, model_file

GROUPS = 100
BIC_TOLERANCE = 0.01


def numbered(count: int) -> str:
    return ",".join(f"x{j}" for j in range(count))


def blobs(rows: int, d: int, k: int, spread: float) -> Example:
    def sample(random: Random, source: Array) -> Array:
        return random.normal(random.normal(0, spread, (k, d))[source]).round(6)
    return Example(f"blobs {d} {spread}", numbered(d), "-m gaussian", sample, rows, k)


def lowered_bic(timing: Timing) -> float:
    return -timing.objects()[0]["bic"]


def printed(timing: Timing) -> float:
    return timing.objects()[0]


def overlapping(name: str, data: Example, k: int, covariance: str) -> Race:
    return Race(name, emfit(data.csv, "-m", "gaussian", "-k", k, "--covariance", covariance,
                            "-f", "json"),
                {"scikit-learn": program("script.py", "defaults", data.csv, k, covariance)},
                judge("gaussian", lambda: [np.load(data.npy)]), 2, compare=at_least)


def choosing(name: str, data: Example) -> Race:
    return Race(name, emfit(data.csv, "-m", "gaussian", "-k", "auto", "-f", "json"),
                {"scikit-learn": program("script.py", "choose", data.csv)},
                printed, 2, compare=at_least, own_judge=lowered_bic)


def documents(name: str, words: int, k: int) -> Race:
    """Topics stray from Zipf's law. The fit must also be as high as EM from the true topics."""
    topics = generator("topics").gamma(0.5, size=(k, words)) / np.arange(1, words + 1)
    topics /= topics.sum(1, keepdims=True)
    data = Example("documents", numbered(words), "-m multinomial",
                   lambda r, s: r.multinomial(r.integers(20, 201, len(s)), topics[s]), 5000, k)

    def highest(timing: Timing) -> float:
        rows = SparseMultinomial(np.load(data.npy))
        return max(judge("documents", lambda: [np.load(data.npy)])(timing),
                   loglik(rows, em(rows, {"weight": np.full(k, 1 / k), "probs": topics})))

    return Race(name, emfit(data.csv, *data.options, "-f", "json"),
                {"scipy": program("script.py", "documents", data.csv, k)}, highest, 2,
                compare=at_least)


def against_release(name: str, target: int, score: Callable[[Timing], Any],
                    compare: Callable[..., str], *arguments: Any) -> Race:
    return Race(name, emfit(*arguments), {RELEASE: released(emfit(*arguments))}, score, target,
                compare=compare, own_judge=score)


def spread_rates(name: str) -> Race:
    def sample(random: Random, source: Array) -> Array:
        exposure = random.uniform(0.5, 5, len(source)).round(3)
        return np.c_[random.poisson(random.gamma(2, 2, len(source)) * exposure), exposure]
    data = Example("spread rates", "y,years", "", sample, 100_000, 1)
    return against_release(name, 15, lowered_bic, at_least, data.csv, "-m", "poisson",
                           "--exposure", "years", "-k", "auto", "-f", "json")


def by_group(name: str, family: str) -> Race:
    """Half the groups have one component, and half have two."""
    def sample(random: Random, _: Array) -> Array:
        group = np.repeat(np.arange(GROUPS), random.integers(50, 101, GROUPS))
        high = random.integers(2, size=len(group)) * (group % 2)
        if family == "negbinomial":
            scale = random.lognormal(1, 1, GROUPS)[group] * 6.0**high
            return np.c_[group, random.poisson(random.gamma(5, scale))]
        trials = random.integers(10, 101, len(group))
        return np.c_[group, random.binomial(trials, random.beta(4 + 10 * high, 16 - 10 * high)),
                     trials]

    def mostly_as_low(_: str, ours: Array, theirs: Array) -> str:
        share = np.mean(np.array(ours) <= np.array(theirs) + BIC_TOLERANCE)
        return verdict(f"as low in {share:.0%}", share >= 0.98)

    header = "gene,count" if family == "negbinomial" else "gene,successes,trials"
    data = Example(f"groups {family}", header, "", sample, GROUPS, 1)
    return against_release(name, 20, lambda timing: [fit["bic"] for fit in timing.objects()],
                           mostly_as_low, data.csv, "-m", family, "--by", "gene", "-k", "auto",
                           "--se", "-f", "json")


def errors(name: str, data: Example) -> Race:
    def summed(timing: Timing) -> float:
        return sum(np.sum(values) for component in timing.objects()[0]["components"]
                   for values in component["se"].values())
    return against_release(name, 10, summed, lambda *both: agreement(*both, 1e-3),
                           data.csv, *data.options, "--se", "-f", "json")


def scoring(name: str, data: Workload) -> Race:
    model = model_file(data.name, "gaussian", {key: values.tolist()
                                               for key, values in data.truth.items()})
    return against_release(name, 8, scored_loglik, same, "predict", model, data.csv)


def regression(name: str, data: Example) -> Race:
    peer = program("script.py", "regression", data.csv, data.family, data.k)
    return Race(name, emfit(data.csv, *data.options, "-f", "json"),
                {"numpy": peer, "numpy, serial": serial(peer)},
                judge(data.family, lambda: [np.load(data.npy)]), 3, compare=at_least)


def shapes(name: str, data: Workload) -> Race:
    return Race(name, emfit(data.csv, "-m", "gaussian", "--covariance", "auto", "-k", "1-9",
                            "-f", "json"), {"mclust": program("mclust.R", "choose", data.csv)},
                printed, 5, compare=at_least, own_judge=lowered_bic)


def bootstrap_test(name: str) -> Race:
    path = DATA / "faithful.csv"
    return Race(name, emfit(path, "-m", "gaussian", "--test-k", 999, "-k", "1-3", "-f", "json"),
                {"mclust": program("mclust.R", "test", path)}, printed, 3,
                compare=lambda *both: agreement(*both, 1e-4),
                own_judge=lambda timing: timing.objects()[0]["selection"][1]["lrt"])


RACES = [*((f"blobs({n}, {d}, {k}, {s}), {covariance}, K={fitted}", overlapping, blobs(n, d, k, s),
            fitted, covariance)
           for n, d, k, s, fitted, covariance in [
               (100_000, 2, 5, 1.5, 5, "full"), (200_000, 8, 8, 0.6, 8, "full"),
               (20_000, 50, 10, 0.35, 10, "full"), (100_000, 32, 8, 0.7, 8, "full"),
               (5000, 300, 2, 3, 2, "full"), (50_000, 39, 200, 0.6, 64, "diag")]),
         ("-k auto, 100,000 skewed values", choosing,
          Example("skewed", "x", "", lambda r, s: r.lognormal(s).round(6), 100_000, 1)),
         ("-k auto, 100,000 rows of 4 t(3) columns", choosing,
          Example("tails", "a,b,c,d", "", lambda r, s: r.standard_t(3, (len(s), 4)).round(6),
                  100_000, 1)),
         ("5,000 documents of 3,000 words, K=20", documents, 3000, 20),
         ("poisson -k auto, 100,000 gamma-spread rates", spread_rates),
         *((f"{GROUPS} {family} groups, -k auto --se", by_group, family)
           for family in ("negbinomial", "betabinomial")),
         ("--se, 917 parameters, 50,000 rows", errors, blobs(50_000, 16, 6, 1.5)),
         ("predict, 300 columns, 5,000 rows", scoring, Workload("gaussian", 5000, 4, 300, "full")),
         *((f"{data}, searched", regression, data) for data in REGRESSIONS),
         ("--covariance auto -k 1-9, 10,000 rows of 5", shapes,
          Workload("gaussian", 10_000, 4, 5, "full")),
         ("--test-k 999 -k 1-3 on faithful", bootstrap_test)]


def run() -> None:
    run_races("Hard data, file to answer", RACES)
