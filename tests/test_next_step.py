"""Which step is due, and why."""

import gc
import weakref
from dataclasses import replace

import pytest
from conftest import any_car, case_of

from fanwright.case.file import entry_in
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.findings import Findings
from fanwright.diagnosis.next_step import Reason, step_due
from fanwright.diagnosis.result import Diagnosis

STILL = {"coolant": "hot", "fans": "off"}
PLUGGED_IN = {"plug": {"fan1": "sound"}}
FAIL_SAFE = {"remove": ["coolant_sensor"]}
HAS_AC = {"ac_works": True}
MEASURED = {"key": "on", "volts": {"red": "battery.+", "black": "ground", "reads": 12.6}}
ONE_RELAY = {"fans": 1, "plug_wires": 2, "relays": 1, "resistor": False, "module": False, "thermoswitch": False}
OPEN_COIL = {
    "key": "off",
    "remove": ["fan_relay"],
    "ohms": {"red": "bench:fan_relay.85", "black": "bench:fan_relay.86", "reads": "OL"},
}
FED = [["bench:fan_relay.85", "ground"], ["bench:fan_relay.86", "battery.+"]]
NO_CLICK = {"key": "off", "remove": ["fan_relay"], "jumper": FED, "clicks": {"fan_relay": False}}
SILENT = {"ac": True, "fans": "off", "clicks": {"fan_relay": False}}
IMPOSSIBLE = {"key": "off", "volts": {"red": "fan_fuse.1", "black": "ground", "reads": "30 V"}}


def due(case):
    action = step_due(Findings(case))
    return action and (action.reason, action.step.words())


def skipping(case, *steps):
    return replace(case, skipped=tuple(entry_in(case, words, answered=False) for words in steps))


def test_nothing_is_due_once_a_fault_is_proven_or_for_a_car_that_is_out_of_scope():
    assert due(case_of("cherokee", STILL, SILENT, OPEN_COIL, NO_CLICK)) is None
    assert due(any_car({"fans": 0}, {"complaint": "hot-in-traffic"})) is None


def test_words_that_may_be_grave_are_asked_about_first_and_once():
    case = replace(any_car({}), unread=("clouds from the front",))
    assert due(case) == (Reason.UNWEIGHED, {"peak": None})
    assert due(skipping(case, {"peak": None})) == (Reason.CIRCUIT, {"car": {"fans": None}})


def test_the_fans_are_counted_once_and_never_on_a_car_that_has_its_description():
    for case in (skipping(any_car({}), {"car": {"fans": None}}), case_of("cherokee"), case_of("generic-two-relays")):
        assert due(case)[1] != {"car": {"fans": None}}


def test_a_report_that_fits_no_car_is_taken_again_unless_it_was_skipped():
    case = case_of("cherokee", IMPOSSIBLE)
    assert due(case) == (Reason.SECOND_LOOK, case.seen[0].step.words())
    assert due(replace(case, skipped=(case.seen[0].step,)))[0] is not Reason.SECOND_LOOK


def test_a_first_look_is_taken_only_where_the_case_calls_for_it():
    assert "level" in due(case_of("cherokee", {"complaint": "overheats"}, {"peak": "high"}))[1]
    assert "plug" in due(case_of("cherokee", STILL))[1]
    blown = {"key": "off", "fuses": "blown"}
    assert due(case_of("cherokee", STILL, blown))[1]["blown"] == {"fan_fuse": None, "coil_fuse": None}
    assert "codes" in due(case_of("cherokee", {"complaint": "noisy"}, tools=frozenset({"scan-tool"})))[1]
    assert due(case_of("cherokee", {"complaint": "noisy"}))[0] is Reason.INFORMATION


def test_the_coolants_level_is_seen_before_any_warm_up():
    case, asked = case_of("cherokee", {"complaint": "slow-to-warm"}), []
    while (step := step_due(Findings(case)).step).setup.coolant == "cold":
        asked += step.words()
        case = case.with_entries([step])
    assert "level" in asked


