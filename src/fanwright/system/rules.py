"""The control rules: stages, their causes, and the outputs that they work."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from fanwright.errors import one_of
from fanwright.system.figures import ASSUMED, NOUNS, Band, Figure, Provenance, Threshold


@dataclass(frozen=True)
class Cause:
    """One reason to run a stage. With no band it follows an on/off input: the A/C, or a switch by its name."""

    input: str
    band: Band | None = None
    full_at: Figure | None = None
    gates: tuple[Threshold, ...] = ()
    provenance: Provenance = ASSUMED

    @property
    def noun(self) -> str:
        return NOUNS.get(self.input, self.input.replace("_", " "))


@dataclass(frozen=True)
class Stage:
    name: str
    outputs: frozenset[str] = frozenset()
    duty: tuple[int, int] = (0, 0)  # whole percent, at the foot and the top of its ramp
    duty_provenance: Provenance = ASSUMED
    causes: tuple[Cause, ...] = ()
    delay: Figure | None = None
    min_on: Figure | None = None
    after_run: Figure | None = None

    @property
    def spoken(self) -> str:
        """Its name as the subject of a sentence: "fan 1", "low speed", "the fan"."""
        if self.name in ("low", "medium", "high", "full", "variable"):
            return f"{self.name} speed"
        return "the fan" if self.name == "on" else re.sub(r"(?<=[a-z])(?=\d)|_", " ", self.name)


@dataclass(frozen=True)
class Output:
    name: str
    drives: str = "ground"
    pwm: bool = False
    inverted: bool = False
    follows: str | None = None
    label: str | None = None
    code: str | None = None
    code_after: Figure | None = None
    code_only_when_requested: bool = False
    provenance: Provenance = ASSUMED


@dataclass(frozen=True, eq=False)
class Rules:
    """`stages` rise from the resting one. The after-run stands apart, as nothing outranks or commands it."""

    stages: tuple[Stage, ...]
    after_run: Stage | None
    outputs: Mapping[str, Output]
    overheat: Band
    speed_cut: Band | None = None
    off_while_cranking: bool = False
    stored_code_runs_fans: bool = False
    provenance: Provenance = ASSUMED

    @property
    def has_computer(self) -> bool:
        """Without one, the stages only put names to what the switches do."""
        return bool(self.outputs)

    @property
    def top(self) -> int:
        return len(self.stages) - 1

    @cached_property
    def all_stages(self) -> tuple[Stage, ...]:
        return (*self.stages, self.after_run) if self.after_run else self.stages

    @cached_property
    def causes(self) -> tuple[tuple[int, Cause], ...]:
        """Every cause with its stage's place in `all_stages`, in the order of the controller's latches."""
        return tuple((level, cause) for level, stage in enumerate(self.all_stages) for cause in stage.causes)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """Everything that the rules read, besides the key."""
        names = ["coolant"]
        for _, cause in self.causes:
            names += [cause.input, *(gate.quantity for gate in cause.gates)]
        names += ["speed"] if self.speed_cut else []
        names += ["ac" for output in self.outputs.values() if output.follows == "ac"]
        return tuple(dict.fromkeys(names))

    def level(self, stage: str) -> int:
        names = [stage.name for stage in self.stages]
        return names.index(one_of("stage", stage, names))

    def along_ramps(self, quantity: str, legs: int) -> Iterator[float]:
        """Where each leg ends, when each ramp of this quantity is cut into so many."""
        for _, cause in self.causes:
            if cause.input == quantity and cause.band and cause.full_at:
                top = cause.full_at.value
                leg = (top - cause.band.on.value) / legs
                yield from (top - leg * to_go for to_go in reversed(range(legs)))

    def thresholds(self) -> Iterator[Threshold]:
        bands = [self.overheat, self.speed_cut, *(cause.band for _, cause in self.causes)]
        yield from (threshold for band in bands if band for threshold in (band.on, band.until))
        yield from (gate for _, cause in self.causes for gate in cause.gates)
