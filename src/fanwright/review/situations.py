"""Every distinct state that a design can reach, over all its inputs, latches and switches."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import Any

import numpy as np

from fanwright.arrays import take
from fanwright.circuit.solution import Solution
from fanwright.circuit.variants import Variants
from fanwright.control.inputs import Key
from fanwright.control.step import drives
from fanwright.errors import FanwrightError
from fanwright.parts import roles
from fanwright.parts.kind import Branch, Role
from fanwright.system.model import System
from fanwright.system.wire import Run, Wire
from fanwright.vehicle.cause_setups import cause_setups
from fanwright.vehicle.fans import Fan, air_from, fans_of
from fanwright.vehicle.loads import amps_through, run_amps
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.rig import Conditions, Rig
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle
from fanwright.vehicle.steady_state import Held, Memory, Reached, move

HOTTEST = 125.0  # past this the engine has boiled, so a stage that needs more is never reached
_ALL_SWITCH_COMBINATIONS_UP_TO = 5
_MOST_COMBINATIONS = 20_000
_RESTING = {"coolant": 20.0, "ac_pressure": Setup().pressure}


@dataclass(frozen=True, eq=False)
class Situation:
    """One state of the circuit, with a setup that brings it about. Fuses hold, so that their load can be seen."""

    rig: Rig
    setup: Setup
    now: Conditions
    level: int
    is_the_board_dead: bool = False

    @cached_property
    def circuit(self) -> Solution:
        with np.errstate(all="ignore"):
            return self.rig.at_rest(self.now).with_fuses_holding()

    @cached_property
    def starting(self) -> Solution:
        """The same, in the instant before the fans have begun to turn."""
        fans = {name: part for name, part in self.rig.cars.parts.items() if isinstance(part, roles.Fan)}
        stalled = self.rig.cars.with_parts({name: fan.starting() for name, fan in fans.items()})
        return replace(self, rig=replace(self.rig, cars=stalled)).circuit

    @cached_property
    def fans(self) -> dict[str, Fan]:
        return fans_of(self.rig.system, self.circuit)

    @cached_property
    def short(self) -> tuple[float, tuple[str, ...]] | None:
        """The current of a dead short, and the parts that carry it: far more than all the fans could draw."""
        system = self.rig.system
        limit = 40 + 2 * sum(system.parts[fan].figures["current"].value for fan in system.fans)
        amps = max(amps for _, _, amps in self.loads(Role.LEAD))
        if amps < limit:
            return None
        return amps, tuple(name for name in system.parts if amps_through(system, self.circuit, name) > amps / 4)

    @property
    def aided(self) -> bool:
        """Whether the A/C, its pressure or a hand may be running a fan that the temperature does not."""
        return self.setup.ac or self.setup.ac_pressure is not None or bool(self.setup.switch)

    @property
    def air(self) -> float:
        return air_from(self.rig.system, self.fans)

    @property
    def has_a_fan_backwards(self) -> bool:
        """That undoes another's air, and is reported as itself."""
        return any(fan.rpm < 0 for fan in self.fans.values())

    @cached_property
    def is_plainly_wrong(self) -> bool:
        if self.short or self.has_a_fan_backwards or any(self.circuit.chattering.values()):
            return True
        if self.aided or self.now.key is Key.CRANKING:
            return False
        if self.level:
            return self.now.key is Key.RUNNING and not self.air
        return self.setup.coolant == "cold" and bool(self.air)

    @property
    def request(self) -> tuple[int, int]:
        """What the computer asks for: its stage, and its duty."""
        outputs = self.rig.system.rules.outputs.values()
        duties = (abs(100 * out.inverted - int(self.now.drives[out.name])) for out in outputs if out.pwm)
        return self.level, max(duties, default=0)

    def loads(self, *wanted: Role) -> Iterator[tuple[str, Branch, float]]:
        for name, branch, amps in self.circuit.loads(*wanted):
            yield name, branch, float(amps)

    def __str__(self) -> str:
        phrases = []
        for word, value in self.setup.words().items():
            if word != "ac":
                written = ", ".join(value) if isinstance(value, list) else value
                phrases.append(f"{word.replace('_', ' ')} {written}")
        if self.setup.ac:
            phrases.append("A/C on")
        stage = self.rig.system.rules.all_stages[self.level].name
        state = "a failure of the board" if self.is_the_board_dead else f"stage {stage}"
        return f"{state} ({', '.join(phrases) or 'running, cold'})"


