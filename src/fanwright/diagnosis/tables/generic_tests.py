"""The steps that can be done on a car whose circuit is only known to be of a family."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from fanwright.case.adapting import renamed
from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH, part_of
from fanwright.diagnosis.tables import costs
from fanwright.diagnosis.tables.circuit_tests import candidate_steps
from fanwright.diagnosis.tables.fan_calls import ON, SHORT_OF_THE_LIMIT_C, Calls, without
from fanwright.generic.numbering import numberings
from fanwright.observations.command_wire import Signal
from fanwright.observations.first_run import FirstRun
from fanwright.observations.instruments import Ohms, Supply, Volts
from fanwright.observations.observation import Observation
from fanwright.observations.scan_tool import Codes
from fanwright.observations.senses import Fans, Fuses, fed_directly, looks
from fanwright.parts.kind import BATTERY
from fanwright.parts.modules import Module
from fanwright.parts.roles import Relay
from fanwright.system.model import PCM, System
from fanwright.system.repair_groups import can_be_found, relays_in_sight
from fanwright.vehicle.modes import AC_ON
from fanwright.vehicle.setup import Setup

FUSES_WITH_THE_AC = Entry(AC_ON, (Fuses(),))
_PAST_ANY_SWITCH_C = 12.0  # from the middle of its range, with a gauge's error


def generic_steps(system: System, tools: frozenset[str], limit: float) -> list[Entry]:
    """With each part in each of the places that the owner's numbering may give it."""
    steps = [step for step in candidate_steps(system, tools, limit) if _needs_no_diagram(system, step)]
    steps += (step for step in _in_their_place(system, Calls(system, tools, limit)) if step.tools <= tools)
    steps += _until_one_starts(system, limit)
    return list(dict.fromkeys(_in_order(renamed(step, each)) for each in numberings(system) for step in steps))


def _until_one_starts(system: System, limit: float) -> Iterator[Entry]:
    """As far as is safe. A thermoswitch starts its fan so early that a shorter wait will show it to be dead."""
    ends = [limit - SHORT_OF_THE_LIMIT_C]
    if not system.rules.fail_safe:
        ends += (min(band.on.value + _PAST_ANY_SWITCH_C, *ends) for band in system.idle_bands[:1])
    for celsius in ends:
        yield Entry(Setup(coolant=float(round(celsius))), tuple(FirstRun((fan,)) for fan in system.fans))


def needs_a_pin_out(system: System, step: Entry) -> bool:
    """Say whether a lead that carries current could do harm at a wrong pin, in a circuit whose pins are not known.

    No solve can see this, since it puts every lead just where the step says.
    """
    lamps = (end for each in step.observations if each.tool == "test-light" for end in each.leads)
    ends = [*(end for jumper in step.setup.jumper for end in jumper), *lamps] if system.family else []
    return any(_may_be_the_wrong_pin(system, step, end) for end in ends)


def _may_be_the_wrong_pin(system: System, step: Entry, end: str) -> bool:
    point = end.removeprefix(BENCH)
    part = system.parts.get(point.partition(".")[0])
    if part is None or part.inside:
        return False
    if part.kind.electronic:
        return True
    if isinstance(part.kind, Relay):
        return any(point in jumper for jumper in step.setup.jumper) and _may_have_a_grounded_cavity(system)
    if part.name in system.fans and end != point:
        return step.setup not in fed_directly(system, part.name)
    return point not in part.points


def _may_have_a_grounded_cavity(system: System) -> bool:
    """Beside a live one, in any of its sockets: nobody knows for sure which relay is which."""
    return len(system.relays) > 2 or any(len(system.parts[relay].points) > 4 for relay in system.relays)


def _needs_no_diagram(system: System, step: Entry) -> bool:
    named = (system.parts[name].unit for name in step.parts_named if name in system.parts)
    if not all(can_be_found(system, unit) for unit in (*costs.units_handled(system, step), *named)):
        return False
    if needs_a_pin_out(system, step) or any(_may_find_it_live(system, each) for each in step.observations):
        return False
    return all(_means_the_same(system, step, each) for each in step.observations)


def _may_find_it_live(system: System, observation: Observation) -> bool:
    """With an ohmmeter. In some car, any wire but a sensor's is live with the key off."""
    in_the_car = (lead for lead in observation.leads if lead in system.wire_at)
    return isinstance(observation, Ohms) and any(part_of(lead) not in system.sensors for lead in in_the_car)


