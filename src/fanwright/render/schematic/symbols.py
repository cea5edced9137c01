"""The symbols, in pixels from a shape's first terminal at its top edge. The body lies from y = 20 to 60."""

from collections.abc import Callable
from html import escape

from fanwright.parts.kind import Values
from fanwright.render.schematic.shapes import UNIT, Shape

Symbol = Callable[[Shape, Values, float], str]  # the last is a fan's speed, as a share of its rating


def text(x: float, y: float, words: str, look: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{look}">{escape(words)}</text>'


def _line(path: str, look: str = "ink") -> str:
    return f'<path class="{look}" d="{path}"/>'


def _dot(x: float, y: float) -> str:
    return f'<circle class="contact" cx="{x:g}" cy="{y:g}" r="2.2"/>'


def _case(shape: Shape, margin: int, look: str = "case") -> str:
    return f'<rect class="{look}" x="{-margin}" y="20" width="{shape.span * UNIT + 2 * margin}" height="40" rx="2"/>'


def _xs(shape: Shape) -> dict[str, int]:
    return {port.terminal: port.x * UNIT for port in shape.ports}


def _relay(shape: Shape, f: Values, speed: float) -> str:
    x, moved = _xs(shape), bool(f.pulled_in)
    resting, working = x.get("87a"), x.get("87")
    contacts = {throw: at for throw, at in (("87a", resting), ("87", working)) if at is not None}
    inner = {"87a": x["30"], "87": x["30"] + 16} if len(contacts) == 2 else dict.fromkeys(contacts, x["30"])
    tip = inner.get("87" if moved else "87a", x["30"] + 15)
    leads = "".join(_line(f"M{inner[throw]} 50H{at}V60") + _dot(inner[throw], 50) for throw, at in contacts.items())
    coil = f'<rect class="coil{" on" * bool(f.energized)}" x="-8" y="30" width="16" height="20"/>' + _line(
        "M-8 46L8 34"
    )
    blade = _line(f"M{x['30']} 29L{tip} {50 if ('87' if moved else '87a') in contacts else 45}", "blade")
    link = _line(f"M10 40H{(x['30'] + tip) / 2 - 2:g}", "link")
    return (
        _case(shape, 22) + _line(f"M0 20V30M0 50V60M{x['30']} 20V29") + coil + link + leads + blade + _dot(x["30"], 29)
    )


def _switch(shape: Shape, f: Values, speed: float) -> str:
    assert shape.part
    x, drawn = _xs(shape), []
    for contact, throw in zip(shape.part.kind.contacts, shape.part.kind.terminals[1:], strict=True):
        closed = getattr(f, contact) + f.jammed > 0.5
        drawn += [_line(f"M{x['1']} 20V25H{x[throw]}V29M{x[throw]} 51V60"), _dot(x[throw], 29), _dot(x[throw], 51)]
        drawn.append(_line(f"M{x[throw]} 29L{x[throw] + (0 if closed else 11)} {51 if closed else 47}", "blade"))
    return _case(shape, 16) + "".join(drawn)


def _motor(shape: Shape, f: Values, speed: float) -> str:
    centre = shape.span * UNIT / 2
    leads = "".join(
        _line(f"M{x} 20V40H{centre:g}" if terminal != "-" else f"M{x} 40V60") for terminal, x in _xs(shape).items()
    )
    blades = "".join(
        f'<path transform="rotate({a})" d="M0 0C9 -5 8 -17 0 -16C-5 -15 -5 -7 0 0"/>' for a in range(0, 360, 72)
    )
    turning = f"animation-duration:{0.45 / max(abs(speed), 0.05):.2f}s" + ";animation-direction:reverse" * (speed < 0)
    rotor = f'<g class="rotor{" turning" * bool(speed)}" style="{turning}">{blades}</g>'
    hub = '<circle class="hub" r="7"/>' + _line("M-3.5 3V-3L0 1L3.5 -3V3", "letter")
    upright = " scale(1 -1)" * shape.flipped
    return f'{leads}<g transform="translate({centre:g} 40){upright}"><circle class="case" r="19"/>{rotor}{hub}</g>'


def _fuse(shape: Shape, f: Values, speed: float) -> str:
    element = "M0 27C9 29 8 34 5 36M-5 44C-8 46 -9 51 0 53" if f.blown else "M0 27C11 31 7 38 0 40S-11 49 0 53"
    return _line("M0 20V27M0 53V60") + _line(element, "ink broken" if f.blown else "ink") + _dot(0, 27) + _dot(0, 53)


def _thermistor(shape: Shape, f: Values, speed: float) -> str:
    zigzag = "M0 60V38H10l2.5 -6l5 12l5 -12l5 12l5 -12l5 12l2.5 -6H50V60"
    return _case(shape, 22) + _line(zigzag) + _line("M11 52h5L38 26")


def _module(shape: Shape, f: Values, speed: float) -> str:
    """The sign for solid state, with the terminals' names inside the case."""
    centre = shape.span * UNIT / 2
    transistor = f"M{centre - 9:g} 40h6m0 -6v12m0 -8l8 -4m-8 8l8 4"
    return _case(shape, 28) + _line(transistor)


def _fixed(path: str, more: str = "") -> Symbol:
    return lambda *_: more + _line(path)


SYMBOLS: dict[str, Symbol] = {
    "relay": _relay,
    "switch": _switch,
    "motor": _motor,
    "fuse": _fuse,
    "thermistor": _thermistor,
    "module": _module,
    "resistor": _fixed("M0 20V25l7 2.5l-14 5l14 5l-14 5l14 5l-14 5l7 2.5V60"),
    "lamp": _fixed("M0 20V29M0 51V60M-8 32L8 48M8 32L-8 48", '<circle class="case" cy="40" r="11"/>'),
    "diode": _fixed("M0 20V33M0 47V60M-9 47H9", '<path class="contact" d="M-8 33H8L0 47Z"/>'),
    "ground": _fixed("M0 0V9M-11 9H11M-7 14H7M-3 19H3"),
}
