"""What each answer to the next test would do, by the same reckoning as the answer itself will get."""

from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

from fanwright.case.entry import Entry
from fanwright.diagnosis.belief import Belief
from fanwright.observations.dials import Dial, as_reading
from fanwright.observations.scales import Answers, Between, Scale

_NEARLY_SURE = 0.95
_PLAUSIBLE = 0.01  # the chance of an answer


class WhatIf(NamedTuple):
    answers: Answers
    chance: float
    ranking: dict[str | None, float]  # afterwards. For a range of readings, at the likeliest of them


def what_ifs(belief: Belief, step: Entry, scales: tuple[Scale, ...]) -> list[WhatIf]:
    """Of the plausible answers. Only the last may be a reading, whose ranges each put one repair first."""
    *worded, last = scales
    found: list[WhatIf] = []
    for others in product(*(scale.answers for scale in worded)):
        if isinstance(last, Dial):
            found += _ranges([_what_if(belief, step.answered(*others, reading)) for reading in last.ladder])
        else:
            found += filter(None, (_what_if(belief, step.answered(*others, answer)) for answer in last.answers))
    return found


def _what_if(belief: Belief, entry: Entry) -> WhatIf | None:
    chance = belief.chance_next(entry)
    return WhatIf(entry.answers, chance, belief.ranking_after(entry)) if chance > _PLAUSIBLE else None


def _ranges(rungs: list[WhatIf | None]) -> Iterator[WhatIf]:
    for standing, run in groupby(rungs, _standing):
        if standing:
            alike = [rung for rung in run if rung]
            low, high = (as_reading(rung.answers[-1]) for rung in (alike[0], alike[-1]))
            yield max(alike, key=lambda rung: rung.chance)._replace(
                answers=(*alike[0].answers[:-1], Between(low, high))
            )


def _standing(rung: WhatIf | None) -> tuple[str | None, bool] | None:
    """Its leader, and whether that is nearly sure: a good reading must not share a range with one that condemns."""
    if rung is None:
        return None
    leader, chance = next(iter(rung.ranking.items()))
    return leader, chance >= _NEARLY_SURE
