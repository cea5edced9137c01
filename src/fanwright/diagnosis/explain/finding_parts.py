"""With no diagram: how to tell like parts apart, and what to make sure of before a lead goes on."""

from collections.abc import Collection, Iterable, Iterator

from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH, part_of
from fanwright.generic.sights import sights_of
from fanwright.observations.instruments import Ohms
from fanwright.system.model import System
from fanwright.system.repair_groups import relays_in_sight

_FANS = (
    "Call the largest fan the main one or, if only one is behind the radiator, that one. Number fans that are alike "
    "as you please, and keep to your choice."
)
_RELAYS = (
    "Number the fan relays as the lid does. If it has words, LOW, MAIN or RAD comes first, and HIGH, SUB or COND "
    "last. If just one of three or four has five pins, call it the second. Keep to your numbers, right or wrong: "
    "the tests will show which does what."
)
_RESISTORS = "Of two resistors in one pack, the low speed one has the thinner wire, and more ohms."
_FAN_WIRES = (
    "A fan's ground wire is usually black or brown. If you cannot tell two of its other thick wires apart, "
    "try each, and give the higher voltage, or the lower resistance."
)
_AT_REST = {"87": "open at rest", "87a": "closed at rest"}
_MODULE_WIRES = (
    "Of a module's thick wires, the supply comes from the fuse box, and the ground goes to a bolt on the body. "
    "The thin one is its command: never join that to the battery."
)


def telling_apart(
    system: System, step: Entry, known: Collection[str], done: Iterable[Entry]
) -> Iterator[tuple[str, str]]:
    """For the parts of a step that are of a sort not yet met: how, and one of them."""
    if not system.family:
        return
    resistors = [name for name in system.plain_parts if name.startswith("resistor")]
    for alike, how in ((system.fans, _FANS), (relays_in_sight(system), _RELAYS), (resistors, _RESISTORS)):
        if alike[1:] and step.parts_named & set(alike) and set(alike).isdisjoint(known):
            yield how, alike[0]
    probed = _parts_wired(step).difference(*map(_parts_wired, done))
    for parts, how in ((system.fans, _FAN_WIRES), (system.modules, _MODULE_WIRES)):
        yield from ((how, part) for part in sorted(probed & set(parts))[:1])


def _parts_wired(step: Entry) -> set[str]:
    return _parts_at(end for ends in (*step.setup.jumper, *(each.leads for each in step.observations)) for end in ends)


def _parts_at(points: Iterable[str]) -> set[str]:
    return {part_of(point) for point in points}


def last_checks(system: System, step: Entry) -> Iterator[tuple[str, str]]:
    """We may have the circuit wrong for all that was said, so the owner looks once more at what a jumper touches."""
    ends = [end for jumper in step.setup.jumper for end in jumper] if system.family else []
    for fan in _parts_at(ends) & set(system.fans):
        wires = sights_of(system)["plug_wires"]
        yield (
            f"Go on only if the motor's plug has {wires} wires, and none of them is thin. If not, skip this test.",
            fan,
        )
    for relay in {end.partition(".")[0] for end in ends} & set(system.relays):
        yield "Go on only if the relay's socket has four metal contacts. If it has five, skip this test.", relay


def before_an_ohmmeter(system: System, step: Entry) -> Iterator[str]:
    leads = [lead for each in step.observations if isinstance(each, Ohms) and system.family for lead in each.leads]
    loose = [lead.removeprefix(BENCH).partition(".") for lead in leads if lead.startswith(BENCH)]
    if leads and not loose:
        yield "Do what follows on DC volts first. If there are any, skip this test: it can ruin a meter."
    for pin in (pin for unit, _, pin in loose if unit in system.relays and pin in _AT_REST):
        yield f"Go on only if the relay's drawing shows a contact that is {_AT_REST[pin]}. If not, skip this test."
