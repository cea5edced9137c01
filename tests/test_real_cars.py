"""Cars that differ from their descriptions, faults that come and go, and causes outside the circuit."""

import differing
import numpy as np
import pytest
from conftest import case_of, told
from interviews import KITS, complaining, interview

import fanwright
from fanwright.case.entry import read_entry
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations.inspection import Plug, Tap
from fanwright.system.faults import faults_named
from fanwright.system.outside_faults import outside_faults

HOT_AND_STILL = {"coolant": "hot", "fans": "off"}


def run_of(name, faults, kit="meter", way=None, seed=1, there=1.0):
    system = fanwright.load(name)
    really = way(system, np.random.default_rng(seed)) if way else system
    chosen = faults_named(really, faults, outside_faults(really))
    return interview(*complaining(system, KITS[kit], chosen, seed, really, there))


def reading(kind, red, black, reads, **setup):
    return {**setup, kind: {"red": red, "black": black, "reads": reads}}


def on_the_bench(part, a, b, reads):
    return reading("ohms", f"bench:{part}.{a}", f"bench:{part}.{b}", reads, key="off", remove=part)


@pytest.mark.parametrize(
    ("name", "way", "fault"),
    [
        ("cherokee", differing.other_ac_rule, "main_fan:open"),
        ("trans-sport", differing.other_ac_rule, "fan2_relay:coil-open"),
        ("cherokee", differing.coil_cavities_exchanged, "pcm.fan:open"),
        ("cherokee", differing.load_cavities_exchanged, "fan_relay:stuck-released"),
        ("cherokee", differing.ground_switched, "fan_relay:coil-open"),
        ("cherokee", differing.coils_fed_from_the_battery, "fan_fuse.2:open"),
    ],
)
def test_a_car_that_differs_has_its_fault_found_and_is_not_condemned_when_healthy(name, way, fault):
    faulty, healthy = (run_of(name, faults, way=way) for faults in ([fault], []))
    assert (faulty.right, faulty.condemned, healthy.condemned) == (True, False, False)


def test_it_is_told_how_the_car_seems_to_differ():
    twice = [{"ac": True, "fans": "off"}, {"coolant": "hot", "fans": "fast"}] * 2
    waits = case_of("cherokee", *twice, {"ac": True, "compressor": True})
    assert "seems to differ from our description: its A/C does not start a fan at once" in told(waits)
    pulled = {"key": "on", "remove": "fan_relay"}
    dead, live = (reading("volts", f"fan_relay.{n}", "ground", v, **pulled) for n, v in (("86", 0), ("85", 12.5)))
    assert "(85 and 86) the other way round" in told(case_of("cherokee", {"ac": True, "fans": "fast"}, dead, live))


@pytest.mark.parametrize(
    ("name", "entries", "leaders"),
    [
        ("cherokee", [HOT_AND_STILL, on_the_bench("fan_relay", "85", "86", "2.2k")], ("fan_relay",)),
        ("caravan", [reading("volts", "fan_relay.command", "ground", 3.8, key="on")], (None,)),
        (
            "caravan",
            [{"complaint": "always-runs"}, {"key": "on", "scan_pressure": "2500 kPa", "scan_coolant": "20 C"}],
            ("pressure_sensor", "wire:sensor_ground_line"),  # a bad ground raises a sensor's signal too
        ),
        ("lf1", [{"complaint": "no-low-speed"}, on_the_bench("low_resistor", "1", "2", 100)], ("low_resistor",)),
    ],
)
def test_readings_of_the_sizes_that_really_occur_are_explained(name, entries, leaders):
    diagnosis = Diagnosis(case_of(name, *entries))
    assert diagnosis.belief.fewest_misfits == 0
    assert set(list(diagnosis.belief.ranking)[: len(leaders)]) == set(leaders)


def test_no_amount_of_indirect_evidence_condemns_a_part():
    """All of it points to the motor, and none of it is a test of the motor."""
    called = {"key": "on", "remove": "coolant_sensor"}
    entries = [HOT_AND_STILL, {**called, "fans": "off", "clicks": {"fan_relay": True}}, {"fuses": "sound"}]
    entries += [reading("volts", "main_fan.+", "ground", 12.5, **called)] * 3
    assert Diagnosis(case_of("cherokee", *entries)).verdict == "undecided"
    proven = Diagnosis(case_of("cherokee", *entries, {"direct": {"main_fan": "off"}, "looks": {"main_fan": "sound"}}))
    assert (proven.verdict, proven.named) == ("fault", ("main_fan",))


