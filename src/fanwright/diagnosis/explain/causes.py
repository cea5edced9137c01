"""What may have killed a part, and would kill the new one too."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fanwright.case.entry import Entry
from fanwright.diagnosis.fixes import Fix
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations.senses import Blown
from fanwright.parts.kind import Role
from fanwright.parts.roles import Protector
from fanwright.system.faults import Fault
from fanwright.system.model import System
from fanwright.system.repair_groups import group_of
from fanwright.system.wording import the
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

_MOTOR_AMPS = 1.5  # or more


def what_killed_it(diagnosis: Diagnosis, fix: Fix) -> Iterator[str]:
    """With what it has killed in its turn."""
    system = diagnosis.case.system_with(fix.groups[0])
    if fix.job.killed_by:
        yield fix.job.killed_by
    elif fix.fault.mode.from_overload:
        yield _overload(system, fix.fault)
    if diagnosis.is_proven and fix.fault.holder:
        yield from dict.fromkeys(_fuses_blown_by(diagnosis, fix.fault))


def _overload(system: System, fault: Fault) -> str:
    part = fault.holder if fault.holder in system.parts else fault.group  # another circuit may have more fuses
    loads = "; ".join(_proper_load(system, fan) for fan in _fans_behind(system, part))
    suspected = f"A dragging motor does this: {loads}." if loads else "Look for a chafed wire behind it."
    return f"Ask what did it, or the new part may go the same way. {suspected}"


def _fuses_blown_by(diagnosis: Diagnosis, fault: Fault) -> Iterator[str]:
    system = diagnosis.system
    for name, protector in system.parts_as(Protector).items():
        setup = Setup(key="off") if protector.stays_open else Setup(coolant="hot")
        found_open = Entry(setup, (Blown((name,)),), (True,))
        if group_of(system, system.parts[name]) != fault.group and diagnosis.belief.chance_next(found_open) > 0.5:
            yield protector.aftermath.format(the(system.label(name)))


def _proper_load(system: System, fan: str) -> str:
    if system.family:
        return f"{the(system.label(fan))} should turn freely"
    current = system.parts[fan].figures["current"]
    return f"{the(system.label(fan))} should turn freely and draw about {current.written} ({current.provenance.basis})"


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