class Survey:
    def __init__(self, system: System) -> None:
        self.system, self.rig = system, Rig.of(system, Variants.typical(system), Setup())
        self.levels: set[int] = set()  # those that the rules reach by themselves
        self.rises: dict[tuple[str, Situation, Situation], None] = {}  # a quantity, and the state before and after
        self._found: dict[Any, Situation] = {}
        self._axes = {quantity: self._axis(quantity) for quantity in _RESTING}
        setups = list(dict.fromkeys(self._setups()))
        if (count := len(setups) * prod(map(len, self._axes.values()))) > _MOST_COMBINATIONS:
            raise FanwrightError(f"this design has {count} combinations of inputs; the limit is {_MOST_COMBINATIONS}")
        for setup in setups:
            self._sweep(setup)
        for setup in self._particular_setups():
            self._visit(setup)
        self._force_stages()
        self.situations = list(self._found.values())
        self.running = [situation for situation in self.situations if situation.now.key is Key.RUNNING]

    def shows_plainly_wrong(self, rewired: System) -> bool:
        """A quick look at other wiring of the same parts, which starts where this wiring goes wrong."""
        rig = Rig.of(rewired, Variants.typical(rewired), Setup())
        return any(replace(situation, rig=rig).is_plainly_wrong for situation in self._wrong_first)

    @cached_property
    def _wrong_first(self) -> list[Situation]:
        return sorted(self.situations, key=lambda situation: (not situation.is_plainly_wrong, -situation.level))

    @cached_property
    def every_state(self) -> list[Situation]:
        """Some parts are there only for when the board fails."""
        return [*self.situations, *self.with_the_board_dead]

    @cached_property
    def sound(self) -> list[Situation]:
        """A dead short overloads everything in its path, and is reported once, as itself."""
        return [situation for situation in self.every_state if not situation.short]

    @cached_property
    def with_the_board_dead(self) -> list[Situation]:
        """The hottest state, with nothing driven; or none, where there is no board."""
        if not self.system.board:
            return []
        hottest = max(self.running, key=lambda situation: (not situation.aided, float(situation.now.coolant)))
        released = replace(hottest.now, awake=False, drives=dict.fromkeys(hottest.now.drives, 0))
        return [replace(hottest, now=released, is_the_board_dead=True)]

    def most_through(self, part_or_point: str) -> float:
        """In amps."""
        return max((float(amps_through(self.system, s.circuit, part_or_point)) for s in self.sound), default=0)

    def most_along(self, wire: Wire, run: Run) -> float:
        return max((abs(float(run_amps(s.circuit, wire, run))) for s in self.sound), default=0)

    def _particular_setups(self) -> list[Setup]:
        causes = (cause for stage in self.system.rules.stages for cause in stage.causes)
        of_causes = (setup for cause in causes for setup in cause_setups(self.system, cause))
        return list(dict.fromkeys([*operating_modes(self.system).values(), *of_causes]))

    def _axis(self, quantity: str) -> list[tuple[float, float]]:
        """(value, peak) for a rise past each threshold, and then for each fall that leaves other latches set."""
        bands = [band for band in self.system.bands(quantity) if quantity != "coolant" or band.on.value < HOTTEST]
        tops = self.system.rules.along_ramps(quantity, legs=1)
        rising = sorted({_RESTING[quantity], *(round(b.on.value + 0.5, 1) for b in bands), *tops})
        rising = [value for value in rising if value >= _RESTING[quantity]]
        rising += [HOTTEST] if quantity == "coolant" else []
        lows = sorted({round(band.until.value - 0.5, 1) for band in bands})
        set_at = {value: frozenset(i for i, b in enumerate(bands) if b.on.holds(value)) for value in rising}
        cleared_at = {value: frozenset(i for i, b in enumerate(bands) if b.until.holds(value)) for value in lows}
        falls = {set_at[peak] - cleared_at[low]: (low, peak) for peak, low in product(rising, lows) if low < peak}
        falls = {latched: fall for latched, fall in falls.items() if latched not in set_at.values()}
        return [*((value, value) for value in rising), *falls.values()]

    def _setups(self) -> Iterator[Setup]:
        switches = self.system.manual_switches
        few = len(switches) <= _ALL_SWITCH_COMBINATIONS_UP_TO
        counts = range(len(switches) + 1) if few else (0, 1, len(switches))
        keys = ["running", "cranking", "off", *["on"] * self.system.rules.minds_the_engine]
        for count, key, ac, other in product(counts, keys, (False, True), self._other_inputs()):
            if key == "running" or not (ac or other):
                yield from (Setup(key=key, ac=ac, switch=on, **other) for on in combinations(switches, count))

    def _other_inputs(self) -> list[dict[str, Any]]:
        """Just past each threshold of those that are on no axis."""
        starts = [threshold for threshold in self.system.rules.thresholds() if threshold.quantity not in _RESTING]
        passed = {(t.quantity, t.value + 0.5): None for t in starts if t.rising or t.quantity != "ambient"}
        passed |= {(t.quantity, t.value - 0.5): None for t in starts if t.quantity == "ambient"}
        return [{}, *({quantity: value} for quantity, value in passed)]

    def _visit(self, setup: Setup) -> None:
        """A state that needs several inputs at once, which the sweeps may have passed by."""
        held = settle(self.system, setup, memory=Memory()).held
        if not setup.command:
            self.levels.add(int(held.decisions.level))
        self._add(setup, held, row=0)

    def _sweep(self, setup: Setup) -> None:
        """The controller over the whole grid of coolant and pressure, in one batch."""
        grid = np.array([(*c, *p) for c, p in product(*self._axes.values())])
        reached = {"coolant": Reached(grid[:, 0], grid[:, 1]), "ac_pressure": Reached(grid[:, 2], grid[:, 3])}
        batch = Rig.of(self.system, Variants.typical(self.system, size=len(grid)), setup)
        held = move(batch, setup, reached, Memory())
        self.levels |= set(np.ravel(held.decisions.level).tolist())
        found = np.array([self._add(_at(setup, *point), held, row) for row, point in enumerate(grid.tolist())])
        found = found.reshape([len(axis) for axis in self._axes.values()])
        for along, (quantity, axis) in zip((found, found.T), self._axes.items(), strict=True):
            rising = along[: sum(value == peak for value, peak in axis)]
            if setup.key == "running":
                self.rises |= {(quantity, a, b): None for a, b in zip(rising[:-1].flat, rising[1:].flat, strict=True)}

    def _add(self, setup: Setup, held: Held, row: int) -> Situation:
        now = replace(
            held.now,
            coolant=setup.temperature(self.system),
            ac_pressure=setup.pressure,
            closed={contact: take(closed, row) for contact, closed in held.now.closed.items()},
            drives={output: take(percent, row) for output, percent in held.now.drives.items()},
        )
        level = held.decisions.distinct[held.decisions.of_car[row]].step.outputs.level
        return self._keep(Situation(self.rig, setup, now, level))

    def _keep(self, situation: Situation) -> Situation:
        now = situation.now
        key = (
            now.key,
            situation.level,
            situation.aided,
            *map(float, now.drives.values()),
            *map(bool, now.closed.values()),
        )
        return self._found.setdefault(key, situation)

    def _force_stages(self) -> None:
        """A scan tool or a delay can give a stage that no steady input does."""
        rules, cold = self.system.rules, next(iter(self._found.values()))
        for level, stage in enumerate(rules.stages if rules.has_computer else ()):
            now = replace(cold.now, drives=drives(rules, stage, stage.duty[1]))
            self._keep(Situation(self.rig, Setup(command=stage.name), now, level))


def _at(setup: Setup, coolant: float, hottest: float, pressure: float, highest: float) -> Setup:
    return replace(
        setup,
        coolant="cold" if coolant == _RESTING["coolant"] else coolant,
        cooled_from=hottest if hottest > coolant else None,
        ac_pressure=None if pressure == _RESTING["ac_pressure"] else pressure,
        pressure_from=highest if highest > pressure else None,
    )
