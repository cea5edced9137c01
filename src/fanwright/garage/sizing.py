"""Choosing each fuse, relay and wire that a description leaves unsized, in sizes that are sold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from fanwright.garage import runs
from fanwright.garage.loads import Load, Loads
from fanwright.parts import stock
from fanwright.parts.roles import Chopper, Protector, Relay
from fanwright.parts.values import CHARGING_VOLTS
from fanwright.review.loops import Loop, RunKey
from fanwright.review.protection import fuse_fed_by, fuse_for, rating_of
from fanwright.review.ratings import start_that_it_stands
from fanwright.review.situations import Survey
from fanwright.system.figures import Figure
from fanwright.system.model import Part, System
from fanwright.system.wire import Gauge, Run, Wire

MOST_DROP_V = 0.03 * CHARGING_VOLTS  # in one fan's wires. The 3 % is the boat builders' rule, for what must not sag
_THINNEST_FOR_A_FAN = 16  # the thinnest that the table's rules allow outside a loom
_HEAVY_AMPS = 2.0
_MODULE_RATINGS = (30, 40, 50, 70, 100)
_SIZED = (Protector, Relay, Chopper)
Ratings = dict[str, float]  # by the figure's key


class Choice(NamedTuple):
    """A gauge, and what called for it: a fuse, a fan whose volts would drop, or with neither the run's own load."""

    awg: int
    fuse: str | None = None
    fan: str | None = None


@dataclass(frozen=True)
class Sizes:
    """What we would choose is given for the parts and runs that state a size too."""

    system: System
    loads: Mapping[str, Mapping[str, Load]]  # by part, and then like its ratings
    ratings: Mapping[str, Ratings]
    amps: Mapping[RunKey, float]
    gauges: Mapping[RunKey, Choice]
    loops: Mapping[str, Loop]

    def is_heavy(self, run: Run) -> bool:
        return any(run.ends in loop.runs for loop in self.loops.values()) or self.amps[run.ends] > _HEAVY_AMPS


def sized(described: System) -> Sizes:
    laid = runs.with_runs(described, lambda _, run: _with_a_length(described, run))
    loads = Loads(Survey(_lossless(laid)))
    of_parts = {name: loads.on_ratings(part) for name, part in laid.parts.items() if isinstance(part.kind, _SIZED)}
    ratings = {name: _ratings_for(laid.parts[name], of_part) for name, of_part in of_parts.items()}
    rated = _with_ratings(laid, ratings)
    gauges = _gauges(rated, loads)
    in_a_loop = {ends for loop in loads.loops.values() for ends in loop.runs}
    at_full_speed = {wire for wire, run in rated.runs if run.ends in in_a_loop}
    heavy = {wire for wire, run in rated.runs if loads.of_runs[run.ends] > _HEAVY_AMPS}
    colours = runs.colours(rated, at_full_speed, heavy)

    def finished(wire: Wire, run: Run) -> Run:
        gauge = run.gauge or Gauge.of_awg(gauges[run.ends].awg)
        return replace(run, gauge=gauge, colour=run.colour or colours[wire])

    return Sizes(runs.with_runs(rated, finished), of_parts, ratings, loads.of_runs, gauges, loads.loops)


def _with_a_length(system: System, run: Run) -> Run:
    return replace(run, length_m=run.length_m or runs.usual_length(system, run))


def _lossless(system: System) -> System:
    """With the thickest wire and the largest fuses, the currents are at their most, whatever is stated."""
    largest = {"rating": Figure(stock.FUSE_RATINGS[-1], "")}
    fuses = {fuse: replace(system.parts[fuse], figures=largest) for fuse in system.fuses}
    thickest = Gauge.of_awg(stock.GAUGES[-1])
    return runs.with_runs(replace(system, parts={**system.parts, **fuses}), lambda _, run: replace(run, gauge=thickest))


