"""What things cost an owner, in US dollars. All of it is estimated. Each repair's price is in system/repairs.toml."""

from typing import NamedTuple, TypeVar

from fanwright.arrays import Floats
from fanwright.system.repairs import Job

N = TypeVar("N", float, Floats)
HOUR_USD = 30.0  # of the owner's own time
WORKSHOP_USD = 150.0  # for a diagnosis, before any repair
WORKSHOP_RANGE_USD, WORKSHOP_MINUTES = (100, 200), 60
ENGINE_USD = 3000.0
RUINED_WITH_NO_COOLING, RUINED_WITH_WEAK_COOLING = 0.2, 0.03  # the chance, if the car is driven on as it is


class Tool(NamedTuple):
    name: str  # as a case lists it
    words: str
    price_usd: tuple[int, int]

    @property
    def usd(self) -> float:
        return sum(self.price_usd) / 2


CHEAP_TOOLS = (
    Tool("jumper", "fused jumper leads", (6, 15)),
    Tool("meter", "a multimeter", (10, 25)),
    Tool("scan-tool", "a live data scan tool", (15, 35)),
)


def time_usd(minutes: N) -> N:
    return minutes * HOUR_USD / 60


def job_usd(job: Job) -> float:
    """Return what it costs to try."""
    return sum(job.price_usd) / 2 * (1 - job.borrowed) + time_usd(job.minutes)


def risk_usd(no_cooling: float, weak_cooling: float) -> float:
    """Return what it risks to drive on, given the chance of each."""
    return ENGINE_USD * (RUINED_WITH_NO_COOLING * no_cooling + RUINED_WITH_WEAK_COOLING * weak_cooling)
