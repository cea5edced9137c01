"""What it would cost to test no more: try repairs in the best order, and then pay a workshop or leave it be."""

from functools import cached_property
from math import inf

import numpy as np

from fanwright.arrays import Floats
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.fixes import Fix, Fixes
from fanwright.diagnosis.prices import WORKSHOP_USD, risk_usd
from fanwright.diagnosis.view import NO_REPAIR, View

_NEARLY_PROVEN = 0.95  # the least chance at which a dear part is tried, where no test can prove it
FAIR_ODDS = 0.2  # the least at which a try goes ahead of a test
_LONG_SHOT = 0.15  # the least at which anything is


class Endings:
    """Every cost is the expected one, in dollars, of what could have been avoided."""

    def __init__(self, belief: Belief, fixes: Fixes, may_be_left: bool) -> None:
        self._belief, self._fixes, self._may_be_left = belief, fixes, may_be_left

    @cached_property
    def tries(self) -> list[Fix]:
        """Those that may come next, by their chance for each dollar at stake."""
        fixes = self._fixes
        damage = list(filter(fixes.may_try, fixes.of_damage))
        others = [fix for fix in self._possible if not any(each.covers(fix) for each in damage)]
        fair = (fix for fix in fixes.with_relays_together(others) if fix.chance >= _least_chance(fix))
        return sorted((*damage, *fair), key=lambda fix: -fix.chance / fixes.waste_usd(fix))

    @cached_property
    def _possible(self) -> list[Fix]:
        return list(filter(self._fixes.may_try, self._fixes.all))

    @cached_property
    def _faulty(self) -> float:
        return self._belief.chance(self._belief.symptoms.noticed)

    @cached_property
    def _neglect_usd(self) -> float:
        """For each faulty car that is left as it is. It goes to a workshop in the end."""
        symptoms, chance = self._belief.symptoms, self._belief.chance
        no_cooling, weak = (chance(each * symptoms.noticed) for each in (symptoms.no_cooling, symptoms.weak_cooling))
        return WORKSHOP_USD + risk_usd(no_cooling, weak) / max(self._faulty, 1e-9)

    @property
    def giving_up_usd(self) -> float:
        """With no try: a workshop, or nothing if that costs less."""
        return min(WORKSHOP_USD, self._faulty * self._neglect_usd if self._may_be_left else inf)

    @property
    def is_best_left(self) -> bool:
        return self.giving_up_usd < WORKSHOP_USD

    @cached_property
    def _costs(self) -> Floats:
        chances = np.array([[fix.chance for fix in self.tries]])
        costs: Floats = self._by_count_of_tries(self.tries, chances, np.ones(1), np.array([self._faulty]))[0]
        return costs

    @property
    def cost(self) -> float:
        return float(self._costs.min())

    @property
    def first_try(self) -> Fix | None:
        """If the best ending begins with one."""
        return self.tries[0] if self._costs.argmin() else None

    def saving(self, view: View, joint: Floats) -> float:
        """Return how much less the ending would cost after a test, from its chances by answer and by label."""
        label_of = {group: label for label, group in enumerate(view.repairs)}
        fixes = self._possible
        shares = [min(fix.chance / self._belief.presence[fix.groups[0]], 1) for fix in fixes]
        rows = np.vstack([joint.sum(axis=0), joint])
        chances = rows[:, [label_of[fix.groups[0]] for fix in fixes]] * shares
        totals = rows.sum(axis=1)
        now, *after = self._by_count_of_tries(fixes, chances, totals, totals - rows[:, NO_REPAIR]).min(axis=1)
        return float(now - sum(after))

    def _by_count_of_tries(self, fixes: list[Fix], chances: Floats, totals: Floats, faulty: Floats) -> Floats:
        waste = np.array(list(map(self._fixes.waste_usd, fixes)))
        return cost_by_count_of_tries(chances, waste, totals, faulty, self._neglect_usd if self._may_be_left else inf)


def cost_by_count_of_tries(chances: Floats, waste: Floats, totals: Floats, faulty: Floats, neglect: float) -> Floats:
    """Return the cost of giving up after no try, after the best one, and so on.

    Each row of `chances` is for one outcome, whose own chance is in `totals`, and with a fault in `faulty`.
    """
    order = np.argsort(-chances / waste, kind="stable")
    mended = np.pad(np.take_along_axis(chances, order, axis=1).cumsum(axis=1), ((0, 0), (1, 0)))
    left = np.maximum(totals[:, None] - mended, 0)
    wasted = np.pad((left[:, 1:] * waste[order]).cumsum(axis=1), ((0, 0), (1, 0)))
    costs: Floats = wasted + np.minimum(left * WORKSHOP_USD, np.maximum(faulty[:, None] - mended, 1e-9) * neglect)
    return costs


def _least_chance(fix: Fix) -> float:
    return _LONG_SHOT if fix.job.is_cheap else _NEARLY_PROVEN
