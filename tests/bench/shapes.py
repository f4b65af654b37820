"""emfit alone, off the main workloads. A figure far from its neighbours' is a fault."""
from collections.abc import Callable, Iterator

from iteration import iteration_seconds
from measure import Command, duration, emfit, measure, pipeline, row, table, wanted
from whole import TEN_MILLION, counts_model
from workloads import DISCRETE, GAUSSIANS, Workload, counts

ROUGH = 0.05  # seconds of iterations, since these rows are only read for cliffs
ODD = [*(Workload("gaussian", 100_000, 7, d, covariance)
         for covariance in ("diag", "full") for d in (3, 5, 13, 37)),
       *(Workload("gaussian", 100_000, k, 5, "full") for k in (1, 2, 50)),
       Workload("gaussian", 1000, 7, 5, "full"),
       *(Workload("binomial", 200_000, k) for k in (1, 2, 7, 50)),
       Workload("binomial", 1000, 7),
       *(Workload("multinomial", 100_000, 7, d) for d in (3, 13, 37)),
       *(Workload("categorical", 100_000, 7, d) for d in (37, 200))]


def run_shapes() -> None:
    table("Odd shapes", "workload", "an iteration", "ns a row and component", "one thread",
          "portable build")
    for workload in filter(wanted, ODD):
        usual = iteration_seconds(workload, ROUGH)
        row(workload, duration(usual), f"{usual / workload.rows / workload.k * 1e9:.2f}",
            duration(iteration_seconds(workload, ROUGH, threads=1)),
            duration(iteration_seconds(workload, ROUGH, kernel="portable")))


def fit(workload: Workload, *options: str) -> Command:
    return emfit(workload.csv, *workload.options, *options)


def variations() -> Iterator[tuple[str, Callable[[], Command]]]:
    """Commands are made on demand, so that a row that is left out generates no data."""
    line, cloud = GAUSSIANS[0][0], Workload("gaussian", 100_000, 4, 3, "full")
    yield "10M counts, from a file", lambda: emfit(counts(TEN_MILLION), "-k", 3)
    yield "10M counts, one thread", lambda: emfit(counts(TEN_MILLION), "-k", 3, threads=1)
    yield "10M counts, from a pipe", lambda: pipeline(["cat", counts(TEN_MILLION)], emfit("-k", 3))
    yield "10M counts, --se", lambda: emfit(counts(TEN_MILLION), "-k", 3, "--se")
    yield "10M counts, -k 1-10", lambda: emfit(counts(TEN_MILLION), "-k", "1-10")
    yield "10M counts, sample", lambda: emfit("sample", counts_model(), "-n", TEN_MILLION,
                                              "--size", 100)
    yield f"{line}, 6 decimals", lambda: fit(line)
    yield f"{line}, 17 digits", lambda: fit(Workload("gaussian", line.rows, 3, 1, "diag", None))
    yield str(cloud), lambda: fit(cloud)
    yield f"{cloud}, --se", lambda: fit(cloud, "--se")
    yield f"{cloud}, -k 1-10", lambda: emfit(cloud.csv, "-m", "gaussian", "-k", "1-10")
    yield f"{cloud}, sample 1M", lambda: emfit("sample", cloud.start_file, "-n", 1_000_000)
    for workload, _ in DISCRETE:
        yield str(workload), lambda workload=workload: fit(workload)


def run_variations() -> None:
    table("Other ways in and out, whole process", "job", "time", "memory")
    for name, command in variations():
        if wanted(name):
            timing = measure(command(), budget=0.4)
            row(name, duration(timing.seconds), f"{timing.megabytes:.0f} MB")
