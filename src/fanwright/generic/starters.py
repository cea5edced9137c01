"""Working descriptions to start a design from."""

from fanwright.errors import one_of
from fanwright.generic.car import Car
from fanwright.generic.first_description import first_description
from fanwright.generic.numbering import Numbering
from fanwright.loading.loader import CATALOG, catalog, generic, load

STARTERS = {
    "one-fan": "One fan on one relay",
    "two-staged": "Two fans, started one after the other",
    "series-parallel": "Two fans, in series for low speed and in parallel for high",
    "two-speed": "A two-speed motor on a thermoswitch, with no computer",
    "pwm": "One fan on a PWM module",
    "electronic-fan": "One fan with its electronics inside, on the A/C and a temperature ramp",
    "arduino-relays": "Two fans on an Arduino, wired to run if it fails",
    "arduino-pwm": "A PWM module on an Arduino, wired to run if it fails",
    "pi": "One fan on a Raspberry Pi that reads OBD-II",
}
HEAD = """\
# A Fanwright description. After each change, run `fanwright check` on it.
# Every key is explained in docs/descriptions.md. For an editor's hints, save the output of
# `fanwright schema` as fanwright.schema.json, and start this file with: #:schema fanwright.schema.json
"""
_COPY = """\
# This is a copy of the catalog's {}. If you change a figure, remove its `documented`, `reported`
# or `borrowed`, so that yours is not shown as the factory's.
"""
_GENERIC = "generic-"


def starter(design: str) -> str:
    families = {name.removeprefix(_GENERIC): name for name in generic()} | {name: name for name in generic()}
    name = one_of("design", design, [*STARTERS, *catalog(), *families])
    if name in STARTERS:
        return f"{HEAD}\n{(CATALOG / 'starters' / f'{name}.toml').read_text(encoding='utf-8')}"
    if name in families:
        return f"{HEAD}\n{first_description(load(families[name]), Numbering(), Car())}"
    return f"{HEAD}{_COPY.format(name)}\n{(CATALOG / f'{name}.toml').read_text(encoding='utf-8')}"
