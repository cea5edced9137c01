"""A car with a hidden fault that answers questions: for practice, and for measuring the diagnosis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fanwright.case.entry import Answer, Check, Entry
from fanwright.case.setup import Setup
from fanwright.circuit.variants import Variants
from fanwright.diagnosis.fleet import LUCK, Fleet, codes_in
from fanwright.diagnosis.population import driven, looks, singles
from fanwright.diagnosis.scales import SCALES, Codes
from fanwright.system.faults import Fault
from fanwright.system.model import System

_ODD = 0.02  # a driver notices what a healthy car would do less often than this
_ANY_OTHER_CODE = "P0300"
_NOTICED_IN = (Setup(key="off"), Setup(), Setup(coolant="warm"), Setup(coolant="hot"), Setup(ac=True))


class HiddenCar:
    """Its parts, fault sizes and gauge are drawn afresh, `width` times as widely as the diagnosis believes."""

    def __init__(
        self, system: System, faults: Sequence[Fault], random: np.random.Generator, width: float = 1.0
    ) -> None:
        self.system, self.random, self._width = system, random, width
        self._sizes = {fault: random.random() for fault in faults}
        self._sound = Variants.drawn(system, 1, random, width).rows(0)
        self._luck = {name: random.random(1) for name in LUCK} | {"history": np.zeros(1)}
        self._drive()

    @property
    def faults(self) -> list[Fault]:
        return list(self._sizes)

    def _drive(self) -> None:
        cars = self._sound
        for fault, quantile in self._sizes.items():
            cars = cars.changed({fault.holder: {fault.mode.knob: fault.size(quantile)}})
        self._fleet = Fleet(self.system, [], np.full((1, 2), -1), cars, self._luck, self._width)
        self._history = driven(self._fleet).history

    def repair(self, groups: Sequence[str]) -> None:
        """Mend these groups, renew the fuses and clear the codes; then the car is driven again."""
        self._sizes = {fault: size for fault, size in self._sizes.items() if fault.group not in groups}
        self._drive()

    def answer(self, step: Entry, thermometer: str = "gauge") -> Entry:
        history = self._history.before(step)
        shown = self._fleet.show(step.setup, step.checks, history, thermometer)
        self._history = replace(history, blown=shown.blown, provoked=history.provoked | shown.codes)
        return step.answered(
            *(self._said(check, np.ravel(v)[0]) for check, v in zip(step.checks, shown.values, strict=True))
        )

    def _said(self, check: Check, shown: float) -> Answer:
        if check.kind != "codes":
            answer = SCALES[check.kind].answer(shown, self.random)
            return abs(answer) if check.kind in ("ohms", "amps") and isinstance(answer, float) else answer
        mask = int(np.ravel(self._history.stored | self._history.provoked)[0])
        return frozenset([*codes_in(self.system, mask), *[_ANY_OTHER_CODE] * (mask & Codes.UNRELATED)])

    def complaint(self, has_scan_tool: bool) -> Entry | None:
        """The first odd thing that a driver would notice, if any. A lit lamp counts only if its code can be read."""
        population = singles(self.system)
        healthy = population.fleet.which[:, 0] < 0
        for setup in _NOTICED_IN:
            entry = self.answer(Entry(setup, looks(self.system)))
            values = population.after((entry.step,), "gauge").values
            if any(SCALES["fans"].fit(v[healthy], a).mean() < _ODD for v, a in zip(values, entry.answers, strict=True)):
                return replace(entry, recalled=True)
        if has_scan_tool and self.system.rules.has_computer:
            entry = self.answer(Entry(Setup(key="on"), (Check("codes"),)))
            return entry if entry.answers[0] else None
        return None

    def worry(self) -> Entry:
        """What brings a healthy car in: its fans stand still on a warm engine, or run with the A/C."""
        setup = (Setup(coolant="warm"), Setup(ac=True))[self.random.integers(2)]
        return replace(self.answer(Entry(setup, looks(self.system))), recalled=True)
