"""The diagnosis of the faults that owners really have, when it says normal, and what it asks of the A/C."""

from dataclasses import replace

import numpy as np
import pytest
from any_car import interview, started
from conftest import ROOT, any_car, case_of, told
from interviews import KITS, complaining
from interviews import interview as described_interview
from owners import Owner

import fanwright
from fanwright.case.file import entry_in
from fanwright.diagnosis.dialogue import Screen
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.result import Diagnosis
from fanwright.generic.car import Car
from fanwright.generic.circuit_odds import likely_circuits
from fanwright.observations.cooling import AcWorks
from fanwright.system.faults import faults_named
from fanwright.system.outside_faults import outside_faults

TWO_FANS = {"fans": 2}


@pytest.mark.parametrize(
    ("fault", "repair"),
    [
        ("main_fan:dead-spot", "main_fan"),
        ("main_fan:blade-loose", "blade:main_fan"),
        ("main_fan:blade-jammed", "blade:main_fan"),
        ("main_fan:reversed", "plug:main_fan"),
        ("fan_relay:melted", "fan_relay"),
        ("fan_relay:corroded", "fan_relay"),
        ("battery_feed:loose-nut", "wire:battery_feed"),
    ],
)
def test_it_is_found_and_put_down_to_the_right_repair(fault, repair):
    system = fanwright.load("cherokee")
    faults = faults_named(system, [fault], outside_faults(system))
    assert repair in described_interview(*complaining(system, KITS["meter"], faults, 1)).named[0]


@pytest.mark.parametrize(("work", "fault"), [("coolant", "coolant:air"), ("fans", "main_fan:reversed")])
def test_what_a_job_can_leave_behind_is_likelier_after_it(work, fault):
    def chance(recent_work):
        case = case_of("cherokee", {"complaint": "hot-in-traffic", "recent_work": recent_work})
        return sum(each["probability"] for each in Diagnosis(case).to_json()["suspects"] if each["faults"] == [fault])

    assert chance(work) > 2 * chance("none")


def test_with_no_complaint_fans_that_stand_at_215_and_start_with_the_ac_are_normal_at_once():
    case = any_car(TWO_FANS, {"coolant": "215 °F", "fans": "off"}, {"ac": True, "fans": "running"})
    assert Diagnosis(case).verdict == "normal"
    assert "°" in told(case)
    assert "Not checked" in told(case)


def test_with_a_complaint_normal_waits_until_each_speed_has_been_seen():
    said = [{"complaint": "never-runs"}, {"level": "full"}, {"coolant": "hot", "fans": "fast"}]
    assert Diagnosis(case_of("prizm", *said)).verdict == "undecided"
    assert Diagnosis(case_of("prizm", *said, {"ac": True, "fans": "slow"})).verdict == "normal"


def test_with_a_complaint_normal_waits_until_that_very_thing_has_been_seen():
    said = [{"complaint": "runs-key-off"}, {"coolant": "hot", "fans": "fast"}, {"ac": True, "fans": "slow"}]
    assert Diagnosis(case_of("prizm", *said)).verdict == "undecided"


@pytest.mark.parametrize("sort", ["healthy", "no-ac"])
def test_it_asks_of_the_ac_once_and_uses_it_only_after_a_yes(sort):
    steps = []

    def noting(case):
        steps.append((screen := Screen(case)).step)
        return screen

    owner, case = started(fanwright.load("tracer"), sort, (3, 0))
    interview(owner, replace(case, seen=(entry_in(case, {"complaint": "never-runs"}),)), screen_of=noting)
    asked = [n for n, step in enumerate(steps[:-1]) if step.observes(AcWorks)]
    used = [n for n, step in enumerate(steps[:-1]) if step.setup.ac]
    assert len(asked) == 1
    assert (asked[0] < used[0]) if sort == "healthy" else not used


def test_a_fan_on_a_ramp_first_runs_slowly():
    """The XLR's manual starts it at 10 %, which is too little to turn it, and gives it 90 % only at 113 °C."""
    system = fanwright.load("xlr")
    warm_up = entry_in(case_of(system), {"coolant": "111 °C", "first_run": {"main_fan": None}}, answered=False)
    answers = [HiddenCar(system, [], np.random.default_rng(seed)).answer(warm_up).answers for seed in range(9)]
    assert answers.count(("slow",)) >= 7


def test_a_module_that_the_ac_runs_flat_out_is_not_blamed_for_it():
    """Toyota's and Honda's do so once the pressure passes about 1500 kPa."""
    seen = [{"key": "on", "fans": "off"}, {"ac": True, "fans": "fast"}]
    seen += [{"ac": True, "volts": {"red": "fan1.+", "black": "fan1.-", "reads": "13.4 V"}}]
    assert Diagnosis(any_car({"fans": 1, "plug_wires": 2, "module": True}, *seen)).belief.fits_a_healthy_car


