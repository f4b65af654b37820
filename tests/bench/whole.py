"""From a file to the answer, timed as a whole process."""
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import families
import workloads
from measure import (DATA, THREADS, Command, Timing, agreement, attempt, duration, emfit, fault,
                     measure, pipeline, remembered, reveal, row, table, verdict, wanted)
from numpy_em import Array, Binomial, from_lists, loglik
from rivals import present, program, released, since_release

SMALL_MEGABYTES = 32
TEN_MILLION = 10_000_000


@dataclass
class Rival:
    name: str
    seconds: float
    megabytes: float
    score: Any


def fitted_loglik(timing: Timing) -> float:
    return sum(fit["loglik"] for fit in timing.objects())


def scored_loglik(timing: Timing) -> float:
    return pl.scan_csv(timing.output).select(pl.sum("loglik")).collect().item()


def same(name: str, ours: float, theirs: float) -> str:
    return agreement(name, ours, theirs, 1e-6)


def at_least(name: str, ours: float, theirs: float) -> str:
    gain = f"{ours - theirs:+.3g}"
    return gain if ours >= theirs - 1e-3 else fault(name, gain)


@dataclass
class Race:
    name: str
    command: Command
    peers: dict[str, Command]
    judge: Callable[[Timing], Any]  # scores a peer's answer, by default with its log-likelihood
    target: float
    megabytes: float = 0
    compare: Callable[[str, Any, Any], str] = same
    own_judge: Callable[[Timing], Any] = fitted_loglik

    def time_peer(self, peer: str) -> Rival:
        def figures() -> list[float]:
            timing = measure(self.peers[peer], budget=2)
            return [timing.seconds, timing.megabytes, self.judge(timing)]
        return Rival(peer, *remembered(f"{self.name} {peer}", figures))

    def run(self, beside_release: bool) -> None:
        reveal(self.command)
        timing = measure(self.command)
        ours = self.own_judge(timing)
        memory = f"{timing.megabytes:.0f} MB"
        if self.megabytes:
            memory = verdict(f"{memory} of {self.megabytes:.0f}", timing.megabytes < self.megabytes)
        history = [since_release(self.name, timing.seconds, lambda: measure(
            released(self.command)).seconds)] if beside_release else []
        rivals = sorted((self.time_peer(peer) for peer in self.peers
                         if present(peer.split(",")[0])),
                        key=lambda rival: rival.seconds)
        if not rivals:
            row(self.name, duration(timing.seconds), memory, "none installed", "", "", "", *history)
            return
        ratio = rivals[0].seconds / timing.seconds
        row(self.name, duration(timing.seconds), memory,
            "; ".join(f"{each.name} {duration(each.seconds)}, {each.megabytes:.0f} MB"
                      for each in rivals),
            f"{ratio:.1f}×", verdict(f"{self.target}×", ratio >= self.target),
            self.compare(self.name, ours, max(rival.score for rival in rivals)), *history)


def judge(family: str, parts: Callable[[], list[Array]]) -> Callable[[Timing], float]:
    """Scores the models that a peer printed, each on its own part of the rows."""
    return lambda timing: sum(loglik(families.bind(family, rows), from_lists(model))
                              for rows, model in zip(parts(), timing.objects(), strict=True))


def coins(name: str) -> Race:
    path = DATA / "coins.csv"
    return Race(name, emfit(path, "--init", "0.6,0.5", "-f", "json"),
                {"numpy": program("script.py", "coins", path, "0.6,0.5")},
                judge("binomial", lambda: [pl.read_csv(path).to_numpy().cumsum(1)]), 50)


def counts(name: str, rows: int, form: str, target: float) -> Race:
    path, start = workloads.counts(rows, form), "0.25,0.5,0.75"
    query = (f"set threads = {THREADS}; "
             f"select successes, trials, count(*) from '{path}' group by all")

    def score(timing: Timing) -> float:
        tally = workloads.counts_table(rows).group_by("successes", "trials").len().to_numpy()
        return loglik(Binomial(tally[:, :2], tally[:, 2]), from_lists(timing.objects()[0]))

    return Race(name, emfit(path, "-k", 3, "-f", "json"),
                {"DuckDB": pipeline(["duckdb", "-csv", "-noheader", "-c", query],
                                    program("script.py", "tallied", start)),
                 "polars": program("script.py", "counts", path, start)},
                score, target, SMALL_MEGABYTES)


def groups(name: str, search: bool) -> Race:
    path, start = workloads.groups(10_000, 100), "0.25,0.75"

    def parts() -> list[Array]:
        rows = pl.read_csv(path).sort("group").drop("group").to_numpy()
        return np.split(rows, 10_000)

    def total(timing: Timing) -> float:
        return pl.read_csv(timing.output)["loglik"].sum()

    options = [] if search else ["--init", start]
    return Race(name, emfit(path, "--by", "group", *options, "-f", "csv", "--show", "summary"),
                {"polars": program("script.py", "groups", path, start)},
                judge("binomial", parts), 2 if search else 10, own_judge=total)


def gaussian(name: str, workload: workloads.Workload) -> Race:
    return Race(name, emfit(workload.csv, *workload.options, "-f", "json"),
                {peer: program("script.py", "gaussian", workload.csv, peer, workload.start_npz)
                 for peer in ("scikit-learn", "Armadillo")},
                judge("gaussian", lambda: [np.load(workload.npy)]), 3,
                2 * 8 * workload.rows * workload.d / 2**20 + SMALL_MEGABYTES, compare=at_least)


def counts_model() -> Path:
    return workloads.model_file("counts-model", "binomial", workloads.COUNTS_MODEL)


def predict(name: str) -> Race:
    path = workloads.counts(TEN_MILLION)
    return Race(name, emfit("predict", counts_model(), path),
                {"polars": program("script.py", "predict", path,
                                   json.dumps(workloads.COUNTS_MODEL))},
                scored_loglik, 3, SMALL_MEGABYTES, own_judge=scored_loglik)


RACES = [("the coins", coins),
         ("binomial K=3, 10M rows of CSV", counts, TEN_MILLION, "csv", 5),
         ("the same 10M rows, gzipped", counts, TEN_MILLION, "csv.gz", 4),
         ("1M rows as a JSON array", counts, 1_000_000, "json", 3),
         ("1M rows as JSON Lines", counts, 1_000_000, "jsonl", 3),
         ("10,000 groups, one start", groups, False),
         ("10,000 groups, full search", groups, True),
         *((str(workload), gaussian, workload) for workload, _ in workloads.GAUSSIANS),
         ("predict, 10M rows", predict)]


def run_races(title: str, races: list[tuple], beside_release: bool = False) -> None:
    table(title, "workload", "emfit", "memory", "peers", "ratio", "target", "answer",
          *["of 1.0's time"] * beside_release)
    for name, make, *arguments in races:
        if wanted(name):
            attempt(name, lambda: make(name, *arguments).run(beside_release))


def run() -> None:
    run_races("File to answer", RACES, beside_release=True)