def test_a_repair_is_checked_until_it_is_confirmed():
    case = case_of("cherokee", STILL, HAS_AC, {"level": "full"}, {"repaired": "fan_relay"}, tools=frozenset())
    while action := step_due(Findings(case)):
        assert action.reason is Reason.REPAIR_CHECK
        is_called = action.step.setup.coolant != "cold" or action.step.setup.remove or action.step.setup.ac
        case = case.with_entry(action.step.answered("fast" if is_called else "off"))
    assert (Findings(case).is_repaired, len(case.seen) > 3) == (True, True)


def test_a_check_that_would_power_damage_is_left_out():
    case = case_of("cherokee", STILL, {"repaired": "fan_relay"}, {"plug": {"main_fan": "melted"}})
    safe = [step for step in Findings(case).repair_check.due if step.setup.key != "running"]
    found = Findings(replace(case, skipped=tuple(safe)))
    assert any(step.setup.coolant != "cold" for step in found.repair_check.left_out)
    assert (found.repair_check.due, found.is_repaired) == ([], False)


def test_a_check_that_was_partly_answered_is_not_asked_again():
    case = case_of("caravan", STILL, {"repaired": "fan_relay"})
    check = step_due(Findings(case)).step
    found = Findings(case.with_entries(check.partly_answered({check.observations[0]: "off"})))
    assert (check in found.repair_check.left_out, step_due(found).step != check) == (True, True)


def test_a_car_that_is_surely_healthy_is_left_alone():
    runs = [
        {"coolant": "hot", "fans": "fast"},
        {"fans": "off"},
        {"ac": True, "fans": "fast"},
        {"key": "off", "fans": "off"},
    ]
    cools = [{"peak": "usual"}, {"key": "off", "level": "full"}, {"ac": True, "air": {"main_fan": "good"}}]
    cools += [{"key": "off", "coolant": "60 °C", "upper_hose": "cold"}, {"coolant": "104 °C", "heater": "hot"}]
    case = case_of("cherokee", {"repaired": "fan_relay"}, *runs, *cools, MEASURED)
    checks = Findings(case).repair_check.due
    found = Findings(replace(case, skipped=tuple(checks)))
    assert (found.belief.healthy > 0.97, found.is_repaired, step_due(found)) == (True, False, None)


def test_the_circuit_is_asked_about_only_while_the_fault_is_likely_to_be_in_it():
    assert due(any_car({"fans": 1}, STILL, PLUGGED_IN, HAS_AC, {"ac": True, "fans": "off"}))[0] is Reason.CIRCUIT
    assert due(any_car({"fans": 1}, {"complaint": "slow-to-warm"}, {"level": "full"}))[0] is Reason.INFORMATION


def test_a_question_about_the_circuit_waits_for_a_test_that_tells_more():
    """One look at the parked car bears out a fan that runs with the key out, whatever its circuit."""
    unseen = {sight: value for sight, value in ONE_RELAY.items() if sight != "module"}
    assert due(any_car(unseen, {"complaint": "runs-key-off"}))[0] is Reason.INFORMATION


def test_a_fans_plug_is_asked_about_before_it_is_fed_however_sure_the_circuit_is():
    found = Findings(any_car({"fans": 1, "relays": 1}, STILL))
    fed = next(step for step in found.menu.steps if step.setup.jumper and "fan1" in step.setup.remove)
    assert [step.words() for step in found.sights.needed_for(fed)] == [{"car": {"plug_wires": None}}]


def test_the_fans_are_counted_even_between_two_circuits():
    case = any_car({})
    two = [system for system in case.systems if system.reference in ("generic-one-relay", "generic-two-relays")]
    assert due(replace(case, system=two[0], others=(two[1],))) == (Reason.CIRCUIT, {"car": {"fans": None}})


def test_the_lid_is_read_before_the_owner_is_sent_to_a_relay():
    unseen = {sight: value for sight, value in ONE_RELAY.items() if sight != "relays"}
    felt = [FAIL_SAFE | {"fans": "off", "clicks": {"relay1": False}}, {"ac": True, "fans": "off"}]
    case = any_car(unseen, STILL, PLUGGED_IN, *felt, year=1995)
    assert due(case) == (Reason.CIRCUIT, {"car": {"relays": None}})
    assert Diagnosis(case).action.do is Do.TEST
    assert "relay1" in str(Diagnosis(skipping(case, {"car": {"relays": None}})).to_answer)


