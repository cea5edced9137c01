"""The owner of a catalog car who does not know that it is one. They find its parts as the steps tell them to."""

from dataclasses import replace
from functools import cached_property, partial

from finding_by_looks import found_by_looks, found_by_measuring, on_the_lid, power_relays
from interviews import PLAIN_SETUPS, changes_a_speed

from fanwright.case.adapting import as_done_in
from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH
from fanwright.diagnosis.tables import costs
from fanwright.generic.sights import sights_of
from fanwright.observations.cooling import AcWorks
from fanwright.observations.inspection import Looks, Plug, Tap
from fanwright.observations.senses import looks
from fanwright.observations.visible_parts import Sight
from fanwright.parts.kind import GROUND, CauseKind
from fanwright.parts.passive import GroundPoint
from fanwright.parts.roles import Relay
from fanwright.system.model import PCM
from fanwright.system.repair_groups import is_a_hidden_box
from fanwright.system.repairs import job_for
from fanwright.system.wording import group_words
from fanwright.vehicle.modes import AC_ON
from fanwright.vehicle.setup import Setup

SAME_WIRE = {"motor": "output", "output": "motor"}


class Owner:
    """They know a terminal by what it is for, as a step tells them how to. What they cannot find, they skip."""

    def __init__(self, car, complaint, has_ac=True):
        self.car, self.system, self.complaint, self.has_ac = car, car.system, complaint, has_ac
        self.names = found_by_looks(car.system, car.random)
        self.cavities = found_by_measuring(car.system)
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
        if not self.has_ac and (step.setup.ac or step.observes(AcWorks)):
            return {AcWorks(): False} if step.observes(AcWorks) else {}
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
            remove=tuple(dict.fromkeys(self._unit(place(part)) for part in setup.remove)),
            jumper=tuple(tuple(map(place, ends)) for ends in setup.jumper),
            swap=tuple(tuple(map(place, pair)) for pair in setup.swap),
        )
        observations = []
        for each in step.observations:
            is_a_wire = isinstance(each, Tap) and each.name in generic.wires
            at = [wire.name for wire in self.wires(generic, each.name)][:1] if is_a_wire else map(place, each.at)
            at = map(self._unit, at) if isinstance(each, Looks | Plug | Tap) else at
            observations.append(replace(each, at=tuple(at) or (each.at and ("missing",))))
        return Entry(setup, tuple(observations), renew=self.system.lasting_fuses if step.renew else ())

    def _unit(self, name):
        """A resistor in a pack is unplugged, looked at and bought as that pack."""
        return self.system.parts[name].unit if name in self.system.parts else name

    def _place(self, generic, place):
        bench = BENCH if place.startswith(BENCH) else ""
        unit, dot, terminal = place.removeprefix(BENCH).partition(".")
        if unit in generic.parts and isinstance(generic.parts[unit].kind, GroundPoint):
            return GROUND
        if unit not in self.names:
            is_a_part = unit in generic.units and unit not in generic.sensors
            return f"missing{dot}{terminal}" if is_a_part else place
        part = self.system.parts.get(self.names[unit])
        if part and terminal and terminal not in part.kind.terminals:
            is_a_throw = isinstance(part.kind, Relay) and terminal.startswith("87") and not bench
            terminal = part.kind.throws[0] if is_a_throw else SAME_WIRE.get(terminal, terminal)
        own = f"{self.names[unit]}{dot}{terminal}"
        return bench + own if bench else self.cavities.get(own, own)

    def wires(self, generic, name):
        """The car's own that reach the places where this generic wire is said to end."""
        ends = (self._place(generic, point) for point in generic.wires[name].points)
        return list(dict.fromkeys(self.system.wire_at[end] for end in ends if end in self.system.wire_at))

    def does(self, fix, case):
        """Do a job as its card says, and say whether that has mended anything."""
        groups = {own for group in fix.groups for own in self.would_repair(group, case.system_with(group))}
        mended = [fault.group for fault in self.car.faults if fault.group in groups and self._is_for(fix.job, fault)]
        if mended:
            self.car.repair(mended)
        return bool(mended)

    def _is_for(self, job, fault):
        """A new part mends all that is in it, whatever we took it for. Work on a wire mends no computer."""
        is_a_new_part = fault.group in self.system.units and job.cause not in (CauseKind.WIRING, CauseKind.COMPUTER)
        is_a_main_relay = "named MAIN" in job.first and fault.cause is CauseKind.RELAY
        return (
            job_for(fault).name == job.name
            or is_a_main_relay
            or (is_a_new_part and fault.cause is not CauseKind.COMPUTER)
        )

    @cached_property
    def minutes_to_see_the_trouble(self):
        """A look at the cold car, if that shows it, and otherwise a warm-up."""
        unplugged = [
            Setup(remove=(sensor,)) for sensor in self.system.sensors if sensor == self.names.get("coolant_sensor")
        ]
        is_plain = changes_a_speed(self.car, self.car.with_only([]), [*PLAIN_SETUPS[:3], *unplugged], 0.4)
        return costs.minutes(self.system, Entry(AC_ON, looks(self.system)), None) if is_plain else costs.WARM_UP

    def would_repair(self, group, generic):
        """The car's own groups that a verdict against this one sends them to."""
        system, (sort, _, name) = self.system, group.rpartition(":")
        if sort == "wire":
            wires = self.wires(generic, name)
            is_fused = any(point.partition(".")[0] in generic.fuses for point in generic.wires[name].points)
            words = group_words(generic, group)
            found = {wire.key for wire in (*wires, *(self._ahead_of_their_fuses(wires) if is_fused else ()))}
            found |= self._main_relays_ahead_of(found) if "main relay" in words else set()
            return found | (self._drivers_on(wires) if "computer itself" in words else set())
        if group in generic.fuses:
            return set(system.fuses)
        if is_a_hidden_box(generic, group):
            return self._with_its_wiring(group)
        return {group.removesuffix(name) + self._unit(self.names.get(name, name))}

    def _drivers_on(self, wires):
        """The computer, or the relay box that works these wires for it."""
        pins = (self.system.part_at.get(point) for wire in wires for point in wire.points)
        return {PCM, *(pin.unit for pin in pins if pin and pin.is_pin)}

    def _main_relays_ahead_of(self, groups):
        """With their own wiring, which is where someone who finds no power at a main relay goes next."""
        system, found = self.system, set()
        for relay in (system.parts[name] for name in power_relays(system)):
            wires = [system.wire_at[point] for point in relay.points if point in system.wire_at]
            if not groups.isdisjoint(wire.key for wire in wires):
                found |= {relay.unit, *(wire.key for wire in (*wires, *self._ahead_of_their_fuses(wires)))}
        return found

    def _with_its_wiring(self, box):
        parts = self.system.parts.values()
        parts = [p for p in parts if (p.kind.senses == "ac" if box == "ac_switch" else p.unit == self.names.get(box))]
        wires = [self.system.wire_at[point] for part in parts for point in part.points if point in self.system.wire_at]
        return {part.unit for part in parts} | {wire.key for wire in (*wires, *self._ahead_of_their_fuses(wires))}

    def _ahead_of_their_fuses(self, wires):
        parts = (self.system.part_at.get(point) for wire in wires for point in wire.points)
        fuses = [part for part in parts if part and part.name in self.system.fuses]
        return [self.system.wire_at[point] for fuse in fuses for point in fuse.points]


class KnowingOwner(Owner):
    """Of a car that has its description, so that each step names its parts as they are."""

    def as_they_do_it(self, step, generic):
        return step

    def would_repair(self, group, generic):
        return {group}

    def _is_a_wrong_guess(self, step):
        return False
