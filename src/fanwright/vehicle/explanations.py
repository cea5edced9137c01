"""Why the fans do what they really do, where the stage alone would not account for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from fanwright.circuit.solution import Solution
from fanwright.circuit.variants import Variants
from fanwright.control.inputs import Key
from fanwright.control.reasons import Reason, because
from fanwright.parts.commanded import Commanded
from fanwright.system.faults import Fault
from fanwright.system.model import PCM, System
from fanwright.system.rules import SwitchInput
from fanwright.text import listed
from fanwright.vehicle.fans import Fan, fans_of
from fanwright.vehicle.rig import Conditions, Rig
from fanwright.vehicle.setup import Setup

Fans = Mapping[str, Fan]
_NOTICEABLE = 0.1  # of a fan's rated speed
_LIVE_VOLTS, _SOME_AMPS = 1.5, 0.2


@dataclass(frozen=True)
class Account:
    """Empty where the fans simply follow the stage."""

    bypasses: tuple[str, ...] = ()  # the labels of what works a fan past the stage
    astray: bool = False  # whether a fan does other than it would in a sound, whole car
    reasons: tuple[Reason, ...] = ()

    def before(self, decided: Sequence[Reason]) -> list[Reason]:
        """Then the controller's reasons, which may no longer say that a stage "is on" or "is off"."""
        heeded = not (self.bypasses or self.astray)
        return [*self.reasons, *(replace(reason, heeded=heeded) for reason in decided)]


class _Bypass(NamedTuple):
    """Something that is on, and the change to the conditions that would turn it off."""

    label: str
    closed: dict[tuple[str, str], bool]
    drives: dict[str, int]


def account(rig: Rig, now: Conditions, circuit: Solution, faults: Sequence[Fault]) -> Account:
    """For one car, by solving it again: without each switch, and without its faults and handiwork."""
    system, fans = rig.system, fans_of(rig.system, circuit)
    worked = _fans_worked_directly(rig, now, fans)
    reasons = [
        because("{} works {}, whatever the stage", label, _labels(system, names)) for label, names in worked.items()
    ]
    strays = {}
    if faults or rig.removed or rig.jumpers or any(circuit.blown().values()):
        proper = fans_of(system, Rig.of(system, Variants.typical(system), Setup()).settled(now))
        strays = {
            name: _how_astray(system, name, fans[name], proper[name]) for name in _differing(system, fans, proper)
        }
    reasons += [because("{} {}", system.label(name), how) for name, how in strays.items()]
    if strays:
        reasons += _what_was_done(rig, faults)
    asleep = [] if strays else _asleep(system, circuit, now)
    reasons += [because("{} is asleep: its supply or its wake wire is dead", system.label(name)) for name in asleep]
    reasons += _signals_refused(system, circuit, now)
    return Account(tuple(worked), bool(strays or asleep), tuple(reasons))


def _labels(system: System, names: Sequence[str]) -> str:
    return listed(map(system.label, names))


def _differing(system: System, one: Fans, other: Fans) -> list[str]:
    differing = []
    for name in system.fans:
        gap = abs(one[name].rpm - other[name].rpm) / system.parts[name].figures["speed"].value
        if gap > _NOTICEABLE or bool(one[name].rpm) != bool(other[name].rpm):
            differing.append(name)
    return differing


def _fans_worked_directly(rig: Rig, now: Conditions, fans: Fans) -> dict[str, list[str]]:
    """A bypass counts if taking it away changes a fan, or if it would alone: two may stand in for each other."""
    system, bypasses = rig.system, list(_bypasses(rig.system, now))

    def without(some: list[_Bypass]) -> Fans:
        closed, drives = dict(now.closed), dict(now.drives)
        for bypass in some:
            closed |= bypass.closed
            drives |= bypass.drives
        return fans_of(system, rig.settled(replace(now, closed=closed, drives=drives))) if some else fans

    worked: dict[str, list[str]] = {}
    with_none = without(bypasses)
    for bypass in bypasses if _differing(system, fans, with_none) else ():
        others = [other for other in bypasses if other is not bypass]
        changed = _differing(system, fans, without([bypass])) or _differing(system, without(others), with_none)
        if changed:
            worked[bypass.label] = list(dict.fromkeys([*worked.get(bypass.label, ()), *changed]))
    return worked


