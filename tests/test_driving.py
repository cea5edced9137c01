"""Whether to drive: each reason that the manual gives, beside the nearest case that it does not apply to."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import any_car, case_of

from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.driving import Doubts, _chance_of_no_cooling, _reason_for_care
from fanwright.observations.inspection import Looks

RUNS, STILL = {"coolant": "hot", "fans": "fast"}, {"coolant": "hot", "fans": "off"}
PARKED_RUNNING = {"key": "off", "fans": "fast"}
IMPOSSIBLE = {"key": "off", "volts": {"red": "fan_fuse.1", "black": "ground", "reads": "30 V"}}
REPAIRED = {"repaired": "fan_relay"}
BOUND = {"key": "off", "turns": {"pusher_fan": False}}
ONE_OF_TWO = {"coolant": "hot", "fans": {"puller_fan": "fast", "pusher_fan": "off"}}


def dead(fan):
    leads = [[f"bench:{fan}.-", "ground"], [f"bench:{fan}.+", "battery.+"]]
    return {"key": "off", "remove": [fan], "jumper": leads, "fans": {fan: "off"}}


def driving(name, *entries, **settings):
    return Diagnosis(case_of(name, *entries, **settings)).driving


@pytest.mark.parametrize(
    ("name", "entries", "drive", "why"),
    [
        ("cherokee", [], "unknown", ""),
        ("cherokee", [{"car": {"fans": 1}}], "unknown", ""),
        ("cherokee", [RUNS], "yes", "Nothing seen says not to drive it"),
        ("cherokee", [RUNS, {"peak": "red"}], "no", "yet to be explained"),
        ("cherokee", [STILL, dead("main_fan"), {"peak": "red"}, {"repaired": "main_fan"}], "no", "until the repair is"),
        ("cherokee", [RUNS, {"key": "off", "level": "low"}], "no", "Do not drive it yet"),
        ("cherokee", [{"peak": "115 °C"}], "no", "its fans have not been tested"),
        ("cherokee", [{"peak": "115 °C"}, RUNS | {"recalled": True}], "no", "its fans have not been tested"),
        ("cherokee", [{"peak": "115 °C", "logged": True}, RUNS | {"logged": True}], "with-care", "it has run hot"),
        ("cherokee", [{"key": "off", "turns": {"main_fan": False}}], "no", "no fan turns freely"),
        # A loose blade binds too, and may burst: only a look tells it from a seized motor.
        ("trans-sport", [ONE_OF_TWO, BOUND], "no", "may get no cooling"),
        ("trans-sport", [ONE_OF_TWO, BOUND, {"looks": {"pusher_fan": "sound"}}], "with-care", "may be reduced"),
        ("cherokee", [STILL], "no", "may get no cooling. To move it"),
        ("cherokee", [STILL | {"logged": True}], "with-care", "may be reduced"),
        ("cherokee", [STILL | {"logged": True}, {"key": "off", "level": "full"}], "no", "may get no cooling"),
        ("cherokee", [RUNS, IMPOSSIBLE], "no", "may get no cooling"),
        ("cherokee", [RUNS | {"logged": True}, IMPOSSIBLE | {"logged": True}], "with-care", "cannot explain"),
        ("trans-sport", [ONE_OF_TWO], "with-care", "cooling may be reduced"),
        ("trans-sport", [dead("pusher_fan")], "with-care", "cooling may be reduced"),
        ("trans-sport", [dead("pusher_fan"), {"fans": "off"}], "no", "may get no cooling"),
        ("trans-sport", [dead("pusher_fan"), {"fans": "off"}, ONE_OF_TWO], "with-care", "cooling may be reduced"),
        ("cherokee", [STILL, {"coolant": "warm", "turns": {"main_fan": False}}, REPAIRED], "no", "no fan turns freely"),
        ("cherokee", [STILL, {"looks": {"main_fan": "broken"}}, REPAIRED], "no", "no fan is fit to run"),
        ("cherokee", [STILL, {"key": "off", "level": "low"}, REPAIRED], "no", "coolant"),
        ("cherokee", [STILL, {"level": "low"}, REPAIRED, {"key": "off", "level": "full"}], "with-care", "not proven"),
        ("cherokee", [STILL, REPAIRED], "with-care", "the repair is not proven"),
        ("trans-sport", [{"complaint": "sometimes", "fan": "pusher_fan"}, RUNS], "with-care", "it may fail again"),
        ("cherokee", [RUNS, {"codes": ["P1999"]}], "with-care", "we have not weighed P1999"),
        ("cherokee", [{"key": "on", "scan_coolant": "140 °C", "fans": "fast"}], "with-care", "cannot tell how hot"),
    ],
)
def test_each_reason_to_stop_or_take_care(name, entries, drive, why):
    found = driving(name, *entries)
    assert (found.drive, why in found.terms) == (drive, True), found


def test_one_broken_fan_of_two_leaves_one_that_is_fit_to_run():
    assert "no fan is fit" not in driving("trans-sport", ONE_OF_TWO, {"looks": {"pusher_fan": "broken"}}).terms


def test_words_that_were_not_understood_call_for_care_and_those_of_heat_for_a_stop():
    assert driving("cherokee", RUNS, unread=("it goes plink",)).drive == "with-care"
    assert driving("cherokee", RUNS, unread=("clouds of steam",)).drive == "no"


def test_of_several_words_of_heat_one_is_quoted():
    terms = driving("cherokee", RUNS, unread=("clouds of steam", "it boiled over")).terms
    assert ("steam" in terms, "boiled" in terms) == (True, False)


@pytest.mark.parametrize(("healthy", "fits", "why"), [(0.8, True, False), (0.8, False, True), (0.3, True, True)])
def test_weak_cooling_calls_for_care_unless_the_car_is_likely_healthy_and_every_report_fits_that(healthy, fits, why):
    symptoms = SimpleNamespace(weak_cooling=0.15, no_cooling=0.0)
    belief = SimpleNamespace(healthy=healthy, fits_a_healthy_car=fits, symptoms=symptoms, chance=float)
    assert bool(_reason_for_care(case_of("cherokee"), belief, Doubts(None, False, False))) == why


def test_a_confirmed_repair_of_what_overheated_it_clears_it():
    case = case_of("cherokee", STILL, dead("main_fan"), {"peak": "red"}, {"repaired": "main_fan"}, tools=frozenset())
    for step in Diagnosis(case).repair_check.due:
        is_called = step.setup.coolant != "cold" or step.setup.remove or step.setup.ac
        case = case.with_entry(step.answered("sound" if step.observes(Looks) else "fast" if is_called else "off"))
    assert Diagnosis(case).driving.drive == "yes"


@pytest.mark.parametrize(("complaint", "drive"), [("hot-in-traffic", "no"), ("noisy", "unknown")])
def test_a_car_that_is_out_of_scope_is_stopped_only_by_what_was_reported(complaint, drive):
    assert Diagnosis(any_car({"fans": 0}, {"complaint": complaint})).driving.drive == drive


def test_a_complaint_of_heat_alone_does_not_stop_a_car_whose_fan_was_seen_to_run():
    assert driving("cherokee", {"complaint": "hot-in-traffic"}, RUNS | {"recalled": True}).terms.count("tested") == 0


@pytest.mark.parametrize(
    ("entries", "is_warned"),
    [
        ([PARKED_RUNNING], True),
        ([{"complaint": "runs-key-off"}], True),
        (
            [PARKED_RUNNING, *[{"key": "off", "fans": "off"}, {"key": "on", "fans": "off"}, RUNS, {"fans": "off"}] * 2],
            False,
        ),
        ([{"key": "on", "fans": "fast"}], False),
        ([{"key": "on", "fans": "fast"}, {"key_off_for": "10 s", "fans": "fast"}], False),
        ([{"key": "on", "fans": "fast"}, dead("main_fan") | {"fans": "fast"}], False),
    ],
)
def test_only_a_fan_that_ran_by_itself_with_the_key_out_drains_the_battery(entries, is_warned):
    assert ("pull its fuse when you park" in driving("cherokee", *entries).terms) == is_warned


WITH_AC = {"ac": True, "fans": "fast"}


@pytest.mark.parametrize(
    ("entries", "ac"),
    [
        ([STILL], "off"),
        ([STILL, WITH_AC], "on"),
        ([{"complaint": "only-with-ac"}], "on"),
        ([STILL, WITH_AC | {"fans": "off"}], "off"),
        ([STILL, {"remove": "coolant_sensor"} | WITH_AC], "off"),
        ([STILL, {"swap": ["fan_fuse", "coil_fuse"]} | WITH_AC], "off"),
        ([STILL, {"jumper": ["main_fan.-", "ground"]} | WITH_AC], "off"),
        ([STILL, {"fans": "fast"}], "off"),
        ([STILL, RUNS, WITH_AC, {"complaint": "sometimes"}], "off"),
        ([{"fans": "off"}, WITH_AC, {"complaint": "sometimes"}], "off"),
    ],
)
def test_the_ac_stays_on_only_where_it_is_all_that_starts_a_fan(entries, ac):
    assert f"keep the A/C {ac}" in driving("cherokee", *entries).terms


def test_the_limit_that_is_given_is_the_cases_own():
    assert "passes 105 °C," in Diagnosis(replace(case_of("cherokee", RUNS), stop_at=105.2)).driving.terms


def test_fans_that_stood_while_cold_stop_nobody_if_none_is_likely_to_be_dead():
    assert driving("trans-sport", {"fans": "off"}, {"peak": "usual"}).drive != "no"


@pytest.mark.parametrize(("healthy", "chance"), [(0.9, 0.02), (0.1, 0.05)])
def test_of_a_car_that_is_likely_healthy_only_the_circuits_lack_of_cooling_counts(healthy, chance):
    """Three samples: no cooling from the circuit, none from a cause outside it, and a healthy one."""
    belief = SimpleNamespace(
        healthy=healthy,
        having=lambda test: np.array([test(SimpleNamespace(is_in_the_circuit=each)) for each in (True, False, False)]),
        symptoms=SimpleNamespace(no_cooling=np.array([1.0, 1.0, 0.0])),
        chance=lambda by_sample: by_sample @ [0.02, 0.03, 0.95],
    )
    assert _chance_of_no_cooling(belief) == pytest.approx(chance)
