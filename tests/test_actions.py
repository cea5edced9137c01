"""What to do: a test, a try, a repair, nothing or a workshop. Odds and prices here are worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import any_car, case_of, words_in

import fanwright
from fanwright.case.file import case_text, read_case
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.dialogue import Screen
from fanwright.diagnosis.endings import cost_by_count_of_tries
from fanwright.diagnosis.result import Diagnosis
from fanwright.errors import FanwrightError
from fanwright.loading.loader import generic
from fanwright.observations.senses import Air, Fans
from fanwright.parts.kind import CauseKind
from fanwright.render.setups import seen_table
from fanwright.system.outside_faults import every_fault
from fanwright.system.repairs import job_for, jobs

STILL, NEVER = {"coolant": "hot", "fans": "off"}, {"complaint": "never-runs", "recalled": True}
RUNS_PARKED = [{"complaint": "runs-key-off"}, {"key": "off", "fans": "fast"}]
FEED = [["bench:main_fan.+", "battery.+"], ["bench:main_fan.-", "ground"]]
DEAD_WHEN_FED = {"key": "off", "remove": ["main_fan"], "jumper": FEED, "fans": "off"}
OPEN_MOTOR = {
    "key": "off",
    "remove": ["main_fan"],
    "ohms": {"red": "bench:main_fan.+", "black": "bench:main_fan.-", "reads": "OL"},
}


def answered(case, answer):
    screen = Screen(case)
    return screen.answered(dict.fromkeys(screen.step.observations, answer) if answer else {})


def skipping_all(case):
    """Each diagnosis on the way, for someone who does nothing that is asked."""
    while True:
        yield (screen := Screen(case)).diagnosis
        if not screen.step:
            return
        case = screen.answered({})


def test_the_cost_of_trying_a_relay_and_then_a_sensor_and_then_giving_up():
    """Even odds on a $12 relay, 20 % on a $50 sensor, and 10 % that nothing is wrong."""
    costs = cost_by_count_of_tries(np.array([[0.2, 0.5]]), np.array([50.0, 12.0]), np.ones(1), np.array([0.9]), np.inf)
    assert costs[0] == pytest.approx([150, 0.5 * 12 + 0.5 * 150, 0.5 * 12 + 0.3 * 50 + 0.3 * 150])
    left = cost_by_count_of_tries(np.array([[0.05]]), np.array([12.0]), np.ones(1), np.array([0.1]), 400)
    assert left[0] == pytest.approx([0.1 * 400, 0.95 * 12 + 0.05 * 400])


def test_a_cheap_relay_is_tried_unproven_and_is_called_a_try():
    result = Diagnosis(case_of("cherokee", *RUNS_PARKED)).to_json()
    action = result["action"]
    assert (result["verdict"], action["do"], action["what"], action["parts"]) == (
        "undecided",
        "try",
        "relay",
        ["fan_relay"],
    )
    assert action["chance"] == pytest.approx(result["causes"]["relay"], abs=0.02)
    assert action["price_usd"][0] <= 12 <= action["price_usd"][1]
    assert result["next"]


def test_a_try_in_vain_is_evidence_and_what_was_seen_before_it_still_counts():
    case = case_of("cherokee", *RUNS_PARKED)
    before, after = Diagnosis(case), Diagnosis(answered(case, "same"))
    odds = [found.causes["relay"] / found.causes["wiring"] for found in (before, after)]
    assert odds[1] < odds[0] / 20
    assert (after.chance_healthy < 0.2, after.repair_check) == (True, None)
    assert all(found.to_json()["action"]["job"] != "relay" for found in skipping_all(after.case))


def test_a_try_that_cures_it_is_a_repair_to_check_and_outlasts_saving():
    case = answered(case_of("cherokee", *RUNS_PARKED), "cured")
    assert Diagnosis(case).to_json()["repair"]["status"] == "checking"
    assert read_case(case_text(case, "cherokee"), "case", fanwright.load).seen == case.seen
    by_hand = case_of("cherokee", {"tried": {"job": "Relay", "parts": "fan_relay", "result": "Cured"}})
    assert by_hand.seen[0].repaired == ("fan_relay",)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"job": "relay", "result": "same"}, "'parts' is missing"),
        ({"job": "rely", "parts": ["fan_relay"], "result": "same"}, "unknown job.*relay"),
        ({"job": "relay", "parts": ["relay9"], "result": "same"}, "unknown part or wire"),
        ("fan_relay", "write it as a table"),
    ],
)
def test_a_try_that_is_badly_written_says_how(written, message):
    with pytest.raises(FanwrightError, match=message):
        case_of("cherokee", {"tried": written})


def test_a_try_that_is_declined_gives_way_to_the_test_and_is_no_evidence():
    before = Diagnosis(case_of("cherokee", *RUNS_PARKED))
    after = Diagnosis(answered(before.case, None))
    assert (after.action.do, after.next, after.causes) == (Do.TEST, before.next, before.causes)


def test_a_dear_part_is_proven_before_it_is_bought():
    likely = Diagnosis(case_of("cherokee", NEVER, STILL, DEAD_WHEN_FED))
    assert (likely.causes["motor"] > 0.7, likely.action.do) == (True, Do.TEST)
    proven = Diagnosis(case_of("cherokee", NEVER, STILL, DEAD_WHEN_FED, OPEN_MOTOR)).to_json()
    assert (proven["verdict"], proven["action"]["do"], proven["action"]["what"]) == ("fault", "repair", "motor")


@pytest.mark.parametrize("tools", [frozenset(), frozenset({"meter", "jumper"})])
@pytest.mark.parametrize("complaint", ["never-runs", "overheats", "always-runs"])
def test_whoever_can_do_nothing_still_ends_with_an_action_and_no_dear_guess(complaint, tools):
    *on_the_way, last = skipping_all(any_car({"fans": 1}, {"complaint": complaint, "recalled": True}, tools=tools))
    action = last.to_json()["action"]
    assert (action["do"], bool(action["what"]), action["price_usd"][0] <= 150 <= action["price_usd"][1]) == (
        "workshop",
        True,
        True,
    )
    assert all(found.action.fix.job.price_usd[1] < 100 for found in on_the_way if found.action.fix)


def test_one_cheap_tool_is_named_only_to_someone_who_lacks_it_and_it_opens_a_test():
    *_, last = skipping_all(case_of("cherokee", NEVER, STILL, tools=frozenset()))
    tool = last.to_json()["action"]["tool"]
    assert (tool["name"] in ("meter", "jumper"), tool["price_usd"][1] <= 25) == (True, True)
    assert tool["name"] in Diagnosis(replace(last.case, tools=frozenset({tool["name"]}))).next.tools
    *_, last = skipping_all(case_of("cherokee", NEVER, STILL, tools=frozenset({"meter", "jumper", "scan-tool"})))
    assert last.tool is None


@pytest.mark.parametrize("grave", [{"peak": "red"}, {"level": "low"}, {"smoke": True}, {"codes": ["P1299"]}])
def test_nothing_is_never_the_action_while_something_grave_stands(grave):
    sound = [{"coolant": "hot", "fans": "fast"}, {"fans": "off"}, {"ac": True, "fans": "fast"}]
    assert list(skipping_all(case_of("cherokee", *sound)))[-1].action.do is Do.NOTHING
    assert Do.NOTHING not in [found.action.do for found in skipping_all(case_of("cherokee", *sound, grave))]


def test_damage_is_put_right_and_then_no_longer_holds_up_the_tests():
    case = case_of("cherokee", NEVER, {"plug": {"main_fan": "melted"}})
    assert Diagnosis(case).to_json()["action"]["do"] == "repair"
    after = Diagnosis(answered(case, "same"))
    assert ("melted" in after.driving.terms, after.fixes.of_damage) == (False, [])


def test_a_new_part_is_not_tried_again():
    found = skipping_all(case_of("cherokee", *RUNS_PARKED, replaced=("fan_relay",)))
    assert "relay" not in [each.to_json()["action"]["job"] for each in found]


def test_no_paper_is_held_before_a_fan_that_stands_still():
    still = [
        {"complaint": "hot-in-traffic"},
        {"ac": True, "fans": "off"},
        {"remove": ["coolant_sensor"], "fans": "off"},
    ]
    offers = Diagnosis(case_of("cherokee", *still)).offers
    papers = [step for step in offers.menu.steps if step.observes(Air)]
    assert (bool(papers), any(map(offers.includes, papers))) == (True, False)


def test_a_warm_up_is_not_asked_for_where_no_answer_would_change_the_action():
    """The fans stand when hot, and run with the switch bridged. Whatever a second warm-up showed, it would be tried."""
    bridged = {"key": "on", "remove": ["switch_a"], "jumper": [["switch_a.1", "switch_a.2"]], "fans": "fast"}
    seen = [{"level": "full"}, {"ac": True, "fans": "fast"}, {"coolant": "103 °C", "fans": "off"}, bridged]
    found = Diagnosis(case_of("prelude", {"complaint": "hot-in-traffic"}, *seen, {"plug": {"radiator_fan": "sound"}}))
    warm_ups = [step for step in found.menu.steps if step.setup.coolant != "cold" and step.observes(Fans)]
    assert (bool(warm_ups), any(map(found.planner.may_change_the_action, warm_ups))) == (True, False)
    assert found.to_json()["action"]["what"] == "thermoswitch"


@pytest.mark.parametrize("complaint", ["never-runs", "hot-in-traffic", "weak-ac-at-rest"])
@pytest.mark.parametrize("fans", [1, 2])
def test_it_does_not_start_by_unplugging_the_sensor_or_warming_up(fans, complaint):
    found = skipping_all(any_car({"fans": fans}, {"complaint": complaint, "recalled": True}, {"ac_works": True}))
    first = next(each.next for each in found if not each.next.is_a_question)
    assert (first.setup.coolant, "coolant_sensor" in first.setup.remove) == ("cold", False)


def test_every_fault_has_a_job_of_its_own_kind_and_every_job_mends_something():
    faults = [fault for name in (*fanwright.catalog(), *generic()) for fault in every_fault(fanwright.load(name))]
    assert {job_for(fault).name for fault in faults} == set(jobs())
    assert {job.cause for job in jobs().values()} == set(CauseKind)
    for job in (plain.worded_for(each) for plain in jobs().values() for each in ("", *plain.rewordings)):
        assert (job.price_usd[0] <= job.price_usd[1], bool(job.steps) != job.needs_a_workshop) == (True, True), job.name


@pytest.mark.parametrize(
    "work",
    [{"repaired": ["wire:fan3_return"]}, {"tried": {"job": "wire", "parts": ["wire:fan3_return"], "result": "same"}}],
)
def test_work_on_a_wire_that_has_its_name_only_as_the_owner_numbers_the_fans_is_saved_and_told(work):
    case = read_case(case_text(any_car({"fans": 3}, work), ""), "case", fanwright.load)
    assert "third fan" in words_in([seen_table(case)])
