"""Whether the car may be driven meanwhile, and on what terms."""

from typing import NamedTuple

from fanwright import units
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.observations.scales import GAUGE_C

_WORTH_A_WARNING = 0.1  # the chance of a symptom
_DRAINS = " A fan may run with the key out: pull its fuse when you park, and refit it before you drive."


class Driving(NamedTuple):
    is_cleared: bool
    terms: str


def driving(diagnosis: Diagnosis) -> Driving:
    belief = diagnosis.belief
    is_cleared, terms = _for_the_engine(diagnosis)
    if belief.chance(belief.pool.samples.symptoms.drains) > _WORTH_A_WARNING:
        terms += _DRAINS
    return Driving(is_cleared, terms)


def _for_the_engine(diagnosis: Diagnosis) -> Driving:
    belief = diagnosis.belief
    symptoms = belief.pool.samples.symptoms
    limit = units.TEMPERATURE.show(diagnosis.case.limit, 0)
    watch = f"keep the A/C off, watch the gauge, and stop the engine if it passes {limit}"
    if has_overheated(diagnosis):
        return Driving(False, "It has overheated: do not drive it until the cause is found. Check the coolant cold.")
    if belief.chance(symptoms.no_cooling) > _WORTH_A_WARNING or diagnosis.verdict == "no-match":
        risk = "a hot engine may get no fan"
        return Driving(False, f"Do not drive in traffic or let it idle: {risk}. If you must move it, {watch}.")
    if belief.chance(symptoms.weak_cooling) > _WORTH_A_WARNING and diagnosis.verdict != "normal":
        return Driving(False, f"Drive with care, as cooling may be reduced: no queues or towing; {watch}.")
    return Driving(True, f"Nothing seen so far says not to drive it. Watch the gauge, and stop if it passes {limit}.")


def has_overheated(diagnosis: Diagnosis) -> bool:
    """Whether the engine has been reported well past where its fans should have held it."""
    system = diagnosis.system
    reached: list[float | None] = []
    for entry in diagnosis.belief.entries:
        reached += [entry.setup.temperature(system), entry.setup.cooled_from]
        reached += [observation.hottest(system, answer) for observation, answer in entry.results]
    limit = system.too_hot + GAUGE_C
    return any(celsius is not None and celsius > limit for celsius in reached)