@pytest.mark.parametrize(
    ("sights", "seen"),
    [
        (
            {"fans": 1, "relays": 2, "resistor": True},
            [{"coolant": "hot", "fans": "fast"}, {"coolant": "hot", "remove": ["relay2"], "fans": "off"}],
        ),
        (
            {"fans": 2, "relays": 3, "plug_wires": 2},
            [{"ac": True, "fans": "slow"}, {"coolant": "111 °C", "first_run": {"fan1": "fast", "fan2": "fast"}}],
        ),
    ],
    ids=["the low relay drops out at high speed", "only the A/C asks for low speed"],
)
def test_a_common_way_of_working_the_relays_is_no_fault(sights, seen):
    assert Diagnosis(any_car(sights, *seen)).verdict == "normal"


FANS_WORK = [{"remove": ["coolant_sensor"], "fans": "fast"}, {"ac": True, "fans": "slow"}]
HOT_HEATER = {"coolant": "102 °C", "heater": "hot"}


def test_cool_hoses_on_a_hot_engine_leave_room_for_a_thermostat_that_is_meant_to_open_late():
    """Opel's and BMW's heated thermostats open at 103 °C."""
    said = {"complaint": "always-runs", "peak": "usual", "recalled": True}
    hoses = {"key": "off", "coolant": "102 °C", "upper_hose": "cold", "lower_hose": "cold"}
    seen = [said, {"key": "on", "fans": "off"}, *FANS_WORK, HOT_HEATER, hoses]
    assert Diagnosis(any_car({"fans": 1, "relays": 5}, *seen, year=2012)).chance_healthy > 0.1


def test_fans_that_were_seen_to_start_by_heat_are_not_said_to_give_no_cooling():
    """A sensor that reads a little low explains the complaint, but it only makes them late."""
    said = [{"complaint": "slow-to-warm", "recalled": True}, {"key": "off", "coolant": "60 °C", "upper_hose": "cold"}]
    by_heat = {"coolant": "111 °C", "first_run": {"fan1": "slow", "fan2": "slow"}}
    assert Diagnosis(any_car({"fans": 2, "relays": 3}, *said, *FANS_WORK, by_heat, HOT_HEATER)).driving.drive != "no"


def test_a_sound_car_whose_outputs_are_joined_by_diodes_holds_no_code():
    system = fanwright.load(ROOT / "benchmarks" / "cars" / "kept" / "camry.toml")
    scan = entry_in(case_of(system), {"key": "on", "codes": None}, answered=False)
    read = {HiddenCar(system, [], np.random.default_rng(seed)).answer(scan).answers for seed in range(8)}
    assert read == {(frozenset(),)}


def test_a_circuit_is_less_likely_before_its_time_than_as_long_after():
    system = fanwright.load("generic-solid-state")  # of 1995 to 2007
    before, during, after = (likely_circuits(Car(year))[system] for year in (1992, 2001, 2010))
    assert 2 * before < after < during


def test_wiggles_alone_name_a_wire_together_with_the_part_at_its_end():
    called = {"remove": ["coolant_sensor"]}
    said = [{"complaint": "sometimes"}, called | {"fans": "off"}, called | {"fans": "fast"}]
    found = Diagnosis(case_of("cherokee", *said, *[called | {"tap": {"fan_control": True}}] * 6))
    assert found.belief.presence["wire:fan_control"] > 0.99
    assert found.named == ("wire:fan_control", "fan_relay")


def test_a_circuit_is_drawn_without_knowing_whether_a_belt_fan_stands_beside_it():
    circuits = Diagnosis(any_car({"fans": 1, "relays": 1, "plug_wires": 2}, year=1999)).circuits
    alone, beside = map(fanwright.load, ("generic-one-relay", "generic-one-relay-belt-fan"))
    assert circuits.chance_of(alone) == circuits.chance_of(beside) > circuits.descriptions[alone]


@pytest.mark.parametrize("name", ["caravan", "lf1", "vibe-relays"])
def test_battery_volts_on_the_5_v_line_harm_no_meter_and_condemn_no_sensor(name):
    system = fanwright.load(name)
    car = HiddenCar(system, faults_named(system, ["pressure_sensor.supply:short-to-power"]), np.random.default_rng(0))
    owner = Owner(car, ())
    run = interview(owner, replace(any_car({}, {"complaint": "not-with-ac"}), tools=KITS["scan"]))
    assert (run.is_mended, run.condemned) == (True, False)
    assert not owner.harmed
