"""Finds the peers, and says how to install those that are missing."""
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from measure import EMFIT, HERE, THREADS, Command, execute, pipeline, remembered, settings, verdict

RELEASE, RELEASE_COMMIT = "release 1.0", "fafc19f"
CONDA = "install {} from conda-forge, beside the Python that PYTHON names"


def python_package(module: str, package: str) -> tuple[Command, str]:
    return ([sys.executable, "-c", f"import {module}; print({module}.__version__)"],
            CONDA.format(package))


def r_package(name: str, remedy: str = "") -> tuple[Command, str]:
    return (["Rscript", "-e", f"cat(format(packageVersion('{name}')))"],
            remedy or f"apt-get install r-cran-{name.lower()}")


# How to ask each peer for its version, and how to install it.
PEERS = {
    "numpy": python_package("numpy", "numpy"),
    "scipy": python_package("scipy", "scipy"),
    "polars": python_package("polars", "polars"),
    "scikit-learn": python_package("sklearn", "scikit-learn"),
    "DuckDB": (["duckdb", "--version"], CONDA.format("duckdb-cli")),
    "Armadillo": (["sh", "-c", "c++ --version >/dev/null && pkg-config --modversion armadillo"],
                  "apt-get install g++ libarmadillo-dev"),
    "VLFeat": ([sys.executable, "-c", "import ctypes; "
                "ask = ctypes.CDLL('libvl.so').vl_get_version_string; "
                "ask.restype = ctypes.c_char_p; print(ask().decode())"],
               "apt-get install libvlfeat-dev"),
    "SQUAREM": r_package("SQUAREM"),
    "flexmix": r_package("flexmix"),
    "mclust": r_package("mclust"),
    "mixtools": r_package("mixtools"),
    "poLCA": r_package("poLCA", "install.packages('poLCA') in R"),
    RELEASE: (["sh", "-c", 'pkg-config zlib && git -C "$0" rev-parse --short "$1^{commit}"',
               HERE, RELEASE_COMMIT], "it needs the git history, and apt-get install zlib1g-dev"),
}
versions: dict[str, str] = {}


def build_armadillo() -> None:
    source, library = HERE / "peers/armadillo.cpp", settings.cache / "armadillo.so"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        execute(["c++", "-O3", "-march=native", "-fopenmp", "-DARMA_NO_DEBUG", "-shared", "-fPIC",
                 "-o", library, source, "-larmadillo"])
    os.environ["ARMADILLO_PEER"] = str(library)


def build_release() -> None:
    folder = settings.cache / RELEASE_COMMIT
    if not (folder / "emfit").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        execute(pipeline(["git", "-C", HERE.parent.parent, "archive", RELEASE_COMMIT],
                         ["tar", "-x", "-C", folder]))
        execute(["env", "MAKEFLAGS=", "make", "-C", folder, "-j", THREADS])


def released(command: Command) -> Command:
    """The same command of emfit's, as release 1.0 would run it."""
    release = settings.cache / RELEASE_COMMIT / "emfit"
    return [release if word == EMFIT else word for word in command]


def since_release(name: object, ours: float, time_it: Callable[[], float]) -> str:
    """A time as a share of release 1.0's, which it may pass by a tenth."""
    if not present(RELEASE):
        return ""
    share = ours / remembered(f"{name} {RELEASE}", time_it)
    return verdict(f"{share:.0%}", share <= 1.1)


@functools.cache
def present(name: str) -> bool:
    command, remedy = PEERS[name]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        print(f"{name} is missing and left out: {remedy}", file=sys.stderr)
        return False
    versions[name] = answer.split()[0]
    if name == "Armadillo":
        build_armadillo()
    if name == RELEASE:
        build_release()
    return True


def serial(command: Command) -> Command:
    """Thin matrix products can be faster with no threads to share them."""
    return ["env", "OPENBLAS_NUM_THREADS=1", *command]


def program(name: str, *arguments: Any) -> Command:
    return ["Rscript" if name.endswith(".R") else sys.executable, HERE / "peers" / name, *arguments]
