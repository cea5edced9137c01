"""Choosing a column and a unit for each channel."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fanwright import units
from fanwright.errors import FanwrightError, unknown
from fanwright.logs.headings import CHANNELS, DIMENSIONS, rank
from fanwright.logs.model import PLAIN, Choices, Floats, Heading, Recording

_TOO_HOT_FOR_CELSIUS = 135


@dataclass(frozen=True)
class Chosen:
    channel: str
    heading: Heading
    raw: Floats
    unit: units.Unit | None = None


def choose(recording: Recording, choices: Choices) -> Iterator[Chosen]:
    columns = {name: _column(name, recording, choices) for name in (*CHANNELS[1:], *choices.switches)}
    warm_up = columns.pop("warm_up")
    if not columns["coolant"]:
        raise _no_coolant(recording, choices)
    for name, column in columns.items():
        if column and name not in DIMENSIONS:
            yield Chosen(name, *column)
        elif column and (unit := _unit(Chosen(name, *column), recording, choices, warm_up[1] if warm_up else None)):
            yield Chosen(name, *column, unit)


def _no_coolant(recording: Recording, choices: Choices) -> FanwrightError:
    if empty := [h.label for h, _ in recording.columns if rank("coolant", h, choices) is not None]:
        return FanwrightError(" ".join([f"the coolant column '{empty[0]}' holds no numbers.", *recording.warnings]))
    likely = [h for h in recording.labels if any(word in h.lower() for word in ("cool", "temp", "°", "℃", "℉"))]
    among = f" (perhaps {', '.join(repr(label) for label in likely[:4])})" if likely else ""
    return FanwrightError(f"the header has no coolant column; {choices.how_to_name('coolant')}{among}")


def _column(channel: str, recording: Recording, choices: Choices) -> tuple[Heading, Floats] | None:
    """The best-named column that holds data, a moving one before one that is all zero."""
    named = [(r, h, values) for h, values in recording.columns if (r := rank(channel, h, choices)) is not None]
    if not named and channel in choices.columns:
        raise unknown(f"column for {channel},", choices.columns[channel], recording.labels)
    scored = [((not np.nan_to_num(v, posinf=0).any(), r), h, v) for r, h, v in named if np.isfinite(v).any()]
    best = [(h, values) for score, h, values in scored if score == min(entry[0] for entry in scored)]
    if channel == "coolant" and len(best) > 1 and not _agree(best):
        labels = " and ".join(f"'{column.label}'" for column, _ in best)
        raise FanwrightError(f"{labels} disagree, and either could be the coolant; {choices.how_to_name(channel)}")
    return best[0] if best else None


def _agree(columns: list[tuple[Heading, Floats]]) -> bool:
    read = ((units.TEMPERATURE.unit(column.unit or "") or units.CELSIUS, values) for column, values in columns)
    medians = [unit.to_base(np.median(values[np.isfinite(values)])) for unit, values in read]
    return bool(np.ptp(medians) < 1.5)


def _unit(column: Chosen, recording: Recording, choices: Choices, warm_up: Floats | None) -> units.Unit | None:
    dimension, label = DIMENSIONS[column.channel], column.heading.label
    written = (choices.units.get(column.channel) or column.heading.unit or "").strip()
    if unit := dimension.unit(written):
        return unit
    tunerstudio, raw_obd = recording.format.startswith("TunerStudio"), label.endswith("()")
    if not written and column.channel == "coolant" and (tunerstudio or raw_obd):
        unit, evidence = _temperature_unit(column.raw, warm_up, raw_obd)
        if unit:
            recording.warnings.append(
                f"The file gives no unit for '{label}'. It is taken as {unit.symbol}: {evidence}."
            )
            return unit
    if not written and raw_obd:
        return dimension.units[0]
    settle = choices.how_to_settle(column.channel, *(unit.symbol.lstrip("°") for unit in dimension.units[:2]))
    cause = f"'{label}' has {f'the unknown unit {written!r}' if written else 'no unit'}; {settle}"
    if units.VOLTAGE.unit(written) or units.RESISTANCE.unit(written):  # no choice could make a reading of that
        cause = f"'{label}' is a sensor's raw signal; record the {dimension.name} itself"
    if column.channel == "coolant" or column.channel in choices.units or recording.format == PLAIN:
        raise FanwrightError(cause)
    if np.nan_to_num(column.raw).any():
        recording.warnings.append(f"Left out: {cause}.")
    return None


def _temperature_unit(raw: Floats, warm_up: Floats | None, raw_obd: bool) -> tuple[units.Unit | None, str]:
    top = np.percentile(raw[np.isfinite(raw)], 90)
    if top > _TOO_HOT_FOR_CELSIUS:
        return units.FAHRENHEIT, f"no engine runs at {top:.0f} °C"
    if raw_obd:
        return units.CELSIUS, "that is OBD-II's own unit"
    # Speeduino, the one ECU that leaves the unit out, measures in whole °C. In °F only some figures can come of that.
    seen = np.unique(raw[np.isfinite(raw)])
    exact = units.FAHRENHEIT.from_base(np.round(units.FAHRENHEIT.to_base(seen)))
    if np.allclose(seen, exact, atol=0.01) and not np.allclose(seen, seen.round(), atol=0.01):
        return units.FAHRENHEIT, "its readings are whole degrees Celsius, converted"
    if len(odd := seen[(seen == seen.round()) & (seen != exact.round()) & (seen != np.floor(exact + 1e-6))]):
        return units.CELSIUS, f"the ECU measures whole °C, and none of those is {odd[0]:g} °F"
    # At 60 to 135 °F an engine is still being enriched by a good deal; at as many °C it is not.
    if top >= 60 and warm_up is not None and np.nanmin(np.where(warm_up > 0, warm_up, 999)) <= 100 + (135 - top) / 12:
        return units.CELSIUS, f"warm-up enrichment has all but ended, as it would not have at {top:.0f} °F"
    return None, ""
