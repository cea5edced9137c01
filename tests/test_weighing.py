"""What earlier entries, hysteresis and a second fault mean for later ones."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import case_of

import fanwright
from fanwright.case.entry import Entry, read_entry
from fanwright.diagnosis.explain.cautions import cautions
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.tables.costs import minutes
from fanwright.vehicle.setup import read_setup

HOT_AND_STILL = {"coolant": "hot", "fans": {"main_fan": "off"}}
BLOWN = {"key": "off", "blown": {"fan_fuse": True}}
UNPLUGGED = {"key": "on", "remove": "coolant_sensor", "fans": {"main_fan": "fast"}}
PARKED = {"key": "off", "fans": {"main_fan": "off"}}


def last_fit_to_a_sound_car(name, *entries, **settings):
    return Diagnosis(case_of(name, *entries, **settings)).belief.healthy_fits[-1]


@pytest.mark.parametrize(
    ("earlier", "fits"),
    [
        ([], False),
        ([UNPLUGGED], True),
        ([UNPLUGGED, PARKED], True),
        ([UNPLUGGED, PARKED | {"clear_codes": True}], False),
    ],
)
def test_a_code_that_a_test_has_set_is_no_fault_until_the_codes_are_cleared(earlier, fits):
    assert (last_fit_to_a_sound_car("cherokee", *earlier, {"key": "on", "codes": ["P0118"]}) > 0.5) == fits


@pytest.mark.parametrize(
    ("name", "now", "peak"),
    [
        ("trans-sport", {"coolant": "105.5 °C"}, {"cooled_from": "114 °C"}),
        ("trans-sport", {"ac": True, "ac_pressure": "1050 kPa"}, {"pressure_from": "1500 kPa"}),
    ],
)
def test_within_its_band_a_fan_runs_only_if_the_reading_has_been_higher(name, now, peak):
    entry = now | {"fans": {fanwright.load(name).fans[0]: "running"}}
    rising, falling = (last_fit_to_a_sound_car(name, e, thermometer="scan-tool") for e in (entry, entry | peak))
    assert rising < 0.3 < 0.7 < falling


def test_a_fuse_is_renewed_only_while_it_is_blown():
    def renewals_on_offer(*entries):
        diagnosis = Diagnosis(case_of("cherokee", *[{"key": "off", "turns": {"main_fan": True}}] * 2, *entries))
        return {fuse for step in diagnosis.menu.steps for fuse in step.renew if diagnosis.offers.may_do(step)}

    assert renewals_on_offer(HOT_AND_STILL) == set()
    assert renewals_on_offer(HOT_AND_STILL, BLOWN, BLOWN) == {"fan_fuse"}
    assert renewals_on_offer(HOT_AND_STILL, BLOWN, BLOWN, PARKED | {"renew": "fan_fuse"}) == set()


def test_a_fan_that_never_runs_has_no_switch_point():
    belief = Diagnosis(case_of("cherokee", {"switches": {"on": "105 °C"}})).belief
    dead_motor = belief.having(lambda fault: fault.name == "main_fan:open")
    assert belief.mean_fits(dead_motor & belief.is_modelled) == 0
    assert belief.healthy_fits[0] > 0.2


def test_a_fact_about_the_car_blows_no_fuse():
    renewed = {"key": "off", "renew": "coil_fuse", "blown": {"coil_fuse": False}}
    entries = [{"key": "off", "blown": {"coil_fuse": True}}, renewed, {"key": "off", "blown": {"coil_fuse": False}}]
    plain = Diagnosis(case_of("cherokee", *entries)).belief
    with_a_fact = Diagnosis(case_of("cherokee", *entries[:2], {"peak": "usual"}, entries[2])).belief
    assert np.array_equal(*(each.cohorts[0].likelihood.fits[-1].by_sample for each in (plain, with_a_fact)))


def bench(part, a, b, reads):
    return {
        "key": "off",
        "remove": part,
        "ohms": {"red": f"bench:{part}.{a}", "black": f"bench:{part}.{b}", "reads": reads},
    }


def test_two_faults_are_both_counted_and_the_worse_one_decides_whether_to_drive():
    welded, dead = bench("fan1_relay", "30", "87", "0.1"), bench("fan2_relay", "85", "86", "OL")
    parked, hot = {"key": "off", "fans": {"puller_fan": "fast"}}, {"coolant": "hot", "fans": {"pusher_fan": "off"}}
    diagnosis = Diagnosis(case_of("trans-sport", parked, hot, welded, welded, dead, dead))
    assert {fault.name for fault in diagnosis.suspects[0].faults} == {
        "fan1_relay:stuck-pulled-in",
        "fan2_relay:coil-open",
    }
    assert min(diagnosis.belief.presence[relay] for relay in ("fan1_relay", "fan2_relay")) > 0.9
    drive, terms = diagnosis.driving
    assert drive != "yes"
    assert "pull its fuse when you park" in terms


def test_an_unknown_fan_code_keeps_an_otherwise_sound_car_from_being_called_normal():
    sound = [{"coolant": "hot", "fans": {"puller_fan": "fast", "pusher_fan": "fast"}}]
    diagnoses = [Diagnosis(case_of("trans-sport", *sound, {"codes": [code]})) for code in ("P0482", "P0300")]
    assert [diagnosis.verdict for diagnosis in diagnoses] == ["undecided", "normal"]
    assert "Is it the right system?" in next(cautions(diagnoses[0]))


def test_an_inexplicable_reading_is_taken_again_before_anything_else():
    case = case_of("cherokee", {"key": "off", "volts": {"red": "fan_fuse.1", "black": "ground", "reads": "30 V"}})
    diagnosis = Diagnosis(case)
    assert (diagnosis.verdict, diagnosis.next) == ("no-match", case.seen[0].step)
    assert diagnosis.driving.drive == "no"
    assert Diagnosis(replace(case, skipped=(case.seen[0].step,))).next != diagnosis.next
    assert Diagnosis(case.with_entry(diagnosis.next.answered(12.6))).verdict != "no-match"


def test_a_fan_that_runs_only_with_the_key_on_drains_no_battery():
    diagnosis = Diagnosis(case_of("cherokee", {"fans": {"main_fan": "fast"}}, PARKED))
    assert "when you park" not in diagnosis.driving.terms


@pytest.mark.parametrize(("thermometer", "may_be_the_sensor"), [("gauge", True), ("scan-tool", False)])
def test_a_sensor_that_reads_low_delays_the_fan_by_the_gauge_but_not_by_the_computers_own_figure(
    thermometer, may_be_the_sensor
):
    case = case_of("cherokee", {"coolant": "110 °C", "fans": {"main_fan": "off"}}, thermometer=thermometer)
    chances = {s.faults[0].name: s.probability for s in Diagnosis(case).suspects if s.faults}
    assert (chances.get("coolant_sensor:reads-low", 0) > chances["main_fan:open"] / 20) == may_be_the_sensor


def test_a_step_that_was_skipped_is_not_offered_again_nor_is_what_made_it_hard():
    case = case_of("cherokee", HOT_AND_STILL)
    case = replace(case, skipped=(Diagnosis(case).next,))  # the walk round
    with_ac = read_entry(case.system, {"ac": True, "fans": {"main_fan": None}}, answered=False)
    case = replace(case, skipped=(*case.skipped, with_ac))
    assert not Diagnosis(case).next.setup.ac


def test_nor_is_it_offered_at_another_temperature():
    case = case_of("trans-sport", {"complaint": "no-high-speed"})
    looks = [step for step in Diagnosis(case).menu.steps if step.words().keys() == {"coolant", "fans"}]
    offers = Diagnosis(replace(case, skipped=(looks[0],))).offers
    assert len(looks) > 2
    assert not any(map(offers.may_do, looks))


@pytest.mark.parametrize(
    ("before", "words", "expected"),
    [
        (None, {"key": "off", "blown": {"fan_fuse": None}}, 1),
        (None, {"key": "on", "fans": {"main_fan": None}}, 1 + 0.5),
        (None, {"key": "off", "remove": "fan_relay", "volts": ["fan_relay.30"]}, 2 + 3 + 2),
        (
            {"key": "off", "remove": "fan_relay"},
            {"key": "off", "remove": "fan_relay", "volts": ["fan_relay.30"]},
            3 + 2,
        ),
        (None, {"key": "off", "remove": "main_fan", "volts": ["main_fan.+"]}, 3 + 2),
        (None, {"key": "off", "remove": "coolant_sensor", "volts": ["coolant_sensor.signal"]}, 8 + 2),
        (None, {"key": "off", "remove": "pcm", "volts": ["pcm.fan"]}, 25 + 3 + 2),
        (None, {"key": "off", "volts": ["main_fan.+"]}, 3 + 4 + 2),
        ({}, {"coolant": "100 °C", "fans": {"main_fan": None}}, 20 + 0.5),
        ({"coolant": "100 °C"}, {"fans": {"main_fan": None}}, 20 + 0.5),
    ],
)
def test_a_step_takes_the_minutes_that_the_manual_states(before, words, expected):
    system = fanwright.load("cherokee")
    if "volts" in words:
        words = words | {"volts": {"red": words["volts"][0], "black": "ground", "reads": None}}
    last = None if before is None else Entry(read_setup(system, before))
    assert minutes(system, read_entry(system, words, answered=False), last) == 1 + expected  # to read it


def test_a_part_that_has_been_found_once_is_quick_to_reach_again():
    system = fanwright.load("cherokee")
    step = read_entry(system, {"remove": "coolant_sensor", "fans": {"main_fan": None}}, answered=False)
    assert minutes(system, step, None) - minutes(system, step, None, earlier=[step]) == 8 - 1
