"""How often the default fit is as good as EM from the truth and from 200 random starts."""
import math
import os
import statistics
from typing import NamedTuple

from measure import duration, execute, row, table, verdict

# The search's constants were chosen on problems numbered below 1000.
FIRST, COUNT = 1000, 350
TOLERANCE = 1e-4


class Outcome(NamedTuple):
    family: str
    seconds: float
    confirmed: bool
    behind_truth: float
    behind_random: float


def parse(line: str) -> Outcome:
    family, _, _, seconds, converged, confirmed, *leads = line.split()
    return Outcome(family, float(seconds), confirmed == "1",
                   *(max(float(lead), 0) if converged == "1" else math.inf for lead in leads))


def summarise(name: str, outcomes: list[Outcome], target: float = 0) -> None:
    gaps = [max(each.behind_truth, each.behind_random) for each in outcomes]
    rate = sum(gap <= TOLERANCE for gap in gaps) / len(gaps)
    seconds = [each.seconds for each in outcomes]
    row(name, len(outcomes), sum(each.behind_truth <= TOLERANCE for each in outcomes),
        sum(each.behind_random <= TOLERANCE for each in outcomes),
        verdict(f"{rate:.1%}", rate >= target), f"{max(gaps):.2g}" if rate < 1 else "",
        sum(not each.confirmed for each in outcomes),
        duration(statistics.median(seconds)), duration(max(seconds)))


def run() -> None:
    table("The search on simulated problems", "family", "problems", "no worse than the truth",
          "than 200 starts", "than both", "worst gap", "unsettled", "median time", "longest")
    lines = execute([os.environ["SEARCH_STUDY"], FIRST, FIRST + COUNT]).splitlines()
    outcomes = list(map(parse, lines))
    for family in sorted({each.family for each in outcomes}):
        summarise(family, [each for each in outcomes if each.family == family])
    summarise("all", outcomes, 0.99)
