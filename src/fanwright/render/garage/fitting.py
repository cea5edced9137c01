"""What the drawing cannot show: how the parts are fitted, and what a computer is to be set to."""

from collections.abc import Iterator

from fanwright.garage.board_parts import INPUT_FUSE_AMPS, Stage, pin_uses
from fanwright.garage.labels import part_words
from fanwright.garage.sheet import Sheet
from fanwright.parts.commanded import Commanded
from fanwright.parts.kind import BATTERY, IGNITION
from fanwright.parts.motor import TwoSpeedMotor
from fanwright.parts.passive import Diode, Lamp
from fanwright.system.board import Board
from fanwright.system.causes import Cause
from fanwright.system.model import Part, System
from fanwright.text import capitalized, listed


def fitting_notes(sheet: Sheet) -> Iterator[str]:
    system = sheet.system
    ends = [end for cut in sheet.cuts for end in cut.run.ends]
    yield "Take the battery's − cable off first. Keep wires clear of the exhaust, belts and sharp edges."
    if BATTERY in ends:
        yield "Nothing protects the wire between the battery and a fuse. Keep it short, and sleeve it."
    if IGNITION in ends:
        yield (
            "Take the ignition feed at the fuse box, from a fused circuit that is live with the key at RUN. Never tap "
            "the wiring of an airbag, the brakes or the ignition coil."
        )
    yield "A ground is a ring terminal on bare metal of the body, which must have a thick strap to the battery's −."
    if any(ends.count(end) > 1 for end in ends if end in system.part_at):
        yield "Where wires share a terminal, join them in a sealed splice beside it."
    if system.relays:
        yield "Go by the numbers that are moulded beside a relay's pins: on some relays, 30 and 86 change places."
    total = sum(system.parts[fan].figures["current"].value for fan in system.fans)
    yield f"See that the alternator can spare {total:.0f} A at idle, or the battery will run down in traffic."
    for part in sheet.parts:
        yield from _of_a_part(system, part)
    for part in (part for part in system.parts.values() if part.existing and part.kind.senses == "ac"):
        yield f"{part.label} is the wire that has 12 V while the compressor's clutch is pulled in. Splice into it."


def _of_a_part(system: System, part: Part) -> Iterator[str]:
    name = part_words(system, part.name)
    if isinstance(part.kind, Diode):
        yield f"{capitalized(name)} works one way only. Mind its band, and cover it in heat-shrink."
    if isinstance(part.kind, Lamp):
        yield f"If {name} is an LED, its + goes to whichever of 1 and 2 is fed from a fuse."
    if isinstance(part.kind, TwoSpeedMotor):
        yield f"Take {name}'s low, high and − wires from its data sheet. A meter cannot tell them apart for certain."
    if part.kind.senses == "coolant":
        yield f"{capitalized(name)} goes where the coolant leaves the engine, at the thermostat's housing or beside it."
    if part.kind.senses == "coolant" and len(part.trips) == 1:
        yield f"If {name} has one pin only, its thread is its ground: leave that wire out, and use no tape on it."
    if part.kind.senses == "coolant" and len(part.trips) > 1:
        yield f"Of {name}, 1 is the common pin, 2 the cooler stage and 3 the hotter. Its own numbers may differ."
    if part.kind.guards and not any(part.point(terminal) in system.wire_at for terminal in part.kind.optional):
        yield (
            f"Of {name}'s two pairs of wires, 1 and 2 are the fan's: they are open while the A/C is off. The other "
            "pair goes in line with the compressor's clutch. To fit it, a shop may have to empty the A/C."
        )
    if isinstance(part.kind, Commanded):
        yield f"Check the signal wire of {name} against its data sheet. Never put 12 V on it unless that says so."


def board_notes(system: System, board: Board) -> Iterator[str]:
    """Of the wires that end at the parts around it, and so are not in the cut list."""
    uses = list(pin_uses(system, board))
    yield "Feed the converter through its fuse, in 18 AWG. Put that fuse at the wire's start."
    yield (
        "Join the board's GND, the transistors' grounds and the converter's, and take one 18 AWG wire from there to "
        "the body. A ground never has a fuse."
    )
    for use in (use for use in uses if use.stage is Stage.OPTOCOUPLER):
        yield f"Take 18 AWG from {use.goes_to} to {use.pin}'s optocoupler, with a {INPUT_FUSE_AMPS} A fuse at the tap."
    if any(use.works_a_coil for use in uses):
        yield "A coil's diode goes at its relay's socket, across 85 and 86, with its band on 86."


def settings(system: System) -> Iterator[str]:
    """A board's program has them already, and a factory's computer too."""
    if system.board or system.reconstructed or not system.rules.has_computer:
        return
    outputs = system.rules.outputs
    for name in (name for name, output in outputs.items() if output.pwm):
        yield f"Pulse the output {name} at the frequency that the fan or its module asks for. 100 Hz is common."
    for stage in system.rules.all_stages:
        worked = [name for name in outputs if name in stage.outputs or outputs[name].pwm]
        if stage.causes and worked:
            named = f"output{'s' * (len(worked) > 1)} {listed(worked)}"
            yield from (f"{capitalized(stage.spoken)}, by the {named}: {_when(cause)}." for cause in stage.causes)


def _when(cause: Cause) -> str:
    conditions = []
    for condition in cause.conditions:
        if band := condition.band:
            ends = "" if condition.negated else f", until {band.until}"
            conditions.append(f"{condition.noun} {band.on.opposite() if condition.negated else band.on}{ends}")
        else:
            conditions.append(f"{condition.noun} {'off' if condition.negated else 'on'}")
    least, most = cause.duty
    duty = f"; duty {least} % rising to {most} % at {cause.full_at.written}" if cause.full_at else f"; duty {most} %"
    return listed(conditions) + (duty if most else "")
