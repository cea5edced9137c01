"""What beginners say and do that a careful owner would not."""

import pytest
from conftest import case_of, told, words_in

import fanwright
from fanwright import units
from fanwright.case import file
from fanwright.case.entry import read_entry
from fanwright.diagnosis.opening import Opening, with_units
from fanwright.diagnosis.result import Diagnosis
from fanwright.errors import FanwrightError
from fanwright.observations.instruments import Ohms
from fanwright.render.diagnosis.report import diagnosis_blocks
from fanwright.render.diagnosis.step import instructions
from fanwright.render.diagnosis.workshop_page import report_blocks

CHEROKEE = fanwright.load("cherokee")


def said(text, **answers):
    return Opening(CHEROKEE, answers=with_units({"complaint": text, "understood": "yes", **answers})).case.seen


@pytest.mark.parametrize("text", ["the fan never stops and the wires are smoking", "burning smell from the fan's plug"])
def test_smoke_from_the_wiring_forbids_driving(text):
    assert "may start a fire" in told(file.Case(CHEROKEE, seen=tuple(said(text))))


def test_what_is_denied_is_no_complaint():
    assert [entry.answers for entry in said("fan is not noisy, it just never spins")] == [("never-runs",)]


def test_a_figure_that_may_be_in_the_other_unit_or_may_mean_no_connection_is_queried():
    with units.preferring(True), pytest.raises(FanwrightError, match="95 C if you mean Celsius"):
        said("normal", starts="95")
    with pytest.raises(FanwrightError, match="lone 1"):
        Ohms.scale.read_typed("1")
    assert Ohms.scale.read_typed("1.0") == 1


def test_pins_go_in_before_the_engine_is_started():
    step = read_entry(CHEROKEE, {"volts": {"red": "main_fan.+", "black": "ground", "reads": None}}, answered=False)
    steps = " ".join(instructions(case_of(CHEROKEE), step))
    assert steps.index("slide a pin in") < steps.index("Start the engine")


def test_a_verdict_says_to_refit_what_was_moved_and_its_report_what_to_buy():
    ohms = {"red": "bench:fan_relay.86", "black": "bench:fan_relay.85", "reads": "OL"}
    loose = {"key": "off", "remove": ["fan_relay"], "ohms": ohms}
    fed = [["bench:fan_relay.85", "ground"], ["bench:fan_relay.86", "battery.+"]]
    silent = {"key": "off", "remove": ["fan_relay"], "jumper": fed, "clicks": {"fan_relay": False}}
    found = Diagnosis(case_of(CHEROKEE, {"coolant": "hot", "fans": "off"}, loose, silent))
    assert found.named == ("fan_relay",)
    assert "put back what the last test moved" in words_in(diagnosis_blocks(found))
    assert "At the parts counter: a cooling fan relay with the same pins" in words_in(report_blocks(found))
    assert "parts counter" not in words_in(report_blocks(Diagnosis(case_of(CHEROKEE, {"complaint": "never-runs"}))))


def test_undo_takes_back_an_answer_with_the_looks_that_it_left_out_and_leaves_the_complaint():
    opened = file.case_text(file.Case(CHEROKEE, seen=tuple(said("never-runs", hottest="high"))), "cherokee")
    walk = read_entry(CHEROKEE, {"key": "off", "level": None, "fuses": None}, answered=False)
    skipped = file.with_answer(opened, [walk])
    answered = file.with_answer(skipped, walk.partly_answered({walk.observations[0]: "full"}))
    assert answered.count("[[") == 5
    assert (file.without_last(answered), file.without_last(skipped)) == (skipped, opened)
    with pytest.raises(FanwrightError, match="no answer to undo"):
        file.without_last(opened)
