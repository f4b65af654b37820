"""Runs and times programs, and prints Markdown tables."""
import json
import os
import shlex
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
DATA = HERE.parent.parent / "data"
EMFIT = os.environ.get("EMFIT", "./emfit")
THREADS = 2
STOPPED_AT_MAX_ITER = 3
LONG_SECONDS = 2  # a run this long is not repeated
LIMIT_SECONDS = 60
TIMED_OUT = 124

Command = list[Any]


@dataclass
class Settings:
    cache: Path = Path("build/bench")
    only: str = ""
    listing: bool = False
    reuse_peers: bool = False
    heading: str = ""  # of a table that has no row yet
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
        cause = f"over {LIMIT_SECONDS} s" if done.returncode == TIMED_OUT else done.stderr.strip()
        raise RuntimeError(f"{shlex.join(map(str, command))[:300]} failed:\n{cause}")
    return done.stdout


def seconds(command: Command, budget: float = 0.7) -> float:
    """The fastest of as many runs as fit in the budget, with the output thrown away."""
    times: list[float] = []
    while not times or sum(times) + min(times) < budget:
        began = time.perf_counter()
        execute(command, subprocess.DEVNULL)
        times.append(time.perf_counter() - began)
    return min(times)


def scratch(name: str) -> Path:
    """A file that is removed when the benchmark ends."""
    return settings.cache / f"{name}-{os.getpid()}.tmp"


def measure(command: Command, budget: float = 0.7) -> Timing:
    """A first run warms the caches, and gives the output, which lasts until the next call.

    GNU time takes the peak memory, since a child of this process would inherit this one's peak.
    """
    output, peak = scratch("output"), scratch("peak")
    began = time.perf_counter()
    with output.open("w") as stream:
        execute(["timeout", LIMIT_SECONDS, "time", "-f", "%M", "-o", peak, *command], stream)
    first = time.perf_counter() - began
    fastest = first if first > LONG_SECONDS else seconds(command, budget)
    return Timing(fastest, int(peak.read_text().split()[-1]) / 1024, output)


def remembered(key: str, compute: Callable[[], Any]) -> Any:
    """A peer's figures: measured afresh, or under --reuse-peers those of the last run."""
    path = settings.cache / "peers.json"
    known = json.loads(path.read_text()) if path.exists() else {}
    if not (settings.reuse_peers and key in known):
        known[key] = compute()
        scratch("peers").write_text(json.dumps(known))
        scratch("peers").replace(path)
    return known[key]


def wanted(name: object) -> bool:
    chosen = settings.only.lower() in str(name).lower()
    if chosen and settings.listing:
        print(name)
    return chosen and not settings.listing


def attempt(name: object, job: Callable[..., None], *arguments: Any) -> None:
    """A failure is reported, and does not cost the rest of the run."""
    try:
        job(*arguments)
    except Exception as failure:
        traceback.print_exc(0 if isinstance(failure, RuntimeError) else None)
        row(name, fault(name, f"failed: {(str(failure) or repr(failure)).splitlines()[-1]}"))


def reveal(command: Command) -> None:
    """Whoever times one row may want to profile it."""
    if settings.only:
        print("$", shlex.join(map(str, command)), file=sys.stderr)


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


def line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def row(*cells: object) -> None:
    print(settings.heading + line(*cells), flush=True)
    settings.heading = ""


def table(title: str, *header: str) -> None:
    settings.heading = f"\n### {title}\n\n{line(*header)}\n{line(*['---'] * len(header))}\n"
