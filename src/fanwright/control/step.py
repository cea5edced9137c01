"""The controller: causes, then inhibits, then what outranks them, then timers, then outputs.

`export/c_source.py` writes the same pipeline in C, and a test holds the two together.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from fanwright.control import reasons
from fanwright.control.inputs import Absent, Inputs, Key
from fanwright.control.reasons import Reading, Reason, because
from fanwright.system.figures import NOUNS, Band, Figure, thousandths
from fanwright.system.rules import Cause, Output, Rules, Stage


@dataclass(frozen=True)
class State:
    """All that the controller remembers. Times are whole milliseconds."""

    latched: frozenset[int] = frozenset()  # places in `Rules.causes`
    cut: bool = False
    overheated: bool = False
    started: tuple[int, ...] = ()  # when each running stage above rest began, lowest first
    wanted_since: int | None = None
    key_on: bool = False
    key_off_at: int | None = None


@dataclass(frozen=True)
class Outputs:
    stage: str
    level: int  # its place in `Rules.all_stages`
    drives: Mapping[str, int]  # the percent of the time that each output is active
    awake: bool = True


class Step(NamedTuple):
    state: State
    outputs: Outputs
    reasons: list[Reason]


def step(rules: Rules, state: State, inputs: Inputs, time: float) -> Step:
    """Decide what to drive at `time` seconds. Nothing that is passed in is changed."""
    decision = _Decision(rules, state, inputs, thousandths(time))
    return decision.after_key_off() if inputs.key is Key.OFF else decision.with_key_on()


def next_deadline(rules: Rules, state: State, time: float) -> float | None:
    """The next moment at which a timer could change the decision though no input does."""
    return min((due / 1000 for due in _deadlines(rules, state) if due > thousandths(time)), default=None)


def drives(rules: Rules, stage: Stage, duty: int, ac: bool = False) -> dict[str, int]:
    """The table from a stage to the outputs of a computer that is awake."""

    def share(output: Output) -> int:
        on = output.name in stage.outputs or output.follows == "key" or (output.follows == "ac" and ac)
        wanted = 100 if on else duty if output.pwm else 0
        return 100 - wanted if output.inverted else wanted

    return {name: share(output) for name, output in rules.outputs.items()}


def _ms(figure: Figure | None) -> int:
    return thousandths(figure.value) if figure else 0


def _deadlines(rules: Rules, state: State) -> Iterator[int]:
    if state.key_off_at is not None and rules.after_run:
        yield state.key_off_at + _ms(rules.after_run.after_run)
    for stage, since in zip(rules.stages[1:], (state.wanted_since, *state.started), strict=False):
        if since is not None:
            yield since + _ms(stage.delay)
    for stage, since in zip(rules.stages[1:], state.started, strict=False):
        yield since + _ms(stage.min_on)


class _Decision:
    """One pass down the pipeline. Every exit leaves its reason in `why`."""

    def __init__(self, rules: Rules, state: State, inputs: Inputs, now: int) -> None:
        self.rules, self.state, self.inputs, self.now = rules, state, inputs, now
        self.why: list[Reason] = []
        self.latched: frozenset[int] = frozenset()
        self.overheated = False

    def with_key_on(self) -> Step:
        rules = self.rules
        self._latch(range(1, rules.top + 1))
        asked = max((rules.causes[i][0] for i in self.latched), default=0)
        self._explain_causes(asked)
        cut = self._band(rules.speed_cut, self.state.cut)
        self.overheated = rules.has_computer and self._band(rules.overheat, self.state.overheated)
        wanted, forced = self._demand(asked, cut)
        wanted_since = (self.now if self.state.wanted_since is None else self.state.wanted_since) if wanted else None
        level = wanted if forced else self._timed(wanted, wanted_since)
        started = (*self.state.started, *[self.now] * level)[:level]
        state = State(self.latched, cut, self.overheated, started, wanted_since, key_on=True)
        return Step(state, self._outputs(level, full=forced or wanted > level), self.why)

    def after_key_off(self) -> Step:
        rules, stage = self.rules, self.rules.after_run
        key_off_at = self.now if self.state.key_on else self.state.key_off_at
        if stage and key_off_at is not None and self.now - key_off_at < _ms(stage.after_run):
            self._latch(range(rules.top + 1, rules.top + 2))
        else:
            key_off_at = None
        state = State(self.latched, key_off_at=key_off_at)
        if self.latched:
            self._explain_causes(rules.top + 1)
            return Step(state, self._outputs(rules.top + 1, full=False), self.why)
        resting = Outputs(rules.stages[0].name, 0, dict.fromkeys(rules.outputs, 0), awake=False)
        return Step(state, resting, [because("the key is off")])

    def _latch(self, levels: range) -> None:
        causes = enumerate(self.rules.causes)
        self.latched = frozenset(
            i for i, (level, cause) in causes if level in levels and self._holds(cause, i in self.state.latched)
        )

    def _holds(self, cause: Cause, was: bool) -> bool:
        reading = self.inputs.read(cause.input)
        if isinstance(reading, Absent):
            return False
        holds = cause.band.latched(was, reading) if cause.band else bool(reading)
        # A gate that cannot be read stands open: too much cooling is the safe mistake.
        gates = ((gate, self.inputs.read(gate.quantity)) for gate in cause.gates)
        return holds and (was or all(isinstance(value, Absent) or gate.holds(value) for gate, value in gates))

    def _band(self, band: Band | None, was: bool) -> bool:
        reading = self.inputs.read(band.quantity) if band else Absent.MISSING
        return band is not None and not isinstance(reading, Absent) and band.latched(was, reading)

    def _demand(self, asked: int, cut: bool) -> tuple[int, bool]:
        """The level that is wanted, and whether it is forced past the timers."""
        rules, inputs = self.rules, self.inputs
        coolant = inputs.read("coolant")
        if inputs.key is Key.CRANKING and rules.off_while_cranking:
            return self._overruled(0, because("the fans stay off while the engine cranks")), True
        if isinstance(coolant, Absent) and rules.has_computer:
            reason = because(
                "fail-safe: the coolant reading is {}, so {} is on", coolant.value, rules.stages[-1].spoken
            )
            return self._overruled(rules.top, reason), True
        if self.overheated and not isinstance(coolant, Absent):
            level = max(asked, 1, inputs.command or 0)
            if cut or inputs.command is not None or not asked:
                self.why.insert(0, because("overheating at {} outranks all else", Reading("coolant", coolant)))
            return level, inputs.command == level
        if inputs.command is not None:
            reason = because("a scan tool commands {}", rules.stages[inputs.command].name)
            return self._overruled(inputs.command, reason), True
        if inputs.stored_code:
            return self._overruled(
                rules.top, because("a stored trouble code keeps {} on", rules.stages[-1].spoken)
            ), True
        if cut and asked and rules.speed_cut:
            reason = because("the fans are cut at road speed, until it is {}", rules.speed_cut.until)
            return self._overruled(0, reason), False
        return asked, False

    def _overruled(self, level: int, reason: Reason) -> int:
        self.why = [reason]
        return level

    def _timed(self, wanted: int, wanted_since: int | None) -> int:
        stages, started = self.rules.stages, self.state.started
        for level in range(len(started), wanted, -1):
            if self.now - started[level - 1] < _ms(stages[level].min_on):
                self.why.insert(0, because("{} stays on for at least {} s", *_timer(stages[level], "min_on")))
                return level
        for level in range(len(started) + 1, wanted + 1):
            since = (wanted_since, *started, *[self.now] * level)[level - 1]
            hurried = level == 1 and self.overheated
            if since is not None and self.now - since < _ms(stages[level].delay) and not hurried:
                self.why.insert(0, because("{} waits out its delay of {} s", *_timer(stages[level], "delay")))
                return level - 1
        return wanted

    def _outputs(self, level: int, full: bool) -> Outputs:
        stage = self.rules.all_stages[level]
        causes = [self.rules.causes[i][1] for i in self.latched if self.rules.causes[i][0] == level]
        duty = stage.duty[1] if full else max((self._duty(stage, cause) for cause in causes), default=stage.duty[0])
        return Outputs(stage.name, level, drives(self.rules, stage, duty, ac=self.inputs.read("ac") == 1))

    def _duty(self, stage: Stage, cause: Cause) -> int:
        """A cause with a ramp climbs it, and one without asks for its top. Whole numbers, as in the C."""
        foot, top = stage.duty
        reading = self.inputs.read(cause.input)
        if not cause.band or not cause.full_at or isinstance(reading, Absent):
            return top
        start = thousandths(cause.band.on.value)
        span = thousandths(cause.full_at.value) - start
        climbed = min(max(thousandths(reading) - start, 0), span)
        return foot + (climbed * (top - foot) + span // 2) // span

    def _explain_causes(self, asked: int) -> None:
        """What holds the stage on, what has just let go, why the next stage is off, and what cannot be read."""
        held, released, waiting = [], [], []
        for i, (level, cause) in enumerate(self.rules.causes):
            stage, reading = self.rules.all_stages[level], self.inputs.read(cause.input)
            if isinstance(reading, Absent):
                continue
            if i in self.latched and level == asked:
                duty = self._duty(stage, cause) if cause.full_at else None
                held.append(reasons.requested(stage.spoken, cause, reading, duty))
            elif level > asked and i in self.state.latched:
                released.append(reasons.idle(stage.spoken, cause, reading, was_latched=True))
            elif level == asked + 1 <= self.rules.top or (level > asked and cause.gates and _met(cause, reading)):
                waiting.append(reasons.idle(stage.spoken, cause, reading, was_latched=False))
        self.why += [*released, *held, *(waiting if not released else ()), *self._absences()]

    def _absences(self) -> Iterator[Reason]:
        for name in self.rules.inputs[1:]:
            if isinstance(reading := self.inputs.read(name), Absent):
                yield because("{} is {}, so it starts no fan", NOUNS.get(name, name), reading.value)


def _met(cause: Cause, reading: float) -> bool:
    return cause.band is not None and cause.band.on.holds(reading)


def _timer(stage: Stage, timer: str) -> tuple[str, str]:
    return stage.spoken, f"{getattr(stage, timer).value:g}"
