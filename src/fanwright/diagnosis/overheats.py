"""Whether a case says that its engine has overheated, by whichever thermometer."""

from collections.abc import Iterator

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.observations.dials import as_reading
from fanwright.observations.peak import Peak
from fanwright.observations.scan_tool import ScanCoolant
from fanwright.overheating import SOAK_SHOWS_AFTER_S, is_heat_soak
from fanwright.system.model import System
from fanwright.vehicle.computer import coolant_fails


def overheat_in(case: Case, start: int = 0) -> float | None:
    """The hottest that its entries from there on say that the engine has been, if that is an overheat."""
    reached = (celsius for place in range(start, len(case.seen)) for celsius in _temperatures(case, place))
    return max(filter(case.system.heat_limits.is_overheated, reached), default=None)


def has_run_hot(case: Case) -> bool:
    """By a figure, since its last repair."""
    return any(_runs_hot_in(case, place) for place in range(case.last_repair or 0, len(case.seen)))


def _runs_hot_in(case: Case, place: int) -> bool:
    """A test warms it on purpose, so there it must pass the limit: by the thermometer that the warm-up went by."""
    entry, system = case.seen[place], case.system
    if not entry.is_done_to_the_car:
        peaks = (answer for each, answer in entry.results if isinstance(each, Peak) and isinstance(answer, float))
        return any(map(system.heat_limits.is_hot, peaks))
    is_a_warm_up = isinstance(entry.setup.coolant, float) and entry.setup.coolant <= system.too_hot
    return not is_a_warm_up and any(round(celsius, 1) > system.too_hot for celsius in _temperatures(case, place))


def sensor_lies(case: Case) -> bool:
    """Whether, since its last repair, a scan tool has shown an overheat on a cold engine."""
    return any(_is_a_lie(case.system, entry) for entry in case.seen[case.last_repair or 0 :])


def _temperatures(case: Case, place: int) -> Iterator[float]:
    entry, system = case.seen[place], case.system
    has_just_run = (entry.setup.key_off_for or 0) >= SOAK_SHOWS_AFTER_S
    now = [entry.setup.temperature(system)]
    for observation, answer in entry.results:
        celsius = observation.hottest(system, answer)
        if celsius is None or (isinstance(observation, ScanCoolant) and _is_discredited(case, place)):
            continue
        if observation.in_a_setup and observation.minds_warmth:
            now.append(celsius)
        else:
            yield celsius
    yield from (celsius for celsius in now if not is_heat_soak(celsius, has_just_run))
    if entry.setup.cooled_from:
        yield entry.setup.cooled_from


def _is_discredited(case: Case, place: int) -> bool:
    """Whether the sensor behind a reading has been shown to lie, and had not been repaired by then."""
    repairs = [at for at, entry in enumerate(case.seen) if entry.repaired]
    start = max((at for at in repairs if at <= place), default=0)
    end = min((at for at in repairs if at > place), default=len(case.seen))
    return any(_is_a_lie(case.system, entry) for entry in case.seen[start:end])


def _is_a_lie(system: System, entry: Entry) -> bool:
    """An entry is cold by default. So with the engine running, only the end of the scale is a sure lie."""
    readings = (as_reading(answer) for each, answer in entry.results if isinstance(each, ScanCoolant))
    too_hot = filter(system.heat_limits.is_overheated, readings)
    return entry.setup.coolant == "cold" and any(entry.setup.key == "on" or coolant_fails(each) for each in too_hot)
