"""A running controller on the terminal. All writing is done in the background, as a reader may pause at any time."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from io import UnsupportedOperation
from typing import TextIO

from rich.live import Live

from fanwright import units
from fanwright.control.inputs import Absent
from fanwright.live.background import Background
from fanwright.render.blocks import Block, Heading, Items, Paragraph, sentence
from fanwright.render.state import fan_words
from fanwright.render.terminal import console, renderable
from fanwright.system.figures import NOUNS, QUANTITIES
from fanwright.system.model import System
from fanwright.text import one_line
from fanwright.vehicle.car import Tick
from fanwright.vehicle.timeline import Change

_PATIENCE_S, _PATIENCE_WITH_A_PIPE_S = 1.0, 5.0


class Display:
    """A line for each change and, with `panel`, the present state below them."""

    def __init__(self, system: System, troubles: Callable[[], Iterable[str]], stream: TextIO, panel: bool) -> None:
        self._system, self._troubles, self._stream = system, troubles, stream
        self._told = ""
        self._latest: Tick | None = None
        self._writer: Background[str] = Background(self._write_with_panel if panel else self._write_lines)

    def watch(self, tick: Tick, change: Change | None) -> None:
        lines = [f"{change.stage}: {'; '.join(change.why[:2])}"] if change else []
        if (trouble := "; ".join(filter(None, self._troubles()))) != self._told:
            self._told = trouble
            lines.append(trouble or "the input is sound")
        for line in lines:
            self._writer.put(f"{units.clock(tick.time):>8}  {one_line(line)}")
        self._latest = tick

    @property
    def error(self) -> Exception | None:
        return self._writer.error

    def close(self, hurry: threading.Event) -> None:
        self._writer.finish(hurry, _PATIENCE_S)

    def _write_lines(self, batches: Iterator[list[str]]) -> None:
        _write(self._stream, batches)

    def _write_with_panel(self, batches: Iterator[list[str]]) -> None:
        with _reopened(self._stream) as stream:
            screen = console(stream)
            with Live(console=screen, auto_refresh=False, redirect_stdout=False, redirect_stderr=False) as live:
                for lines in batches:
                    for line in lines:
                        screen.print(line)
                    if self._latest:
                        live.update(renderable(_panel(self._system, self._latest)), refresh=True)


@contextmanager
def warning(warnings: Sequence[str], hurry: threading.Event) -> Iterator[None]:
    """On standard error, which the block does not wait for."""
    writer = _writing(sys.stderr, [f"Warning: {one_line(text)}" for text in warnings])
    try:
        yield
    finally:
        writer.finish(hurry, _PATIENCE_S)


def print_unless_stuck(text: str, hurry: threading.Event) -> bool:
    """False if it could not all be written."""
    writer = _writing(sys.stdout, [text])
    is_whole = writer.finish(hurry, _PATIENCE_S if sys.stdout.isatty() else _PATIENCE_WITH_A_PIPE_S)
    if writer.error:
        raise writer.error
    return is_whole


def _writing(stream: TextIO, lines: Iterable[str]) -> Background[str]:
    writer: Background[str] = Background(lambda batches: _write(stream, batches))
    for line in lines:
        writer.put(line)
    return writer


def _write(target: TextIO, batches: Iterator[list[str]]) -> None:
    with _reopened(target) as stream:
        for lines in batches:
            stream.writelines(f"{line}\n" for line in lines)
            stream.flush()


def _reopened(stream: TextIO) -> AbstractContextManager[TextIO]:
    """A write that is stuck holds its stream's lock, and Python needs those of its own streams in order to exit."""
    try:
        return open(stream.fileno(), "w", encoding="utf-8", closefd=False)
    except UnsupportedOperation:  # it is in memory, and cannot stall
        return nullcontext(stream)


def _panel(system: System, tick: Tick) -> list[Block]:
    readings = (
        f"{NOUNS.get(name, name)} {_reading(name, tick.readings.get(name, Absent.MISSING))}"
        for name in system.rules.inputs
    )
    return [
        Heading(f"\n{system.name}: stage {tick.outputs.stage}, at {units.clock(tick.time)} (Ctrl-C stops)"),
        Paragraph(sentence(", ".join([f"key {tick.conditions.key}", *readings]))),
        Items([f"{system.label(name)}: {fan_words(system, name, fan)}" for name, fan in tick.fans.items()]),
        Items([sentence(str(reason)) for reason in tick.reasons]),
    ]


def _reading(name: str, reading: float | Absent) -> str:
    if isinstance(reading, Absent):
        return reading.value
    return QUANTITIES[name].show(reading) if name in QUANTITIES else "on" if reading else "off"
