"""Telling the wanted columns from their decoys by name."""

import re
import unicodedata

from fanwright import units
from fanwright.logs.model import Choices, Heading

DIMENSIONS = {
    **dict.fromkeys(("coolant", "transmission", "oil", "ambient"), units.TEMPERATURE),
    "ac_pressure": units.PRESSURE,
    "speed": units.SPEED,
}
_T = r"temp(?:erature)?"
# For each channel, the names that it goes by, best first. Each must match a whole name.
_NAMES = {
    "time": (
        r"device time",
        r"time|seconds|offset|elapsed(?: time)?|time ?stamp|date ?time|t",
        r"gps time|(?:engine )?run ti[mn]e",
    ),
    "coolant": (
        rf"(?:engine )?coolant(?: {_T})?|clt|ect",
        rf"(?:engine )?coolant {_T} (?:sensor )?(?:1|a)|(?:engine|water) {_T}|ect sensor",
        r"температура (?:охлаждающей жидкости|ож)(?: двигателя)?|(?:motor)?kuhlmitteltemperatur"
        r"|temperature (?:du )?liquide de refroidissement(?: moteur)?|motor sogutma suyu sicakl.g."
        r"|temperatura (?:del |do )?(?:liquido )?(?:de |di )?"
        r"(?:refrigerante|arrefecimento|raffreddamento)(?: d\w+ motor\w?)?"
        r"|temperatura p.ynu ch.odz\w+(?: silnika)?",
        rf"cylinder head {_T}",
    ),
    "speed": (
        r"speed obd|vehicle speed(?: sensor)?|(?:road )?speed|vss1?"
        r"|скорость(?: автомобиля)?|(?:fahrzeug)?geschwindigkeit",
        r"speed gps|gps speed|wheel speed",
    ),
    "rpm": (r"(?:engine )?rpm|engine speed|обороты двигателя|(?:motor)?drehzahl",),
    "fan": (
        r"(?:status )?(?:(?:radiator|cooling|engine|thermo) ?)?fan ?1?(?: (?:output|relay|control))?"
        r"(?: (?:state|status|on|command(?:ed)?))?",
        r"(?:(?:radiator|cooling) )?fan (?:duty(?: cycle)?|speed|pwm)(?: desired)?",
    ),
    "fan2": (r"(?:(?:radiator|cooling|thermo) ?)?fan ?2(?: (?:output|relay|control))?(?: (?:state|status|on))?",),
    "ac": (
        r"(?:status )?(?:a ?c|air ?con(?:ditioning|ditioner)?)(?: (?:compressor|clutch|relay|output))*"
        r"(?: (?:on|state|status))?",
        r"(?:a ?c|air ?con) (?:request|switch)",
    ),
    "ac_pressure": (r"(?:a ?c|refrigerant|a ?c refrigerant)(?: high side)? pressure",),
    "transmission": (rf"trans(?:mission)?(?: (?:fluid|oil))?(?: {_T})?(?: method \d)?|atf {_T}|tft",),
    "oil": (rf"(?:engine )?oil {_T}|oil",),
    "ambient": (rf"ambient(?: air)?(?: {_T})?",),
    "key": (r"key",),
    "warm_up": (r"gwarm",),
}
CHANNELS = tuple(_NAMES)
_PATTERNS = {channel: [re.compile(pattern) for pattern in patterns] for channel, patterns in _NAMES.items()}
_WIDE_BRACKETS = str.maketrans("\uff08\uff09", "()")
_ALL_UNITS = (units.TEMPERATURE, units.PRESSURE, units.SPEED, units.TIME, units.ROTATION, units.SHARE)


def heading(label: str, unit: str | None = None) -> Heading:
    """Split "[PCM] Speed (OBD)(km/h)" or "coolant_c" into a name and a unit."""
    label = " ".join("".join(c if c.isprintable() else " " for c in label).split())
    name = re.sub(r"^\[\w+\]|\(SAE\)", "", label.translate(_WIDE_BRACKETS), flags=re.I).strip()
    unit = "" if unit == "-" else unit
    bracket = re.fullmatch(r"(.*)[(\[]([^()\[\]]*)[)\]]", name)
    if bracket and (not unit or any(dimension.unit(bracket[2]) for dimension in _ALL_UNITS)):
        name, unit = bracket[1], bracket[2].strip()
    elif not unit and (suffix := re.fullmatch(r"(.{2,})[ _,]+(\S+)", name)) and _is_unit_suffix(*suffix.groups()):
        name, unit = suffix.groups()
    bare = "".join(
        c for c in unicodedata.normalize("NFKD", name.lower().replace("й", "\0")) if not unicodedata.combining(c)
    )
    return Heading(label, " ".join(re.findall(r"[^\W_]+", bare.replace("\0", "й"))), unit)


def _is_unit_suffix(name: str, suffix: str) -> bool:
    return suffix.lower() != "rpm" and name.lower() != "status: a" and any(d.unit(suffix) for d in _ALL_UNITS)


def rank(channel: str, column: Heading, choices: Choices) -> int | None:
    """How well a column's name fits a channel: 0 is best, and None not at all."""
    if channel in choices.columns:
        chosen = choices.columns[channel]
        return 0 if chosen.strip().lower() == column.label.lower() or heading(chosen, "x").name == column.name else None
    if channel not in _PATTERNS:
        return 0 if heading(channel, "x").name == column.name else None
    place = next((i for i, pattern in enumerate(_PATTERNS[channel]) if pattern.fullmatch(column.name)), None)
    loose = channel in ("oil", "transmission") and "temp" not in column.name
    if place is not None and loose and not units.TEMPERATURE.unit(column.unit or ""):
        return None
    return place


def wanted(column: Heading, choices: Choices) -> bool:
    return any(rank(channel, column, choices) is not None for channel in (*CHANNELS[1:], *choices.switches))
