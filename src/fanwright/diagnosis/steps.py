"""Every test that a person could do on a system, with the tools that they have."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from fanwright.case.entry import Check, Entry
from fanwright.case.setup import Setup
from fanwright.circuit.network import BENCH
from fanwright.diagnosis import priors
from fanwright.diagnosis.population import looks
from fanwright.parts.kind import BATTERY, GROUND, Role
from fanwright.parts.sensors import CoolantSensor
from fanwright.system.model import Part, System
from fanwright.vehicle.probes import clips_for, compressor_relay, ohms_from
from fanwright.vehicle.state import settle

OFF, ON = Setup(key="off"), Setup(key="on")


def candidate_steps(system: System, tools: frozenset[str], limit: float) -> list[Entry]:
    """In the order of a factory chart: codes, then each stage, then socket by socket."""
    # Before a jumper goes into a socket its cavities must be identified, which takes a meter or a light.
    usable = tools if tools & {"meter", "test-light"} else tools - {"jumper"}
    return list(dict.fromkeys(step for step in _Steps(system, usable, limit).all() if step.tools <= usable))


def _step(setup: Setup, kind: str, *at: str) -> Entry:
    return Entry(setup, (Check(kind, at),))


def _without(setup: Setup, *units: str) -> Setup:
    return replace(setup, remove=tuple(dict.fromkeys((*setup.remove, *units))))


class _Steps:
    def __init__(self, system: System, tools: frozenset[str], limit: float) -> None:
        self.system, self.tools = system, tools
        self.circuit = settle(system, Setup()).circuit
        stages = system.rules.stages[1:] if system.rules.has_computer and "scan-tool" in tools else ()
        sensors = [part.name for part in system.parts.values() if isinstance(part.kind, CoolantSensor)]
        commanded = [replace(ON, command=stage.name) for stage in stages]
        unplugged = [_without(ON, sensor) for sensor in sensors[:1] if system.rules.has_computer]
        self.warm = list(self._warm_ups(limit))
        by_hand = [replace(ON, switch=(switch,)) for switch in system.manual_switches]
        self.demanding = commanded or unplugged or self.warm[-1:]  # ways to call for the fans, the top stage last
        self.ways = [ON, *commanded, *unplugged, *by_hand, Setup(ac=True), OFF, *self.warm]
        uses_ac = "ac" in system.rules.inputs or any(part.kind.senses == "ac" for part in system.parts.values())
        self.at_sockets = [ON, *self.demanding, *by_hand, *[Setup(ac=True)] * uses_ac]

    def _warm_ups(self, limit: float) -> Iterator[Setup]:
        """Short of the first stage, between the stages, and past the last by more than a gauge is likely to err."""
        starts = sorted({band.on.value for band in self.system.bands("coolant")})
        if starts:
            between = [(low + high) / 2 for low, high in pairwise(starts)]
            temperatures = [starts[0] - 3 * priors.GAUGE_C, *between, starts[-1] + 2.5 * priors.GAUGE_C]
            yield from (Setup(coolant=t) for t in sorted({min(float(round(t)), limit) for t in temperatures}))

    def all(self) -> Iterator[Entry]:
        system = self.system
        if system.rules.has_computer:
            yield _step(ON, "codes")
            yield from (_step(setup, "scan_coolant") for setup in (ON, *self.warm[-1:]))
        for setup in self.ways:
            yield from self._looks(setup)
        if system.rules.stored_code_runs_fans:
            yield from (replace(look, clear_codes=True) for look in self._looks(ON))
        yield from (_step(OFF, "blown", fuse) for fuse in system.fuses)
        yield from [_step(Setup(ac=True), "compressor")] if compressor_relay(system) else ()
        for unit in sorted(system.units, key=lambda unit: unit not in system.relays):
            yield from self._at_unit(unit, [part for part in system.parts.values() if part.unit == unit])
        yield from self._along_wires()

    def _looks(self, setup: Setup) -> Iterator[Entry]:
        fans = [look for look in looks(self.system) if look.at[0] not in setup.remove]
        yield from (Entry(setup, tuple(fans[i : i + 2])) for i in range(0, len(fans), 2))

    def _at_unit(self, unit: str, parts: list[Part]) -> Iterator[Entry]:
        points = [point for part in parts for point in part.points if point in self.system.wire_at]
        if unit not in points:  # a ground stud is not unplugged
            yield from self._at_socket(unit, points)
        if unit in self.system.parts:
            yield from self._of_part(parts[0])
        for setup in self.ways:  # back-probed
            yield from (_step(setup, "volts", point, GROUND) for point in points if unit not in setup.remove)

    def _at_socket(self, unit: str, points: list[str]) -> Iterator[Entry]:
        for setup in [ON] if unit not in self.system.parts else self.at_sockets:
            pulled = _without(setup, unit)
            yield from (_step(pulled, "volts", point, GROUND) for point in points)
            yield from self._looks(pulled) if unit in self.system.parts else ()
            # A light costs a solve for each point, so beside a meter it is kept for where it shows most: under load.
            if "meter" not in self.tools or setup in self.demanding[-1:]:
                yield from self._lights(pulled, points)
        unplugged = _without(OFF, *(self.system.fans if unit in self.system.fans else [unit]))
        to_ground = (_step(_without(unplugged, *self._fuses_on(point)), "ohms", point, GROUND) for point in points)
        yield from filter(self._reads_plainly, to_ground)
        yield from self._looks(_without(OFF, unit)) if unit in self.system.relays else ()

    def _fuses_on(self, point: str) -> list[str]:
        """Those that would leave its wire live."""
        neighbours = (self.system.part_at.get(other) for other in self.system.wire_at[point].points)
        return [part.name for part in neighbours if part and part.name in self.system.fuses]

    def _reads_plainly(self, step: Entry) -> bool:
        """Whether a healthy car shows a dead circuit of wire and coils, or else an open one. A reading through a
        motor is weak evidence, and what an ohmmeter makes of a module's insides is only our guess."""
        point = step.checks[0].at[0]
        circuit = settle(self.system, step.setup, clips=clips_for(step.checks)).circuit
        ohms = ohms_from(circuit.volts(point))
        through_motor = any(abs(circuit.amps(*winding)) > 1e-5 for winding in circuit.with_role(Role.WINDING))
        return (
            bool(ohms < 200 or ohms > 50e3) and not through_motor and self.system.wire_at[point].rail in (None, GROUND)
        )

    def _lights(self, setup: Setup, points: list[str]) -> Iterator[Entry]:
        healthy = settle(self.system, setup).circuit
        for point in (p for p in points if p.partition(".")[2] not in self.system.part_at[p].kind.logic):
            clips = [GROUND if healthy.volts(point) > 6 else BATTERY] if "meter" in self.tools else [GROUND, BATTERY]
            yield from (_step(setup, "light", point, clip) for clip in clips)

    def _of_part(self, part: Part) -> Iterator[Entry]:
        pulled = _without(OFF, part.name)
        branches = [b for b in self.circuit.branches(part.name) if {b.a, b.b} <= set(part.kind.terminals)]
        passive = not part.kind.states or part.name in self.system.relays  # electronics cannot be ohmed out
        for branch in branches if passive else ():
            a, b = BENCH + part.point(branch.a), BENCH + part.point(branch.b)
            yield _step(pulled, "ohms", a, b)
            yield from [_step(_without(w, part.name), "ohms", a, b) for w in self.warm[-1:] if part.trips]
            if branch.role is Role.WINDING:
                yield _step(replace(pulled, jumper=((b, GROUND), (a, BATTERY))), "fans", part.name)
            if branch.role is Role.CONTACT:
                bridged = (part.point(branch.a), part.point(branch.b))
                yield from self._looks(replace(_without(ON, part.name), jumper=(bridged,)))
        if part.name in self.system.relays:
            yield from self._of_relay(part)
        if part.name in self.system.fuses:  # an ohmmeter cannot tell a shorted motor from a sound one; a new fuse can
            yield from (replace(look, renew=(part.name,)) for s in self.demanding[-1:] for look in self._looks(s))
        if part.name in self.system.fans:
            yield _step(OFF, "turns", part.name)
            yield from (_step(setup, "amps", part.name) for setup in self.demanding)

    def _of_relay(self, relay: Part) -> Iterator[Entry]:
        feed, control, common, *throws = relay.points
        yield from (_step(setup, "clicks", relay.name) for setup in self.ways if setup is not OFF)
        on_bench = replace(_without(OFF, relay.name), jumper=((BENCH + control, GROUND), (BENCH + feed, BATTERY)))
        yield _step(on_bench, "clicks", relay.name)
        yield from (_step(on_bench, "ohms", BENCH + common, BENCH + throw) for throw in throws)
        if self.system.wire_at[control].rail is None:
            yield from self._looks(replace(ON, jumper=((control, GROUND),)))
        others = [self.system.parts[name] for name in self.system.relays if name != relay.name]
        for other in [other for other in others if relay.kind.fits_socket_of(other.kind)][:2]:
            first, second = sorted((relay.name, other.name))
            for setup in self.demanding[-1:]:
                yield from self._looks(replace(setup, swap=((first, second),)))

    def _along_wires(self) -> Iterator[Entry]:
        """Continuity from plug to plug."""
        for wire in (wire for wire in self.system.wires.values() if wire.rail is None):
            for a, b in [pair for pair in combinations(wire.points, 2) if wire.points[0] in pair]:
                units = {self.system.part_at[point].unit for point in (a, b)} - {a, b}
                yield _step(_without(OFF, *sorted(units)), "ohms", a, b)
