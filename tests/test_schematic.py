import random
import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from conftest import sampled
from serving import chromium

import fanwright
from fanwright.generic.starters import STARTERS, starter
from fanwright.loading.loader import load_text
from fanwright.render.schematic.routing import drawing_of
from fanwright.render.schematic.svg import schematic
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle


def with_hints(name):
    """Hints at random, some of them twice over: far worse than anyone would write."""
    dice = random.Random(name)
    return re.sub(r"\{ kind", lambda _: f"{{ at = [{dice.randrange(5)}, {dice.randrange(1, 5)}], kind", starter(name))


TEXTS = {name: starter(name) for name in (*fanwright.catalog(), *STARTERS)}
TEXTS |= {f"{name} with hints": with_hints(name) for name in ("trans-sport", "lf1", "prizm", "two-speed")}
CROWDED = ("golf", "electronic-fan")  # long terminal names beside live ones
OVERLAPS = """() => {
  const boxes = [...document.querySelectorAll('text')].map((text) => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 1.5 < b.bottom && b.top + 1.5 < a.bottom;
  return boxes.flatMap(([x, a], i) => boxes.slice(0, i).filter(([, b]) => meet(a, b)).map(([y]) => [x, y]));
}"""


def cells(run):
    found = [run.corners[0]]
    for (x0, y0), (x1, y1) in pairwise(run.corners):
        assert x0 == x1 or y0 == y1, "not a right angle"
        length = abs(x1 - x0) + abs(y1 - y0)
        found += [(x0 + (x1 - x0) * n // length, y0 + (y1 - y0) * n // length) for n in range(1, length + 1)]
    return found


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


@pytest.mark.parametrize("name", [*sampled([name for name in TEXTS if name not in CROWDED], 7), *CROWDED])
def test_geometry(name, page):
    system = load_text(TEXTS[name], name)
    drawing = drawing_of(system)
    boxes = [shape.box for shape in drawing.shapes]
    assert not any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(boxes, 2))
    owners = {}
    for run in drawing.runs:
        assert not any(x0 < x < x1 and y0 < y < y1 for x, y in cells(run) for x0, y0, x1, y1 in boxes), run.wire.name
        assert all(owners.setdefault(frozenset(step), run.wire) is run.wire for step in pairwise(cells(run)))
        assert not {cell for wire, cell in drawing.junctions if wire is not run.wire} & set(cells(run))
    for wire in (wire for wire in system.wires.values() if name != "pi" or "sensor" not in str(wire.points)):
        terminals = {shape.at(port) for shape in drawing.shapes for port in shape.ports if port.wire is wire}
        ends = [end for run in drawing.runs if run.wire is wire for end in (run.corners[0], run.corners[-1])]
        assert {end for end in ends if ends.count(end) == 1} == terminals
        assert (len(terminals), len(set(ends))) == (len(wire.points), len(ends) // 2 + 1)  # one tree, with no loop
    for settled in (None, settle(system, Setup(coolant="hot"))):
        page.set_content(schematic(system, settled))
        assert page.evaluate(OVERLAPS) == []


def test_hints_set_the_order():
    text = (
        starter("two-staged")
        .replace("fan1 = { kind", "fan1 = { at = [2, 4], kind")
        .replace("fan2 = { kind", "fan2 = { at = [1, 4], kind")
    )
    fans = {shape.part.name: shape for shape in drawing_of(load_text(text, "hinted")).shapes if shape.symbol == "motor"}
    assert (fans["fan2"].x < fans["fan1"].x, fans["fan2"].y) == (True, fans["fan1"].y)


def test_export_takes_a_setup_and_is_well_formed(cli):
    words = "".join(ElementTree.fromstring(cli("export", "deville", "--to", "svg", "--ac").out).itertext())
    assert words.count("6.9 V, 4.8 A") == 2