def _bypasses(system: System, now: Conditions) -> Iterator[_Bypass]:
    """With no computer, a switch that a stage names is the stage, and no bypass."""
    named = frozenset() if system.rules.has_computer else system.rules.named_switches
    for (name, contact), is_closed in now.closed.items():
        part = system.parts[name]
        at_rest = contact in part.trips and part.trips[contact].normally_closed
        if bool(is_closed) != at_rest and SwitchInput(name, contact) not in named and contact not in part.kind.guards:
            yield _Bypass(part.label, {(name, contact): at_rest}, {})
    for name, output in system.rules.outputs.items():
        released = 100 if output.inverted else 0
        if output.follows == "ac" and now.awake and now.drives[name] != released:
            yield _Bypass("the A/C", {}, {name: released})


def _how_astray(system: System, name: str, fan: Fan, proper: Fan) -> str:
    if not proper.rpm:
        return "runs, though nothing calls for it"
    if fan.rpm:
        return f"turns at {fan.rpm / proper.rpm * 100:.0f} % of the speed that it should"
    if abs(fan.volts) < _LIVE_VOLTS:
        return f"does not turn, though it should: it gets {abs(fan.volts):.1f} V"
    drawn = "no current" if abs(fan.amps) < _SOME_AMPS else f"{abs(fan.amps):.1f} A"
    return f"does not turn, though it should: it gets {abs(fan.volts):.1f} V, and draws {drawn}"


def _what_was_done(rig: Rig, faults: Sequence[Fault]) -> Iterator[Reason]:
    yield from (because("{}", fault.sentence) for fault in faults)
    yield from (because("{} is out", rig.system.label(unit)) for unit in sorted(rig.removed) if unit != PCM)
    yield from (because("a jumper joins {} to {}", jumper.red, jumper.black) for jumper in rig.jumpers)


def _is_pulsed(system: System, now: Conditions) -> bool:
    pulsed = (output for output in system.rules.outputs.values() if output.pwm)
    return bool(now.awake) and any(now.drives[output.name] != 100 * output.inverted for output in pulsed)


def _asleep(system: System, circuit: Solution, now: Conditions) -> list[str]:
    """Those with a wake wire that are sent a duty after key-off, and cannot hear it."""
    if now.key is not Key.OFF or not any(now.drives.values()) or not _is_pulsed(system, now):
        return []
    parts = {name: circuit.part(name, Commanded) for name in system.parts_as(Commanded)}
    return [name for name, part in parts.items() if part.has_wake_wire and not part.awake]


def _signals_refused(system: System, circuit: Solution, now: Conditions) -> Iterator[Reason]:
    """A module that is left at rest with no signal needs no word."""
    for name in system.parts_as(Commanded):
        if (refusal := refused_signal(system, circuit, name)) and (refusal.runs or _is_pulsed(system, now)):
            yield because("{}", refusal.sentence)


class Refusal(NamedTuple):
    runs: bool
    sentence: str


def refused_signal(system: System, circuit: Solution, name: str) -> Refusal | None:
    """If the duty on this part's command line is not one that it obeys."""
    part = circuit.part(name, Commanded)
    duty = float(part.timed(circuit.across(name)))
    if not part.awake or part.jammed or part.is_valid(duty):
        return None
    outcome = "runs at full speed" if part.duty else "stays off"
    accepted = f"{float(part.valid_from):g} % to {float(part.valid_to):g} %"
    seen = f"sees a duty of {duty * 100:.0f} % on its command line, outside the {accepted} that it obeys"
    return Refusal(bool(part.duty), f"{system.label(name)} {seen}, so it {outcome}")
