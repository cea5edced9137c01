"""What the fans do when a wire into a board breaks or shorts. These wires are no part of the solved circuit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from fanwright.circuit.solution import Solution
from fanwright.control.inputs import Absent, Inputs, Key
from fanwright.control.key import key_from_pins
from fanwright.control.steady import after_key_off, once_timers_end
from fanwright.control.step import State
from fanwright.parts.kind import CauseKind, Mode
from fanwright.system.board import IGNITION, RUNNING
from fanwright.system.faults import Fault
from fanwright.system.figures import NOUNS
from fanwright.system.model import PCM, System
from fanwright.vehicle.computer import switch_pins
from fanwright.vehicle.fans import speed_share
from fanwright.vehicle.state import Settled

_MODES = {
    "open": Mode("reads", 0, "its wire is broken, so it always reads off"),
    "stuck-on": Mode("reads", 1, "its wire is shorted, so it always reads on"),
}


@dataclass(frozen=True)
class StuckInput:
    name: str
    fault: Fault

    @property
    def reads(self) -> bool:
        return bool(self.fault.size())

    def fan_speeds(self, healthy: Settled) -> list[float]:
        """With this fault, in the setup in which the healthy car is held."""
        system, truth = healthy.system, healthy.held.now
        inputs = self._inputs(system, truth.key, healthy.decision.inputs.readings)
        if healthy.setup.key_off_for is not None and inputs.key is Key.OFF:
            outputs = after_key_off(system.rules, [inputs], healthy.setup.key_off_for).outputs
        else:
            outputs = once_timers_end(system.rules, State(), [inputs]).outputs
        powered = outputs.awake or truth.key is not Key.OFF  # a board that is fooled still holds its pins
        return fan_speeds(system, healthy.held.rig.settled(replace(truth, drives=outputs.drives, awake=powered)))

    def _inputs(self, system: System, key: Key, readings: Mapping[str, float | Absent]) -> Inputs:
        over_obd = system.board is not None and system.board.model == "pi"
        if over_obd and key is Key.OFF:
            readings = {**readings, "coolant": Absent.STALE}
        if self.name in system.rules.inputs:
            return Inputs({**readings, self.name: float(self.reads)}, key)
        if self.name == RUNNING:
            believed = Key.RUNNING if self.reads else Key.ON
            return Inputs(readings, believed if key in (Key.ON, Key.RUNNING) else key)
        if self.name != IGNITION:  # a cranking pin that never changes is soon not believed
            return Inputs(readings, key_from_pins(key is not Key.OFF, None, needs_cooling=False))
        if key is Key.CRANKING:
            return Inputs(readings, key)
        coolant = readings["coolant"]
        overheating = not isinstance(coolant, Absent) and system.rules.overheat.on.holds(coolant)
        return Inputs(readings, key_from_pins(self.reads, None, key is Key.RUNNING if over_obd else overheating))


def stuck_inputs(system: System) -> Iterator[StuckInput]:
    """A switch that is wired to the computer in the description has its faults there."""
    if not (system.board and system.rules.has_computer):
        return
    wired = switch_pins(system)
    for name, pin in system.board.inputs.items():
        if name in wired:
            continue
        for mode_name, mode in _MODES.items():
            sentence = f"The board's {NOUNS.get(name, name)} input on {pin.name}: {mode.meaning}"
            yield StuckInput(name, Fault(f"board.{name}:{mode_name}", PCM, mode, PCM, sentence, CauseKind.WIRING))


def fan_speeds(system: System, circuit: Solution) -> list[float]:
    return [float(speed_share(system, circuit, fan)) for fan in system.fans]
