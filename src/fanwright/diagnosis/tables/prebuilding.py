"""Compiling tables ahead of need: for the app to ship, and while a person answers the opening questions."""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from fanwright.case.adapting import as_done_in
from fanwright.case.entry import Entry
from fanwright.case.file import THERMOMETERS, TOOLS, USUAL_TOOLS
from fanwright.diagnosis.tables.circuit import circuits_of
from fanwright.diagnosis.tables.costs import AT_REST
from fanwright.diagnosis.tables.hand_tests import CODES, fan_plugs, recollections, which_fuse
from fanwright.diagnosis.tables.menu import Menu, steps_for
from fanwright.diagnosis.tables.repair_tests import repair_checks
from fanwright.diagnosis.tables.table import table_of
from fanwright.loading.loader import generic_systems
from fanwright.observations.senses import Blown
from fanwright.system.model import System


def compile_whole(system: System) -> None:
    """Fill a table with every step that a dialogue can bring it, for an owner with a meter or with no tools."""
    table = table_of(system)

    def filled() -> bool:
        steps = _steps_of_any_car() if system.family else list(_steps_of(system))
        adapted = {circuit.adapted(step): None for circuit in circuits_of(system) for step in steps}
        for thermometer in THERMOMETERS:
            table.fill(list(adapted), thermometer)
        for tools in (frozenset(USUAL_TOOLS), frozenset({*USUAL_TOOLS, "scan-tool"})):
            repair_checks(Menu(circuits_of(system)[0], tools, system.stop_at))
        return True

    table.stored(filled, "whole")


@cache
def _steps_of_any_car() -> list[Entry]:
    """A generic circuit may be asked about a step from any other's menu."""
    return list(dict.fromkeys(step for system in generic_systems() for step in _steps_of(system)))


def _steps_of(system: System) -> Iterator[Entry]:
    yield from (as_done_in(system, step) for step in recollections(system))
    yield from (AT_REST, which_fuse(system), fan_plugs(system), CODES)
    yield from (Entry(AT_REST.setup, (Blown((fuse,)),)) for fuse in system.lasting_fuses)
    for lacking in ((), ("scan-tool",), ("jumper",), ("jumper", "scan-tool")):
        yield from steps_for(system, frozenset(TOOLS).difference(lacking), system.stop_at)


@contextmanager
def compiling_meanwhile(systems: Iterable[System]) -> Iterator[None]:
    """Have another process compile these tables, in this order. A script leaves no idle time, and gets none."""
    if not sys.stdin.isatty():
        yield
        return
    command = [sys.executable, "-P", "-m", __package__, *(system.reference for system in systems)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield
        finally:
            process.terminate()
