"""`extends`: one description laid over another."""

from typing import Any

from fanwright.errors import one_of
from fanwright.parts import KINDS
from fanwright.system.figures import Basis

Data = dict[str, Any]
_STAGE_FIGURES = ("duty", "delay", "min_on", "after_run", "budget")
_CHOICES = {choice for kind in KINDS.values() for choice in kind.choices}
_PART_TEXT = {"kind", "label", "location", "marking", "pins", "at", "inside", "existing", *_CHOICES}


def extended(base: Data, changes: Data) -> Data:
    """Parts, outputs and stages change key by key; a wire or a list is replaced whole."""
    base = _without({**base, "stages": _by_name(base)}, changes.get("drop", []))
    merged = {**base, "family": None, **changes}  # a description of one's own car is not generic
    for section in ("sources", "wires", "engine", "pcm", "board", "inputs"):
        if section in base:
            merged[section] = {**base[section], **changes.get(section, {})}
    merged["control"] = _changed(base.get("control", {}), changes.get("control", {}), ("speed_cut", "overheat"))
    for section in ("fail_safe", "codes"):
        merged[section] = _changed(base.get(section, {}), changes.get(section, {}), ())
    merged["parts"] = _each_changed(base.get("parts", {}), changes.get("parts", {}), None)
    merged["outputs"] = _each_changed(base.get("outputs", {}), changes.get("outputs", {}), ("code_after",))
    merged["stages"] = list(_each_changed(base["stages"], _by_name(changes), _STAGE_FIGURES).values())
    merged["stages"].sort(key=lambda stage: "after_run" in stage)
    return merged


def _by_name(data: Data) -> Data:
    return {stage["name"]: stage for stage in data.get("stages", [])}


def _without(data: Data, dropped: list[str]) -> Data:
    sections = [section for section in ("parts", "wires", "outputs", "stages") if section in data]
    names = {one_of("name to drop", name, [n for section in sections for n in data[section]]) for name in dropped}
    return data | {section: {k: v for k, v in data[section].items() if k not in names} for section in sections}


def _each_changed(base: Data, changes: Data, figures: tuple[str, ...] | None) -> Data:
    return base | {name: _changed(base.get(name, {}), table, figures) for name, table in changes.items()}


def _changed(base: Data, changes: Data, figures: tuple[str, ...] | None) -> Data:
    """The old figures keep their basis and the new ones do not inherit it: an edit is no factory figure."""
    if not changes:
        return base
    if not base or changes.get("kind", base.get("kind")) != base.get("kind"):
        return changes
    basis = {str(key): base[key] for key in Basis if key in base} or {"assumed": ""}
    kept = {key: value for key, value in base.items() if key not in basis}
    for key in kept:
        if key == "when":
            kept[key] = [_with_basis(cause, basis) for cause in kept[key]]
        elif key in figures if figures is not None else key not in _PART_TEXT:
            kept[key] = _with_basis(kept[key], basis)
    return kept | changes


def _with_basis(figure: Any, basis: Data) -> Data:
    table = figure if isinstance(figure, dict) else {"value": figure if isinstance(figure, list) else str(figure)}
    return table if any(key in table for key in Basis) else table | basis
