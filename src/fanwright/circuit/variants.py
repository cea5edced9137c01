"""A batch of cars built to one description, differing in their faults and tolerances."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fanwright.parts.kind import Number
from fanwright.system.faults import Fault
from fanwright.system.model import PCM, System

Knobs = Mapping[str, Mapping[str, Number]]  # by part or wire, then by figure or knob


def take(value: Number, rows: Any) -> Number:
    """Some rows of a value that is an array, or else the same for every row."""
    return value[rows] if isinstance(value, np.ndarray) and value.ndim else value


@dataclass(frozen=True)
class Variants:
    """A value that is the same for every car stays a scalar, which makes the work on it nearly free."""

    size: int
    values: Knobs

    @classmethod
    def typical(cls, system: System, faults: Iterable[Fault] = ()) -> "Variants":
        """One car with typical parts, and faults of middling size."""
        values: dict[str, dict[str, Number]] = {PCM: {"stored_code": 0}}
        for part in system.parts.values():
            values[part.name] = {**part.kind.knobs, **{key: figure.value for key, figure in part.figures.items()}}
        values |= {wire.key: dict(wire.kind.knobs) for wire in system.wires.values()}
        for fault in faults:
            values[fault.holder][fault.mode.knob] = fault.size()
        return cls(1, values)

    @classmethod
    def drawn(cls, system: System, size: int, random: np.random.Generator, width: float = 1.0) -> "Variants":
        """Healthy cars whose parts lie anywhere within `width` times their tolerances."""
        spread = {
            part.name: {
                key: part.figures[key].value * typical.spread ** random.uniform(-width, width, size)
                for key, typical in part.kind.figures.items()
                if typical.spread != 1
            }
            for part in system.parts.values()
        }
        return cls(size, cls.typical(system).changed(spread).values)

    def changed(self, changes: Knobs) -> "Variants":
        changed = {holder: {**self.values.get(holder, {}), **knobs} for holder, knobs in changes.items()}
        return Variants(self.size, {**self.values, **changed})

    def with_faults(self, faults: Sequence[Fault], which: Number, quantile: Number) -> "Variants":
        """Give car i the fault `faults[which[i]]`, or none for -1, at that quantile of its sizes."""
        changes: dict[str, dict[str, Number]] = {}
        order = np.argsort(which, kind="stable")
        starts = np.searchsorted(which[order], np.arange(len(faults) + 1))
        for index, fault in enumerate(faults):
            rows, knobs = order[starts[index] : starts[index + 1]], changes.setdefault(fault.holder, {})
            if len(rows):
                if fault.mode.knob not in knobs:
                    knobs[fault.mode.knob] = np.full(self.size, self.values[fault.holder][fault.mode.knob], float)
                knobs[fault.mode.knob][rows] = fault.size(take(quantile, rows))
        return self.changed(changes)

    def swapped(self, pairs: Iterable[tuple[str, str]]) -> "Variants":
        """Like parts exchanged: each takes its tolerances and faults to the other's place."""
        values = dict(self.values)
        for a, b in pairs:
            values[a], values[b] = values[b], values[a]
        return Variants(self.size, values)

    def rows(self, rows: Any) -> "Variants":
        """Some of the cars. One row, given as a number, leaves plain scalars."""
        return Variants(
            np.size(rows), {h: {k: take(v, rows) for k, v in knobs.items()} for h, knobs in self.values.items()}
        )