def _means_the_same(system: System, step: Entry, observation: Observation) -> bool:
    """In every make. Codes do not, nor the level of a computer's wire, nor that of a sensor that is plugged in."""
    if isinstance(observation, Codes) or not _command_lines(system).isdisjoint(observation.leads):
        return False
    if isinstance(observation, Volts) and not _left_to_the_computer(system, step).isdisjoint(observation.leads):
        return False
    is_at_a_sensor = any(point.partition(".")[0] in system.sensors for point in observation.leads)
    return not (isinstance(observation, Volts) and is_at_a_sensor and not system.senses_any(step.setup.remove))


def _command_lines(system: System) -> set[str]:
    return {point for name in Signal.names(system) for point in system.wire_at[f"{name}.command"].points}


def _left_to_the_computer(system: System, step: Entry) -> set[str]:
    """The cavities of coils that are out. Some computers put a voltage on those, and some none."""
    relays = {name: relay for name, relay in system.parts_as(Relay).items() if name in step.setup.remove}
    wires = (system.wire_at[system.parts[name].point(relay.coil_control)] for name, relay in relays.items())
    return {point for wire in wires if any(end.startswith(f"{PCM}.") for end in wire.points) for point in wire.points}


def _in_their_place(system: System, calls: Calls) -> Iterator[Entry]:
    yield from (Entry(costs.AT_REST.setup, (Fuses(),)), FUSES_WITH_THE_AC)
    for setup in dict.fromkeys((*calls.for_most, AC_ON)):
        yield Entry(setup, looks(system), renew=system.fuses[:1])
        yield from (Entry(without(setup, *parts), (Fuses(),), renew=system.fuses[:1]) for parts in _to_pull(system))
    for setup in (ON, *calls.for_fans):
        yield from (Entry(setup, (Supply((part,)),)) for part in Supply.names(system))
    yield from _grounds_from_the_computer(system, calls)
    for setup in calls.for_fans:
        yield from (Entry(setup, (Signal((name,)),)) for name in Signal.names(system))
    yield from module_side_tests(system).values()


def _to_pull(system: System) -> list[tuple[str, ...]]:
    """A new fuse that holds with these off the car shows that the short is in them, or past them."""
    each = [(part,) for part in (*system.fans, *relays_in_sight(system), *system.modules)]
    return list(dict.fromkeys([*each, system.fans]))


def module_side_tests(system: System) -> dict[str, Entry]:
    """Return a test of whether a module grounds a fan, under the repair group that rests on the answer.

    A fan's plug looks the same if the module feeds it, and a dead module in its way to ground reads as a broken wire.
    """
    tests: dict[str, Entry] = {}
    for (name, module), fan in product(system.parts_as(Module).items(), system.fans) if system.family else ():
        wire, unplugged = system.wire_at[f"{fan}.-"], Setup(key="off", remove=tuple(sorted((*system.fans, name))))
        group = name if name in map(part_of, wire.points) else wire.key
        tests.setdefault(group, Entry(unplugged, (Ohms((f"{fan}.-", f"{name}.{module.chopper[0]}")),)))
    return tests


def _grounds_from_the_computer(system: System, calls: Calls) -> Iterator[Entry]:
    """Its end of the wire is out of reach. But against the battery's + post, a good ground shows battery voltage."""
    for sensor in system.sensors:
        yield Entry(without(ON, sensor), (Volts((BATTERY, f"{sensor}.return")),))
    for name in relays_in_sight(system):
        cavity = system.parts[name].point(system.parts_as(Relay)[name].coil_control)
        yield from (Entry(without(setup, name), (Volts((BATTERY, cavity)),)) for setup in (ON, *calls.for_fans))


def _in_order(step: Entry) -> Entry:
    """So that two steps which differ only in their order are one."""
    observations = sorted(step.observations, key=lambda each: (not isinstance(each, Fans), each.key, each.at))
    swap = tuple((min(pair), max(pair)) for pair in step.setup.swap)
    setup = replace(step.setup, remove=tuple(sorted(step.setup.remove)), swap=swap)
    return replace(step, setup=setup, observations=tuple(observations))
