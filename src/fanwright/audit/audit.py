"""The audit of one log."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fanwright import units
from fanwright.audit.health import fan_never_rests, health
from fanwright.audit.heat import climbs_past_the_fan, is_believed, too_hot
from fanwright.audit.remarks import Remark, drive_after
from fanwright.audit.switching import SwitchPoint, switch_points
from fanwright.logs.clean import cleaned
from fanwright.logs.model import Log
from fanwright.overheating import Drive, HeatLimits

if TYPE_CHECKING:  # an audit with no system does not pay for loading the description's model
    from fanwright.generic.car import Car
    from fanwright.generic.ranges import Ranges
    from fanwright.system.model import System

_NEVER_A_MATCH = ("fan-always-on", "overheating", "runs-hot")


@dataclass(frozen=True)
class Audit:
    """`verdict` is matches, differs or cannot-tell."""

    log: Log
    system: "System | None"
    switch_points: list[SwitchPoint]
    remarks: list[Remark]
    verdict: str
    car: "Car | None" = None  # if it was named as one with no description
    ranges: "Ranges | None" = None  # which then stand in for the system's thresholds

    @property
    def coolant_range(self) -> tuple[float, float]:
        coolant = self.log.channels["coolant"]
        sound = coolant.values[believed] if (believed := is_believed(coolant)).any() else coolant.values
        return round(float(sound.min()), 1), round(float(sound.max()), 1)

    @property
    def drive(self) -> Drive:
        return drive_after(self.remarks)

    @property
    def advice(self) -> str:
        """How to record a log that would tell."""
        if not self.system:
            return "Name the car, to have its switch points judged."
        bands, show = self.system.idle_bands, units.TEMPERATURE.show
        if not bands:
            return "This system switches on nothing that a log shows."
        starts, where = (
            (self.ranges.starts.low, "such fans start at the soonest")
            if self.ranges
            else (bands[0].on.value, "the fan starts")
        )
        reached = f"The coolant never reaches {show(starts)}, where {where}. " * (self.coolant_range[1] < starts)
        return (
            f"{reached}To record a log that would tell: park, turn the A/C off, and log coolant, "
            "rpm and speed every few "
            "seconds while the warm engine idles through four fan cycles. "
            f"Switch off if it passes {show(self.system.stop_at)}."
        )

    def to_json(self) -> dict[str, Any]:
        low, high = self.coolant_range
        return {
            "coolant": {"min_c": low, "max_c": high, "samples": len(self.log.channels["coolant"].values)},
            "switch_points": [point.to_json() for point in self.switch_points],
            "verdict": self.verdict,
            "drive": str(self.drive),
            "findings": [remark.to_json() for remark in self.remarks],
            "format": self.log.format,
            "channels": {name: {"column": c.column, "unit": c.unit} for name, c in self.log.channels.items()},
            "cleaning": dict(+self.log.cleaning) | ({"gaps": len(self.log.gaps)} if self.log.gaps else {}),
            "notes": [*self.log.warnings, *[self.advice] * (self.verdict == "cannot-tell")],
        }


def audit(recorded: Log, system: "System | None" = None) -> Audit:
    if system and system.family:
        return _by_range(recorded, None, {system: 1.0})
    log = cleaned(recorded)
    points = switch_points(log)
    if not system:
        return Audit(log, None, points, [*climbs_past_the_fan(log), *_in_any_car(log, HeatLimits())], "cannot-tell")
    from fanwright.audit.compare import compared, rests_under

    agreed, differences = compared(log, system, points)
    differences += climbs_past_the_fan(log)
    others = _in_any_car(log, system.heat_limits, rests_under(system))
    return Audit(log, system, points, [*differences, *others], _verdict(log, agreed, differences, others))


def audit_of_a_car(recorded: Log, car: "Car") -> Audit:
    from fanwright.generic.circuit_odds import likely_circuits, own_description

    if system := own_description(car):
        return audit(recorded, system)
    return _by_range(recorded, car, likely_circuits(car))


def _by_range(recorded: Log, car: "Car | None", circuits: Mapping["System", float]) -> Audit:
    from fanwright.audit.by_range import compared_with_range
    from fanwright.generic.car import Car
    from fanwright.generic.ranges import ranges_for

    log, ranges = cleaned(recorded), ranges_for(car or Car(), circuits)
    points = switch_points(log)
    agreed, differences = compared_with_range(log, ranges, points)
    system = next(iter(circuits))
    differences += climbs_past_the_fan(log)
    others = _in_any_car(log, system.heat_limits)
    verdict = _verdict(log, agreed, differences, others)
    return Audit(log, system, points, [*differences, *others], verdict, car, ranges)


def _in_any_car(log: Log, limits: HeatLimits, rests_under_c: float | None = None) -> list[Remark]:
    return [*fan_never_rests(log, rests_under_c), *too_hot(log, limits), *health(log)]


def _verdict(log: Log, agreed: bool, differences: list[Remark], others: list[Remark]) -> str:
    """A fan that never rests may be the A/C's doing, unless the log shows that off."""
    kinds = {remark.kind for remark in others}
    if differences or ("fan-always-on" in kinds and "ac" in log.channels):
        return "differs"
    return "matches" if agreed and kinds.isdisjoint(_NEVER_A_MATCH) else "cannot-tell"
