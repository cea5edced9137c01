"""Recording a run as a plain log that survives a power cut."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

from fanwright.control.inputs import Absent
from fanwright.files import naming, refuse_existing
from fanwright.live.background import Background
from fanwright.logs.plain import plain_header
from fanwright.system.model import System
from fanwright.units import number
from fanwright.vehicle.car import Tick
from fanwright.vehicle.replay import inputs_of

_EVERY_S, _PATIENCE_S = 0.5, 5.0


class Recorder:
    """Each row is written whole and synced. That is done in the background, as a memory card can stall."""

    def __init__(self, path: Path, system: System) -> None:
        self._names = [*inputs_of(system), *system.manual_switches]
        refuse_existing(path)
        with naming(path):
            self._file = path.open("xb", buffering=0)
            try:
                self._append(f"{plain_header(self._names)}\n".encode())
            except OSError:
                self._file.close()
                path.unlink()
                raise
        self._due, self.trouble = 0.0, ""
        self._writer: Background[str] = Background(self._write_all)

    def add(self, tick: Tick) -> None:
        if tick.time < self._due:
            return
        self._due = tick.time + _EVERY_S - 1e-6
        readings = (tick.readings.get(name, Absent.MISSING) for name in self._names)
        cells = ["" if isinstance(reading, Absent) else number(reading, 2) for reading in readings]
        turning = any(fan.rpm for fan in tick.fans.values())
        self._writer.put(",".join([number(tick.time, 2), *cells, tick.conditions.key, f"{turning:d}"]) + "\n")

    def close(self, hurry: threading.Event) -> bool:
        """False if rows had to be left unwritten."""
        return self._writer.finish(hurry, _PATIENCE_S) and not self._writer.error

    def _write_all(self, batches: Iterator[list[str]]) -> None:
        with self._file:
            for rows in filter(None, batches):
                try:
                    self._append("".join(rows).encode())
                    os.fsync(self._file.fileno())
                    self.trouble = ""
                except OSError as error:  # the card may have room again later
                    self.trouble = f"the recording is failing: {error.strerror}"

    def _append(self, data: bytes) -> None:
        """A full card takes part of a row, and "120,1" cut from "120,105" would read as a true row."""
        whole = self._file.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError:
            self._file.truncate(whole)
            raise
