"""How commands hand over their results."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fanwright.files import write_atomically
from fanwright.render.blocks import Block
from fanwright.text import one_line

if TYPE_CHECKING:
    from fanwright.vehicle.timeline import Timeline

_SLOW_S = 0.3


def report(as_json: bool, data: Callable[[], dict[str, Any]], blocks: Callable[[], Iterable[Block]]) -> None:
    if as_json:
        print(json_text(data()))
    else:
        from fanwright.render.terminal import show

        show(blocks())


def json_text(data: dict[str, Any]) -> str:
    """json escapes only some control characters. The others can work a terminal too."""
    text = json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False)
    return re.sub(r"[^\n -~]", lambda c: c[0] if c[0].isprintable() else json.dumps(c[0])[1:-1], text)


def save(path: Path, content: str) -> None:
    """Write a result. The command has passed `path` to `check_replaceable` first."""
    write_atomically(path, content)
    tell(f"Wrote {path}")


def tell(line: str) -> None:
    """A line for the person, beside whatever result is on standard output."""
    print(one_line(line), file=sys.stderr)


def report_timeline(timeline: "Timeline", as_json: bool, chart: Path | None) -> None:
    from fanwright.render.timeline import timeline_blocks

    if chart:
        from fanwright.render import html
        from fanwright.render.chart import embedded, timeline_chart

        blocks = [embedded(timeline_chart({"": timeline})), *timeline_blocks(timeline)[1:]]
        save(chart, html.page(timeline.title, blocks))
    report(as_json, timeline.to_json, lambda: timeline_blocks(timeline))


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """A bar on standard error, which appears once the work proves slow, and only on a terminal."""
    bars: list[Any] = []
    slow_from = time.monotonic() + _SLOW_S

    def advance(share: float) -> None:
        if not bars and time.monotonic() > slow_from and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            bars.append(Progress(console=Console(stderr=True), transient=True))
            bars[0].start()
            bars[0].add_task(title, total=1)
        for bar in bars:
            bar.update(bar.task_ids[0], completed=share)
        if share >= 1 and bars:
            bars.pop().stop()

    try:
        yield advance
    finally:
        for bar in bars:
            bar.stop()
