"""What the controller comes to when it is left alone."""

from collections.abc import Sequence

from fanwright.control.inputs import Inputs
from fanwright.control.step import State, Step, next_deadline, step
from fanwright.system.rules import Rules

_LONG_ENOUGH = 100_000.0  # seconds, past any timer


def once_timers_end(rules: Rules, state: State, way: Sequence[Inputs]) -> Step:
    """The decision after each of these inputs in turn has been held until no timer is left to run."""
    time = 0.0
    for inputs in way:
        state = step(rules, state, inputs, time).state
        while (deadline := next_deadline(rules, state, time)) is not None:
            time = deadline
            state = step(rules, state, inputs, time).state
        time += _LONG_ENOUGH
    return step(rules, state, way[-1], time)
