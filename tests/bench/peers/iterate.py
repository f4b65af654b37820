"""Usage: iterate.py PEER FAMILY ROWS.npy START.npz ITERATIONS

Prints a peer's seconds for one EM iteration, and its model after ITERATIONS, as JSON.
"""
import json
import math
import sys
import time

import numpy as np

import families
import gaussian
from numpy_em import Model, em, to_lists

SECONDS_TO_REPEAT = 0.1


def main() -> None:
    peer, family, path, start_path, count = sys.argv[1:]
    rows, start, iterations = np.load(path), dict(np.load(start_path)), int(count)
    bound = families.bind(family, rows)

    def timed(steps: int) -> tuple[float, Model]:
        began = time.perf_counter()
        model = (em(bound, start, steps, -math.inf) if peer == "numpy"
                 else gaussian.PEERS[peer](rows, start, steps))
        return time.perf_counter() - began, model

    first = timed(1)[0]
    repeats = range(min(10, math.ceil(SECONDS_TO_REPEAT / first)))
    one = min(first, *(timed(1)[0] for _ in repeats))
    many, model = min((timed(iterations) for _ in repeats), key=lambda run: run[0])
    print(json.dumps({"seconds": (many - one) / (iterations - 1), "model": to_lists(model)}))


if __name__ == "__main__":
    main()
