"""The owner of a catalog car who does not know that it is one. They find its parts as the steps tell them to."""

import re
from dataclasses import replace
from functools import partial

from fanwright.case.adapting import as_done_in
from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH
from fanwright.generic.sights import sights_of
from fanwright.observations.inspection import Tap
from fanwright.observations.visible_parts import Sight
from fanwright.parts.kind import CauseKind
from fanwright.parts.roles import Relay
from fanwright.system.model import PCM
from fanwright.system.repair_groups import is_a_hidden_box
from fanwright.system.wording import group_words

MAIN_RELAY = r"(?i)engine main"
NOT_ON_THE_LID = rf"{MAIN_RELAY}|clutch"  # as fan relays
FIRST, LAST = r"(?i)low|main|rad", r"(?i)high|sub|cond"
SAME_WIRE = {"motor": "output", "output": "motor"}


def on_the_lid(system):
    """The fan relays, numbered as the lid has them: by its numbers, or else by its words."""
    relays = [system.parts[name] for name in system.relays if name in system.units]
    relays = [relay for relay in relays if not re.search(NOT_ON_THE_LID, relay.label)]
    numbers = [re.search(r"(?i)fan (?:relay )?(\d)", f"{relay.marking} {relay.label}") for relay in relays]
    if all(numbers):
        order = {relay: int(number[1]) for relay, number in zip(relays, numbers, strict=True)}
    else:
        order = {relay: bool(re.search(LAST, relay.label)) - bool(re.search(FIRST, relay.label)) for relay in relays}
    relays.sort(key=order.get)
    with_five_pins = [relay for relay in relays if len(relay.points) == 5]
    if len(relays) == 3 and len(with_five_pins) == 1:
        relays.remove(*with_five_pins)
        relays.insert(1, *with_five_pins)
    return [relay.name for relay in relays]


def by_size(system, random):
    """The larger fan first, or the one behind the radiator. Of two that are alike, either."""
    fans = list(random.permutation(system.fans))
    return sorted(
        fans, key=lambda fan: (-system.parts[fan].figures["current"].value, bool(re.match("pusher|cond", fan)))
    )


def found_by_looks(system, random):
    """The car's own name for each generic one."""

    def of_kind(kind):
        return [name for name in system.plain_parts if system.parts[name].kind.cause is kind]

    boxes = [*system.modules, *([PCM] if sights_of(system)["module"] else [])]
    found = {
        ("fan1", "fan2"): by_size(system, random),
        tuple(f"relay{number}" for number in range(1, 6)): on_the_lid(system),
        ("resistor", "resistor2"): of_kind(CauseKind.RESISTOR),
        ("thermoswitch", "thermoswitch2"): of_kind(CauseKind.THERMOSWITCH),
        ("module",): boxes,
        ("main_relay",): [name for name in system.relays if re.search(MAIN_RELAY, system.parts[name].label)],
        ("pressure_switch",): of_kind(CauseKind.PRESSURE_SWITCH),
    }
    names = {sensor: sensor for sensor in system.sensors}
    for generic, own in found.items():
        names |= dict(zip(generic, map(str, own), strict=False))
    return names


