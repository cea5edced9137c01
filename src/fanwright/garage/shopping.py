"""The shopping list: the parts, what holds and joins them, and the wire."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from fanwright import units
from fanwright.garage import board_parts
from fanwright.garage.board_parts import Stage, ohms
from fanwright.garage.runs import is_the_cars
from fanwright.garage.specifications import specification
from fanwright.parts import stock
from fanwright.parts.kind import BATTERY, GROUND
from fanwright.parts.modules import Driver
from fanwright.parts.roles import Fan, Protector, Relay
from fanwright.system.board import Board
from fanwright.system.model import Part, System
from fanwright.system.wire import Gauge, Run
from fanwright.text import listed

_SLACK = 1.2  # for routing, and for a crimp that has to be done again
_A_LENGTH_OF_WIRE = "Length of 18 AWG wire, to reach across the car"
_BOARDS = {"uno": "Arduino Uno", "nano": "Arduino Nano, with the current bootloader", "pi": "Raspberry Pi"}


class Item(NamedTuple):
    amount: str
    words: str
    use: str = ""


def shopping_list(system: System, runs: Sequence[Run]) -> list[Item]:
    parts = [part for part in system.parts.values() if _is_to_be_bought(system, part)]
    wanted = [(words, part.label) for part in parts for words in _for_a_part(part, runs)]
    if system.board:
        wanted += _for_a_board(system, system.board)
    uses: dict[str, list[str]] = {}
    for words, use in wanted:
        uses.setdefault(words, []).append(use)
    items = [Item(str(len(each)), words, ", ".join(dict.fromkeys(each))) for words, each in uses.items()]
    return [*items, *_wire(runs), *_terminals(runs)]


def _is_to_be_bought(system: System, part: Part) -> bool:
    """A builder starts from the fans."""
    return not (part.is_pin or part.inside or is_the_cars(system, part) or isinstance(part.kind, Fan))


def _for_a_part(part: Part, runs: Sequence[Run]) -> Iterator[str]:
    at_it = [run.gauge for run in runs if run.gauge and set(run.ends) & set(part.points)]
    thickest = max(at_it, key=lambda gauge: gauge.area_mm2, default=None)
    leads = f", with leads or crimp terminals for {thickest}" if thickest else ""
    is_a_blade = isinstance(part.kind, Protector) and part.kind.socketed
    yield specification(part) + ", and a spare" * is_a_blade
    if is_a_blade:
        rating = part.figures["rating"].value
        yield f"Sealed {stock.fuse_type(rating).name} fuse holder for at least {rating:g} A{leads}"
    if isinstance(part.kind, Relay):
        is_large = any(rating.value > stock.LARGEST_MINI_RELAY for rating in part.ratings.values())
        yield f"Socket for a {'large (maxi)' if is_large else 'standard (mini)'} relay{leads}"
    if part.trips:
        yield "Plug or spade terminals, to fit the switch"
    if isinstance(part.kind, Driver):
        yield from (f"Resistor, {ohms(value)}, ¼ W" for value in (board_parts.GATE_OHMS, board_parts.RESTING_OHMS))


def _for_a_board(system: System, board: Board) -> Iterator[tuple[str, str]]:
    supply = board_parts.supply(system, board)
    yield _BOARDS[board.model], system.computer.label
    converter = f"12 V to {supply.volts:g} V converter for at least {supply.amps:g} A, made for a car's spikes and dips"
    yield converter, "Its supply"
    yield f"{supply.fuse_amps:g} A ATO blade fuse, in a holder", "Its supply"
    yield _A_LENGTH_OF_WIRE, "Its supply and ground"
    if board.model == "pi":
        yield "ELM327 OBD-II adapter, with USB", "Reading the coolant"
    for use in board_parts.pin_uses(system, board):
        yield from ((words, f"Pin {use.pin}") for words in _for_a_pin(system, use))
    yield "Prototyping board and a closed box, to mount in the cabin", system.computer.label


def _for_a_pin(system: System, use: board_parts.PinUse) -> list[str]:
    if use.stage is Stage.OPTOCOUPLER:
        resistors = [f"Resistor, {ohms(board_parts.LED_OHMS)}, ½ W", f"Resistor, {ohms(board_parts.RESTING_OHMS)}, ¼ W"]
        fuse = f"{board_parts.INPUT_FUSE_AMPS} A ATO blade fuse, in a holder"
        return ["Optocoupler, such as a PC817", "Small diode, such as a 1N4007", *resistors, fuse, _A_LENGTH_OF_WIRE]
    if use.stage is Stage.THERMISTOR:
        return [f"Resistor, {ohms(use.ohms)}, 1 %, ¼ W", "Ceramic capacitor, 100 nF"]
    return ["Small diode, such as a 1N4007"] if use.works_a_coil else []


def _wire(runs: Sequence[Run]) -> Iterator[Item]:
    """Thickest first."""
    unit = units.LENGTH.preferred
    for gauge in sorted({run.gauge for run in runs if run.gauge}, key=lambda gauge: (-gauge.area_mm2, gauge.written)):
        metres: dict[str | None, float] = {}
        for run in (run for run in runs if run.gauge == gauge):
            metres[run.colour] = metres.get(run.colour, 0) + (run.length_m or 0)
        to_buy = {colour: ceil(unit.from_base(length * _SLACK)) for colour, length in metres.items()}
        by_colour = ", ".join(f"{amount} {unit.symbol} {colour}" for colour, amount in to_buy.items())
        words = f"{_in_both_systems(gauge)} stranded copper wire for 105 °C or more, such as GXL: {by_colour}"
        yield Item(f"{sum(to_buy.values())} {unit.symbol}", words)


def _in_both_systems(gauge: Gauge) -> str:
    has_a_twin = "mm" not in gauge.written and gauge.awg in stock.GAUGES
    return f"{gauge} (or {stock.metric_for(gauge.awg):g} mm²)" if has_a_twin else str(gauge)


def _terminals(runs: Sequence[Run]) -> Iterator[Item]:
    for rail, use in ((BATTERY, "The battery"), (GROUND, "Grounds, on bare metal")):
        for gauge, count in Counter(str(run.gauge) for run in runs if rail in run.ends).items():
            yield Item(str(count), f"Crimp ring terminal for {gauge}, to fit its bolt", use)
    gauges = listed(dict.fromkeys(str(run.gauge) for run in runs))
    yield Item("Some", f"Sealed crimp splices and spade terminals for {gauges}; heat-shrink, loom, grommets and ties")
    yield Item(
        "", "A multimeter, a crimping tool and a jumper wire with a fuse, if you have none", "Building and testing"
    )
