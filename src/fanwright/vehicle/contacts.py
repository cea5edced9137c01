"""The switches in the circuit: which contacts are closed, and why."""

from collections.abc import Iterator, Mapping, Set

from fanwright.arrays import Flag
from fanwright.control.reasons import Comparison, Reason, because
from fanwright.system.figures import NOUNS
from fanwright.system.model import System

Contact = tuple[str, str]  # a switch and one of its contacts


def closed_contacts(
    system: System, tripped: Mapping[Contact, Flag], ac: Flag, switches: tuple[str, ...]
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
        if contact in part.kind.guards and not (is_tripped and trip.normally_closed):
            continue
        position = "open" if is_tripped == trip.normally_closed else "closed"
        threshold = band.on if is_tripped and band.on.holds(truth) else band.until
        label = part.contact_label(contact)
        yield because("{} is {}: {}", label, position, Comparison(NOUNS[band.quantity], truth, threshold))
