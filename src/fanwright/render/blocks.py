"""The few shapes that every report is made of. The terminal and the web page each know how to show them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from fanwright.text import capitalized

Tone: TypeAlias = Literal["plain", "good", "warning", "error", "quiet", "strong"]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Items:
    items: Sequence[str]
    numbered: bool = False
    first: int = 1  # its number, at the terminal


@dataclass(frozen=True)
class Table:
    """A cell may hold several lines."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Markup:
    """A drawing or chart that we built and escaped ourselves. The terminal leaves it out."""

    html: str


Block: TypeAlias = Heading | Paragraph | Items | Table | Markup


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    return capitalized(text) + ("" if text.endswith((".", "?")) else ".")


def section(title: str, *blocks: Block) -> list[Block]:
    """A heading over the blocks that have something in them, or nothing if none has."""
    filled = [
        b for b in blocks if not (isinstance(b, Items) and not b.items) and not (isinstance(b, Table) and not b.rows)
    ]
    return [Heading(title), *filled] if filled else []
