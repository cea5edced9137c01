"""Parts that only conduct: fuses, links, resistors, diodes, lamps and ground points."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from fanwright.parts.kind import GROUND, OPEN, SHORT, Branch, Kind, Mode, Number, Role, Typical, Values
from fanwright.units import CURRENT, POWER, RESISTANCE, VOLTAGE

BLOWS_AT = 1.25  # a fuse holds 110 % of its rating for ever and 135 % for minutes


class Fuse(Kind):
    """A blade fuse."""

    name = "fuse"
    figures: ClassVar[Mapping[str, Typical]] = {"rating": Typical(CURRENT, 30, "the current marked on it")}
    knobs: Mapping[str, float] = {"blown": 0}
    modes: Mapping[str, Mode] = {"open": Mode("blown", 1, "it has failed by itself, with no short behind it")}
    socketed = True
    symbol = "fuse"
    failure_rate = "fuse"

    def branches(self, f: Values) -> list[Branch]:
        drop_at_rating = 0.06
        return [Branch("1", "2", (1 - f.blown) * f.rating / drop_at_rating, Role.FUSE, f.rating)]


class Link(Fuse):
    """A fusible link: a fuse that is spliced or bolted in."""

    name = "link"
    figures: ClassVar[Mapping[str, Typical]] = {"rating": Typical(CURRENT, 40, "the current that it carries safely")}
    socketed = False


class Resistor(Kind):
    """A dropping resistor."""

    name = "resistor"
    figures: ClassVar[Mapping[str, Typical]] = {"resistance": Typical(RESISTANCE, 0.5, "resistance", 1.15)}
    modes: Mapping[str, Mode] = {"open": Mode("resistance", OPEN, "it is burnt open")}
    symbol = "resistor"
    failure_rate = "resistor"

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("1", "2", 1 / f.resistance)]


class Lamp(Kind):
    """An indicator lamp."""

    name = "lamp"
    figures: ClassVar[Mapping[str, Typical]] = {"power": Typical(POWER, 2, "power at 12 V", 1.2)}
    modes: Mapping[str, Mode] = {"open": Mode("power", 0, "it is burnt out")}
    symbol = "lamp"
    failure_rate = "fuse"

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("1", "2", f.power / 12**2, Role.LOAD)]


class Diode(Kind):
    """A diode, which conducts from anode to cathode (the banded end)."""

    name = "diode"
    figures: ClassVar[Mapping[str, Typical]] = {
        "drop": Typical(VOLTAGE, 0.7, "forward voltage", 1.15),
        "rating": Typical(CURRENT, 3, "largest steady current"),
    }
    knobs: Mapping[str, float] = {"whole": 1, "shunt": 0}
    modes: Mapping[str, Mode] = {
        "open": Mode("whole", 0, "it is open"),
        "short": Mode("shunt", 1 / SHORT, "it is shorted"),
    }
    terminals = switched = ("anode", "cathode")
    upper = ("anode",)
    may_idle = True
    symbol = "diode"

    def branches(self, f: Values) -> list[Branch]:
        blocked, forward = f.shunt + f.whole * 1e-8, f.whole / 0.05

        def curve(volts: Number) -> tuple[Number, Number]:
            return blocked * volts + forward * np.maximum(volts - f.drop, 0), blocked + forward * (volts > f.drop)

        return [Branch("anode", "cathode", blocked, Role.CONTACT, f.rating, curve=curve)]


class GroundPoint(Kind):
    """A stud on the body that parts share. A wire names it alone, with no terminal."""

    name = "ground"
    terminals = upper = ("",)
    symbol = "ground"

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("", GROUND, 1 / 0.0005)]
