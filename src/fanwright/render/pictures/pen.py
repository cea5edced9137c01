"""The strokes that every picture is made of. Their looks are in `style.css`."""

from html import escape
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

WIDTH = 360
_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
_LINE = 14


class Picture(NamedTuple):
    svg: str
    caption: str = ""


class Spot(NamedTuple):
    x: float
    y: float


def picture(height: float, shows: str, *strokes: str, caption: str = "") -> Picture:
    """`shows` is for those who cannot see it."""
    frame = f'class="picture" viewBox="0 0 {WIDTH} {height:g}" role="img" aria-label="{escape(shows)}"'
    body = "".join(strokes)
    return Picture(f'<svg xmlns="http://www.w3.org/2000/svg" {frame}><style>{_STYLE}</style>{body}</svg>', caption)


def box(x: float, y: float, width: float, height: float, look: str, rounding: float = 3) -> str:
    return f'<rect class="{look}" x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{rounding:g}"/>'


def box_round(spot: Spot, width: float, height: float, look: str, rounding: float = 1) -> str:
    return box(spot.x - width / 2, spot.y - height / 2, width, height, look, rounding)


def disc(x: float, y: float, radius: float, look: str) -> str:
    return f'<circle class="{look}" cx="{x:g}" cy="{y:g}" r="{radius:g}"/>'


def line(path: str, look: str) -> str:
    return f'<path class="line {look}" d="{path}"/>'


def words(x: float, y: float, text: str, look: str = "") -> str:
    return f'<text class="{look}" x="{x:g}" y="{y:g}">{escape(text)}</text>'


def title(x: float, bottom: float, text: str, letters: int) -> str:
    """Wrapped, in up to three lines that end at `bottom`."""
    lines = wrap(text, letters, max_lines=3, placeholder="…")
    return "".join(words(x, bottom - _LINE * up, each, "bold") for up, each in enumerate(reversed(lines)))


def moved(x: float, y: float, *strokes: str, turn: float = 0) -> str:
    return f'<g transform="translate({x:g} {y:g}) rotate({turn:g})">{"".join(strokes)}</g>'
