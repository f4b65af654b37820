"""How often each program's defaults reach the best known maximum on the data in data/."""
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from measure import DATA, emfit, execute, fault, row, settings, table, wanted
from rivals import present, program

RUNS = 20
OUR_TOLERANCE = 1e-4
PEERS_TOLERANCE = 0.01
ONE_COLUMN = "scikit-learn mclust mixtools"
MANY_COLUMNS = "scikit-learn mclust"  # mixtools takes minutes over these


@dataclass
class Case:
    file: str
    family: str
    k: int
    maximum: float  # found by an independent numpy program, and checked in R
    peers: str
    covariance: str = ""
    column: str = ""

    def __str__(self) -> str:
        parts = (self.file, self.column, self.family, self.covariance, f"K={self.k}")
        return " ".join(filter(None, parts))

    def write_plain(self) -> Path:
        """The data with one row an observation, as every program can read it."""
        rows = pl.read_csv(DATA / f"{self.file}.csv")
        if "freq" in rows.columns:
            rows = rows.select(pl.exclude("freq").repeat_by("freq").explode())
        if self.family == "binomial":
            trials = pl.sum_horizontal(pl.all()) if "tails" in rows.columns else pl.nth(1)
            rows = rows.select(successes=pl.nth(0), trials=trials)
        if self.family == "betabinomial":
            rows.columns = ["successes", "trials"]
        path = settings.cache / "public.csv"
        rows.select(self.column or pl.all()).write_csv(path)
        return path


CASES = [Case("coins", "binomial", 2, -9.7954189562, "flexmix"),
         Case("betablocker", "binomial", 4, -168.2830205829, "flexmix"),
         Case("lirat", "betabinomial", 2, -121.7489347422, ""),
         Case("death_notices", "poisson", 2, -1989.945859883, "flexmix"),
         Case("epil", "negbinomial", 2, -728.5257928658, ""),
         Case("housing", "multinomial", 2, -152.3570939756, "mixtools"),
         Case("values", "categorical", 2, -504.4676701184, "flexmix poLCA"),
         Case("carcinoma", "categorical", 4, -289.2858487938, "flexmix poLCA"),
         Case("gss82", "categorical", 3, -2754.5454047874, "poLCA"),
         Case("faithful", "gaussian", 2, -1034.0017603578, ONE_COLUMN, "tied", "waiting"),
         Case("faithful", "gaussian", 3, -1126.3159278234, MANY_COLUMNS, "tied"),
         Case("galaxies", "gaussian", 3, -203.1792279651, ONE_COLUMN, "full"),
         Case("iris", "gaussian", 3, -180.1854771313, MANY_COLUMNS, "full")]


def our_logliks(case: Case, path: Path) -> list[float]:
    structure = ["--covariance", case.covariance] if case.covariance else []
    return [json.loads(execute(emfit(path, "-m", case.family, "-k", case.k, *structure,
                                     "--seed", seed, "-f", "json")))["loglik"]
            for seed in range(RUNS)]


def peer_logliks(peer: str, case: Case, path: Path) -> list[float]:
    if peer != "scikit-learn":
        command = program("defaults.R", peer, case.family, path, case.k, case.covariance or "none",
                          RUNS)
        return list(map(float, execute(command).split()))
    from sklearn.mixture import GaussianMixture
    rows = pl.read_csv(path).to_numpy().astype(float)
    return [GaussianMixture(case.k, covariance_type=case.covariance, random_state=seed)
            .fit(rows).score(rows) * len(rows) for seed in range(RUNS)]


def hits(logliks: list[float], case: Case, tolerance: float) -> int:
    return sum(abs(loglik - case.maximum) <= tolerance for loglik in logliks)


def percent(counts: list[int]) -> str:
    return f"{sum(counts) / (RUNS * len(counts)):.0%}"


def run() -> None:
    table(f"Runs that reach the maximum, of {RUNS} seeds", "case",
          f"emfit, within {OUR_TOLERANCE}", f"peers, within {PEERS_TOLERANCE}")
    ours, theirs = [], defaultdict(list)
    for case in filter(wanted, CASES):
        path, peers = case.write_plain(), list(filter(present, case.peers.split()))
        ours.append(hits(our_logliks(case, path), case, OUR_TOLERANCE))
        for peer in peers:
            theirs[peer].append(hits(peer_logliks(peer, case, path), case, PEERS_TOLERANCE))
        row(case, RUNS if ours[-1] == RUNS else fault(case, f"only {ours[-1]}"),
            ", ".join(f"{peer} {theirs[peer][-1]}" for peer in peers))
    if ours:
        row("all", percent(ours), ", ".join(f"{peer} {percent(theirs[peer])}" for peer in theirs))
