"""Switches worked by temperature, pressure, the A/C or a hand."""

from collections.abc import Mapping
from typing import ClassVar

from fanwright.parts.kind import Branch, Kind, Mode, Role, Typical, Values
from fanwright.units import CURRENT

_CONTACT = 0.01


class Switch(Kind):
    """A manual switch, such as an override on the dash."""

    name = "switch"
    figures: ClassVar[Mapping[str, Typical]] = {"rating": Typical(CURRENT, 10, "largest steady current")}
    knobs: Mapping[str, float] = {"closed": 0, "high_closed": 0, "jammed": 0}
    modes: Mapping[str, Mode] = {
        "stuck-open": Mode("jammed", -1, "it is stuck open"),
        "stuck-closed": Mode("jammed", 1, "it is stuck closed"),
    }
    contacts: tuple[str, ...] = ("closed",)
    switched: tuple[str, ...] = ("1", "2")
    senses = "switch"
    symbol = "switch"
    failure_rate = "switch"

    def branches(self, f: Values) -> list[Branch]:
        return [
            Branch("1", throw, (getattr(f, contact) + f.jammed > 0.5) / _CONTACT, Role.CONTACT, f.rating)
            for contact, throw in zip(self.contacts, self.terminals[1:], strict=True)
        ]


class AcSwitch(Switch):
    """A contact that is closed while the A/C calls for its compressor."""

    name = "ac-switch"
    senses = "ac"


class PressureSwitch(Switch):
    """A switch in the A/C's high side."""

    name = "pressure-switch"
    figures: ClassVar[Mapping[str, Typical]] = {"rating": Typical(CURRENT, 3, "largest steady current")}
    senses = "ac_pressure"


class Thermoswitch(Switch):
    """A switch in the coolant."""

    name = "thermoswitch"
    figures: ClassVar[Mapping[str, Typical]] = {"rating": Typical(CURRENT, 5, "largest steady current")}
    senses = "coolant"


class TwoStageThermoswitch(Thermoswitch):
    """A switch in the coolant that joins terminal 1 to 2, and when hotter still to 3 as well."""

    name = "two-stage-thermoswitch"
    terminals = switched = ("1", "2", "3")
    contacts = ("closed", "high_closed")
