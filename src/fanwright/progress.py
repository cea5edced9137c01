"""How far some long work has come."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]


def unwatched(share_done: float) -> None:
    """Progress that nobody is shown."""
