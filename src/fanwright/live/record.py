"""Recording a run as a plain log that survives a power cut."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from fanwright.control.inputs import Absent
from fanwright.files import create, naming
from fanwright.logs.plain import plain_header
from fanwright.system.model import System
from fanwright.units import number
from fanwright.vehicle.car import Tick
from fanwright.vehicle.replay import inputs_of

_EVERY_S = 0.5


class Recorder:
    """Each row is written whole and synced. That is done on another thread, as a memory card can stall."""

    def __init__(self, path: Path, system: System) -> None:
        self._names = [*inputs_of(system), *system.manual_switches]
        create(path, plain_header(self._names) + "\n")
        with naming(path):
            self._file = os.open(path, os.O_WRONLY | os.O_APPEND)
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._rows: list[str] = []
        self._due, self.trouble = 0.0, ""

    def add(self, tick: Tick) -> None:
        if tick.time < self._due:
            return
        self._due = tick.time + _EVERY_S - 1e-6
        readings = (tick.readings.get(name, Absent.MISSING) for name in self._names)
        cells = ["" if isinstance(reading, Absent) else number(reading, 2) for reading in readings]
        turning = any(fan.rpm for fan in tick.fans.values())
        self._rows.append(",".join([number(tick.time, 2), *cells, tick.conditions.key, f"{turning:d}"]) + "\n")
        if not self._writing or self._writing.done():
            self._writing, self._rows = self._writer.submit(self._write, self._rows), []

    def _write(self, rows: list[str]) -> None:
        try:
            os.write(self._file, "".join(rows).encode())
            os.fsync(self._file)
        except OSError as error:  # a full card must not stop the fans
            self.trouble = f"the recording is failing: {error.strerror}"

    def close(self) -> None:
        self._writer.shutdown()
        self._write(self._rows)
        os.close(self._file)
