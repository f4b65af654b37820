"""One EM iteration from the same start, beside the peers."""
import functools
import json
import timeit
from typing import Any

import numpy as np

import families
from measure import (Command, agreement, attempt, duration, emfit, execute, remembered, reveal, row,
                     seconds, table, verdict, wanted)
from models import EXAMPLES, Example, fitted_model
from numpy_em import from_lists, loglik
from rivals import present, program, released, serial, since_release
from workloads import DISCRETE, GAUSSIANS, Drawn, Workload

COMPARED_ITERATIONS = 4
CLEAR_SECONDS = 0.2
MOST_ITERATIONS = 1_000_000
EXP_OPERATIONS, LOG_OPERATIONS = 38, 32
TOLERANCES = {"VLFeat": 3e-3,  # it drops posteriors under 0.01
              "betabinomial": 1e-6}  # the peer maximises p and rho together, and emfit in turn


def plain_em(workload: Drawn, iterations: int, **how: Any) -> Command:
    return emfit(workload.csv, *workload.options, "--init-from", workload.start_file, "--plain",
                 "--tol", 0, "--max-iter", iterations, "-f", "json", "--show", "params", **how)


def iteration_seconds(workload: Drawn, clear: float = CLEAR_SECONDS, release: bool = False,
                      **how: Any) -> float:
    """The difference between a short run and one that is longer by `clear` of the noise."""
    def run(iterations: int, budget: float = 0) -> float:
        command = plain_em(workload, iterations, **how)
        return seconds(released(command) if release else command, budget)

    short, extra = run(2, budget=2 * clear), 16
    while ((gap := run(2 + extra) - short) < clear
           or (gap := min(gap, run(2 + extra) - short)) < clear):
        extra = int(extra * 1.5 * clear / max(gap, clear / 10))
        if extra > MOST_ITERATIONS:
            raise RuntimeError("emfit stops before --max-iter")
    return gap / extra


def peers_of(workload: Workload) -> list[str]:
    if workload.family != "gaussian":
        return ["numpy"]
    return ["scikit-learn", "Armadillo", *(["VLFeat"] if workload.covariance == "diag" else [])]


def time_peer(peer: str, workload: Drawn, threaded: bool = True) -> tuple[float, float]:
    """Its seconds, and the log-likelihood that it reached."""
    command = program("iterate.py", peer, workload.family, workload.npy, workload.start_npz,
                      COMPARED_ITERATIONS)
    answer = json.loads(execute(command if threaded else serial(command)))
    rows = families.bind(workload.family, np.load(workload.npy))
    return answer["seconds"], loglik(rows, from_lists(answer["model"]))


@functools.cache
def machine_limits() -> tuple[float, float]:
    """Operations and bytes a second, in a large matrix product and a long inner product."""
    square, long = np.ones((3000, 3000)), np.ones((2, 50_000_000))
    product, inner = (min(timeit.repeat(job, number=1, repeat=3))
                      for job in (lambda: square @ square, lambda: long[0] @ long[1]))
    return 2 * len(square)**3 / product, long.nbytes / inner


def share_of_limits(workload: Workload, time_taken: float) -> str:
    """Families that look their densities up do little arithmetic, and get no figure."""
    d, family = workload.d, workload.family
    features = d if family in ("gaussian", "multinomial") else 2
    each = {"diag": 7 * d, "full": 2 * d * (d + 3)}.get(workload.covariance, 4 * features)
    if family in ("categorical", "negbinomial", "betabinomial"):
        return ""
    operations = workload.rows * (workload.k * (each + EXP_OPERATIONS) + LOG_OPERATIONS)
    read = 8 * workload.rows * (features + (0 if family == "gaussian" else 2))
    most_operations, most_bytes = machine_limits()
    return (f"{operations / time_taken / most_operations:.0%}; "
            f"{read / time_taken / most_bytes:.0%}")


def race(workload: Workload, target: int) -> None:
    reveal(plain_em(workload, 100))
    ours, avx2 = iteration_seconds(workload), iteration_seconds(workload, kernel="avx2")
    rivals = sorted((*remembered(f"iteration {workload} {peer}",
                                 lambda: time_peer(peer, workload)), peer)
                    for peer in peers_of(workload) if present(peer))
    if not rivals:
        row(workload, duration(ours), "none installed", "", "", duration(avx2), "", "")
        return
    best = rivals[0][0]
    reached = json.loads(execute(plain_em(workload, COMPARED_ITERATIONS)))["loglik"]
    tolerance = TOLERANCES.get(workload.family, 1e-7)
    checks = {agreement(workload, reached, theirs, TOLERANCES.get(peer, tolerance))
              for _, theirs, peer in rivals}
    row(workload, duration(ours), "; ".join(f"{name} {duration(t)}" for t, _, name in rivals),
        f"{best / ours:.1f}×", verdict(f"{target}×", best / ours >= target),
        verdict(f"{best / avx2:.1f}×", best / avx2 >= target / 2), share_of_limits(workload, ours),
        ", ".join(sorted(checks)),
        since_release(f"iteration {workload}", ours,
                      lambda: iteration_seconds(workload, release=True)))


def race_example(example: Example, target: int) -> None:
    """The two M-steps may differ, so the peer checks emfit's log-likelihood and not its path."""
    reveal(plain_em(example, 100))
    ours = iteration_seconds(example)
    theirs, reached = remembered(f"iteration {example}", lambda: min(
        time_peer("numpy", example, threaded) for threaded in (True, False)))
    fit = json.loads(execute(plain_em(example, COMPARED_ITERATIONS)))
    scored = loglik(families.bind(example.family, np.load(example.npy)), fitted_model(fit))
    row(example, duration(ours), duration(theirs), f"{theirs / ours:.1f}×",
        verdict(f"{target}×", theirs / ours >= target),
        agreement(example, fit["loglik"], scored, 1e-7), f"{fit['loglik'] - reached:+.3g}")


def run_examples() -> None:
    table("One iteration of the other models", "workload", "emfit", "numpy", "ratio", "target",
          "log-likelihood", "ahead after four")
    for example, target in EXAMPLES:
        if wanted(example):
            attempt(example, race_example, example, target)


def run() -> None:
    table("One EM iteration", "workload", "emfit", "peers", "ratio", "target", "ratio with AVX2",
          "of the arithmetic; memory limit", "log-likelihood", "of 1.0's time")
    for workload, target in GAUSSIANS + DISCRETE:
        if wanted(workload):
            attempt(workload, race, workload, target)
    if machine_limits.cache_info().currsize:
        print("\nThe limits were {:.0f} GFLOP/s and {:.0f} GB/s.".format(
            *(limit / 1e9 for limit in machine_limits())))