def test_a_sure_leader_is_tested_itself_before_it_is_named():
    entries = [
        {"complaint": "runs-key-off"},
        {"key": "off", "fans": "fast"},
        {"key": "off", "remove": "fan_relay", "fans": "off"},
    ]
    entries.append(reading("volts", "fan_relay.87", "ground", 0, key="off", remove="fan_relay"))
    diagnosis = Diagnosis(case_of("cherokee", *entries))
    assert (diagnosis.verdict, diagnosis.belief.leader) == ("undecided", "fan_relay")
    assert all(point.startswith("bench:fan_relay") for point in diagnosis.next.observations[-1].points)


def test_two_looks_at_one_fuse_condemn_nothing_and_a_look_at_both_loose_plugs_names_both():
    whole = {"key": "off", "blown": {"fan_fuse": False}}
    assert Diagnosis(case_of("caravan", HOT_AND_STILL, whole, whole)).verdict == "undecided"
    loose = {"plug": {"left_fan": "unplugged", "right_fan": "unplugged"}}
    diagnosis = Diagnosis(case_of("caravan", HOT_AND_STILL, whole, whole, loose))
    assert set(diagnosis.repair.repaired) == {"plug:left_fan", "plug:right_fan"}


@pytest.mark.parametrize("name", ["cherokee", "caravan"])
def test_the_plugs_of_dead_fans_are_looked_at_first_and_then_the_codes(name):
    case = case_of(name, {"coolant": "hot", "fans": "off"}, tools=KITS["scan"])
    plugs = Diagnosis(case).next
    assert {Plug((fan,)) for fan in case.system.fans} == set(plugs.observations)
    sound = plugs.answered(*["sound"] * len(plugs.observations))
    assert "codes" in Diagnosis(case.with_entry(sound)).next.words()


@pytest.mark.parametrize("name", ["cherokee", "golf"])
@pytest.mark.parametrize(
    ("code", "kind", "words"), [("P0128", "thermostat", "stuck open"), ("P0125", "thermostat", "too cold")]
)
def test_a_standard_code_is_understood_on_any_system(name, code, kind, words):
    case = case_of(name, {"key": "on", "codes": [code]})
    read, clear = Diagnosis(case).causes, Diagnosis(case_of(name, {"key": "on", "codes": []})).causes
    assert next(iter(read)) == kind
    assert read[kind] / (1 - read[kind]) > 10 * clear[kind] / (1 - clear[kind])
    assert words in told(case)


def test_a_control_line_code_points_to_the_coil_side_though_the_description_lists_none():
    without, read = (case_of("cherokee", HOT_AND_STILL, {"key": "on", "codes": codes}) for codes in ([], ["P0691"]))
    assert Diagnosis(without).belief.presence["main_fan"] > 0.2 > 4 * Diagnosis(read).belief.presence["main_fan"]
    assert Diagnosis(read).belief.leader in ("fan_relay", "wire:fan_control", "wire:coil_supply")


def test_opposite_observations_mean_a_fault_that_comes_and_goes_and_are_never_normal():
    fails, works = ({"ac": True, "fans": word} for word in ("off", "fast"))
    case = case_of("cherokee", works, fails, works, fails)
    diagnosis = Diagnosis(case)
    assert diagnosis.verdict == "undecided"
    assert diagnosis.suspects[0].faults[0].name.endswith(":intermittent")
    assert "comes and goes" in told(case)
    assert "measure across the still fan's thick wires" in told(case)
    assert Diagnosis(case_of("cherokee", fails, *[works] * 12)).verdict != "normal"


def test_passing_tests_never_clear_a_car_that_fails_sometimes():
    passes = [{"ac": True, "fans": "fast"}, {"coolant": "hot", "fans": "fast"}, {"key": "off", "fans": "off"}]
    diagnosis = Diagnosis(case_of("cherokee", {"complaint": "sometimes"}, *passes * 4))
    assert (diagnosis.verdict, diagnosis.driving.drive) in {("undecided", "with-care"), ("undecided", "no")}


