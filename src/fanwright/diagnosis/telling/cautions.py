"""What to know before buying or repairing anything."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fanwright.case.entry import Entry
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.observations.senses import Blown
from fanwright.parts.kind import Role
from fanwright.parts.roles import Protector
from fanwright.system.faults import STORED_CODE, Fault
from fanwright.system.model import PCM, System
from fanwright.vehicle.computer import known_codes
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

_LEADING, _POSSIBLE = 0.05, 0.01  # a suspect's chance
_MOTOR_AMPS = 1.5  # or more


def cautions(diagnosis: Diagnosis) -> Iterator[str]:
    system = diagnosis.system
    named = diagnosis.named if diagnosis.verdict == "fault" else ()
    leading = _groups_suspected(diagnosis, _LEADING)
    yield from _doubts(diagnosis)
    if len(named) > 1:
        yield "No test with these tools can tell these apart. Inspect the cheapest first, and check again after it."
    if system.computer.replacement and PCM in leading:
        yield system.computer.replacement
    if STORED_CODE in _groups_suspected(diagnosis, _POSSIBLE):
        yield "A stored code can run the fans. Note the codes and clear them before you blame a part for that."
    for group in sorted(diagnosis.case.new_parts & leading):
        yield f"{group} has been replaced, but a new part is not proven good."
    culprits = [defect for suspect in diagnosis.suspects for defect in suspect.faults if defect.group in named]
    if culprits and isinstance(culprits[0], Fault):
        yield from _fuses_blown_by(diagnosis, culprits[0])
        yield from _root_causes(system, culprits[0])


def _groups_suspected(diagnosis: Diagnosis, least: float) -> set[str]:
    suspects = [suspect for suspect in diagnosis.suspects if suspect.probability >= least]
    return {defect.group for suspect in suspects for defect in suspect.faults}


def _doubts(diagnosis: Diagnosis) -> Iterator[str]:
    """About the case itself."""
    if codes := diagnosis.strange_codes:
        known = ", ".join(known_codes(diagnosis.system)) or "none"
        yield f"{', '.join(codes)} is a fan code, but not one of this system's ({known}). Is this the right system?"
    for report in diagnosis.belief.reports:
        if caution := report.observation.caution(report.answer):
            yield caution


def _fuses_blown_by(diagnosis: Diagnosis, fault: Fault) -> Iterator[str]:
    system = diagnosis.system
    for name, protector in system.parts_as(Protector).items():
        setup = Setup(key="off") if protector.stays_open else Setup(coolant="hot")
        found_open = Entry(setup, (Blown((name,)),), (True,))
        if name != fault.holder and diagnosis.belief.chance_next(found_open) > 0.5:
            yield protector.aftermath.format(system.label(name))


def _root_causes(system: System, fault: Fault) -> Iterator[str]:
    if fault.mode.from_overload:
        loads = "; ".join(_proper_load(system, fan) for fan in _fans_behind(system, fault.holder))
        suspected = f"A dragging motor does this: {loads}." if loads else "Look for a chafed wire behind it."
        yield f"Ask what did it, or the new part may go the same way. {suspected}"
    if fault.mode.caution:
        yield fault.mode.caution


def _proper_load(system: System, fan: str) -> str:
    current = system.parts[fan].figures["current"]
    return f"{system.label(fan)} should turn freely and draw about {current.written} ({current.provenance.basis})"


def _fans_behind(system: System, part: str) -> list[str]:
    """The fans that lose current when a part that carries motor current is pulled."""
    found = []
    for setup in operating_modes(system).values():
        whole = settle(system, setup)
        branches = [branch for branch in whole.circuit.parts[part].branches if branch.role is not Role.COIL]
        if any(np.abs(whole.circuit.amps(part, branch)) > _MOTOR_AMPS for branch in branches):
            pulled = settle(system, replace(setup, remove=(part,)))
            found += [name for name, fan in whole.fans.items() if pulled.fans[name].amps < fan.amps / 2]
    return list(dict.fromkeys(found))
