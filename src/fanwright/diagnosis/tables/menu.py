"""The steps that can be offered on a circuit with some tools: what each costs, and how its answers scatter."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fanwright.arrays import Floats, Ints
from fanwright.case.entry import Entry
from fanwright.case.file import TOOLS
from fanwright.diagnosis import priors
from fanwright.diagnosis.tables import costs
from fanwright.diagnosis.tables.circuit import Circuit, Forecast
from fanwright.diagnosis.tables.circuit_tests import candidate_steps
from fanwright.diagnosis.tables.generic_tests import generic_steps
from fanwright.diagnosis.tables.routine import preference
from fanwright.diagnosis.tables.table import table_of
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Scale
from fanwright.observations.senses import Air, Blown, Fans, Fuses
from fanwright.progress import Progress
from fanwright.system.model import System
from fanwright.system.repair_groups import can_be_found

Chances: TypeAlias = NDArray[np.float32]
_LIKELY_SLIPS = 3  # of a step's wrong answers, however many it has
_KEPT_FORECASTS = 8
_forecasts: dict[Hashable, Forecast] = {}  # the last used comes last


class AlikeSteps(NamedTuple):
    """The steps of a menu whose answers are on the same scales."""

    places: Ints
    spread: Chances

    @property
    def confusion(self) -> Chances:
        """The spread, with mistakes."""
        confused = self.spread + np.float32(priors.WRONG_REPORT * min(1, _LIKELY_SLIPS / self.spread.shape[1]))
        return np.asarray(confused / confused.sum(axis=1, keepdims=True))


class Menu:
    def __init__(self, circuit: Circuit, tools: frozenset[str], limit: float) -> None:
        steps = steps_for(circuit.description, tools, limit)
        self.circuit, self.system, self.steps = circuit, circuit.system, tuple(steps)
        self.name = (*sorted(tools), limit)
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

    def minutes(self, after: Entry | None, earlier: Iterable[Entry] = ()) -> Floats:
        """Of each step, when it follows that one."""
        before, practised = costs.Effort(self.system, after or costs.AT_REST), costs.practised(self.system, earlier)
        return np.array([effort.minutes_after(before, practised) for effort in self.efforts])

    @cached_property
    def preference(self) -> Floats:
        return np.array([preference(self.system, step) for step in self.steps])

    @cached_property
    def by_scale(self) -> list[AlikeSteps]:
        places: dict[tuple[Scale, ...], list[int]] = defaultdict(list)
        for place, step in enumerate(self.steps):
            places[self.scales(step)].append(place)
        return [AlikeSteps(np.array(each), spread_of(scales)) for scales, each in places.items()]

    @cached_property
    def provoking(self) -> dict[int, Observation]:
        """The steps that bring out a fault which comes and goes, by their places."""
        firsts = enumerate(step.observations[0] for step in self.steps)
        return {place: observation for place, observation in firsts if observation.provokes}

    def premise(self, step: Entry) -> Entry | None:
        """Return what must be found for a step to make sense: a blown fuse to renew, or a fan that turns to feel."""
        if step.observes(Air):
            return Entry(step.setup, (Fans(step.observations[0].at),), ("running",))
        for fuse in step.renew:
            if can_be_found(self.system, fuse):
                return Entry(costs.AT_REST.setup, (Blown((fuse,)),), (True,))
            return Entry(costs.AT_REST.setup, (Fuses(),), ("blown",))
        return None

    def scales(self, step: Entry) -> tuple[Scale, ...]:
        return tuple(observation.scale_in(self.system) for observation in step.observations)


menu_for = lru_cache(maxsize=4)(Menu)


def steps_for(description: System, tools: frozenset[str], limit: float) -> list[Entry]:
    """List the steps for the fullest kit that goes about things the same way, and keep those that these tools allow."""
    changes_other_steps = {
        "meter": "test-light" in tools,  # a light is then put to more use
        "jumper": bool(description.trips),  # it can stand in for a switch
        "scan-tool": description.computer.can_be_scanned and not description.family,  # it can command the fans
    }
    kit = frozenset(tool for tool in TOOLS if tool in tools or not changes_other_steps.get(tool))
    listing = partial(generic_steps if description.family else candidate_steps, description, kit, limit)
    steps = table_of(description).stored(listing, "steps", *sorted(kit), limit)
    can_measure = bool(tools & {"meter", "test-light"})
    return [
        step for step in steps if step.tools <= tools and (can_measure or not _jumpers_by_measure(description, step))
    ]


def _jumpers_by_measure(system: System, step: Entry) -> bool:
    """Say whether a jumper goes into cavities that must first be told apart. It cannot go wrong across just two."""
    ends = (end for jumper in step.setup.jumper for end in jumper if end in system.part_at)
    return any(len(system.part_at[end].points) > 2 or system.part_at[end].inside for end in ends)


def spread_of(scales: tuple[Scale, ...]) -> Chances:
    """Return the chance of each answer (columns) from each bin (rows), mistakes aside."""
    joint = np.ones((1, 1), np.float32)
    for scale in scales:
        joint = np.kron(joint, scale.spread()).astype(np.float32)
    return joint
