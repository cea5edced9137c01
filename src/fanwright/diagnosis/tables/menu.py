"""The steps that can be offered on a circuit with some tools: what each costs, and how its answers scatter."""

from collections.abc import Hashable
from functools import cache, cached_property, lru_cache, partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fanwright.arrays import Floats, Ints
from fanwright.case.entry import Entry
from fanwright.case.file import TOOLS
from fanwright.diagnosis import priors
from fanwright.diagnosis.tables import costs
from fanwright.diagnosis.tables.circuit import CANNOT_BE_DONE, Circuit, Forecast
from fanwright.diagnosis.tables.circuit_tests import candidate_steps
from fanwright.diagnosis.tables.generic_tests import generic_steps, is_plain
from fanwright.diagnosis.tables.table import table_of
from fanwright.observations.observation import Observation
from fanwright.observations.scales import BINS, Scale
from fanwright.observations.senses import Blown, Fuses
from fanwright.progress import Progress
from fanwright.system.model import System
from fanwright.system.repair_groups import can_be_found

Chances: TypeAlias = NDArray[np.float32]
_LIKELY_SLIPS = 3  # of a step's wrong answers, however many it has
_KEPT_FORECASTS = 12
_forecasts: dict[Hashable, Forecast] = {}  # the last used comes last


class Menu:
    def __init__(self, circuit: Circuit, tools: frozenset[str], limit: float, only_plain: bool = False) -> None:
        """With `only_plain`, it has just the tests that any car allows."""
        steps = steps_for(circuit.description, tools, limit)
        steps = [step for step in steps if not only_plain or is_plain(circuit.description, step)]
        self.circuit, self.system, self.steps = circuit, circuit.system, tuple(steps)
        self.name = (*sorted(tools), limit, only_plain)
        self.place = {step: place for place, step in enumerate(steps)}

    def forecast(self, description: System, thermometer: str, progress: Progress) -> Forecast:
        """Return what a circuit's cars would show in these steps. It need not be the one that they were made for."""
        key = description, thermometer, self.circuit.description, self.name
        _forecasts[key] = (
            _forecasts.pop(key) if key in _forecasts else Forecast(description, self.steps, thermometer, progress)
        )
        for oldest in list(_forecasts)[:-_KEPT_FORECASTS]:
            del _forecasts[oldest]
        return _forecasts[key]

    @cached_property
    def efforts(self) -> list[costs.Effort]:
        return [costs.Effort(self.system, step) for step in self.steps]

    def minutes(self, after: Entry | None) -> Floats:
        """Of each step, when it follows that one."""
        before = costs.Effort(self.system, after or costs.AT_REST)
        return np.array([effort.minutes_after(before) for effort in self.efforts])

    @cached_property
    def of_its_sort(self) -> list[Ints]:
        """For each step, those that observe the same sorts of thing."""
        sorts = [tuple(map(type, step.observations)) for step in self.steps]
        places = {sort: np.flatnonzero([each == sort for each in sorts]) for sort in set(sorts)}
        return [places[sort] for sort in sorts]

    @cached_property
    def provoking(self) -> dict[int, Observation]:
        """The steps that bring out a fault which comes and goes, by their places."""
        firsts = enumerate(step.observations[0] for step in self.steps)
        return {place: observation for place, observation in firsts if observation.provokes}

    def premise(self, step: Entry) -> Entry | None:
        """Return what must be found for a step to make sense: only a blown fuse is renewed."""
        for fuse in step.renew:
            if can_be_found(self.system, fuse):
                return Entry(costs.AT_REST.setup, (Blown((fuse,)),), (True,))
            return Entry(costs.AT_REST.setup, (Fuses(),), ("blown",))
        return None

    def scales(self, step: Entry) -> tuple[Scale, ...]:
        return tuple(observation.scale_in(self.system) for observation in step.observations)

    @cached_property
    def spreads(self) -> Chances:
        """For each step, the chance of each answer (columns) from each bin (rows), mistakes aside."""
        return np.array([_spread(self.scales(step)) for step in self.steps])

    @cached_property
    def confusions(self) -> Chances:
        """The same, with mistakes."""
        is_answer = self.spreads.any(axis=1, keepdims=True)
        answer_count = is_answer.sum(axis=2, keepdims=True)
        slips = priors.WRONG_REPORT * is_answer * np.minimum(1, _LIKELY_SLIPS / answer_count)
        confused = self.spreads + slips.astype(np.float32)
        return np.asarray(confused / confused.sum(axis=2, keepdims=True))


menu_for = lru_cache(maxsize=4)(Menu)


def steps_for(description: System, tools: frozenset[str], limit: float) -> list[Entry]:
    """List the steps for the fullest kit that goes about things the same way, and keep those that these tools allow."""
    if not tools & {"meter", "test-light"}:
        tools -= {"jumper"}  # before a jumper goes into a socket, its cavities must be identified
    changes_the_way = {
        "meter": "test-light" in tools,  # a light is then put to more use
        "jumper": bool(description.trips),  # it can stand in for a switch
        "scan-tool": description.computer.can_be_scanned and not description.family,  # it can command the fans
    }
    kit = frozenset(tool for tool in TOOLS if tool in tools or not changes_the_way.get(tool))
    listing = partial(generic_steps if description.family else candidate_steps, description, kit, limit)
    steps = table_of(description).kept(listing, "steps", *sorted(kit), limit)
    return [step for step in steps if step.tools <= tools]


@cache
def _spread(scales: tuple[Scale, ...]) -> Chances:
    joint = np.ones((1, 1))
    for scale in scales:
        joint = np.asarray(np.kron(joint, scale.spread()), float)
    padded = np.zeros((CANNOT_BE_DONE + 1, BINS), np.float32)
    padded[: joint.shape[0], : joint.shape[1]] = joint
    return padded
