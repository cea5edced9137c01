"""The Python front door. A `system` is a catalog name, the path of a description, or what `load` returned."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from fanwright.audit import audit as auditing
from fanwright.case.file import load_case
from fanwright.diagnosis.result import Diagnosis
from fanwright.generic.subject import car_or_file
from fanwright.loading.loader import catalog, load, load_draft
from fanwright.logs.model import Choices
from fanwright.logs.read import for_replay, read_log
from fanwright.review.check import Review, review
from fanwright.system.faults import faults_named
from fanwright.system.model import System
from fanwright.vehicle import replay as replaying
from fanwright.vehicle import simulate as simulating
from fanwright.vehicle.scenario import load_scenario
from fanwright.vehicle.setup import read_setup
from fanwright.vehicle.state import State, settle
from fanwright.vehicle.timeline import Timeline

__all__ = ["audit_log", "catalog", "check", "diagnose", "load", "replay", "simulate", "state"]
File: TypeAlias = str | os.PathLike[str]


def _loaded(system: System | File) -> System:
    return system if isinstance(system, System) else load(system)


def state(system: System | File, *, faults: Iterable[str] = (), **setup: Any) -> State:
    """What the system settles to in a setup, such as `coolant="230 °F", ac=True`."""
    loaded = _loaded(system)
    return settle(loaded, read_setup(loaded, setup), faults_named(loaded, faults)).state()


def replay(system: System | File, log: File, *, battery: str = "14 V") -> Timeline:
    """When the system's fans would have switched on a recorded drive, and why."""
    loaded = _loaded(system)
    recorded = for_replay(read_log(Path(log), Choices(switches=loaded.manual_switches)))
    return replaying.replay(loaded, recorded, read_setup(loaded, {"battery": battery}).supply)


def simulate(system: System | File, scenario: File = "idle", *, faults: Iterable[str] = ()) -> Timeline:
    """Run the system on a simulated engine, through a named scenario or the one in a file."""
    loaded = _loaded(system)
    drive = load_scenario(os.fspath(scenario))
    return simulating.simulate(loaded, drive, simulating.faults_to_simulate(loaded, faults))


def diagnose(case: File) -> Diagnosis:
    """Weigh a case file: its `verdict`, its `suspects`, and with `to_json` the next test."""
    return Diagnosis(load_case(Path(case)))


def check(system: System | File) -> Review:
    """Review a design: its `findings`, and its `failures` table."""
    return review(system if isinstance(system, System) else load_draft(system))


def audit_log(log: File, system: System | File | None = None) -> auditing.Audit:
    """Where the fan switched in a log: its `switch_points`, and with a system or a car's name its `verdict`."""
    if isinstance(system, str) and (car := car_or_file(system)):
        return auditing.audit_of_a_car(read_log(Path(log)), car)
    return auditing.audit(read_log(Path(log)), None if system is None else _loaded(system))