def _with_ratings(system: System, ratings: Mapping[str, Ratings]) -> System:
    parts = dict(system.parts)
    for name, chosen in ratings.items():
        figures = parts[name].figures
        unstated = {key: Figure(amps, f"{amps:g} A") for key, amps in chosen.items() if not figures[key].stated}
        parts[name] = replace(parts[name], figures={**figures, **unstated})
    return replace(system, parts=parts)


def _ratings_for(part: Part, loads: Mapping[str, Load]) -> Ratings:
    """The smallest that will do. If none will, the largest, so that the check says why."""
    if isinstance(part.kind, Protector):
        return {"rating": _fuse_rating(part.kind, loads["rating"])}
    if isinstance(part.kind, Relay):
        return _relay_ratings(part.kind, loads)
    fits = (amps for amps in _MODULE_RATINGS if loads["rating"].running <= stock.WHEN_HOT * amps)
    return {"rating": next(fits, _MODULE_RATINGS[-1])}


def _fuse_rating(fuse: Protector, load: Load) -> float:
    for rating in stock.FUSE_RATINGS:
        if load.running <= stock.WHEN_HOT * rating and load.starting <= start_that_it_stands(fuse, rating):
            return rating
    return stock.FUSE_RATINGS[-1]


def _relay_ratings(relay: Relay, loads: Mapping[str, Load]) -> Ratings:
    sold = [size._asdict() for size in stock.RELAYS if bool(size.closed_rating) == ("87a" in relay.throws)]
    fits = (size for size in sold if all(load.running <= stock.WHEN_HOT * size[key] for key, load in loads.items()))
    size = next(fits, sold[-1])
    return {key: size[key] for key in loads}


def _gauges(system: System, loads: Loads) -> dict[RunKey, Choice]:
    """For heat first. Then a fan's wires are thickened together, so that few sizes need be bought."""
    chosen = {run.ends: _for_heat(system, wire, run, loads) for wire, run in system.runs}
    runs = {run.ends: run for _, run in system.runs}
    for fan, loop in loads.loops.items():
        awg = _for_the_drop(loop, runs, chosen)
        chosen |= {ends: Choice(awg, fan=fan) for ends in loop.runs if awg < chosen[ends].awg}
    return chosen


def _for_heat(system: System, wire: Wire, run: Run, loads: Loads) -> Choice:
    fuse = max(_fuses_of(system, wire, run, loads), key=lambda fuse: rating_of(system, fuse), default=None)
    for_its_load = stock.thinnest_for(loads.of_runs[run.ends] / stock.WHEN_HOT)
    for_its_fuse = stock.thinnest_for(rating_of(system, fuse)) if fuse else stock.GAUGES[0]
    return Choice(for_its_fuse, fuse) if for_its_fuse <= for_its_load else Choice(for_its_load)


def _fuses_of(system: System, wire: Wire, run: Run, loads: Loads) -> Iterator[str]:
    """A seized fan's current comes back through its ground, so that wire too must outlast the fuse."""
    if fuse := fuse_for(system, wire, run) or fuse_fed_by(system, wire, run):
        yield fuse
    for loop in loads.loops.values():
        if run.ends in loop.runs and (fuse := loop.smallest_fuse(system)):
            yield fuse


def _for_the_drop(loop: Loop, runs: Mapping[RunKey, Run], chosen: Mapping[RunKey, Choice]) -> int:
    """As if all its wires were ours to choose, so that none has to make up for a thin one that was stated."""
    for awg in stock.GAUGES[stock.GAUGES.index(_THINNEST_FOR_A_FAN) :]:
        gauges = {ends: Gauge.of_awg(min(awg, chosen[ends].awg)) for ends in loop.runs}
        drop = sum(amps * gauges[ends].ohms(runs[ends].length_m or 0) for ends, amps in loop.runs.items())
        if drop <= MOST_DROP_V:
            return awg
    return stock.GAUGES[-1]
