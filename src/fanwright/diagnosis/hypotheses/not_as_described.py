"""Cars that differ from all that we model. Any report fits them loosely, unless it is of a part by itself.

So indirect evidence alone never makes a verdict sure.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fanwright.arrays import Flag, Floats, Ints
from fanwright.case.entry import Entry
from fanwright.diagnosis import priors
from fanwright.diagnosis.hypotheses.borrowing import Borrowing, scaled_to
from fanwright.diagnosis.hypotheses.single_faults import SingleFaults
from fanwright.diagnosis.hypotheses.source import MISFIT, UNFORESEEN, Samples, Symptoms
from fanwright.diagnosis.tables.car_specs import CARS_PER_FAULT
from fanwright.parts.kind import CauseKind
from fanwright.system.wording import SOMETHING_ELSE

# Estimates: the share of indirect reports that such a car upsets, and how well an answer then fits.
# A difference that has shown once, such as a relay taken for another, is likely to show again.
_UPSET_AT_FIRST, _UPSET_OFTEN = 0.25, 0.6
_COMMONPLACE, _UNCOMMON = 0.35, 0.05
_ITS_SYMPTOMS = {"noticed": 1.0, "no_cooling": 0.4, "weak_cooling": 0.6, "drains": 0.05}


@dataclass(frozen=True)
class _SomethingElse:
    name: str = SOMETHING_ELSE
    group: str = SOMETHING_ELSE
    sentence: str = "a cause that we cannot test, such as a missing shroud, or the computer's software"
    cause: str = CauseKind.OTHER
    comes_and_goes: bool = False
    is_in_the_circuit: bool = False


class NotAsDescribed(Borrowing):
    """Each single-fault car again, and then a few whose fault is itself unforeseen."""

    def __init__(self, singles: SingleFaults) -> None:
        modelled = singles.samples
        lent, their_prior = singles.to_lend
        count, others = len(lent), np.arange(CARS_PER_FAULT)
        super().__init__(singles, np.concatenate([lent, others]))
        self._is_other = is_other = np.arange(len(self.cars)) >= count
        present = modelled.present[self.cars]
        present[is_other, 0] = len(modelled.defects)
        odds = priors.UNLIKE_ITS_FAMILY if singles.fleet.system.family else priors.NOT_AS_DESCRIBED
        prior = np.concatenate([odds * their_prior, scaled_to(priors.SOMETHING_ELSE, np.ones(len(others)))])
        by_name = modelled.symptoms.rows(self.cars)._asdict()
        symptoms = Symptoms(**{name: np.where(is_other, _ITS_SYMPTOMS[name], each) for name, each in by_name.items()})
        differing = self.differing() | {UNFORESEEN: np.ones(len(self.cars), bool)}
        self.samples = Samples([*modelled.defects, _SomethingElse()], present, prior, symptoms, differing)
        self._has_shown = lru_cache(maxsize=self.kept_fits)(self._misfits_so_far)

    def work_out_fits(self, entries: tuple[Entry, ...]) -> Floats:
        fits = self.singles.last_fits(entries)[:, self.cars]
        upset = np.where(self._has_shown(entries[:-1]) | self._is_other, _UPSET_OFTEN, _UPSET_AT_FIRST)
        for fit, (observation, answer) in zip(fits, entries[-1].results, strict=True):
            if not observation.stands_alone(entries[-1].setup):
                loosely = _COMMONPLACE if observation.scale.is_commonplace(answer) else _UNCOMMON
                fit += upset * (loosely - fit)
        return fits

    def _misfits_so_far(self, entries: tuple[Entry, ...]) -> Flag:
        """The cars that some report does not fit."""
        if not entries:
            return False
        return self._has_shown(entries[:-1]) | (self.singles.last_fits(entries)[:, self.cars] < MISFIT).any(axis=0)

    def acting_as(self, entries: Sequence[Entry]) -> Ints:
        """The cars that are lent come first among the singles, so they have the same numbers here."""
        return np.where(self._is_other, np.arange(len(self.cars)), self.singles.acting_as(entries)[self.cars])