class Owner:
    """They know a terminal by what it is for, as a step tells them how to. What they cannot find, they skip."""

    def __init__(self, car, complaint):
        self.car, self.system, self.complaint = car, car.system, complaint
        self.names = found_by_looks(car.system, car.random)
        self.sights = sights_of(car.system) | {"relays": len(on_the_lid(car.system))}
        self.harmed = False

    def said(self, entry):
        """A complaint, with its fan as they would call it."""
        generic = {own: name for name, own in self.names.items()}
        observations = (
            replace(each, at=tuple(generic[f] for f in each.at if f in generic)) for each in entry.observations
        )
        return replace(entry, observations=tuple(observations))

    def answers(self, step, generic):
        """To those of its observations that they can make."""
        if step.observes(Sight):
            return {each: self.sights[each.name] for each in step.observations}
        theirs = self.as_they_do_it(step, generic)
        done = as_done_in(self.system, theirs)
        self.harmed |= self._is_a_wrong_guess(step)
        if not done.observations:
            return {}
        answers = dict(self.car.answer(done).results)
        self.harmed |= bool(self.car.wear.harmed(self.car.shown))
        pairs = zip(step.observations, theirs.observations, strict=True)
        return {asked: answers[made] for asked, made in pairs if made in answers}

    def _is_a_wrong_guess(self, step):
        """A jumper that was asked for at electronics or a five-pin socket, whether or not they could fit it."""
        units = {end.removeprefix(BENCH).partition(".")[0]: end for jumper in step.setup.jumper for end in jumper}
        parts = {self.system.parts.get(self.names.get(unit)): end for unit, end in units.items()}
        return any(
            part.kind.electronic or (len(part.points) == 5 and not end.startswith(BENCH))
            for part, end in parts.items()
            if part
        )

    def as_they_do_it(self, step, generic):
        place, setup = partial(self._place, generic), step.setup
        setup = replace(
            setup,
            remove=tuple(map(place, setup.remove)),
            jumper=tuple(tuple(map(place, ends)) for ends in setup.jumper),
            swap=tuple(tuple(map(place, pair)) for pair in setup.swap),
        )
        observations = []
        for each in step.observations:
            is_a_wire = isinstance(each, Tap) and each.name in generic.wires
            at = [wire.name for wire in self.wires(generic, each.name)][:1] if is_a_wire else map(place, each.at)
            observations.append(replace(each, at=tuple(at) or (each.at and ("missing",))))
        return Entry(setup, tuple(observations), renew=self.system.lasting_fuses if step.renew else ())

    def _place(self, generic, place):
        bench = BENCH if place.startswith(BENCH) else ""
        unit, dot, terminal = place.removeprefix(BENCH).partition(".")
        if unit not in self.names:
            is_a_part = unit in generic.units and unit not in generic.sensors
            return f"missing{dot}{terminal}" if is_a_part else place
        part = self.system.parts.get(self.names[unit])
        if part and terminal and terminal not in part.kind.terminals:
            is_a_throw = isinstance(part.kind, Relay) and terminal.startswith("87") and not bench
            terminal = part.kind.throws[0] if is_a_throw else SAME_WIRE.get(terminal, terminal)
        return f"{bench}{self.names[unit]}{dot}{terminal}"

    def wires(self, generic, name):
        """The car's own that reach the places where this generic wire is said to end."""
        ends = (self._place(generic, point) for point in generic.wires[name].points)
        return list(dict.fromkeys(self.system.wire_at[end] for end in ends if end in self.system.wire_at))

    def would_repair(self, group, generic):
        """The car's own groups that a verdict against this one sends them to."""
        system, (sort, _, name) = self.system, group.rpartition(":")
        if sort == "wire":
            wires = self.wires(generic, name)
            is_fused = any(point.partition(".")[0] in generic.fuses for point in generic.wires[name].points)
            wires += self._ahead_of_their_fuses(wires) if is_fused else ()
            return {wire.key for wire in wires} | ({PCM} if "computer itself" in group_words(generic, group) else set())
        if group in generic.fuses:
            return set(system.fuses)
        if is_a_hidden_box(generic, group):
            return self._with_its_wiring(group)
        return {group.removesuffix(name) + self.names.get(name, name)}

    def _with_its_wiring(self, box):
        parts = self.system.parts.values()
        parts = [p for p in parts if (p.kind.senses == "ac" if box == "ac_switch" else p.unit == self.names.get(box))]
        wires = [self.system.wire_at[point] for part in parts for point in part.points if point in self.system.wire_at]
        return {part.unit for part in parts} | {wire.key for wire in (*wires, *self._ahead_of_their_fuses(wires))}

    def _ahead_of_their_fuses(self, wires):
        parts = (self.system.part_at.get(point) for wire in wires for point in wire.points)
        fuses = [part for part in parts if part and part.name in self.system.fuses]
        return [self.system.wire_at[point] for fuse in fuses for point in fuse.points]
