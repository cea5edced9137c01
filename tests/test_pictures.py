"""The pictures of tests: each shows what its words say, and is fit to put in a page."""

import re
from xml.etree import ElementTree

import pytest
from conftest import sampled

import fanwright
from fanwright.case.entry import read_entry
from fanwright.case.file import TOOLS, Case
from fanwright.diagnosis.safety.steps import Hazard, gravest_first
from fanwright.diagnosis.tables.menu import steps_for
from fanwright.loading.loader import generic
from fanwright.render.diagnosis.step import illustrated
from fanwright.render.pictures.of_a_step import picture_for

CHEROKEE = fanwright.load("cherokee")


def step(**words):
    return read_entry(CHEROKEE, words, answered=False)


def pictures(system, step):
    drawn = (picture_for(system, step, each.about) for each in illustrated(Case(system), step))
    return list(filter(None, drawn))


@pytest.mark.parametrize("name", sampled([*fanwright.catalog(), *generic()], 4))
def test_every_step_on_offer_has_a_picture_that_says_what_it_shows(name):
    system = fanwright.load(name)
    for each in steps_for(system, frozenset(TOOLS), system.stop_at):
        drawn = [ElementTree.fromstring(picture.svg) for picture in pictures(system, each)]
        assert drawn or each.is_a_question, each.words()
        assert all(svg.get("aria-label") for svg in drawn)


def where_things_are(browser, picture):
    """The middle of each label, and the tip of each probe."""
    page = browser.new_page()
    page.set_content(picture.svg)
    found = page.evaluate("""() => [...document.querySelectorAll('text, circle[r="3.5"]')].map((each) => {
      const { x, y, width, height } = each.getBoundingClientRect();
      return [each.textContent || each.getAttribute('class'), [x + width / 2, y + height / 2]];
    })""")
    page.close()
    return {name: complex(*spot) for name, spot in found}


@pytest.mark.parametrize(("red", "black"), [("86", "85"), ("30", "87"), ("85", "30")])
@pytest.mark.parametrize("where", ["", "bench:"])
def test_each_probe_is_at_the_terminal_that_the_step_names(browser, where, red, black):
    leads = {"red": f"{where}fan_relay.{red}", "black": f"{where}fan_relay.{black}", "reads": None}
    *_, picture = pictures(CHEROKEE, step(key="off", remove=["fan_relay"], ohms=leads))
    at = where_things_are(browser, picture)
    nearest = [min(("30", "85", "86", "87"), key=lambda pin: abs(at[pin] - at[probe])) for probe in ("red", "black")]
    assert nearest == [red, black]
    assert (at["86"].real < at["85"].real) == bool(where)  # a relay's pins mirror its socket
    assert re.search(f"set to Ω.*{'pins of the fan relay itself' if where else 'empty socket'}", picture.svg)
    assert "may lie in another order" in picture.caption


def test_the_first_warning_is_of_the_gravest_danger_in_that_step():
    fed = step(remove=["main_fan"], jumper=[["battery.+", "bench:main_fan.+"]], fans={"main_fan": None})
    behind = {"black": "ground", "reads": None}
    steps = {
        Hazard.FED_FAN: fed,
        Hazard.HEAT: step(coolant="105 C", fans={"main_fan": None}),
        Hazard.BLADES: step(key="on", volts={"red": "main_fan.+", **behind}),
        Hazard.PINS: step(key="on", volts={"red": "coolant_sensor.signal", **behind}),
    }
    assert [gravest_first(CHEROKEE, each)[0] for each in steps.values()] == list(steps)
