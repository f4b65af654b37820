"""One EM iteration from the same start, beside the peers."""
import functools
import json
import timeit
from typing import Any

import numpy as np

import families
from measure import (Command, agreement, duration, emfit, execute, remembered, row, seconds, table,
                     verdict, wanted)
from numpy_em import from_lists, loglik
from rivals import present, program
from workloads import DISCRETE, GAUSSIANS, Workload

COMPARED_ITERATIONS = 4
CLEAR_SECONDS = 0.3
EXP_OPERATIONS, LOG_OPERATIONS = 38, 32
TOLERANCES = {"VLFeat": 3e-3,  # it drops posteriors under 0.01
              "betabinomial": 1e-6}  # the peer maximises p and rho together, and emfit in turn


def plain_em(workload: Workload, iterations: int, **how: Any) -> Command:
    return emfit(workload.csv, *workload.options, "--init-from", workload.start_file, "--plain",
                 "--tol", 0, "--max-iter", iterations, "-f", "json", "--show", "params", **how)


def iteration_seconds(workload: Workload, **how: Any) -> float:
    """The difference between a short run and one long enough to stand clear of the noise."""
    short, extra = seconds(plain_em(workload, 2, **how), budget=0.5), 8

    def gap() -> float:
        return seconds(plain_em(workload, 2 + extra, **how), budget=0) - short

    while (least := gap()) < CLEAR_SECONDS or (least := min(least, gap())) < CLEAR_SECONDS:
        extra *= 3 if least > CLEAR_SECONDS / 6 else 8
    return least / extra


def peers_of(workload: Workload) -> list[str]:
    if workload.family != "gaussian":
        return ["numpy"]
    return ["scikit-learn", "Armadillo", *(["VLFeat"] if workload.covariance == "diag" else [])]


def time_peer(peer: str, workload: Workload) -> tuple[float, float]:
    """Its seconds, and the log-likelihood that it reached."""
    answer = json.loads(execute(program("iterate.py", peer, workload.family, workload.npy,
                                        workload.start_npz, COMPARED_ITERATIONS)))
    rows = families.bind(workload.family, np.load(workload.npy))
    return answer["seconds"], loglik(rows, from_lists(answer["model"]))


@functools.cache
def machine_limits() -> tuple[float, float]:
    """Operations and bytes a second, in a large matrix product and a long inner product."""
    square, long = np.ones((3000, 3000)), np.ones((2, 50_000_000))
    product, inner = (min(timeit.repeat(job, number=1, repeat=5))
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
        ", ".join(sorted(checks)))


def run() -> None:
    table("One EM iteration", "workload", "emfit", "peers", "ratio", "target", "ratio with AVX2",
          "of the arithmetic; memory limit", "log-likelihood")
    for workload, target in GAUSSIANS + DISCRETE:
        if wanted(workload):
            race(workload, target)
    print("\nThe limits were {:.0f} GFLOP/s and {:.0f} GB/s.".format(
        *(limit / 1e9 for limit in machine_limits())))
