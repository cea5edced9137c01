"""What the computer makes of the voltages at its pins: its readings and its trouble codes."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from fanwright.arrays import Count, Flag, Number, as_number
from fanwright.circuit.solution import Solution
from fanwright.control.inputs import POSSIBLE
from fanwright.parts import pulse
from fanwright.parts.computer import Output as OutputPin
from fanwright.parts.computer import PulledUpInput, VoltageInput
from fanwright.parts.sensors import pressure_kpa
from fanwright.parts.values import LOGIC_VOLTS
from fanwright.system.model import PCM, System
from fanwright.system.rules import Output
from fanwright.vehicle.rig import Conditions, Rig

COOLANT_PIN, PRESSURE_PIN = f"{PCM}.coolant", f"{PCM}.pressure"
_COLDEST, _HOTTEST = POSSIBLE["coolant"]
_LEAST_KPA, _MOST_KPA = pressure_kpa(0.2), pressure_kpa(4.88)
_LOGIC_HIGH = 2.5


def readings(rig: Rig, now: Conditions) -> dict[str, Number]:
    """The coolant, the pressure and each switch that the rules name, as they reach the computer."""
    system = rig.system
    read: dict[str, Number] = {"coolant": now.coolant, "ac_pressure": now.ac_pressure}
    read |= {switch: as_number(closed) for (switch, contact), closed in now.closed.items() if contact == "closed"}
    if not (rig.has_computer and now.awake):
        return read
    circuit = rig.at_rest(now)
    volts = np.clip(circuit.volts(COOLANT_PIN), 0, LOGIC_VOLTS - 1e-6)
    celsius = system.thermistor.celsius(circuit.around.pull_up * volts / (LOGIC_VOLTS - volts))
    read["coolant"] = np.clip(_calibrated(celsius, now.coolant, 0.05), _COLDEST, _HOTTEST)
    if reads_pressure(system):
        read["ac_pressure"] = _calibrated(pressure_kpa(circuit.volts(PRESSURE_PIN)), now.ac_pressure, 8)
    for switch, pin in switch_pins(system).items():
        read[switch] = as_number(circuit.volts(pin) < _LOGIC_HIGH)
    return read


def _calibrated(measured: Number, true: Number, allowance: float) -> Number:
    """A computer is calibrated for sound leads, so their millivolts are no error."""
    return np.where(np.abs(measured - true) < allowance, true, measured)


def reads_pressure(system: System) -> bool:
    return PRESSURE_PIN in system.parts and isinstance(system.parts[PRESSURE_PIN].kind, VoltageInput)


def coolant_fails(celsius: Number) -> Flag:
    return (celsius <= _COLDEST) | (celsius >= _HOTTEST)


def pressure_fails(system: System, kpa: Number) -> Flag:
    return ((kpa < _LEAST_KPA) | (kpa > _MOST_KPA)) & reads_pressure(system)


@lru_cache(maxsize=32)
def switch_pins(system: System) -> dict[str, str]:
    """The input pin of each switch that is wired to the computer."""
    pins = {}
    for switch in (name for name in system.rules.inputs if name in system.parts):
        neighbours = (p for point in system.parts[switch].points for p in system.wire_at[point].points)
        for point in neighbours:
            if point in system.parts and isinstance(system.parts[point].kind, PulledUpInput):
                pins[switch] = point
    return pins


def known_codes(system: System) -> dict[str, str]:
    """The codes that this system can set, and what each means."""
    if not system.rules.has_computer:
        return {}
    known = {"P0117": "coolant sensor shorted", "P0118": "coolant sensor open"}
    if reads_pressure(system):
        known |= {"P0532": "pressure sensor signal low", "P0533": "pressure sensor signal high"}
    return known | {o.code: f"the {o.name} control line" for o in system.rules.outputs.values() if o.code}


def codes(rig: Rig, now: Conditions, read: Mapping[str, Number], level: Count, circuit: Solution) -> dict[str, Flag]:
    """For each known code, the cars that set it if this state is held."""
    found: dict[str, Flag] = dict.fromkeys(known_codes(rig.system), False)
    if not (rig.has_computer and now.awake):
        return found
    found |= {"P0117": read["coolant"] >= _HOTTEST, "P0118": read["coolant"] <= _COLDEST}
    if reads_pressure(rig.system):
        found |= {"P0532": read["ac_pressure"] < _LEAST_KPA, "P0533": read["ac_pressure"] > _MOST_KPA}
    for output in rig.system.rules.outputs.values():
        if output.code:
            watched = level > 0 if output.code_only_when_requested else True
            found[output.code] = found[output.code] | (_line_disagrees(rig, output, now, circuit) & watched)
    return found


def _line_disagrees(rig: Rig, output: Output, now: Conditions, circuit: Solution) -> Flag:
    """Low while released, or high while driven. A pulsed line is judged by its average."""
    pin = rig.system.parts[f"{PCM}.{output.name}"]
    assert isinstance(pin.kind, OutputPin)
    swing = pin.kind.swing(circuit.volts(pin.name), now.battery)
    released = 1 - now.drives[output.name] / 100
    too_low = swing < _LOGIC_HIGH * released - 1e-3
    ceiling = np.where(released > 0, pulse.IDLE_VOLTS * released + 1, _LOGIC_HIGH)
    return too_low | ((swing > ceiling) & (released < 1))
