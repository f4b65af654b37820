"""Times emfit beside its peers, and prints the tables of README.md in this folder."""
import argparse
import importlib
import importlib.util
import os
import re
import shutil
import sys
import time
from pathlib import Path

import rivals
from measure import EMFIT, HERE, THREADS, attempt, execute, settings

# Each section's module and function.
SECTIONS = {"whole": ("whole", "run"), "hard": ("hard", "run"),
            "iteration": ("iteration", "run"), "models": ("iteration", "run_examples"),
            "passes": ("passes", "run"), "public": ("public", "run"),
            "shapes": ("shapes", "run_shapes"), "variations": ("shapes", "run_variations"),
            "growth": ("growth", "run"), "search": ("search", "run"),
            "recovery": ("recovery", "run")}
STUDIES = ("search", "recovery")  # which have no rows to pick


def parse() -> list[str]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--cache", type=Path, default=settings.cache, help="where data is kept")
    parser.add_argument("--only", default="", help="only the rows whose names hold this text")
    parser.add_argument("--list", action="store_true", help="name the rows, and run none")
    parser.add_argument("--reuse-peers", action="store_true",
                        help="take the peers' times from the last run")
    given = parser.parse_intermixed_args()
    if unknown := set(given.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    settings.cache, settings.only = given.cache.resolve(), given.only
    settings.reuse_peers, settings.listing = given.reuse_peers, given.list
    by_row = given.only or given.list
    return given.sections or [name for name in SECTIONS if not (by_row and name in STUDIES)]


def prepare() -> None:
    """Must come before numpy is imported, which reads the environment once."""
    if not all(map(importlib.util.find_spec, ("numpy", "scipy", "polars"))):
        sys.exit("The benchmark needs a Python with numpy, scipy and polars:\n"
                 "  micromamba create -p build/peers -c conda-forge scikit-learn polars duckdb-cli"
                 "\n  make bench PYTHON=build/peers/bin/python")
    if not shutil.which("time"):
        sys.exit("The benchmark needs GNU time: apt-get install time")
    settings.cache.mkdir(parents=True, exist_ok=True)
    sys.path.append(str(HERE / "peers"))
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):
        os.environ[name] = str(THREADS)
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # lets BLAS pick its fastest kernel
        os.environ.pop(name, None)


def describe_run() -> None:
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", cpu)
    print(f"\n{execute([EMFIT, '--version']).splitlines()[0]} on {THREADS} threads of "
          f"{model[1] if model else os.uname().machine}"
          f"{' with AVX-512' if 'avx512f' in cpu else ''}.",
          ", ".join(f"{name} {version}" for name, version in rivals.versions.items()))
    if settings.reuse_peers:
        print("The peers' times are from an earlier run, if there was one.")


def main() -> None:
    sections = parse()
    prepare()
    try:
        for name in sections:
            began, (module, function) = time.monotonic(), SECTIONS[name]
            attempt(name, getattr(importlib.import_module(module), function))
            if not (settings.only or settings.listing):
                print(f"({name} took {time.monotonic() - began:.0f} s)", file=sys.stderr)
    finally:
        for scratch in settings.cache.glob(f"*-{os.getpid()}.tmp"):
            scratch.unlink()
    if not settings.listing:
        describe_run()
    if settings.faults:
        sys.exit("Wrong answers and failures:\n" + "\n".join(settings.faults))


if __name__ == "__main__":
    main()
