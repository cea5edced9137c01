"""TOML as people write it by hand: each key on one line."""

from collections.abc import Mapping
from typing import Any

import tomli_w


def toml_lines(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_on_one_line(value)}\n" for key, value in table.items())


def _on_one_line(value: Any) -> str:
    """tomli-w would give a table a header of its own, and a list a line for each item."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {_on_one_line(item)}" for key, item in value.items())
        return f"{{ {pairs} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_on_one_line, value))}]"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").removesuffix("\n")
