"""What is normal for a car with no description."""

from collections.abc import Iterator

from fanwright import units
from fanwright.generic.ranges import Ranges, as_printed
from fanwright.generic.vehicle_list import Listing

_ESTIMATE = "That is our estimate for a whole family of cars, and not this car's own figure."


def range_lines(ranges: Ranges) -> Iterator[str]:
    if ranges.own:
        yield _own_figure(ranges.own)
    full = "" if ranges.full == ranges.starts else f", and reaches full speed {ranges.full}"
    yield f"In cars like this, a fan starts with the coolant {ranges.starts}{full}. {_ESTIMATE}"
    if ranges.near:
        yield f"{_own_figure(ranges.near)} Your year or engine may differ."
    yield "On most cars the A/C also starts a fan, at once or within minutes. Many run it on after the key is out."


def _own_figure(listing: Listing) -> str:
    full = f", and reaches full speed at {_cited(listing.full)}" if listing.full else ""
    return f"On the {listing}, the fan starts at {_cited(listing.starts)}{full} ({listing.provenance})."


def _cited(figure: str) -> str:
    """As its source prints it, and in the reader's unit too where that differs."""
    if units.TEMPERATURE.preferred.symbol in figure:
        return figure
    ends = dict.fromkeys(units.TEMPERATURE.show(end, 0) for end in as_printed(figure))
    return f"{figure} ({' to '.join(ends)})"
