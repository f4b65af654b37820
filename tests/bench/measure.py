"""Runs and times programs, and prints Markdown tables."""
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
DATA = HERE.parent.parent / "data"
EMFIT = os.environ.get("EMFIT", "./emfit")
THREADS = 2
STOPPED_AT_MAX_ITER = 3
LONG_SECONDS = 10  # a run this long is not repeated

Command = list[Any]


@dataclass
class Settings:
    cache: Path = Path("build/bench")
    only: str = ""
    reuse_peers: bool = False
    faults: list[str] = field(default_factory=list)


settings = Settings()


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: Path

    def objects(self) -> list[Any]:
        return [json.loads(line) for line in self.output.read_text().splitlines()]


def emfit(*arguments: Any, threads: int = THREADS, kernel: str = "") -> Command:
    choice = ["env", f"EMFIT_KERNEL={kernel}"] if kernel else []
    return [*choice, EMFIT, *arguments, "-j", threads]


def pipeline(*commands: Command) -> Command:
    return ["sh", "-c", " | ".join(shlex.join(map(str, command)) for command in commands)]


def execute(command: Command, output: Any = subprocess.PIPE) -> str:
    done = subprocess.run(list(map(str, command)), stdout=output, stderr=subprocess.PIPE, text=True)
    if done.returncode not in (0, STOPPED_AT_MAX_ITER):
        raise RuntimeError(f"{shlex.join(map(str, command))[:300]} failed:\n{done.stderr}")
    return done.stdout


def seconds(command: Command, budget: float = 1.5) -> float:
    """The fastest of as many runs as fit in the budget, with the output thrown away."""
    times: list[float] = []
    while not times or sum(times) + min(times) < budget:
        began = time.perf_counter()
        execute(command, subprocess.DEVNULL)
        times.append(time.perf_counter() - began)
    return min(times)


def measure(command: Command, budget: float = 1.5) -> Timing:
    """A first run warms the caches, and gives the output, which lasts until the next call.

    GNU time takes the peak memory, since a child of this process would inherit this one's peak.
    """
    output, peak = (settings.cache / f"{name}-{os.getpid()}.tmp" for name in ("output", "peak"))
    began = time.perf_counter()
    with output.open("w") as stream:
        execute(["time", "-f", "%M", "-o", peak, *command], stream)
    first = time.perf_counter() - began
    fastest = first if first > LONG_SECONDS else seconds(command, budget)
    return Timing(fastest, int(peak.read_text().split()[-1]) / 1024, output)


def remembered(key: str, compute: Callable[[], Any]) -> Any:
    """A peer's figures: measured afresh, or under --reuse-peers those of the last run."""
    path = settings.cache / "peers.json"
    known = json.loads(path.read_text()) if path.exists() else {}
    if not (settings.reuse_peers and key in known):
        known[key] = compute()
        path.write_text(json.dumps(known))
    return known[key]


def wanted(name: object) -> bool:
    return settings.only.lower() in str(name).lower()


def agreement(name: object, ours: float, theirs: float, tolerance: float) -> str:
    """Whether two log-likelihoods are the same, within a relative tolerance."""
    if abs(ours - theirs) <= tolerance * abs(theirs):
        return "same"
    return fault(name, f"{ours:.10g} against {theirs:.10g}")


def fault(name: object, message: str) -> str:
    settings.faults.append(f"{name}: {message}")
    return f"**{message}**"


def verdict(text: str, holds: bool) -> str:
    return text if holds else f"**{text}, missed**"


def duration(time_taken: float) -> str:
    if time_taken >= 1:
        return f"{time_taken:.2f} s"
    return f"{time_taken * 1e3:.3g} ms" if time_taken >= 1e-4 else f"{time_taken * 1e6:.3g} µs"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")
    sys.stdout.flush()


def table(title: str, *header: str) -> None:
    print(f"\n### {title}\n")
    row(*header)
    row(*["---"] * len(header))
