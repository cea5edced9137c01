"""The ways in which a test can turn out, and where each leaves the diagnosis."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from fanwright.arrays import Bools
from fanwright.diagnosis.planning.menu import Chances, Menu
from fanwright.diagnosis.planning.view import View
from fanwright.observations.scales import Answer, Between, Dial

Answers = tuple[Answer | Between, ...]  # by observation
_PLAUSIBLE = 0.05  # the chance of an answer from a bin
_MOST_GAP = 2  # bins, within one range


@dataclass(frozen=True)
class Outcome:
    answers: Answers
    chance: float
    view: View


class _Run(NamedTuple):
    """Neighbouring bins that point to the same repair."""

    first: int
    last: int
    leader: int


def outcomes(view: View, menu: Menu, place: int, least: float) -> list[Outcome]:
    """The outcomes of a step that are more likely than `least`, if the answer is not mistaken."""
    scale = menu.scales(menu.steps[place])[0]
    possible = _ranges(view, place, scale, least) if isinstance(scale, Dial) else _choices(view, menu, place)
    found = []
    for answers, likelihood in possible:
        chance = float(view.weight @ likelihood)
        if chance > least:
            found.append(Outcome(answers, chance, view.reweighted(likelihood)))
    return found


def _choices(view: View, menu: Menu, place: int) -> Iterator[tuple[Answers, Chances | Bools]]:
    spread = menu.spreads[place] * (menu.spreads[place] > _PLAUSIBLE)
    scales = menu.scales(menu.steps[place])
    for column, answers in enumerate(product(*(scale.answers for scale in scales))):
        yield answers, spread[view.bins[place], column]


def _ranges(view: View, place: int, dial: Dial, least: float) -> Iterator[tuple[Answers, Chances | Bools]]:
    """A range for each run, with the gaps between them shared out."""
    middles = [(below.last + above.first + 1) // 2 for below, above in pairwise(_runs(view, place, least))]
    edges = [None, *dial.edges, None]
    bins = view.bins[place]
    for start, end in pairwise([0, *middles, dial.bin_count]):
        yield (Between(edges[start], edges[end]),), (start <= bins) & (bins < end)


def _runs(view: View, place: int, least: float) -> list[_Run]:
    bins = view.bins[place]
    runs: list[_Run] = []
    for number in np.flatnonzero(np.bincount(bins, view.weight) > least).tolist():
        leader = int(view.reweighted(bins == number).shares.argmax())
        if runs and runs[-1].leader == leader and number - runs[-1].last <= _MOST_GAP:
            runs[-1] = runs[-1]._replace(last=number)
        else:
            runs.append(_Run(number, number, leader))
    return runs
