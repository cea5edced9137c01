"""The ways in which a test can turn out, and where each leaves the diagnosis."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from fanwright.case.entry import Answer
from fanwright.diagnosis.fleet import codes_in
from fanwright.diagnosis.planner import View
from fanwright.diagnosis.scales import SCALES, Codes, Dial
from fanwright.diagnosis.table import Table
from fanwright.parts.kind import Number


@dataclass(frozen=True)
class Between:
    """A range of readings. None is an open end."""

    low: float | None
    high: float | None


@dataclass(frozen=True)
class Outcome:
    answers: tuple[Answer | Between, ...]  # by check
    chance: float
    view: View


def outcomes(view: View, table: Table, index: int, least: float) -> list[Outcome]:
    """The outcomes of a step that are more likely than `least`, if the answer is not mistaken."""
    step, shown = table.steps[index], view.bins[index]
    scale = SCALES[step.checks[0].kind]
    found: list[tuple[tuple[Answer | Between, ...], Number]]
    if isinstance(scale, Dial):
        found = [((between,), np.isin(shown, bins)) for between, bins in _ranges(view, index, scale, least)]
    else:
        spread = table.spreads[index] * (table.spreads[index] > 0.05)
        found = [(answers, spread[shown, column]) for column, answers in enumerate(_answers(table, index))]
    chances = [float(view.weight @ likelihood) for _, likelihood in found]
    pairs = zip(found, chances, strict=True)
    return [Outcome(answers, chance, view.reweighted(fit)) for (answers, fit), chance in pairs if chance > least]


def _answers(table: Table, index: int) -> list[tuple[Answer | Between, ...]]:
    checks = table.steps[index].checks
    if checks[0].kind != "codes":
        return list(product(*(SCALES[check.kind].answers for check in checks)))
    masks = table.code_sets.tolist()
    return [(frozenset([*codes_in(table.system, m), *["any other code"] * (m & Codes.UNRELATED)]),) for m in masks]


def _ranges(view: View, index: int, scale: Dial, least: float) -> Iterator[tuple[Between, range]]:
    """Neighbouring bins that point to the same repair are one range, and the gaps between ranges are shared out."""
    shown = view.bins[index]
    runs: list[tuple[int, int, int]] = []  # first bin, last bin, leading label
    for place in np.flatnonzero(np.bincount(shown, view.weight) > least).tolist():
        leader = int(view.reweighted(shown == place).shares.argmax())
        joins = bool(runs) and runs[-1][2] == leader and place - runs[-1][1] <= 2
        runs.append((runs.pop()[0] if joins else place, place, leader))
    starts = [0, *((before[1] + after[0] + 1) // 2 for before, after in pairwise(runs))]
    edges = [None, *scale.edges, None]
    for start, end in zip(starts, [*starts[1:], len(edges) - 1], strict=True):
        yield Between(edges[start], edges[end]), range(start, end)
