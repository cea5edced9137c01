"""How many minutes a test takes, given how the car stands now."""

from collections.abc import Iterator

from fanwright.case.entry import Entry
from fanwright.case.setup import Setup
from fanwright.circuit.network import BENCH
from fanwright.system.model import PCM, System

_TO_OBSERVE = {"fans": 0.5, "clicks": 0.5, "compressor": 0.5, "turns": 1, "blown": 1, "codes": 1, "scan_coolant": 1}
_READING = _JUMPER = 2.0
_BACK_PROBE = _CONTROL = _PULL = 1.0
_PLUG, _COMPUTER_PLUG = 2.0, 13.0  # on top of a reading, making 4 and 15
_NEW_LINK = 15.0
_WARM_UP, _WARMER, _COOL_DOWN = 15.0, 3.0, 15.0
WARMING = "warming up"
AT_REST = Entry(Setup(key="off"))


def minutes(system: System, step: Entry, after: Entry) -> float:
    setup, before = step.setup, after.setup
    total = (
        _TO_OBSERVE.get(step.checks[0].kind, _READING) + _warming(system, setup, before) + _CONTROL * step.clear_codes
    )
    total += _CONTROL * sum(getattr(setup, w) != getattr(before, w) for w in ("key", "ac", "command", "switch"))
    total += _JUMPER * len(set(setup.jumper) - set(before.jumper)) + _PULL * len(set(setup.swap) ^ set(before.swap))
    total += sum(_PULL if _is_socketed(system, fuse) else _NEW_LINK for fuse in step.renew)
    reached = set(_places(system, after))
    total += sum(_access(system, unit) for unit in set(_places(system, step)) - reached)
    total += _PULL * sum(_is_socketed(system, unit) for unit in setup.remove if unit not in before.remove)
    return total + _BACK_PROBE * any(unit not in setup.remove for unit in _probed(system, step))


def obstacle(system: System, step: Entry) -> str | None:
    """The hardest thing that a step asks for, which is most likely why someone could not do it."""
    needs = needs_of(system, step)
    return max(needs, key=lambda need: needs[need], default=None)


def needs_of(system: System, step: Entry) -> dict[str, float]:
    needs = {unit: _access(system, unit) for unit in _places(system, step)}
    needs |= {WARMING: _WARM_UP} if step.setup.coolant != "cold" else {}
    needs |= {"jumper": _JUMPER + 0.1} if step.setup.jumper else {}
    return needs | {word: _CONTROL for word in ("ac", "command") if getattr(step.setup, word)}


def _warming(system: System, setup: Setup, before: Setup) -> float:
    rise = setup.temperature(system) - before.temperature(system)
    if (
        setup.key == "off"
        and setup.coolant == "cold"
        and not any(system.parts[u].kind.senses for u in setup.remove if u != PCM)
    ):
        return 0.0  # with the key off, only a sensor or a switch minds the heat
    if rise > 0:
        return _WARM_UP if rise > 30 else _WARMER
    return _COOL_DOWN if rise < -30 else _WARMER * (rise < 0)


def _probed(system: System, step: Entry) -> Iterator[str]:
    points = [p for check in step.checks for p in check.points] + [p for pair in step.setup.jumper for p in pair]
    for point in points:
        if part := system.part_at.get(point.removeprefix(BENCH)) or system.parts.get(point):
            yield part.unit


def _places(system: System, step: Entry) -> Iterator[str]:
    yield from step.setup.remove
    yield from _probed(system, step)


def _is_socketed(system: System, unit: str) -> bool:
    return unit != PCM and system.parts[unit].kind.socketed


def _access(system: System, unit: str) -> float:
    return _COMPUTER_PLUG if unit == PCM else 0.0 if _is_socketed(system, unit) else _PLUG
