"""What the owner reads: a card worded by the failure, one test a screen, and each warning once."""

import re

import numpy as np
import pytest
from conftest import case_of, words_in
from interviews import KITS
from mending import Mending
from owners import Owner

import fanwright
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.steps import Hazard
from fanwright.render.diagnosis.ending import ending_blocks
from fanwright.system.faults import faults_named
from fanwright.system.outside_faults import outside_faults

RUNS_PARKED = 'system = "cherokee"\n[[seen]]\ncomplaint = "runs-key-off"\n[[seen]]\nkey = "off"\nfans = "fast"\n'


def last_card(fault, complaint):
    system = fanwright.load("generic-one-relay")
    car = HiddenCar(system, faults_named(system, [fault], outside_faults(system)), np.random.default_rng(2))
    case = case_of(system, {"complaint": complaint, "recalled": True}, tools=KITS["meter"])
    last = Mending(Owner(car, None), case).follow()
    assert car.faults == []
    return words_in(ending_blocks(last))


@pytest.mark.parametrize(
    ("fault", "complaint", "words"),
    [
        ("fan1:reversed", "hot-in-traffic", "wap the two thick wires at the fan's plug.*no new fan"),
        ("fan1:unplugged", "never-runs", "ush the fan's plug home.*parts cost nothing"),
        ("fan1.-:corroded", "no-high-speed", "lean the terminals of the wire from the fan"),
        ("relay1:melted", "never-runs", "it a good relay in place of the fan relay.*borrow"),
        ("coolant:air", "needle-swings", "bleed the air"),
        ("fan1:open", "never-runs", "eplace the motor of the fan.*shroud.*radiator fan motor|motor of the fan.*shroud"),
    ],
)
def test_a_card_is_worded_by_the_failure_and_marks_its_figures_as_estimates(fault, complaint, words):
    card = last_card(fault, complaint)
    assert re.search(words, card, re.I)
    assert re.search(r"By our estimate parts cost .*, and it takes about \d+ min", card)


def test_a_card_says_where_what_to_ask_for_how_what_killed_it_and_how_to_tell():
    found = Diagnosis(case_of("cherokee", {"complaint": "runs-key-off"}, {"key": "off", "fans": "fast"}))
    card = words_in(ending_blocks(found))
    for words in (
        "Try this first",
        "not a proven fault",
        "Ask for a cooling fan relay",
        "plastic cube",
        "rock the old",
    ):
        assert words in card
    assert re.search("A dragging motor does this.*see whether it has helped. Key off.*Before, it was fast", card)


def test_at_the_terminal_a_try_is_answered_and_its_repair_is_then_checked(cli, write, typing):
    path = write(RUNS_PARKED)
    typing("1")
    said = cli("diagnose", path, "--resume").text
    assert re.search("clear of the blades.*Try this first.*Has the trouble gone.*Check 1 of", said)
    assert said.count(Hazard.BLADES.value) == 1
    assert fanwright.diagnose(path).case.seen[-1].repaired == ("fan_relay",)


def test_at_the_terminal_a_screen_is_short_warns_once_and_has_the_rest_a_word_away(cli, write, typing):
    path = write('system = "cherokee"\n[[seen]]\nrecalled = true\ncomplaint = "never-runs"\n')
    typing(*["skip"] * 6)
    ran = cli("diagnose", path, "--resume")
    tests = re.findall(r"^Next test.*?^ 1\. [^\n]*\n 2\..*?\n\n", ran.out, re.M | re.S)
    assert 0 < max(len(screen.splitlines()) for screen in tests) <= 24
    assert [ran.text.count(each) for each in (Hazard.BLADES.value, "Do not drive", "Suspects")] == [1, 1, 0]
    before = path.read_text("utf-8")
    typing("suspects", "schematic", "now", "why")
    said = cli("diagnose", path, "--resume").text
    assert re.search("Suspects.*The circuit is drawn in.*Never open the radiator's", said)
    assert (path.read_text("utf-8"), path.with_name(f"{path.stem}-circuit.svg").exists()) == (before, True)


def test_the_first_screen_at_the_terminal_says_what_to_do_if_it_is_overheating_now(cli, typing):
    typing("It is overheating now")
    said = cli("diagnose").text
    assert said.startswith("If it is overheating right now, pull over")
    assert re.search("switch the engine off.*heater.*Never open.*30 minutes.*towed.*What is wrong", said)