def test_a_motor_that_comes_and_goes_is_found_and_with_no_tools_by_a_tap():
    run = run_of("cherokee", ["main_fan:open"], there=0.5)
    assert [tie[0] for tie in run.named] == ["main_fan"]  # a tap jolts its plug too
    by_hand = interview(
        *complaining(
            fanwright.load("cherokee"),
            frozenset(),
            faults_named(fanwright.load("cherokee"), ["main_fan:open"]),
            1,
            there=0.5,
        )
    )
    assert (by_hand.first, any(entry.observes(Tap) for entry in by_hand.case.seen)) == ("main_fan", True)


@pytest.mark.parametrize(
    "fault",
    [
        "thermostat:stuck-open",
        "thermostat:stuck-shut",
        "coolant:low",
        "radiator:fins-blocked",
        "water-pump:weak",
        "main_fan:blade-broken",
        "main_fan:reversed",
        "refrigerant:low",
        "gauge:reads-high",
    ],
)
def test_a_cause_outside_the_circuit_comes_first_in_most_cars(fault):
    runs = [run_of("cherokee", [fault], "scan", seed=seed) for seed in range(3)]
    assert sum(run.ranked_first for run in runs) >= 2
    assert not any(run.condemned for run in runs)


def test_an_overheat_that_no_test_explains_goes_to_a_workshop():
    run = run_of("cherokee", ["other:leaks"], "scan")
    case = run.case.with_entry(case_of("cherokee", {"peak": "red"}).seen[0])
    assert Diagnosis(case).verdict == "undecided"
    while step := Diagnosis(case).to_answer:
        case = case.with_entries([step])
    assert all(words in told(case).lower() for words in ("combustion gas", "workshop", "do not drive"))


@pytest.mark.parametrize(
    ("fault", "scenario", "least", "most"),
    [
        ("thermostat:stuck-open", "highway", 25, 75),
        ("thermostat:stuck-shut", "highway", 120, 126),
        ("coolant:low", "highway", 115, 126),
        ("water-pump:weak", "highway", 115, 126),
        ("radiator:fins-blocked", "traffic", 105, 126),
        ("main_fan:reversed", "traffic", 105, 126),
        ("main_fan:reversed", "highway", 85, 100),
    ],
)
def test_simulate_takes_those_that_change_the_heat(fault, scenario, least, most):
    """As technicians tell it: a fan's fault shows only in traffic, and the coolant's on the open road too."""
    _, coolant = fanwright.simulate("cherokee", scenario, faults=[fault]).traces["coolant"]
    assert least <= max(coolant[-300:]) <= most


def test_a_winter_morning_is_not_taken_for_a_sensor_that_reads_low():
    def chance(soak):
        return Diagnosis(case_of("cherokee", {"key": "on", "scan_coolant": "2 °C", "cold_soak": soak})).causes

    assert chance("agrees")["coolant-sensor"] < 0.05
    assert chance("lower")["coolant-sensor"] + chance("lower")["wiring"] > 0.8


def test_whoever_has_seen_a_blown_fuse_is_asked_which_before_any_test():
    case = case_of("rx7", {"complaint": "never-runs"}, {"key": "off", "fuses": "blown"})
    assert Diagnosis(case).next.words()["blown"].keys() == set(case.system.fuses)


def test_simulate_says_why_it_does_not_take_a_fault_that_changes_no_heat():
    with pytest.raises(fanwright.FanwrightError, match="beyond the heat model"):
        fanwright.simulate("cherokee", "idle", faults=["gauge:reads-high"])


@pytest.mark.parametrize("fault", ["coolant_sensor.signal:short-to-power", "fan_relay.command:short-to-power"])
def test_a_suspect_that_is_already_sure_is_then_proven_and_not_measured_over_and_over(fault):
    system = fanwright.load("caravan-manual")
    car, case = complaining(system, KITS["scan"], faults_named(system, [fault]), 1)
    run = interview(car, case.with_entry(read_entry(system, {"ac_works": True})))
    assert (run.verdict, run.right) == ("fault", True)
    assert run.screens <= 10