def test_which_side_a_module_switches_is_tested_before_a_ground_wire_is_blamed():
    ground = {"key": "off", "remove": ["fan1"], "ohms": {"red": "fan1.-", "black": "ground", "reads": "OL"}}
    floats = FAIL_SAFE | {"fans": "off", "volts": {"red": "fan1.-", "black": "ground", "reads": 14}}
    lit = FAIL_SAFE | {"light": {"probe": "fan1.-", "clip": "ground", "lit": True}}
    case = case_of("generic-solid-state", STILL, PLUGGED_IN, ground, floats, lit, {"ac": True, "fans": "off"})
    reason, words = due(case)
    assert (reason, words["ohms"]) == (Reason.WIRING, {"red": "fan1.-", "black": "module.output", "reads": None})
    apart, joined = (
        Findings(case.with_entry(step_due(Findings(case)).step.answered(ohms))) for ohms in (float("inf"), 0.1)
    )
    assert (apart.named, joined.named) == (("wire:fan1_ground",), ())
    assert due(case_of("generic-solid-state", STILL, PLUGGED_IN, HAS_AC))[0] is Reason.INFORMATION


LOST = [
    {"key": "off", "remove": ["relay1"], "fans": "fast"},
    {"key": "on", "remove": ["relay1"], "fans": "off"},
    {"key": "off", "fans": "slow"},
    {"key": "on", "fans": "off", "clicks": {"relay1": True}},
    {"key": "off", "ohms": {"red": "fan1.-", "black": "ground", "reads": 40}},
]


def test_where_no_circuit_fits_each_part_gets_its_fullest_test_by_itself_and_once():
    case, asked = any_car(ONE_RELAY, *LOST), []
    while action := step_due(Findings(case)):
        assert action.reason is Reason.PART_ALONE
        assert all(each.stands_alone(action.step.setup) for each in action.step.observations)
        asked.append(action.step.words())
        sound = {"fans": "fast", "clicks": True, "ohms": 3000.0 if "sensor" in str(asked[-1]) else 0.1}
        case = case.with_entry(action.step.answered(*(sound[each.key] for each in action.step.observations)))
    by_part = {words["remove"][0]: set(words) & {"fans", "clicks", "ohms"} for words in asked}
    assert len(asked) == len(by_part)
    assert (by_part["fan1"], by_part["relay1"]) == ({"fans"}, {"clicks", "ohms"})
    assert by_part.keys() == {"fan1", "relay1", "coolant_sensor"}


def test_each_part_is_tested_by_itself_in_the_order_of_its_chance_and_never_by_a_look_alone():
    found = Findings(any_car(ONE_RELAY, *LOST))
    likeliest = next(group for group in found.belief.presence if group in ("fan1", "relay1", "coolant_sensor"))
    assert step_due(found).step.setup.remove == (likeliest,)


@pytest.mark.parametrize(("turns", "reason"), [(True, Reason.PART_ALONE), (False, Reason.INFORMATION)])
def test_a_part_that_fails_by_itself_leads_the_way_even_where_no_circuit_fits(turns, reason):
    by_hand = {"key": "off", "turns": {"fan1": turns}}, {"looks": {"fan1": "sound"}}
    second_look = {"key": "off", "fans": "off"}  # a fan that binds cannot have turned, so that is asked again first
    assert due(any_car(ONE_RELAY, *LOST, PLUGGED_IN, *by_hand, second_look))[0] is reason


def test_a_diagnosis_is_freed_as_soon_as_it_is_dropped():
    """The app seldom looks for cycles, and each belief holds some megabytes."""
    gc.disable()
    try:
        found = Findings(case_of("cherokee", STILL, MEASURED))
        assert step_due(found)
        belief = weakref.ref(found.belief)
        del found
        assert belief() is None
    finally:
        gc.enable()
