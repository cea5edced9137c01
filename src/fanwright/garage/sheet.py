"""The garage sheet: a design with every size chosen, checked, and cut into numbered runs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from fanwright.errors import FanwrightError
from fanwright.export import arduino
from fanwright.garage.first_power import Step, checklist
from fanwright.garage.loads import Loads
from fanwright.garage.runs import is_the_cars, is_to_be_cut
from fanwright.garage.shopping import Item, shopping_list
from fanwright.garage.sizing import Choice, Sizes, sized
from fanwright.parts.kind import GROUND
from fanwright.review.check import Review, review_of
from fanwright.review.finding import Finding
from fanwright.review.situations import Survey
from fanwright.system.model import Part, System
from fanwright.system.wire import Run

MOST_TERMINALS = 160  # about 20 fans, and some three times the largest design that `new` makes


@dataclass(frozen=True)
class Cut:
    """One line of the cut list."""

    number: int
    run: Run
    as_described: Run
    choice: Choice
    amps: float

    @property
    def drop_v(self) -> float:
        return self.amps * (self.run.ohms or 0)

    def to_json(self) -> dict[str, Any]:
        run = self.run
        size = {"awg": run.gauge and run.gauge.awg, "length_m": round(run.length_m or 0, 3), "colour": run.colour}
        load = {"amps": round(self.amps, 3), "drop_v": round(self.drop_v, 4)}
        return {"number": self.number, "name": run.name, "from": run.start, "to": run.end, **size, **load}


def check_drawable(system: System) -> None:
    if len(system.part_at) > MOST_TERMINALS:
        raise FanwrightError(
            f"this design has {len(system.part_at)} terminals, and a sheet's drawings are limited to "
            f"{MOST_TERMINALS}; split it into smaller designs"
        )


class Sketch(NamedTuple):
    code: str | None
    why_not: str = ""


class Sheet:
    """`system` is the design as it is to be built, and `described` as it was given."""

    def __init__(self, described: System) -> None:
        self.described = described
        self.sizes: Sizes = sized(described)
        self.system = self.sizes.system
        self._survey = Survey(self.system)
        self.review: Review = review_of(self._survey)

    @property
    def findings(self) -> list[Finding]:
        return self.review.findings

    @cached_property
    def parts(self) -> list[Part]:
        """Those that the builder fits."""
        return [part for part in self.system.parts.values() if not (part.is_pin or is_the_cars(self.system, part))]

    @cached_property
    def cuts(self) -> list[Cut]:
        """The fans' wires first, and the light grounds last."""
        amps = Loads(self._survey).of_runs
        as_described = {run.ends: run for _, run in self.described.runs}
        runs = [run for wire, run in self.system.runs if is_to_be_cut(self.system, wire, run)]
        runs.sort(key=lambda run: 0 if self.sizes.is_heavy(run) else 1 + (GROUND in run.ends))
        return [
            Cut(number, run, as_described[run.ends], self.sizes.gauges[run.ends], amps[run.ends])
            for number, run in enumerate(runs, 1)
        ]

    @cached_property
    def shopping(self) -> list[Item]:
        return shopping_list(self.system, [cut.run for cut in self.cuts])

    @cached_property
    def checklist(self) -> list[Step]:
        """There is none for a design that must not be powered."""
        return [] if self.review.has_errors else checklist(self.system)

    @cached_property
    def sketch(self) -> Sketch:
        try:
            return Sketch(arduino.sketch(self.system) if self.system.board else None)
        except FanwrightError as error:
            return Sketch(None, str(error))

    def to_json(self) -> dict[str, Any]:
        return {
            "parts": [_part_to_json(part) for part in self.parts],
            "runs": [cut.to_json() for cut in self.cuts],
            "shopping": [item._asdict() for item in self.shopping],
            "checklist": [step.to_json() for step in self.checklist],
            "findings": [finding.to_json() for finding in self.findings],
        }


def _part_to_json(part: Part) -> dict[str, Any]:
    return {"name": part.name, "kind": part.kind.name, "rating_a": part.rating and part.rating.value}
