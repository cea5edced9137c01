"""Every test that a person could do on a system, with the tools that they have."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH
from fanwright.diagnosis.tables.fan_calls import OFF, ON, Calls, bridged, stopped, without
from fanwright.diagnosis.tables.hand_tests import steps_by_hand
from fanwright.observations.instruments import Amps, Infrared, Light, Ohms, Volts
from fanwright.observations.observation import Observation, clips_for
from fanwright.observations.scales import BINS
from fanwright.observations.scan_tool import Codes, ColdSoak, ScanCoolant, ScanPressure
from fanwright.observations.senses import Clicks, Fans, fed_directly, looks
from fanwright.parts.kind import BATTERY, GROUND, RAILS, Role
from fanwright.parts.roles import Fan, Relay
from fanwright.system.model import PCM, Part, System
from fanwright.system.repair_groups import can_be_found
from fanwright.system.wire import Wire
from fanwright.vehicle.computer import reads_pressure
from fanwright.vehicle.modes import AC_ON
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

_FANS_AT_A_GLANCE, _FANS_WHILE_LISTENING = 3, 2
_MOST_SWAPS = 2  # for each relay
_PLAINLY_CLOSED, _PLAINLY_OPEN = 200, 50e3  # ohms
Steps = Iterator[Entry]


def candidate_steps(system: System, tools: frozenset[str], limit: float) -> list[Entry]:
    """In a fixed order of our own: codes, then each stage, then socket by socket."""
    calls = Calls(system, tools, limit)
    steps = (*_Candidates(system, tools, calls).all(), *steps_by_hand(system, calls, limit))
    return list(dict.fromkeys(step for step in steps if step.tools <= tools))


def _step(setup: Setup, kind: type[Observation], *at: str) -> Entry:
    return Entry(setup, (kind(at),))


def across_fan(setup: Setup, part: Part, fan: Fan) -> list[Entry]:
    """The volts that reach it, which show a loss that no ear can."""
    return [_step(setup, Volts, part.point(feed), part.point(back)) for feed, back in fan.power_pins()]


class _Candidates:
    """The tests of the circuit."""

    def __init__(self, system: System, tools: frozenset[str], calls: Calls) -> None:
        self.system, self.tools, self.calls = system, tools, calls

    def all(self) -> Steps:
        system = self.system
        yield from self._readings_of_the_computer()
        for setup in self.calls.all:
            yield from self._looks(setup)
            if setup.key != "off":
                yield from self._looks_and_clicks(setup)
        if system.rules.stored_code_runs_fans:
            yield from self._looks(ON, clear_codes=True)
        for unit in sorted(system.units, key=lambda unit: unit not in system.relays):
            yield from self._at_unit(unit)
        for wire in system.wires.values():
            if not wire.rail and wire not in system.sealed_wires:
                yield from self._of_wire(wire)

    def _readings_of_the_computer(self) -> Steps:
        yield from (_step(ON, Codes), _step(ON, ColdSoak))
        yield from (_step(setup, ScanCoolant) for setup in (ON, *self.calls.coolest, *self.calls.hottest))
        yield from (_step(setup, Infrared) for setup in self.calls.coolest)
        if reads_pressure(self.system):
            yield from (_step(setup, ScanPressure) for setup in (ON, AC_ON))

    def _looks(self, setup: Setup, clear_codes: bool = False, renew: tuple[str, ...] = ()) -> Steps:
        fitted = tuple(look for look in looks(self.system) if look.name not in setup.remove)
        for first in range(0, len(fitted), _FANS_AT_A_GLANCE):
            yield Entry(setup, fitted[first : first + _FANS_AT_A_GLANCE], renew=renew, clear_codes=clear_codes)

    def _looks_and_clicks(self, setup: Setup) -> Steps:
        """As many relays at once as a forecast can quickly tell apart, with the fans where there is room."""
        clicks = [Clicks((relay,)) for relay in self.system.relays if can_be_found(self.system, relay)]
        for fans in (looks(self.system)[:_FANS_WHILE_LISTENING], ()):
            room = int(np.log2(BINS // 2 // Fans.scale.bin_count ** len(fans)))
            for first in range(0, len(clicks), room):
                yield Entry(setup, (*fans, *clicks[first : first + room]))

    def _at_unit(self, unit: str) -> Steps:
        points = [point for point, part in self.system.part_at.items() if part.unit == unit]
        points = [point for point in points if self.system.is_within_reach(point)]
        if unit not in points:  # a ground stud is not unplugged
            yield from self._at_socket(unit, points)
            yield from self._ohms_to_ground(unit, points)
        if unit in self.system.relays:
            yield from self._looks(without(OFF, unit))
        if unit in self.system.parts:
            yield from self._of_part(self.system.parts[unit])
        for part in (part for part in self.system.parts.values() if part.inside == unit):
            yield from self._of_sealed_part(part)
        for setup in self.calls.all:
            if unit not in setup.remove:
                yield from (_step(setup, Volts, point, GROUND) for point in points if self._can_be_probed(setup, point))

    def _can_be_probed(self, setup: Setup, point: str) -> bool:
        """A plug can be, from behind, and a fuse from above. A fitted relay hides its pins."""
        unit = self.system.part_at[point].unit
        return unit in setup.remove or unit not in self.system.relays

    def _at_socket(self, unit: str, points: list[str]) -> Steps:
        is_only_a_computer = unit == PCM and not any(part.inside == PCM for part in self.system.parts.values())
        setups = [setup for setup in self.calls.at_sockets if not (setup.command and unit == PCM)]
        for setup in [ON] if is_only_a_computer else setups:
            if unit in setup.remove and setup.jumper:
                continue
            pulled = without(setup, unit)
            yield from (_step(pulled, Volts, point, GROUND) for point in points)
            if unit != PCM and (unit not in self.system.sensors or self._stops_a_false_call(setup, unit)):
                yield from self._looks(pulled)
            # A light costs a solve for each point, so beside a meter it is kept for where it shows most: under load.
            if "test-light" in self.tools and ("meter" not in self.tools or setup in self.calls.for_most):
                yield from self._lights(pulled, points)

    def _stops_a_false_call(self, setup: Setup, sensor: str) -> bool:
        """Fans that run for a pressure sensor which reads high stop when it is unplugged."""
        return setup == ON and self.system.parts[sensor].kind.senses == "ac_pressure"

    def _lights(self, setup: Setup, points: list[str]) -> Steps:
        healthy = settle(self.system, setup).circuit
        for point in points:
            if point.partition(".")[2] in self.system.part_at[point].kind.logic:
                continue
            is_fed = healthy.volts(point) > 6
            if is_fed or "meter" not in self.tools:
                yield _step(setup, Light, point, GROUND)
            if not is_fed or "meter" not in self.tools:
                yield _step(setup, Light, point, BATTERY)

    def _ohms_to_ground(self, unit: str, points: list[str]) -> Steps:
        if "meter" not in self.tools:
            return
        unplugged = self.system.fans if unit in self.system.fans else (unit,)
        for point in points:
            wire = self.system.wire_at[point]
            neighbours = [self.system.part_at[end].name for end in wire.points if end not in RAILS]
            feeding_fuses = [name for name in neighbours if name in self.system.fuses]
            setup = without(OFF, *unplugged, *feeding_fuses)
            if wire.rail in (None, GROUND) and self._reads_plainly(setup, point):
                yield _step(setup, Ohms, point, GROUND)

    def _reads_plainly(self, setup: Setup, point: str) -> bool:
        """Whether a healthy car shows a dead circuit of wire and coils, or else an open one.

        A reading through a motor is weak evidence, and what an ohmmeter makes of a module's insides is only our guess.
        """
        reading = Ohms((point, GROUND))
        circuit = settle(self.system, setup, clips=clips_for([reading])).circuit
        ohms = reading.if_dead(circuit)
        through_motor = any(np.abs(circuit.amps(*winding)) > 1e-5 for winding in circuit.with_role(Role.WINDING))
        return bool(ohms < _PLAINLY_CLOSED or ohms > _PLAINLY_OPEN) and not through_motor

    def _of_part(self, part: Part) -> Steps:
        kind = part.kind
        if not kind.electronic:
            yield from self._through(part)
        if isinstance(kind, Relay):
            yield from self._of_relay(part, kind)
        if isinstance(kind, Fan):
            yield from (_step(setup, Fans, part.name) for setup in fed_directly(self.system, part.name))
            for setup in self.calls.for_fans:
                yield _step(setup, Amps, part.name)
                yield from across_fan(setup, part, kind)
        if part.name in self.system.lasting_fuses:
            # An ohmmeter cannot tell a shorted motor from a sound one, but a new fuse can.
            for setup in self.calls.for_most:
                yield from self._looks(setup, renew=(part.name,))

    def _of_sealed_part(self, part: Part) -> Steps:
        """It cannot be pulled, swapped or put on the bench, but a relay can be bridged at its unit's plug."""
        if isinstance(part.kind, Relay):
            for throw, common in part.kind.common_of.items():
                ends = part.point(common), part.point(throw)
                if all(map(self.system.is_within_reach, ends)):
                    yield from self._looks(bridged(ON, part.unit, ends))

    def _through(self, part: Part) -> Steps:
        """Ohms through the loose part, and a jumper in place of each of its contacts."""
        for branch in part.kind.branches:
            if not {branch.a, branch.b} <= set(part.kind.terminals):
                continue
            a, b = part.point(branch.a), part.point(branch.b)
            yield _step(without(OFF, part.name), Ohms, BENCH + a, BENCH + b)
            if branch.role is Role.CONTACT:
                yield from self._looks(bridged(ON, part.name, (a, b)))

    def _of_relay(self, part: Part, relay: Relay) -> Steps:
        feed, control = part.coil_points
        on_bench = bridged(OFF, part.name, (BENCH + control, GROUND), (BENCH + feed, BATTERY))
        yield _step(on_bench, Clicks, part.name)
        for throw, common in (map(part.point, ends) for ends in relay.common_of.items()):
            contact = Ohms((BENCH + common, BENCH + throw))
            yield Entry(on_bench, (contact,))
            yield Entry(on_bench, (Clicks((part.name,)), contact))
            for setup in (ON, *self.calls.for_most):
                yield from self._under_load(bridged(setup, part.name, (common, throw)), common, throw)
        relays = self.system.parts_as(Relay)
        others = [name for name in self.system.plain_parts if name in relays and name != part.name]
        others = [name for name in others if relay.fits_socket_of(relays[name])]
        for other in others[:_MOST_SWAPS]:
            first, second = sorted((part.name, other))
            for setup in self.calls.for_most:
                swapped = stopped(replace(setup, swap=((first, second),)))
                yield from self._looks(swapped)
                for name, fan in self.system.parts_as(Fan).items():
                    yield from across_fan(swapped, self.system.parts[name], fan)

    def _under_load(self, setup: Setup, *cavities: str) -> Steps:
        """A jumper in a relay's place can be probed, so the drop along each of its wires can be read."""
        if not all(map(self.system.is_within_reach, cavities)):
            return
        yield from self._looks(setup)
        yield _step(setup, Volts, cavities[0], GROUND)
        for cavity in cavities:
            for end in self.system.wire_at[cavity].points:
                if end in self.system.part_at and end != cavity and self._can_be_probed(setup, end):
                    yield _step(setup, Volts, *((end, cavity) if cavity == cavities[0] else (cavity, end)))

    def _of_wire(self, wire: Wire) -> Steps:
        """Continuity from plug to plug, the drop under load, and a short with all else taken off it."""
        start, *ends = wire.points
        for end in ends:
            yield _step(without(OFF, *self._plugs(start, end)), Ohms, start, end)
            for setup in self.calls.for_fans:
                if self._can_be_probed(setup, start) and self._can_be_probed(setup, end):
                    yield _step(setup, Volts, start, end)
        plugs = self._plugs(*wire.points)
        if len(plugs) == len({self.system.part_at[point].unit for point in wire.points}):
            yield _step(without(OFF, *plugs), Ohms, start, GROUND)
            yield _step(without(ON, *plugs), Volts, start, GROUND)

    def _plugs(self, *points: str) -> list[str]:
        """What comes off to reach them. A ground stud is its own point, and stays."""
        parts = (self.system.part_at[point] for point in points)
        return sorted({part.unit for part in parts if part.unit not in points})
