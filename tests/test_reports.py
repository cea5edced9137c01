"""Public reports on cars that are not in the catalog. Each file's first line gives the right kinds of cause."""

import re
from dataclasses import replace

import pytest
from conftest import words_in
from reports import played

import fanwright
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations.inspection import Plug
from fanwright.render.diagnosis.next_test import next_blocks


def report(shared, name):
    return fanwright.diagnose(shared / "reports" / f"{name}.toml")


def steps_from(diagnosis, count):
    """Those that it goes on to offer, to someone who skips each."""
    for _ in range(count):
        if diagnosis.next is None:
            return
        yield diagnosis
        case = diagnosis.case
        diagnosis = Diagnosis(replace(case, skipped=(*case.skipped, diagnosis.next)))


def test_none_is_misjudged_and_most_have_their_cause_in_the_top_three(shared):
    in_the_top_three = []
    for path in sorted((shared / "reports").glob("*.toml")):
        right = set(path.read_text("utf-8").splitlines()[0].removeprefix("# cause:").split())
        result = fanwright.diagnose(path).to_json()
        first, *_ = top_three = list(result["causes"])[:3]
        assert result["verdict"] != "fault" or first in right, path.name
        assert result["verdict"] != "normal" or right == {"healthy"}, path.name
        in_the_top_three.append(not right.isdisjoint(top_three))
    assert sum(in_the_top_three) >= len(in_the_top_three) - 2 >= 13


@pytest.mark.sweep
def test_the_cause_comes_first_in_sixteen_of_the_twenty_five(shared):
    firsts = []
    for path in sorted(shared.glob("*reports/*.toml")):
        right = path.read_text("utf-8").splitlines()[0].removeprefix("# cause:").split()
        firsts.append(next(iter(fanwright.diagnose(path).causes)) in right)
    assert sum(firsts) >= 16


def test_plugs_that_were_left_off_are_looked_at_first(shared):
    assert {Plug(("fan1",)), Plug(("fan2",))} <= set(report(shared, "impreza-after-a-service").next.observations)


def test_an_engine_that_went_into_the_red_is_not_cleared_to_drive(shared):
    assert report(shared, "skyline-turning-but-hot").to_json()["drive"] == "no"


def test_passing_tests_never_clear_a_fault_that_comes_and_goes(shared, write):
    text = (shared / "reports" / "miata-erratic.toml").read_text("utf-8")
    passes = ["car = { fans = 1, relays = 1 }", "key = 'on'\nfans = 'off'", "ac = true\nfans = 'fast'"]
    passes += ["coolant = 'hot'\nfans = 'fast'"] * 4
    found = fanwright.diagnose(write(text + "".join(f"\n[[seen]]\n{entry}\n" for entry in passes)))
    assert (found.verdict, found.to_json()["drive"] == "yes") == ("undecided", False)


def test_no_step_names_a_relay_or_a_computer_that_the_car_has_not_got(shared):
    told = [words_in(next_blocks(each)) for each in steps_from(report(shared, "morgan-no-relay"), 12)]
    assert len(told) > 5
    assert [text for text in told if re.search("(?i)relay|computer", text)] == []


def test_no_step_puts_the_battery_on_a_fans_electronics(shared):
    found = report(shared, "x5-fan-with-electronics")
    steps = [*(each.next for each in steps_from(found, 12)), *filter(found.offers.may_do, found.menu.steps)]
    assert len(steps) > 5
    assert [step for step in steps if step.setup.jumper or "test-light" in step.tools] == []


@pytest.mark.sweep
def test_played_through_nearly_all_end_in_their_repair_or_a_fair_referral(shared):
    outcomes = {path.stem: played(path, seed=1).outcome for path in sorted(shared.glob("*reports/*.toml"))}
    assert len(outcomes) == 25
    assert list(outcomes.values()).count("missed") <= 2, outcomes
