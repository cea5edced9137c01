"""What joins the parts: wires and the ignition switch."""

from collections.abc import Sequence

from fanwright.parts.kind import BATTERY, GROUND, IGNITION, OPEN, RAILS, SHORT, Branch, Kind, Mode, Role, Span, Values

LEAD_OHMS = 0.003
_STUD_OHMS = 0.0005
SPLICE = "splice"


class Harness(Kind):
    """One wire: a lead from each of its points to a common splice. Its modes are named `POINT:MODE`."""

    name = "wire"
    failure_rate = "wire"

    def __init__(self, points: Sequence[str], ohms: float | None) -> None:
        super().__init__()
        self.terminals = tuple(points)
        self.knobs = {"to_ground": 0, "to_power": 0, **{self._knob(i): 0 for i in range(len(points))}}
        self._leads = [self._lead_ohms(point, ohms) for point in points]
        self.modes = {
            f"{point}:{name}": mode
            for i, point in enumerate(points)
            if point not in RAILS
            for name, mode in self._failures(i).items()
        }

    @staticmethod
    def _knob(lead: int) -> str:
        return f"lead{lead}"

    @staticmethod
    def _lead_ohms(point: str, whole_wire: float | None) -> float:
        """A stated length runs from end to end, so half of it lies each side of the splice."""
        if whole_wire is not None:
            return whole_wire / 2 + _STUD_OHMS
        return _STUD_OHMS if point in RAILS else LEAD_OHMS

    def _failures(self, lead: int) -> dict[str, Mode]:
        return {
            "open": Mode(self._knob(lead), OPEN, "is open"),
            "corroded": Mode(self._knob(lead), Span(0.05, 10e3), "is corroded"),
            "short-to-ground": Mode("to_ground", 1 / SHORT, "is shorted to ground"),
            "short-to-power": Mode("to_power", 1 / SHORT, "is shorted to power"),
        }

    def branches(self, f: Values) -> list[Branch]:
        leads = [
            Branch(point, SPLICE, 1 / (ohms + getattr(f, self._knob(i))), Role.LEAD)
            for i, (point, ohms) in enumerate(zip(self.terminals, self._leads, strict=True))
        ]
        return [*leads, Branch(SPLICE, GROUND, f.to_ground), Branch(SPLICE, BATTERY, f.to_power)]


class IgnitionSwitch(Kind):
    """The key, and the rest of the car's loads, which drag the ignition feed down once it is off."""

    name = "ignition switch"
    terminals = ()

    def branches(self, f: Values) -> list[Branch]:
        return [Branch(BATTERY, IGNITION, f.key_on / 0.001), Branch(IGNITION, GROUND, 1 / 20)]
