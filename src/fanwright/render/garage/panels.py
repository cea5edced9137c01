"""The harness as shapes to be placed: a port for each end of each run, in one drawing for power and one for control."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import ceil
from textwrap import wrap
from typing import NamedTuple

from fanwright import units
from fanwright.circuit.network import Groups
from fanwright.garage.labels import pin_name, rating_words, terminal_words
from fanwright.garage.runs import output_behind
from fanwright.garage.sheet import Cut, Sheet
from fanwright.parts.kind import GROUND, RAILS, Role
from fanwright.parts.roles import Fan, Relay
from fanwright.render.garage.labels import label_of
from fanwright.render.schematic.shapes import LETTER, UNIT, Port, Shape, part_shape
from fanwright.system.figures import QUANTITIES
from fanwright.system.model import Part, System
from fanwright.system.wire import Wire

_SIDE_BY_SIDE = (0, 2, -2, 1, -1)  # where the runs at one terminal reach it
_LINE_LETTERS, _FEWEST_RUNS_TO_SPLIT = 14, 10
RAIL_HEIGHT = 6  # with its run's label


class Panel(NamedTuple):
    title: str
    cuts: dict[Wire, Cut]  # each as a wire of its own, so that it is routed alone
    shapes: list[Shape]  # with a port for each run
    painted: dict[Shape, Shape]  # each part's, and the same with a port for each terminal


def divided(sheet: Sheet) -> dict[str, list[Cut]]:
    """The runs of each drawing, by its title. Two fit a page at a size that can be read, where one would not."""
    circuits = _circuits(sheet.system)
    of_fans = {circuits.root(end) for cut in sheet.cuts if sheet.sizes.is_heavy(cut.run) for end in _terminals(cut)}
    power = [cut for cut in sheet.cuts if circuits.root(_terminals(cut)[0]) in of_fans]
    control = [cut for cut in sheet.cuts if cut not in power]
    if len(sheet.cuts) < _FEWEST_RUNS_TO_SPLIT or not (power and control):
        return {"Wiring": sheet.cuts}
    return {"Power wiring": power, "Control wiring": control}


def _terminals(cut: Cut) -> list[str]:
    return [end for end in cut.run.ends if end not in RAILS]


def _circuits(system: System) -> Groups:
    """A coil is apart from its contacts, and a command line from the power that it commands."""
    groups = Groups()
    for _, run in system.runs:
        if not set(run.ends) & set(RAILS):
            groups.join(*run.ends)
    for part in system.parts.values():
        coils = {end for branch in part.kind.branches if branch.role is Role.COIL for end in (branch.a, branch.b)}
        apart = coils or {*part.kind.logic, "wake"}
        for side in (apart, set(part.kind.terminals) - apart):
            points = [part.point(terminal) for terminal in side]
            for point in points[1:]:
                groups.join(points[0], point)
    return groups


def panel_of(system: System, title: str, cuts: Sequence[Cut]) -> Panel:
    as_wires = {Wire(f"run{cut.number}", cut.run.ends): cut for cut in cuts}
    ends = {end for cut in cuts for end in cut.run.ends}
    plain = [_shape(system, part) for part in system.parts.values() if ends & set(part.points)]
    painted = {replace(shape, ports=list(_ports(shape, as_wires))): shape for shape in plain}
    rails = [_rail(system, wire, cut, list(painted)) for wire, cut in as_wires.items() if wire.rail]
    return Panel(title, as_wires, [*painted, *rails], painted)


def _shape(system: System, part: Part) -> Shape:
    """A board's transistor is drawn as one of its pins."""
    if output := output_behind(system, part):
        return _pin(system, part, part.point("output"), [pin_name(system, output), "transistor"])
    if part.is_pin:
        return _pin(system, part, part.name, pin_name(system, part.name.partition(".")[2]).rsplit(" ", 1))
    return part_shape(system, part, [*wrap(part.label, _LINE_LETTERS), *_figures(part)])


def _pin(system: System, part: Part, point: str, lines: list[str]) -> Shape:
    half = ceil(max(*map(len, lines), len(system.computer.label) / 1.5) * LETTER / UNIT / 2)
    return Shape("pin", [Port(point, "", 0, True, None)], 8, half, half, lines, part)


def _figures(part: Part) -> list[str]:
    """What to look for on it."""
    figures = part.figures
    if isinstance(part.kind, Relay):
        return [rating_words(part)]
    if isinstance(part.kind, Fan):
        return [units.CURRENT.show(figures["current"].value)]
    starts = [trip.band.on for contact, trip in part.trips.items() if contact not in part.kind.guards]
    marked = figures.get(part.kind.marked)
    return [marked.written] if marked else [QUANTITIES[start.quantity].show(start.value, 0) for start in starts]


def _ports(shape: Shape, wires: Collection[Wire]) -> Iterator[Port]:
    for port in shape.ports:
        at_it = [wire for wire in wires if port.point in wire.points]
        yield from (replace(port, x=port.x + by, wire=wire) for wire, by in zip(at_it, _SIDE_BY_SIDE, strict=False))


def _rail(system: System, wire: Wire, cut: Cut, parts: list[Shape]) -> Shape:
    """It has room for its run's label. A ground hangs straight from its terminal, if that is clear of other runs."""
    assert wire.rail
    half = int(label_of(cut, 0, 0, "stacked").size[0] / 2 / UNIT)
    if wire.rail != GROUND:
        port, half = Port(wire.rail, "", 0, False, wire), max(half, 5)
        return Shape("feed", [port], RAIL_HEIGHT, half, half, [terminal_words(system, wire.rail)])
    shape, port = next((shape, port) for shape in parts for port in shape.ports if port.wire is wire)
    beside = (other for other in shape.ports if other is not port and not other.top)
    is_clear = not port.top and all(abs(other.x - port.x) > _room_from(other, half) for other in beside)
    under = (shape, port) if is_clear and half <= shape.left else None
    return Shape("ground", [Port(GROUND, "", 0, True, wire)], RAIL_HEIGHT - 1, half, half, under=under)


def _room_from(neighbour: Port, half: int) -> int:
    """Another ground has a label too."""
    return 2 * half + 1 if neighbour.wire and neighbour.wire.rail == GROUND else half


def uncross(shapes: list[Shape]) -> None:
    """Once they are placed: the runs at one terminal leave it in the order of where they go."""
    across = {(port.wire, port.point): shape.x + port.x for shape in shapes for port in shape.ports}

    def far_end(port: Port) -> int:
        assert port.wire
        return next(across[port.wire, point] for point in port.wire.points if point != port.point)

    for shape in shapes:
        for point in {port.point for port in shape.ports}:
            places = [index for index, port in enumerate(shape.ports) if port.point == point]
            ports = [shape.ports[index] for index in places]
            in_order = zip(places, sorted(ports, key=far_end), sorted(port.x for port in ports), strict=True)
            for index, port, x in in_order if len(ports) > 1 else ():
                shape.ports[index] = replace(port, x=x)
