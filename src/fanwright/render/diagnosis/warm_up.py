"""How to warm an engine for a test, and when to stop, with whatever its dash has."""

from collections.abc import Iterator

from fanwright import units
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.observations.first_run import FirstRun
from fanwright.observations.senses import Fans
from fanwright.vehicle.heat import minutes_to_warm

# Estimates. Most needles reach the middle at about 75 °C, and rest there until about 110 °C.
_NEEDLE_SETTLES_C, _USUAL_C = 75.0, 90.0
_COLD_C = 25.0


def warm_up(case: Case, step: Entry, celsius: float) -> Iterator[str]:
    thermometer = case.thermometer.replace("-", " ")
    target, limit = units.TEMPERATURE.show(celsius, 0), units.TEMPERATURE.show(case.limit, 0)
    told = [*_by_the_dash(case, celsius, step.observes(Fans))] if case.thermometer == "gauge" else []
    if case.system.family and not step.observes(Fans):
        told.append("If a fan starts sooner, that is hot enough.")
    elif step.setup.key == "running" and all(type(observation) is Fans for observation in step.observations):
        told += [] if case.system.family else ["If every fan runs at full speed sooner, there is no need to go on."]
    if step.observes(FirstRun):
        told.append("Watch the fans throughout. As soon as one starts, go no further.")
    if told:
        yield f"You will warm the engine, so first learn when to stop. {told[0]}"
        yield from filter(None, [" ".join(told[1:])])
    yield (
        f"With everything connected and the A/C off, idle until the {thermometer} shows {target}. "
        f"Stay with it, and switch off at once at any steam or warning lamp, or rather than pass {limit}."
        + " Then stop the engine."
        * (step.setup.key != "running")
    )


def _by_the_dash(case: Case, celsius: float, is_of_the_fans: bool) -> Iterator[str]:
    """The times are those of an engine with no fan, so they are safe whatever the dash shows."""
    from_cold = minutes_to_warm(case.system, _COLD_C, celsius)
    if celsius < _NEEDLE_SETTLES_C:
        yield f"With no figures on the gauge, stop when its needle first lifts; with no gauge, after {from_cold} min."
        return
    if celsius <= _USUAL_C:
        yield (
            "With no figures on the gauge, stop when its needle reaches its usual place; with only a lamp, "
            f"{from_cold} min from cold."
        )
        return
    once_settled = minutes_to_warm(case.system, _NEEDLE_SETTLES_C, celsius)
    yield (
        "Most needles rest in the middle until the engine is too hot. So stop as soon as yours rises above the highest "
        f"that it usually shows, or {once_settled} min after it reaches its usual place. With only a lamp, start "
        f"from cold, and stop after {from_cold} min. These times are our estimates."
    )
    if is_of_the_fans:
        yield "If the time runs out with no fan running, the engine may just be too cool, so skip this test."
