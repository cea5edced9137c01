"""What each answer to the next test would do, by the same reckoning as the answer itself will get."""

from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

from fanwright.case.entry import Entry
from fanwright.diagnosis.inference.belief import Belief
from fanwright.diagnosis.planning.outcomes import Answers
from fanwright.observations.scales import Between, Dial, Scale, as_reading

_PLAUSIBLE = 0.01  # the chance of an answer


class WhatIf(NamedTuple):
    answers: Answers
    chance: float
    ranking: dict[str | None, float]  # afterwards. For a range of readings, at the likeliest of them


def what_ifs(belief: Belief, step: Entry, scales: tuple[Scale, ...]) -> list[WhatIf]:
    """Of the plausible answers. A range is of readings that all put the same repair first."""
    if isinstance(dial := scales[0], Dial):
        return list(_ranges([_what_if(belief, step.answered(reading)) for reading in dial.ladder]))
    tried = (_what_if(belief, step.answered(*answers)) for answers in product(*(scale.answers for scale in scales)))
    return [what_if for what_if in tried if what_if]


def _what_if(belief: Belief, entry: Entry) -> WhatIf | None:
    chance = belief.chance_next(entry)
    return WhatIf(entry.answers, chance, belief.after(entry).ranking) if chance > _PLAUSIBLE else None


def _ranges(rungs: list[WhatIf | None]) -> Iterator[WhatIf]:
    for leader, run in groupby(rungs, lambda rung: [next(iter(rung.ranking))] if rung else []):
        if leader:
            alike = [rung for rung in run if rung]
            low, high = (as_reading(rung.answers[0]) for rung in (alike[0], alike[-1]))
            yield max(alike, key=lambda rung: rung.chance)._replace(answers=(Between(low, high),))
