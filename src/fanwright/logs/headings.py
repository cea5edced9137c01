"""Telling the wanted columns from their decoys by name."""

import re
import unicodedata

from fanwright import units
from fanwright.logs.model import Choices, Heading
from fanwright.text import one_line, unscrambled

DIMENSIONS = {
    **dict.fromkeys(("coolant", "transmission", "oil", "ambient"), units.TEMPERATURE),
    "ac_pressure": units.PRESSURE,
    "speed": units.SPEED,
}
_T = r"temp(?:erature)?"
_OF = r"(?:(?:du|de la|de l|de|d|del|dell|della|di|do|da) )?"
_LATIN_FLUID = (
    r"(?:(?:liquide?|liquido|liq|fluido) )?" + _OF + "(?:refroidissement|refrigerante|refrigeracion|anticongelante"
    r"|raffreddamento|arrefecimento|refrigeracao)|eau|agua|acqua"
)
_COOLANT_ABROAD = (  # without their accents
    r"(?:motor ?)?(?:kue?hl(?:mittel|wasser|flue?ssigkeit)s?(?: ?temp(?:eratur)?)?|(?:wasser|motor) ?temp(?:eratur)?)",
    rf"(?:temp(?:eratur[ae])? {_OF})?(?:{_LATIN_FLUID})(?: {_OF}(?:moteur|motore?))?",
    rf"temp(?:eratur[ae])? {_OF}(?:moteur|motore?)",
    r"температура (?:охлаждающей жидкости|ож)(?: двигателя)?",
    r"motor sogutma suyu sicakl.g.",
    r"temperatura p.ynu ch.odz\w+(?: silnika)?",
)
WORDS_FOR_TIME = ("time", "zeit", "uhrzeit", "temps", "heure", "tiempo", "hora", "tempo", "ora")
# For each channel, the names that it goes by, best first. Each must match a whole name.
_NAMES = {
    "time": (
        r"device time",
        r"seconds|minutes|offset|elapsed(?: time)?|time ?stamp|date ?time|t|(?:unix|epoch)(?: time)?"
        rf"|(?:uhr)?zeitstempel|horodatage|{'|'.join(WORDS_FOR_TIME)}",
        r"gps time|(?:engine )?run ti[mn]e",
    ),
    "coolant": (
        rf"(?:engine )?coolant(?: {_T})?|clt|ect",
        rf"(?:engine )?coolant {_T} (?:sensor )?(?:1|a)|(?:engine|water) {_T}|ect sensor",
        "|".join(_COOLANT_ABROAD),
        rf"cylinder head {_T}",
    ),
    "speed": (
        r"speed obd|vehicle speed(?: sensor)?|(?:road )?speed|vss1?"
        r"|скорость(?: автомобиля)?|(?:fahrzeug)?geschwindigkeit"
        rf"|(?:vitesse|velocidade?|velocita)(?: {_OF}(?:vehicule|vehiculo|veicolo|veiculo))?",
        r"speed gps|gps speed|wheel speed",
    ),
    "rpm": (
        r"(?:engine )?rpm|engine speed|обороты двигателя|(?:motor)?drehzahl"
        rf"|(?:regimen?|revoluciones|giri|rotacao|rpm)(?: {_OF}(?:moteur|motore?))?",
    ),
    "fan": (
        r"(?:status )?(?:(?:radiator|cooling|engine|thermo) ?)?fan ?1?(?: (?:output|relay|control))?"
        r"(?: (?:state|status|on|command(?:ed)?))?",
        r"(?:(?:radiator|cooling) )?fan (?:duty(?: cycle)?|speed|pwm)(?: desired)?",
        r"(?:kue?hler)?lue?fter|(?:moto|electro|elettro)?(?:ventilateur|ventilador|ventola|ventoinha)",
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
_OTHER_UNIT = 10
_WIDE_BRACKETS = str.maketrans("\uff08\uff09", "()")
_ALL_UNITS = (units.TEMPERATURE, units.PRESSURE, units.SPEED, units.TIME, units.ROTATION, units.SHARE)


def heading(label: str, unit: str | None = None) -> Heading:
    """Split "[PCM] Speed (OBD)(km/h)" or "coolant_c" into a name and a unit."""
    label = one_line(unscrambled(label))
    name = re.sub(r"^\[\w+\]|\(SAE\)", "", label.translate(_WIDE_BRACKETS), flags=re.I).strip()
    unit = "" if unit == "-" else unit and one_line(unscrambled(unit))
    bracket = re.fullmatch(r"(.*)[(\[]([^()\[\]]*)[)\]]", name)
    if bracket and (not unit or any(dimension.unit(bracket[2]) for dimension in _ALL_UNITS)):
        name, unit = bracket[1], bracket[2].strip()
    elif not unit and (suffix := re.fullmatch(r"(.{2,})[ _,]+(\S+)", name)) and _is_unit_suffix(*suffix.groups()):
        name, unit = suffix.groups()
    return Heading(label, bare_name(name), unit)


def bare_name(name: str) -> str:
    """Its words, in lower case and without accents. The Russian й is a letter of its own."""
    letters = unicodedata.normalize("NFKD", name.lower().replace("й", "\0"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", bare.replace("\0", "й")))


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
    if place is not None and column.unit and channel in DIMENSIONS and not DIMENSIONS[channel].unit(column.unit):
        return place + _OTHER_UNIT  # such as the sensor's volts, under the same name as its reading
    return place


def channel_of(column: Heading, choices: Choices) -> str | None:
    """A channel that the user has chosen it for comes first."""
    channels = sorted((*CHANNELS[1:], *choices.switches), key=lambda channel: channel not in choices.columns)
    return next((channel for channel in channels if rank(channel, column, choices) is not None), None)


def wanted(column: Heading, choices: Choices) -> bool:
    return channel_of(column, choices) is not None
