"""The JSON Schema of a description, for editors."""

from typing import Any

from fanwright.loading.file_format import Description, PartTable
from fanwright.loading.read_parts import trip_keys
from fanwright.parts import KINDS
from fanwright.parts.commanded import Commanded
from fanwright.parts.kind import Kind


def json_schema() -> dict[str, Any]:
    schema = _without_nulls(Description.model_json_schema())
    part = schema["$defs"]["PartTable"]
    part["properties"]["kind"] = {"enum": list(KINDS), "description": "What sort of part it is."}
    part["allOf"] = [
        {"if": {"properties": {"kind": {"const": name}}, "required": ["kind"]}, "then": _keys_of(kind)}
        for name, kind in KINDS.items()
    ]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _keys_of(kind: type[Kind]) -> dict[str, Any]:
    def figure(meaning: str) -> dict[str, Any]:
        return {"anyOf": [{"type": "string"}, {"$ref": "#/$defs/FigureTable"}], "description": meaning}

    own = {key: figure(f"{t.meaning}; typically {t.dimension.show(t.value)}") for key, t in kind.figures.items()}
    own |= {key: {"enum": list(options)} for key, options in kind.choices.items()}
    own |= {key: figure('"above ..." or "below ..."') for pair in trip_keys(kind).values() for key in pair}
    if issubclass(kind, Commanded):
        own["table"] = {"type": ["array", "object"], "description": 'pairs such as ["30 %", "4.1 V"]'}
    return {"properties": dict.fromkeys(PartTable.model_fields, True) | own, "additionalProperties": False}


def _without_nulls(node: Any) -> Any:
    """TOML has no null, so an editor should not offer it."""
    if isinstance(node, list):
        return [_without_nulls(item) for item in node if item != {"type": "null"}]
    if isinstance(node, dict):
        return {key: _without_nulls(value) for key, value in node.items() if value is not None and key != "title"}
    return node
