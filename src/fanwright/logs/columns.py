"""From a column's cells to its readings: marks, units and words are settled, and what is left out is named."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fanwright import units
from fanwright.errors import FanwrightError
from fanwright.logs.cells import Column, Form, decimal_marks
from fanwright.logs.headings import DIMENSIONS, bare_name, channel_of
from fanwright.logs.model import KEY_CODES, Choices, Floats, Heading
from fanwright.text import one_line

_OFF = "off no n false inactive none stop stopped aus nein falsch arret non faux apagado falso spento desligado nao"
_ON = "on yes y true active running ein an ja wahr marche oui vrai encendido si verdadero acceso vero ligado sim"
SWITCH_WORDS = {
    **dict.fromkeys(_OFF.split(), 0),
    **dict.fromkeys((*_ON.split(), "verdadeiro", "run", "low", "lo", "slow"), 1),
    **dict.fromkeys(("medium", "med", "mid"), 2),
    **dict.fromkeys(("high", "hi", "fast", "full", "max"), 3),
}
_KEY_POSITIONS = {
    "off": (*_OFF.split(), "lock", "acc", "accessory"),
    "on": (*_ON.split(), "ign", "ignition", "koeo"),
    "cranking": ("cranking", "crank", "start", "starting"),
    "running": ("running", "run", "koer"),
}
_KEY_WORDS = {word: KEY_CODES.index(position) for position, words in _KEY_POSITIONS.items() for word in words}
_QUANTITIES = {**DIMENSIONS, "time": units.TIME, "rpm": units.ROTATION, "warm_up": units.SHARE}
_DRIVES = (units.SHARE, units.ROTATION, units.VOLTAGE, units.CURRENT)  # in which a fan or a switch may be logged
_STRAY_SHARE = 0.01
_MOST_NAMED = 3
_WARM = 60


@dataclass(frozen=True)
class Sheet:
    """What the columns of one file share."""

    choices: Choices
    separator: str
    decimal_marks: set[str]
    lines: Any  # each row's line in the file
    warnings: list[str]

    def written_unit(self, channel: str, heading: Heading) -> str:
        """The user's choice outranks the header."""
        return self.choices.units.get(channel) or heading.unit or ""


def readings(column: Column, heading: Heading, sheet: Sheet) -> tuple[Heading, Floats]:
    channel = channel_of(heading, sheet.choices) or ""
    column = column._replace(values=_with_thousands(column, channel, heading, sheet))
    if channel in _QUANTITIES:
        return quantities(column, channel, heading, sheet)
    return _states(column, channel, heading, sheet)


def _with_thousands(column: Column, channel: str, heading: Heading, sheet: Sheet) -> Floats:
    """Only rpm and kPa run into thousands, and nobody logs those to three decimals without other cells showing it."""
    in_kpa = channel == "ac_pressure" and units.PRESSURE.unit(heading.unit or "") is units.PRESSURE.units[0]
    if channel != "rpm" and not in_kpa:
        return column.values
    known_decimal = decimal_marks(column.used_forms()) or sheet.decimal_marks
    return column.values if column.parts_thousands(known_decimal) is False else column.in_thousands()


def quantities(column: Column, channel: str, heading: Heading, sheet: Sheet) -> tuple[Heading, Floats]:
    """A cell that names its own unit is converted to the column's. A column with none takes that of its cells."""
    dimension = _QUANTITIES[channel]
    forms = column.used_forms()
    own = {form.unit: unit for form in forms if form.unit and (unit := dimension.unit(form.unit))}
    stated = dimension.unit(sheet.written_unit(channel, heading))
    target = stated or next(iter(own.values()), None)
    has_bare = np.isfinite(column.values[column.each(lambda form: not form.unit)]).any()
    if not stated and len(set(own.values())) > 1 and has_bare:
        raise FanwrightError(f"'{heading.label}' mixes units, and some cells have none; put theirs in its header")
    values = column.values.copy()
    for written, unit in own.items():
        rows = column.each(lambda form, written=written: form.unit == written)  # type: ignore[misc]
        values[rows] = (target or unit).from_base(unit.to_base(values[rows]))
    strange = column.each(lambda form: bool(form.word or (form.unit and form.unit not in own)))
    if strange.any():
        _tell_left_out(column, strange, heading, sheet)
        values[strange] = np.nan
    if channel == "coolant" and _ends_cut_short(values):
        sheet.warnings.append(f"The last reading of '{heading.label}', {values[-1]:g}, is left out as cut short.")
        values[-1] = np.nan
    return replace(heading, unit=target.symbol) if target and not stated else heading, values


def _ends_cut_short(values: Floats) -> bool:
    """As when a logger that lost its power wrote only the 21 of 210."""
    earlier = values[:-1][np.isfinite(values[:-1])]
    if not len(earlier) or earlier[-1] < _WARM or not 0 < values[-1] < earlier[-1] / 5:
        return False
    return any(abs(values[-1] - earlier[-1] // lost) <= 1 for lost in (10, 100))


def _states(column: Column, channel: str, heading: Heading, sheet: Sheet) -> tuple[Heading, Floats]:
    """A state holds until the next one, so to pass over a word could leave the key off for a whole drive."""
    known = _KEY_WORDS if channel == "key" else SWITCH_WORDS

    def meaning(form: Form) -> float:
        name = bare_name(form.word)
        return known.get(name, known.get(name.removesuffix(" speed"), np.nan))

    is_word = column.each(lambda form: bool(form.word))
    values = np.where(is_word, column.each(meaning), column.values)
    strange = is_word & np.isnan(values)
    strange |= column.each(lambda form: bool(form.unit) and not any(drive.unit(form.unit) for drive in _DRIVES))
    if channel == "key":
        strange |= np.isfinite(values) & ~np.isin(values, range(len(KEY_CODES)))
    values[strange] = np.nan
    if strange[:-1].sum() > _STRAY_SHARE * np.isfinite(values).sum():  # the last row may just be cut short
        words = ", ".join(KEY_CODES) if channel == "key" else "off, on, low, high or numbers"
        named = _named(column, strange, sheet)
        sheet.warnings.append(f"The whole of '{heading.label}' is left out. Not understood: {named}. Use {words}.")
        values[:] = np.nan
    elif strange.any():
        _tell_left_out(column, strange, heading, sheet)
    in_words = bool((is_word & ~strange).any())
    if in_words and channel != "key" and _is_blank_for_off(values):
        sheet.warnings.append(f"'{heading.label}' is never off. A blank or a dash holds the last state, so write off.")
    return replace(heading, in_words=in_words), values


def _is_blank_for_off(values: Floats) -> bool:
    return bool((values > 0).any() and not (values == 0).any() and np.isnan(values).any())


def _tell_left_out(column: Column, strange: Any, heading: Heading, sheet: Sheet) -> None:
    sheet.warnings.append(f"Left out of '{heading.label}', as not understood: {_named(column, strange, sheet)}.")


def _named(column: Column, strange: Any, sheet: Sheet) -> str:
    rows = np.flatnonzero(strange)
    firsts = np.sort(rows[np.unique(column.codes[rows], return_index=True)[1]])[:_MOST_NAMED]
    named = []
    for row in firsts:
        form = column.form_at(row)
        named.append(f"'{form.word or f'{column.values[row]:g}{one_line(form.unit)[:40]}'}' on line {sheet.lines[row]}")
    return ", ".join(named) + (f" ({len(rows)} cells in all)" if len(rows) > len(firsts) else "")
