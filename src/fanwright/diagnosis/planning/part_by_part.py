"""Where no generic circuit fits, or has more to tell, each part can still be tested by itself."""

from collections.abc import Iterator

from fanwright.case.entry import Entry
from fanwright.diagnosis.planner import Planner
from fanwright.observations.instruments import Ohms
from fanwright.observations.senses import Clicks, Fans, Turns

_FITS_A_CIRCUIT = 0.4  # the chance
_SUSPECT = 0.1
_ON_ITS_WAY = 0.6  # a leader with this much, and a bad test of its own, is left to the planner


def is_lost(planner: Planner) -> bool:
    belief = planner.belief
    has_a_lead = belief.presence[belief.leader] >= _ON_ITS_WAY and _has_failed_alone(planner, belief.leader)
    return belief.chance(belief.pool.is_modelled) < _FITS_A_CIRCUIT and not has_a_lead


def _has_failed_alone(planner: Planner, group: str) -> bool:
    return any(_is_on_the_bench(each.entry) for each in planner.proof.own_bad_tests(group))


def untested_parts(planner: Planner) -> Iterator[Entry]:
    """The likeliest first. In a circuit that fits, only those that are still suspects."""
    least = 0 if is_lost(planner) else _SUSPECT
    for group, chance in planner.belief.ranking.items():
        if group and chance >= least:
            yield from tests_by_itself(planner, group)


def tests_by_itself(planner: Planner, part: str) -> list[Entry]:
    """The fullest that are allowed, unless they have been done."""
    system, done = planner.menu.system, {entry.step for entry in planner.belief.entries}
    if part not in system.plain_parts:
        return []
    tests = [step for step in planner.menu.steps if step.parts_named & set(system.units) == {part}]
    tests = [step for step in tests if _is_on_the_bench(step) and (step in done or planner.may_do(step))]
    fullest = max(map(_fullness, tests), default=None)
    return [step for step in tests if _fullness(step) == fullest and step not in done]


def _is_on_the_bench(step: Entry) -> bool:
    is_loose = step.setup.remove and all(each.stands_alone(step.setup) for each in step.observations)
    return bool(is_loose) or step.observes(Turns)


def _fullness(step: Entry) -> tuple[bool, ...]:
    return step.observes(Fans), step.observes(Clicks), step.observes(Ohms) or step.observes(Turns)
