"""Blocks on a terminal."""

import sys
from collections.abc import Iterable
from typing import TextIO

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from fanwright.render.blocks import Block, Heading, Items, Paragraph, Table
from fanwright.text import printable

_STYLES = {
    "plain": "",
    "good": "bold green",
    "warning": "yellow",
    "error": "bold red",
    "quiet": "dim",
    "strong": "bold",
}
_PIPED_WIDTH = 120


def console(stream: TextIO | None = None) -> Console:
    """Users' labels are text, so nothing is read as markup or emoji."""
    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(file=stream, markup=False, emoji=False, highlight=False, width=width)


def show(blocks: Iterable[Block]) -> None:
    screen = console()
    with screen.capture() as captured:
        screen.print(renderable(blocks))
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


def renderable(blocks: Iterable[Block]) -> RenderableType:
    shown: list[RenderableType] = []
    for block in blocks:
        if isinstance(block, Heading):
            shown.append(_text("\n" * bool(shown) + block.text, style="bold"))
        elif isinstance(block, Paragraph):
            shown.append(_text(block.text, style=_STYLES[block.tone]))
        elif isinstance(block, Items):
            shown.append(_items(block))
        elif isinstance(block, Table):
            shown.append(_table(block))
    return Group(*shown)


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style=style)


def _items(block: Items) -> Grid:
    grid = Grid.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")  # an address must stay whole
    for number, item in enumerate(block.items, block.first):
        grid.add_row(f" {number}." if block.numbered else " -", _text(item))
    return grid


def _table(block: Table) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1), header_style="dim")
    for title in block.head:
        grid.add_column(_text(title), overflow="fold")
    for row in block.rows:
        grid.add_row(*map(_text, row))
    return grid
