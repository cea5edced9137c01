"""The electromechanical relay."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from fanwright.parts.kind import OPEN, SHORT, Across, Branch, Kind, Mode, Number, Role, Span, Typical, Values
from fanwright.units import CURRENT, RESISTANCE, VOLTAGE

_THROWS = {"normally-open": ("87",), "normally-closed": ("87a",), "changeover": ("87", "87a")}
_MANUALS = "service manuals for other models"


class Relay(Kind):
    """A coil (86, 85) that moves the common contact (30) from 87a to 87."""

    name = "relay"
    figures: ClassVar[Mapping[str, Typical]] = {
        "coil": Typical(RESISTANCE, 88, "coil resistance", 1.25, "GM's limits of 70 to 110 Ω"),
        "pull_in": Typical(VOLTAGE, 7, "coil voltage that moves the contacts", 1.14),
        "drop_out": Typical(VOLTAGE, 2.2, "coil voltage that lets them go", 2.2),
        "contact": Typical(RESISTANCE, 0.003, "contact resistance", 1.6),
        "rating": Typical(CURRENT, 35, "rating of the normally open contact", borrowed=_MANUALS),
        "closed_rating": Typical(CURRENT, 20, "rating of the normally closed contact", borrowed=_MANUALS),
    }
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {"form": tuple(_THROWS), "feeds": ("fans", "compressor")}
    states = ("energized", "pulled_in")
    upper = ("86", "30")
    socketed = True
    symbol = "relay"
    failure_rate = "relay"

    def __init__(self, **chosen: str) -> None:
        super().__init__(**chosen)
        self.throws = _THROWS[self.chosen["form"]]
        self.terminals = ("86", "85", "30", *self.throws)
        self.switched = ("30", *self.throws)
        self.optional = self.throws if len(self.throws) > 1 else ()
        self.knobs = {"jammed": 0, "has_87a": 1}
        self.modes = {
            "coil-open": Mode("coil", OPEN, "its coil is open"),
            "coil-short": Mode("coil", SHORT, "its coil is shorted"),
            "stuck-pulled-in": Mode("jammed", 1, "its contacts are welded in the pulled-in position"),
            "stuck-released": Mode("jammed", -1, "its contacts do not move"),
            "burnt": Mode("contact", Span(0.05, 5), "its contacts are burnt"),
        }
        if "87a" in self.throws:
            self.modes["wrong-type"] = Mode("has_87a", 0, "a normally open relay is fitted in its place")

    def branches(self, f: Values) -> list[Branch]:
        throws = {
            "87": Branch("30", "87", f.pulled_in / f.contact, Role.CONTACT, f.rating),
            "87a": Branch("30", "87a", (1 - f.pulled_in) * f.has_87a / f.contact, Role.CONTACT, f.closed_rating),
        }
        return [Branch("86", "85", 1 / f.coil, Role.COIL), *(throws[throw] for throw in self.throws)]

    def fits_socket_of(self, other: Kind) -> bool:
        return isinstance(other, Relay) and self.throws == other.throws

    def sense(self, f: Values, volts: Across) -> dict[str, Number]:
        needed = f.pull_in + f.energized * (f.drop_out - f.pull_in)
        wound = (f.coil > SHORT) * (f.coil < OPEN)  # an open or shorted coil has voltage but no pull
        energized = (np.abs(volts("86", "85")) > needed) * wound * 1.0
        return {"energized": energized, "pulled_in": (energized + f.jammed > 0.5) * 1.0}
