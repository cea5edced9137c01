"""The handful of states that sum a system up."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from fanwright.system.model import System
from fanwright.system.rules import Stage
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle


@lru_cache(maxsize=32)
def operating_modes(system: System) -> dict[str, Setup]:
    """Each stage, and then any other way of running that the A/C or a switch brings about, by name."""
    modes = {stage.name: setup_for(system, stage) for stage in system.rules.stages}
    seen = {_fingerprint(system, setup) for setup in modes.values()}
    for name, setup in _extras(system):
        if (fingerprint := _fingerprint(system, setup)) not in seen or (setup.switch and setup not in modes.values()):
            seen.add(fingerprint)
            modes[f"{fingerprint[0]}, {name}"] = setup
    return modes


def setup_for(system: System, stage: Stage) -> Setup:
    """A setup that brings a stage about by its first cause, at the top of its ramp if it has one."""
    if not stage.causes:
        return Setup()
    cause = stage.causes[0]
    if cause.band:
        value = cause.full_at.value if cause.full_at else cause.band.on.value + 0.5
        return at(cause.input, value)
    if cause.input == "ac" or cause.input in system.manual_switches:
        return Setup(ac=True) if cause.input == "ac" else Setup(switch=(cause.input,))
    band = next(iter(system.parts[cause.input].trips.values())).band
    return at(band.quantity, band.on.value + 0.5)


def at(quantity: str, value: float) -> Setup:
    """The setup with one quantity raised. Only a running compressor raises the pressure."""
    words: dict[str, Any] = {quantity: value, "ac": quantity == "ac_pressure"}
    return Setup(**words)


def _extras(system: System) -> Iterator[tuple[str, Setup]]:
    yield "A/C on", Setup(ac=True)
    for part, _, trip in system.trips:
        yield f"{part.name} tripped", at(trip.band.quantity, trip.band.on.value + 0.5)
    for switch in system.manual_switches:
        yield f"{switch} on", Setup(switch=(switch,))


def _fingerprint(system: System, setup: Setup) -> tuple[str, tuple[int, ...]]:
    settled = settle(system, setup)
    return settled.stage, tuple(round(fan.rpm / 100) for fan in settled.fans.values())
