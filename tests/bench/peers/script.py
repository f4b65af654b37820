"""Usage: script.py JOB [ARGUMENT]...

The scripts that an expert would write for each whole job. Each imports only what it needs, and
prints its fitted models as JSON, one a line.
"""
import json
import sys

import numpy as np

from numpy_em import (Array, Binomial, Model, SparseMultinomial, em, expect, from_lists,
                      log_factorial, to_lists)


def report(model: Model) -> None:
    print(json.dumps(to_lists(model)))


def equal_start(rates: str) -> Model:
    p = np.array(rates.split(","), dtype=float)
    return {"weight": np.full(len(p), 1 / len(p)), "p": p}


def fit_tally(tally: Array, rates: str) -> None:
    report(em(Binomial(tally[:, :2], tally[:, 2].astype(float)), equal_start(rates)))


def coins(path: str, rates: str) -> None:
    heads, tails = np.loadtxt(path, delimiter=",", skiprows=1).T
    report(em(Binomial(np.array([heads, heads + tails]).T), equal_start(rates)))


def tallied(rates: str) -> None:
    fit_tally(np.loadtxt(sys.stdin, delimiter=","), rates)


def counts(path: str, rates: str) -> None:
    import polars as pl
    readers = {"csv": pl.scan_csv, "jsonl": pl.scan_ndjson, "json": pl.read_json}
    rows = readers[path.removesuffix(".gz").rsplit(".")[-1]](path).lazy()
    tally = rows.group_by("successes", "trials").len().collect(engine="streaming")
    fit_tally(tally.to_numpy(), rates)


def groups(path: str, rates: str) -> None:
    import polars as pl
    table = pl.read_csv(path).sort("group")
    edges = np.flatnonzero(np.diff(table["group"].to_numpy())) + 1
    start = equal_start(rates)
    for rows in np.split(table.select("successes", "trials").to_numpy(), edges):
        report(em(Binomial(rows), start))


def predict(path: str, model_text: str) -> None:
    import polars as pl
    model, table = from_lists(json.loads(model_text)), pl.read_csv(path)
    rows = table.select("successes", "trials").to_numpy()
    posterior, loglik = expect(Binomial(rows), model)
    successes, trials = rows.T
    factorials = log_factorial(np.arange(trials.max() + 1))
    loglik += factorials[trials] - factorials[successes] - factorials[trials - successes]
    table.with_columns(component=posterior.argmax(0) + 1,
                       **{f"posterior.{k + 1}": column for k, column in enumerate(posterior)},
                       loglik=loglik, estimate=model["p"] @ posterior
                       ).write_csv(sys.stdout.buffer, float_precision=6)


def read(path: str) -> Array:
    import polars as pl
    return pl.read_csv(path).to_numpy(order="c")


def gaussian(path: str, peer: str, shape_path: str) -> None:
    from gaussian import PEERS
    report(PEERS[peer](read(path), dict(np.load(shape_path)), None))


def defaults(path: str, k: str, covariance: str) -> None:
    from gaussian import scikit_learn
    shape = {"weight": np.empty(int(k)), "cov": np.empty((0, 0) if covariance == "diag" else 0)}
    report(scikit_learn(read(path), shape, None))


def choose(path: str) -> None:
    """Prints the best BIC, negated, once two more components have brought no gain."""
    from sklearn.mixture import GaussianMixture
    rows, bics = read(path), []
    while len(bics) < 3 or min(bics[-2:]) < min(bics[:-2]):
        bics.append(GaussianMixture(len(bics) + 1, random_state=0).fit(rows).bic(rows))
    print(-min(bics))


def documents(path: str, k: str) -> None:
    rows = SparseMultinomial(read(path))
    posterior = np.random.default_rng(0).dirichlet(np.ones(int(k)), rows.x.shape[1]).T
    report(em(rows, {"weight": posterior.mean(1), **rows.maximise(posterior, {})}))


def regression(path: str, family: str, k: str) -> None:
    from regression import NormalRegression, PoissonRegression
    rows = (PoissonRegression if "poisson" in family else NormalRegression)(read(path))
    report(em(rows, rows.one_start(int(k))))


if __name__ == "__main__":
    JOBS = (coins, tallied, counts, groups, predict, gaussian, defaults, choose, documents,
            regression)
    {job.__name__: job for job in JOBS}[sys.argv[1]](*sys.argv[2:])
