"""What tomllib does not do with TOML's text: take out what pasting adds, refuse costly keys, and say where keys are."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

Key: TypeAlias = str | int
Place: TypeAlias = tuple[Key, ...]
DEEPEST = 16  # our own tables go 6 deep
# A string that is never closed runs to the end, so that no text is searched twice.
_STRING_OR_COMMENT = (
    r'"""(?:\\.|[^\\"]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:\\.|[^"\\\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+"
)
_PASTED = re.compile(rf"({_STRING_OR_COMMENT})|^```\w*|[\xa0\u202f]", re.S | re.M)
_TOKEN = re.compile(rf"{_STRING_OR_COMMENT}|[\w+:-]+|\S|\n", re.S)
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{DEEPEST}}}")


def tidied(text: str) -> str:
    """Without a web page's no-break spaces, a chat's code fence or an old Mac's line ends. No line moves."""
    text = re.sub(r"\r(?!\n)", "\n", text)
    return _PASTED.sub(lambda found: found[1] or " ", text)


def line_of_long_key(text: str) -> int | None:
    """tomllib's memory grows with the square of a dotted key's length."""
    bare = re.sub(_STRING_OR_COMMENT, lambda found: "s" + "\n" * found[0].count("\n"), text, flags=re.S)
    key = _LONG_KEY.search(bare)
    return bare.count("\n", 0, key.start()) + 1 if key else None


def is_too_deep(data: dict[str, Any]) -> bool:
    level: list[Any] = [data]
    for _ in range(DEEPEST):
        inside = (node.values() if isinstance(node, dict) else node for node in level)
        level = [value for values in inside for value in values if isinstance(value, dict | list)]
    return bool(level)


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    """Yield each token but comments, with its line."""
    line = 1
    for token in _TOKEN.findall(text + "\n"):
        if not token.startswith("#"):
            yield token, line
        line += token.count("\n")


class KeyLines:
    """Notes where each key and list item starts. tomllib has accepted the text, but keeps no positions."""

    def __init__(self, text: str) -> None:
        self.lines: dict[Place, int] = {}
        self._tokens = list(_tokens(text))[::-1]
        self._latest: dict[Place, int] = {}
        table: Place = ()
        while self._tokens:
            if self._peek() == "[":
                table = self._header()
            elif self._peek() == "\n":
                self._tokens.pop()
            else:
                self._value(self._key(table, "="))

    def _peek(self) -> str:
        return self._tokens[-1][0]

    def _header(self) -> Place:
        line = self._tokens.pop()[1]
        if self._peek() != "[":
            return self._key((), "]")
        self._tokens.pop()
        place = self._key((), "]")
        self._tokens.pop()
        self._latest[place] = self._latest.get(place, -1) + 1
        self.lines[(*place, self._latest[place])] = line
        return (*place, self._latest[place])

    def _key(self, place: Place, end: str) -> Place:
        while (token := self._tokens.pop())[0] != end:
            if token[0] != ".":
                place = (*place, self._latest[place]) if place in self._latest else place
                place = (*place, token[0].strip("\"'"))
                self.lines.setdefault(place, token[1])
        return place

    def _value(self, place: Place) -> None:
        opener, line = self._tokens.pop()
        self.lines.setdefault(place, line)
        if opener not in ("[", "{"):
            while self._peek() not in (",", "]", "}", "\n"):
                self._tokens.pop()
            return
        index = 0
        while self._peek() not in ("]", "}"):
            if self._peek() in (",", "\n"):
                self._tokens.pop()
            else:
                self._value(self._key(place, "=") if opener == "{" else (*place, index))
                index += 1
        self._tokens.pop()
