"""The errors that Fanwright raises on purpose. Each message is fit to show to the user as it stands."""

from collections.abc import Collection
from difflib import get_close_matches

_MOST_LISTED = 12


class FanwrightError(Exception):
    """Bad input, or something that the user can put right."""


class FileError(FanwrightError):
    """A mistake in a file, with its place."""

    def __init__(self, file: object, cause: str, line: int | None = None) -> None:
        super().__init__(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}")


def unknown(what: str, name: str, known: Collection[str]) -> FanwrightError:
    """The error for a name that does not exist, with the nearest one that does."""
    by_lower = {choice.lower(): choice for choice in known}
    nearest = get_close_matches(name.lower()[:80], by_lower, n=1)
    if nearest:
        hint = f"did you mean '{by_lower[nearest[0]]}'?"
    elif known:
        more = ", ..." if len(known) > _MOST_LISTED else ""
        hint = f"choose from {', '.join(list(known)[:_MOST_LISTED])}{more}"
    else:
        hint = "there are none here"
    return FanwrightError(f"unknown {what} '{name[:80]}'; {hint}")


def one_of(what: str, name: str, known: Collection[str]) -> str:
    """`name` as it is spelt in `known`, whatever its letter case."""
    if name in known:
        return name
    for choice in known:
        if choice.lower() == name.strip().lower():
            return choice
    raise unknown(what, name, known)
