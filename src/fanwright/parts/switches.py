"""Switches worked by temperature, pressure, the A/C or a hand."""

from collections.abc import Mapping
from functools import cached_property

from fanwright.arrays import Flag, as_number
from fanwright.parts.kind import Branch, Mode, Role
from fanwright.parts.roles import Switch
from fanwright.parts.values import Knob, Typical
from fanwright.units import CURRENT

_CONTACT_OHMS = 0.01


class ManualSwitch(Switch):
    """A manual switch, such as an override on the dash."""

    name = "switch"
    rating = Typical(CURRENT, 10, "largest steady current")
    closed = Knob(0)
    jammed = Knob(0)
    modes: Mapping[str, Mode] = {
        "stuck-open": Mode("jammed", -1, "it is stuck open", rate=1.5),
        "stuck-closed": Mode("jammed", 1, "it is stuck closed", rate=0.7),
    }
    contacts: tuple[str, ...] = ("closed",)
    switched: tuple[str, ...] = ("1", "2")
    senses = "switch"

    @cached_property
    def branches(self) -> list[Branch]:
        return [
            Branch("1", throw, as_number(self.is_closed(contact)) / _CONTACT_OHMS, Role.CONTACT, self.rating)
            for contact, throw in zip(self.contacts, self.terminals[1:], strict=True)
        ]

    def is_closed(self, contact: str) -> Flag:
        return self.value(contact) + self.jammed > 0.5


class AcSwitch(ManualSwitch):
    """A contact that is closed while the A/C calls for its compressor."""

    name = "ac-switch"
    senses = "ac"


class PressureSwitch(ManualSwitch):
    """A switch in the A/C's high side."""

    name = "pressure-switch"
    rating = Typical(CURRENT, 3, "largest steady current")
    senses = "ac_pressure"


class Thermoswitch(ManualSwitch):
    """A switch in the coolant."""

    name = "thermoswitch"
    rating = Typical(CURRENT, 5, "largest steady current")
    senses = "coolant"


class TwoStageThermoswitch(Thermoswitch):
    """A switch in the coolant that joins terminal 1 to 2, and when hotter still to 3 as well."""

    name = "two-stage-thermoswitch"
    high_closed = Knob(0)
    terminals = switched = ("1", "2", "3")
    contacts = ("closed", "high_closed")
