"""A user's TOML file, able to say on which line any of its values stands."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from fanwright.errors import FanwrightError, FileError, unknown
from fanwright.loading import toml_text
from fanwright.loading.toml_text import Key, Place

FORMAT = 1
MOST_BYTES = 500_000

_EXPECTED = {
    "string_type": "text in quotes",
    "list_type": "a list in square brackets",
    "dict_type": "a table",
    "model_type": "a table",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_parsing": "a whole number",
}
_COUNTED = {
    **{name: name for name in ("parts", "wires", "outputs", "inputs", "stages", "maps", "legs")},
    "joins": "points on this wire",
    "when": "causes in this stage",
}


class TomlTable(BaseModel):
    """A table in a user's file. A key that we do not know is a typo, never something to skip."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, use_attribute_docstrings=True)


T = TypeVar("T", bound=TomlTable)


@dataclass(frozen=True)
class Document:
    name: str
    text: str

    @cached_property
    def _toml(self) -> str:
        return toml_text.tidied(self.text)

    @cached_property
    def data(self) -> dict[str, Any]:
        data = self._parsed()
        if data.get("format") == str(FORMAT):
            data["format"] = FORMAT
        if data.get("format", FORMAT) != FORMAT:
            cause = f"format {data['format']!r} is unknown to this Fanwright, which reads format {FORMAT}"
            raise FileError(self.name, cause, self._lines.get(("format",)))
        return data

    def _parsed(self) -> dict[str, Any]:
        if line := toml_text.line_of_long_key(self._toml):
            raise FileError(self.name, f"a dotted key is longer than the limit of {toml_text.DEEPEST} names", line)
        try:
            data = tomllib.loads(self._toml)
        except tomllib.TOMLDecodeError as error:
            cause, _, where = str(error).rpartition(" (at ")
            at = re.search(r"line (\d+)", where)
            hint = '; text and quantities go in straight quotes, like "95 °C"' if "value" in cause.lower() else ""
            last = self._toml.count("\n") + 1
            raise FileError(self.name, f"not valid TOML: {cause}{hint}", int(at[1]) if at else last) from None
        except (RecursionError, ValueError):
            raise FileError(self.name, "not valid TOML: a value is too long or too deeply nested") from None
        if toml_text.is_too_deep(data):
            raise FileError(self.name, f"a value is too deeply nested; the limit is {toml_text.DEEPEST} levels")
        return data

    def validated(self, table: type[T]) -> T:
        try:
            return table.model_validate(self.data)
        except ValidationError as error:
            first = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")  # a typo explains a gap
            raise self.error(first["loc"], explained(table, first)) from None

    def error(self, place: Place, cause: str) -> FileError:
        return FileError(self.name, cause, self.find(place)[1])

    def find(self, place: Place) -> tuple[int, int]:
        """How much of `place` is in this file, and the line of that much. A name picks a table from a list."""
        node: Any = self.data
        found: list[Key] = []
        for key in place:
            if isinstance(node, list) and isinstance(key, str):
                key = next((i for i, t in enumerate(node) if isinstance(t, dict) and t.get("name") == key), key)
            if (*found, key) not in self._lines:
                break
            found.append(key)
            node = node[key]
        return len(found), self._lines.get(tuple(found), 1)

    @cached_property
    def _lines(self) -> dict[Place, int]:
        return toml_text.KeyLines(self._toml).lines


@dataclass(frozen=True)
class Origin:
    """The files that a thing was read from, the extending one first."""

    documents: Sequence[Document]

    @contextmanager
    def at(self, *place: Key, prefix: str = "") -> Iterator[None]:
        """Give any error raised in this block the file and line of `place`."""
        try:
            yield
        except FileError:
            raise
        except FanwrightError as error:
            document = max(self.documents, key=lambda d: d.find(place)[0])
            raise document.error(place, f"{prefix}{error}") from None


def explained(table: type[TomlTable], error: Any) -> str:
    place = error["loc"]
    key = next((k for k in reversed(place) if isinstance(k, str) and k != "value"), "the file")
    entry = f"{place[0]} entry {place[1] + 1}: " if len(place) > 1 and isinstance(place[1], int) else ""
    if error["type"] == "extra_forbidden":
        return f"{entry}{unknown('key', key, _keys_at(table, place[:-1]))}"
    if error["type"] == "missing":
        return f"{entry}'{place[-1]}' is missing"
    if error["type"] == "too_long":
        count, limit = len(error["input"]), error["ctx"]["max_length"]
        return f"{entry}there are {count} {_COUNTED.get(key, f'items in {key!r}')}; the limit is {limit}"
    if error["type"] == "string_pattern_mismatch":
        return f"{entry}'{key}' should be a trouble code in capitals, such as P0480"
    if error["type"] in _EXPECTED:
        return f"{entry}'{key}' should be {_EXPECTED[error['type']]}"
    return f"{entry}'{key}': {error['msg'].removeprefix('Value error, ')}"


def _keys_at(table: type[TomlTable], place: Place) -> list[str]:
    for key in place:
        if key in table.model_fields:
            table = _table_in(table.model_fields[str(key)].annotation) or table
    return [field.alias or key for key, field in table.model_fields.items()]


def _table_in(annotation: Any) -> type[TomlTable] | None:
    if isinstance(annotation, type) and issubclass(annotation, TomlTable):
        return annotation
    return next(filter(None, map(_table_in, get_args(annotation))), None)
