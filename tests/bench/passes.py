"""Passes over the data from one start to the maximum, beside R's SQUAREM."""
import json
from pathlib import Path

import numpy as np
import polars as pl

from measure import DATA, agreement, emfit, execute, row, table, verdict, wanted
from rivals import present, program
from workloads import cached, generator, model_file


def write_overlapping(path: Path) -> None:
    random = generator("overlapping")
    values = random.normal(1.5 * (random.random(100_000) < 0.7))
    pl.DataFrame({"x": values.round(6)}).write_csv(path)


def race(name: str, family: str, path: Path, start: dict[str, list], *options: str) -> None:
    if not wanted(name) or not present("SQUAREM"):
        return
    fit = json.loads(execute(emfit(path, "--init-from", model_file("passes", family, start),
                                   *options, "-f", "json")))
    numbers = np.delete(np.concatenate([np.ravel(values) for values in start.values()]), 1)
    passes, loglik = map(float, execute(program("squarem.R", family, path, *numbers)).split())
    row(name, fit["passes"], f"{passes:.0f}",
        verdict(f"{passes // 2:.0f}", fit["passes"] <= passes / 2),
        agreement(name, fit["loglik"], loglik, 1e-8))


def run() -> None:
    table("Passes to the maximum", "data", "emfit", "SQUAREM", "target", "log-likelihood")
    race("death notices", "poisson", DATA / "death_notices.csv",
         {"weight": [0.3, 0.7], "rate": [1, 2.5]}, "-c", "notices", "--freq", "freq")
    race("100,000 draws from 0.3 N(0,1) + 0.7 N(1.5,1)", "gaussian",
         cached("overlapping.csv", write_overlapping),
         {"weight": [0.5, 0.5], "mean": [[-0.5], [2]], "cov": [[[1]], [[1]]]})
