"""Every way in which a system can fail, by its public name."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from fanwright.arrays import Number
from fanwright.errors import one_of, unknown
from fanwright.parts.computer import Software
from fanwright.parts.harness import NUT
from fanwright.parts.kind import BATTERY, GROUND, IGNITION, CauseKind, Mode, Span
from fanwright.system.model import PCM, Part, System
from fanwright.system.repair_groups import group_in, group_of
from fanwright.system.wire import Wire

STORED_CODE = "pcm:stored-code"
_IF_LIGHTLY_LOADED = 0.4  # times the rate. It is the heat of a fan's current that ruins most connections


@dataclass(frozen=True)
class Fault:
    name: str
    holder: str  # the part or wire whose knob it turns
    mode: Mode
    group: str  # what is repaired to cure it
    sentence: str
    cause: CauseKind
    alias: bool = False  # a wire's short has a name at each of its terminals; all but the first are aliases
    point: str = ""  # where in a wire, for a bad connection
    comes_and_goes: bool = False
    is_in_the_circuit: bool = True

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def mode_name(self) -> str:
        return self.name.removesuffix(":intermittent").rpartition(":")[2]

    @property
    def comes_in_sizes(self) -> bool:
        return isinstance(self.mode.size, Span)

    def size(self, quantile: Number = 0.5) -> Number:
        return self.mode.size.at(quantile) if isinstance(self.mode.size, Span) else self.mode.size


@lru_cache(maxsize=128)
def faults_of(system: System) -> Mapping[str, Fault]:
    return {fault.name: fault for fault in _faults(system)}


def distinct_faults(system: System) -> list[Fault]:
    """Each fault once. Shorts on the battery, ignition and ground feeds are left out: they do nothing here, or
    lie ahead of every fuse that the description knows."""
    feeds = {wire.key for wire in system.wires_on(BATTERY, IGNITION, GROUND)}
    faults = faults_of(system).values()
    return [f for f in faults if not f.alias and not (f.holder in feeds and f.mode_name.startswith("short-to"))]


def fault_named(system: System, written: str, others: Iterable[Fault] = ()) -> Fault:
    """One of the circuit's, or of these others."""
    faults = {**faults_of(system), **{fault.name: fault for fault in others}}
    subject, _, mode = written.strip().rpartition(":")
    modes = [fault.mode_name for name, fault in faults.items() if name.lower().startswith(f"{subject.lower()}:")]
    if modes and mode.lower() not in modes:
        raise unknown(f"way for {subject} to fail,", mode, modes)
    return faults[one_of("fault", written, faults)]


def faults_named(system: System, written: Iterable[str], others: Sequence[Fault] = ()) -> list[Fault]:
    return [fault_named(system, name, others) for name in ([written] if isinstance(written, str) else written)]


def repair_groups(system: System) -> list[str]:
    """What can be repaired: each part, and each wire with its terminals."""
    return list(dict.fromkeys(fault.group for fault in faults_of(system).values()))


def cause_kind(system: System, part: Part) -> CauseKind:
    """What is sealed in a unit is repaired as that unit, and a controller that no scan tool reads is a module."""
    if part.unit == part.name:
        return part.kind.cause
    is_a_computer = part.unit == PCM and system.computer.can_be_scanned
    return CauseKind.COMPUTER if is_a_computer else CauseKind.MODULE


def renewed_fuses(system: System, groups: Collection[str]) -> list[str]:
    return [fuse for fuse in system.fuses if fuse in groups or group_of(system, system.parts[fuse]) in groups]


def _faults(system: System) -> Iterator[Fault]:
    for part in system.parts.values():
        for name, mode in part.kind.modes.items():
            within = f", inside {system.label(part.inside)}" if part.inside else ""
            sentence = f"{part.label}{within}: {mode.meaning}"
            yield Fault(
                f"{part.name}:{name}", part.name, mode, group_of(system, part), sentence, cause_kind(system, part)
            )
    for wire in system.wires.values():
        if wire not in system.sealed_wires:
            yield from _wire_faults(system, wire)
    if system.rules.stored_code_runs_fans:
        mode = Software.modes["stored-code"]
        sentence = f"{system.computer.label}: {mode.meaning}"
        yield Fault(STORED_CODE, PCM, mode, STORED_CODE, sentence, CauseKind.OTHER)
    for box in dict.fromkeys(part.inside for part in system.parts.values() if part.is_pin and part.inside):
        mode = Software.modes["no-bus"]
        yield Fault(f"{box}:no-bus", PCM, mode, f"bus:{box}", f"{system.label(box)}: {mode.meaning}", CauseKind.WIRING)


def _wire_faults(system: System, wire: Wire) -> Iterator[Fault]:
    turned, carries_a_fan = set(), not in_a_fans_path(system).isdisjoint(wire.points)
    for name, mode in wire.kind.modes.items():
        point = name.rpartition(":")[0]
        if point == BATTERY:
            yield from _loose_nut(system, wire, mode)
            continue
        whole = "short-to" in name
        sentence = f"The {f'wire {wire.name}' if whole else f'connection at {point}'} {mode.meaning}"
        point = "" if whole else point
        group = group_in(system, wire, point)
        rated = mode if carries_a_fan else replace(mode, rate=mode.rate * _IF_LIGHTLY_LOADED)
        yield Fault(name, wire.key, rated, group, sentence, CauseKind.WIRING, mode in turned, point)
        turned.add(mode)


def _loose_nut(system: System, wire: Wire, mode: Mode) -> Iterator[Fault]:
    """Only a fan draws enough to show it."""
    for point in [point for point in wire.points if point in in_a_fans_path(system)][:1]:
        sentence, group = f"The wire {wire.name} {mode.meaning}", group_in(system, wire, point)
        yield Fault(f"{wire.name}:{NUT}", wire.key, mode, group, sentence, CauseKind.WIRING)


@lru_cache(maxsize=8)
def in_a_fans_path(system: System) -> frozenset[str]:
    """Return the terminals that a fan's current may pass through."""
    found: set[str] = set()
    waiting = [point for fan in system.fans for point in system.parts[fan].points]
    while waiting:
        point = waiting.pop()
        part, wire = system.part_at.get(point), system.wire_at.get(point)
        if part and wire and point not in found and _may_carry_a_fan(part, point):
            found.add(point)
            waiting += [*part.points, *(() if wire.rail else wire.points)]
    return frozenset(found)


def _may_carry_a_fan(part: Part, point: str) -> bool:
    return not (part.is_pin or point in part.coil_points or point in map(part.point, part.kind.logic))
