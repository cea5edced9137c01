"""How many minutes a test takes a beginner, by our estimate, given how the car stands now."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property

from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH
from fanwright.parts.roles import Protector
from fanwright.system.model import PCM, System
from fanwright.vehicle.setup import Setup

_READING = 1.0  # of the step itself
_CONTROL, _PULL, _SWAP = 1.0, 2.0, 3.0
_JUMPER, _CAVITIES, _BACK_PROBE = 2.0, 3.0, 4.0
_PLUG, _BURIED_PLUG, _COMPUTER_PLUG = 3.0, 8.0, 25.0  # to find it, and work out its latch
_AGAIN = 1.0
_NEW_LINK = 30.0
WARM_UP, _WARMER, _COOL_DOWN = 20.0, 5.0, 20.0
_A_LITTLE_C = 30
AT_REST = Entry(Setup(key="off"))


def minutes(system: System, step: Entry, after: Entry | None, earlier: Iterable[Entry] = ()) -> float:
    """`after` is the step that has just been done, and `earlier` are all that have ever been."""
    return Effort(system, step).minutes_after(Effort(system, after or AT_REST), practised(system, earlier))


def minutes_in_turn(system: System, steps: Sequence[Entry]) -> float:
    return sum(
        minutes(system, step, steps[done - 1] if done else None, steps[:done]) for done, step in enumerate(steps)
    )


def practised(system: System, steps: Iterable[Entry]) -> set[tuple[str, str]]:
    """Return the jobs of these steps. Each is quick the next time, as its part has been found."""
    return {job for step in steps for job in Effort(system, step).jobs}


class Effort:
    """What a step asks of the person, who need not do again what the step before has left done."""

    def __init__(self, system: System, step: Entry) -> None:
        self._setup = setup = step.setup
        probed = list(_probed_units(system, step))
        self._always = _minutes_in_any_case(system, step, probed)
        self._controls = (setup.key, setup.ac, setup.command, setup.switch)
        self._celsius = setup.temperature(system)
        self._minds_heat = setup.key != "off" or setup.coolant != "cold" or reaches_into_the_heat(system, step)
        self._is_by_eye = all(observation.by_eye for observation in step.observations)
        self._access = {unit: _access(system, unit) for unit in (*setup.remove, *probed)}
        self._swaps = set(setup.swap)
        pulls = {("pull", unit): _PULL for unit in setup.remove if system.is_socketed(unit)}
        reaches = {("reach", unit): minutes for unit, minutes in self._access.items()}
        cavities = {
            ("cavities", unit): _CAVITIES for unit in probed if unit in setup.remove and _has_many_pins(system, unit)
        }
        self.jobs = {**pulls, **reaches, **cavities, **dict.fromkeys(setup.jumper, _JUMPER)}

    def minutes_after(self, before: "Effort", practised: Set[tuple[str, str]] = frozenset()) -> float:
        total = self._always + self._warming(before) + _SWAP * len(self._swaps ^ before._swaps)
        for wanted, was in zip(self._controls, before._controls, strict=True):
            if wanted != was:
                total += _CONTROL
        for job, minutes in self.jobs.items():
            if job not in before.jobs:
                total += min(minutes, _AGAIN) if job in practised else minutes
        return total

    def _warming(self, before: "Effort") -> float:
        rise = self._celsius - before._celsius
        if not rise or not self._minds_heat:
            return 0.0
        if abs(rise) <= _A_LITTLE_C:
            return _WARMER
        return WARM_UP if rise > 0 else _COOL_DOWN

    @cached_property
    def needs(self) -> dict[str, float]:
        """What someone might be unable to do, with how hard each is."""
        needs = dict(self._access)
        if self._setup.coolant != "cold":
            needs["warming up"] = WARM_UP
        if self._setup.jumper:
            needs["jumper"] = _JUMPER + 0.1
        if self._setup.ac:
            needs["ac"] = _CONTROL
        if self._setup.command:
            needs["command"] = _CONTROL
        return needs

    @property
    def obstacle(self) -> str | None:
        """The hardest of them, which is most likely why someone could not do the step."""
        needs = {} if self._is_by_eye else self.needs
        return max(needs, key=needs.__getitem__, default=None)


def _minutes_in_any_case(system: System, step: Entry, probed: list[str]) -> float:
    total = sum(observation.minutes for observation in step.observations)
    total += _READING * (not step.is_a_question)
    if step.clear_codes:
        total += _CONTROL
    for fuse in step.renew:
        total += _NEW_LINK if system.parts_as(Protector)[fuse].spliced else _PULL
    if any(unit not in step.setup.remove for unit in probed):
        total += _BACK_PROBE
    return total


def reaches_into_the_heat(system: System, step: Entry) -> bool:
    """Whether a hand goes to a sensor or a switch that sits in the coolant."""
    handled = {*units_handled(system, step), *(name for observation in step.observations for name in observation.at)}
    return any(system.parts[unit].kind.senses == "coolant" for unit in handled if unit in system.parts)


def units_handled(system: System, step: Entry) -> list[str]:
    swapped = (part for pair in step.setup.swap for part in pair)
    return list(dict.fromkeys((*step.renew, *step.setup.remove, *swapped, *_probed_units(system, step))))


def _probed_units(system: System, step: Entry) -> Iterator[str]:
    for points in (*(observation.points for observation in step.observations), *step.setup.jumper):
        for point in points:
            if part := system.part_at.get(point.removeprefix(BENCH)) or system.parts.get(point):
                yield part.unit


def _access(system: System, unit: str) -> float:
    if unit == PCM and system.computer.can_be_scanned:  # an engine's computer is buried; a module is not
        return _COMPUTER_PLUG
    return 0.0 if system.is_socketed(unit) else _BURIED_PLUG if unit in system.sensors else _PLUG


def _has_many_pins(system: System, unit: str) -> bool:
    return unit not in system.parts or len(system.parts[unit].points) > 2
