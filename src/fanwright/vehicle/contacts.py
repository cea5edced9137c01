"""The switches in the circuit: which contacts are closed, and why."""

from collections.abc import Iterator, Mapping, Set

from fanwright.arrays import Flag
from fanwright.control.reasons import Reading, Reason, because
from fanwright.system.model import System

Contact = tuple[str, str]  # a switch and one of its contacts


def closed_contacts(
    system: System, tripped: Mapping[Contact, Flag], ac: bool, switches: tuple[str, ...]
) -> dict[Contact, Flag]:
    """`tripped` holds those that a temperature or a pressure works."""
    closed: dict[Contact, Flag] = {}
    for part in system.parts.values():
        for contact in part.kind.contacts:
            if trip := part.trips.get(contact):
                closed[part.name, contact] = tripped[part.name, contact] != trip.normally_closed
            elif part.kind.senses == "ac":
                closed[part.name, contact] = ac
            else:
                closed[part.name, contact] = part.name in switches
    return closed


def trip_reasons(
    system: System, truths: Mapping[str, float], before: Set[Contact], now: Set[Contact]
) -> Iterator[Reason]:
    """For each contact that is tripped, or has just let go. With no computer, the stages' reasons say the same."""
    if not system.rules.has_computer:
        return
    for part, contact, trip in system.trips:
        band, is_tripped = trip.band, (part.name, contact) in now
        truth = truths.get(band.quantity)
        if truth is None or not (is_tripped or (part.name, contact) in before):
            continue
        position = "open" if is_tripped == trip.normally_closed else "closed"
        reading = Reading(band.quantity, truth)
        if not is_tripped:
            yield because("{} is {}: {} is {}", part.label, position, reading, band.until)
        elif band.on.holds(truth):
            yield because("{} is {}: {} is {}", part.label, position, reading, band.on)
        else:
            yield because("{} is {}: {} is not yet {}", part.label, position, reading, band.until)
