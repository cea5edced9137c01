"""A typical engine bay, with a ring round what to look for."""

from collections.abc import Sequence
from typing import NamedTuple

from fanwright.parts.kind import CauseKind
from fanwright.render.pictures.pen import Picture, Spot, box, box_round, disc, line, moved, picture, words

UPPER_HOSE, LOWER_HOSE, COMPRESSOR, FAN_PLUG = "upper hose", "lower hose", "compressor", "fan plug"
_BLADE = '<path class="plastic" d="M0 0C-26 -14 -20 -36 2 -35C12 -34 12 -16 0 0z"/>'


class _Landmark(NamedTuple):
    spot: Spot
    radius: float
    strokes: str = ""  # of a part that not every car has, and so is drawn only when it is meant


_FUSE_BOX = _Landmark(Spot(236, 29), 27)
_ON_THE_PIPE = _Landmark(Spot(226, 176), 15, box(221, 166, 10, 16, "brass"))
_OUTLET = Spot(240, 82)
_LANDMARKS: dict[str, _Landmark] = {
    CauseKind.RELAY: _FUSE_BOX,
    CauseKind.FUSE: _FUSE_BOX,
    CauseKind.RESISTOR: _Landmark(Spot(36, 76), 19, box(24, 69, 24, 13, "green")),
    CauseKind.MODULE: _Landmark(Spot(38, 77), 23, box(22, 66, 32, 22, "metal") + line("M30 68v18m8 0V68m8 0v18", "")),
    CauseKind.THERMOSWITCH: _Landmark(Spot(196, 124), 16, box(188, 117, 16, 14, "brass")),
    CauseKind.COOLANT_SENSOR: _Landmark(Spot(254, 68), 16, box(249, 60, 10, 16, "brass")),
    CauseKind.PRESSURE_SENSOR: _ON_THE_PIPE,
    CauseKind.PRESSURE_SWITCH: _ON_THE_PIPE,
    CauseKind.WIRING: _Landmark(Spot(20, 188), 14, disc(20, 188, 7, "brass") + disc(20, 188, 3, "metal")),
    CauseKind.THERMOSTAT: _Landmark(_OUTLET, 18),
    CauseKind.RADIATOR: _Landmark(Spot(100, 114), 82),
    UPPER_HOSE: _Landmark(Spot(204, 72), 19),
    LOWER_HOSE: _Landmark(Spot(204, 156), 19),
    COMPRESSOR: _Landmark(Spot(300, 178), 24),
}


def bay(shows: str, sought: str, fans: int, which_fans: Sequence[int] = ()) -> Picture | None:
    """`sought` is a kind of part. Of the fans, it may mean only some. None where cars have no usual place for it."""
    hubs = [Spot(100, 116)] if fans < 2 else [Spot(60, 120), Spot(140, 120)]
    meant = [hub for place, hub in enumerate(hubs) if place in which_fans] or hubs
    if sought == CauseKind.MOTOR:
        marks = [_Landmark(hub, 42) for hub in meant]
    elif sought == FAN_PLUG:
        marks = [_Landmark(_plug_of(hub), 16) for hub in meant]
    elif sought in _LANDMARKS:
        marks = [_LANDMARKS[sought]]
    else:
        return None
    rings = (mark.strokes + disc(*mark.spot, mark.radius, "line ring") for mark in marks)
    return picture(
        206, shows, _surroundings(), *map(_fan, hubs), *rings, caption=f"{shows}, in a typical car. Yours will differ."
    )


def _plug_of(hub: Spot) -> Spot:
    return Spot(hub.x + 22, 174)


def _fan(hub: Spot) -> str:
    plug = _plug_of(hub)
    blades = (moved(*hub, _BLADE, turn=turn) for turn in range(0, 360, 72))
    lead = line(f"M{hub.x:g} {hub.y:g}Q{plug.x:g} {hub.y + 10:g} {plug.x:g} {plug.y:g}v18", "wire")
    return "".join([disc(*hub, 37, "white"), *blades, lead, disc(*hub, 12, "dark"), box_round(plug, 12, 16, "yellow")])


def _surroundings() -> str:
    return "".join(
        [
            line("M188 186h92", "wire"),
            line("M188 70q30 0 46 12M188 156q34 4 52 -10", "hose"),
            box(8, 58, 182, 110, "pale", 5),
            line("".join(f"M12 {y}h174" for y in range(64, 166, 7)), "faint"),
            box(20, 50, 20, 8, "metal"),
            words(110, 50, "Radiator"),
            box(236, 74, 116, 84, "pale", 10),
            disc(*_OUTLET, 9, "metal"),
            words(296, 120, "Engine"),
            disc(300, 178, 16, "metal"),
            disc(300, 178, 7, "dark"),
            words(338, 182, "A/C"),
            box(214, 15, 44, 28, "plastic"),
            words(236, 33, "Fuses"),
            box(288, 10, 64, 36, "pale"),
            words(320, 32, "Battery"),
        ]
    )
