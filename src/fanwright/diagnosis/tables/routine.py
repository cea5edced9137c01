"""The tests that the trade starts with. Owners expect them, and any repair video shows how they are done."""

from fanwright.case.entry import Entry
from fanwright.observations.inspection import Looks, Plug
from fanwright.observations.instruments import Supply, Volts
from fanwright.observations.senses import Blown, Fans, Fuses, fed_directly
from fanwright.parts.roles import Switch
from fanwright.system.model import System
from fanwright.vehicle.modes import AC_ON

_ROUTINE = 1.3
_OPENER = 2.0  # the look with the A/C on, which is also the quickest way to see later whether a repair has helped


def preference(system: System, step: Entry) -> float:
    """Return how many times better some other test must be, to go ahead of this one."""
    if not _is_routine(system, step):
        return 1.0
    return _OPENER if step.setup == AC_ON and step.observes(Fans) else _ROUTINE


def _is_routine(system: System, step: Entry) -> bool:
    """The A/C on, the fuse, a look at a relay or a fan, a swap, the motor fed, the switch bridged, or its volts."""
    setup, first = step.setup, step.observations[0]
    if all(type(each) is Fans for each in step.observations):
        is_fed = any(setup in fed_directly(system, fan) for fan in system.fans)
        is_bridged = bool(setup.jumper) and set(setup.remove) <= set(system.parts_as(Switch))
        return setup == AC_ON or bool(setup.swap) or is_fed or is_bridged
    if isinstance(first, Looks | Plug):
        return first.name in (*system.relays, *system.fans)
    is_across_a_fan = isinstance(first, Supply | Volts) and step.parts_named <= set(system.fans)
    return isinstance(first, Fuses | Blown) or (is_across_a_fan and setup == AC_ON)
