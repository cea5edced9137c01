from dataclasses import replace

import numpy as np
import pytest
from any_car import interview as mend
from conftest import DEAD_FAN, case_of, told
from interviews import KITS, complaining, interview
from owners import KnowingOwner

import fanwright
from fanwright.case.entry import read_entry
from fanwright.case.file import Case
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.result import Diagnosis
from fanwright.system.faults import faults_named


def leaders(result, count):
    return [fault for suspect in result["suspects"][:count] for fault in suspect["faults"]]


def chance_of(diagnosis, group):
    return sum(suspect.probability for suspect in diagnosis.suspects if suspect.group == group)


def test_ghost_voltage_does_not_condemn_the_relay_and_the_next_test_is_under_load(cli, shared):
    result = cli("diagnose", shared / "cases/caravan-ghost-voltage.toml", "--json").json
    assert result["verdict"] == "undecided"
    assert "fan_relay:stuck-on" not in leaders(result, 10)
    fans_fitted = not {"left_fan", "right_fan"} <= set(result["next"].get("remove", []))
    assert "light" in result["next"] or (fans_fitted and "ohms" not in result["next"])


def test_low_speed_only_is_normal_for_the_van_as_built_but_not_for_its_manual(cli, shared, write):
    path = shared / "cases/caravan-only-low-speed.toml"
    assert cli("diagnose", path, "--json").json["verdict"] == "normal"
    text = cli("diagnose", path, "--units", "F").text
    assert text.index("at or above 230 °F (reported") < text.index("Not checked") < text.index("What else")
    manual = write(path.read_text(encoding="utf-8").replace('"caravan"', '"caravan-manual"'))
    assert cli("diagnose", manual, "--json").json["verdict"] != "normal"


def test_prizm_fans_that_never_stop_blame_no_fan_relay(cli, shared):
    result = cli("diagnose", shared / "cases/prizm-fans-never-stop.toml", "--json").json
    assert not any(fault.startswith("fan") for fault in leaders(result, 5))


def test_good_volts_and_no_click_is_in_the_control_line(cli, shared):
    path = shared / "cases/trans-sport-good-volts-no-click.toml"
    expected = {"fan1_relay.85:corroded", "pcm.fan1:corroded", "pcm.fan1:driver-open"}
    assert set(leaders(cli("diagnose", path, "--json").json, 3)) == expected
    assert "must be programmed" in cli("diagnose", path).text


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("lf1", "low_resistor:open"),
        ("lf1", "pilot_relay.87:open"),
        ("prizm", "fan1_relay:wrong-type"),
        ("vibe-module", "fan_module.command:open"),
        ("tracer", "high_switch:stuck-open"),
        ("caravan", "fan_ground:open"),
        ("cherokee", "main_fan:short"),
        ("trans-sport", "pcm:stored-code"),
        ("prelude", "switch_a:stuck-open"),
        ("golf", "high_relay:coil-open"),
        ("ceed", "fan_module:dead"),
        ("rx7", "fan_fuse:open"),  # only a renewed fuse that holds can show that nothing blew it
    ],
)
def test_a_hidden_fault_is_mended(name, fault):
    system = fanwright.load(name)
    car = HiddenCar(system, faults_named(system, [fault]), np.random.default_rng(5))
    said = filter(None, [car.complaint(), read_entry(system, {"ac_works": True})])
    run = mend(KnowingOwner(car, None), Case(system, KITS["scan"], seen=tuple(said)))
    assert (run.is_mended, run.condemned) == (True, False)
    assert run.screens <= 15  # no wandering; the mean is the benchmark's business


def test_a_sealed_relay_is_never_pulled_and_its_whole_unit_is_named():
    system = fanwright.load("golf")
    run = interview(*complaining(system, KITS["meter"], faults_named(system, ["high_relay:stuck-released"]), 5))
    assert run.named == [("pcm",)]
    assert not any(entry.setup.swap or "high_relay" in entry.setup.remove for entry in run.case.seen)


def test_a_timer_that_watches_after_key_off_keeps_its_input_pulled_up_in_every_car():
    """Whether or not another car of the batch is in its after-run. Or a sound line would read as an open one."""
    watching = fanwright.state("prelude", key_off_for="10 s", coolant="90 °C")
    assert (watching.stage, watching.points["switch_b.1"]) == ("off", pytest.approx(5, abs=0.1))
    system = fanwright.load("prelude")
    assert not any(interview(*complaining(system, KITS["meter"], [], seed)).condemned for seed in range(8))


def test_the_repair_check_finds_a_second_fault_that_the_first_one_hid():
    system = fanwright.load("cherokee")
    faults = faults_named(system, ["fan_relay:coil-open", "main_fan:open"])
    run = interview(*complaining(system, KITS["meter"], faults, 1), repairs=2)
    assert (sorted(run.named), run.verdict) == ([("fan_relay",), ("main_fan",)], "normal")


def test_a_new_part_is_less_suspect_but_not_cleared():
    entry = {"coolant": "hot", "fans": {"main_fan": "off"}}
    before, after = (
        chance_of(Diagnosis(case_of("cherokee", entry, replaced=r)), "fan_relay") for r in ((), ("fan_relay",))
    )
    assert 0.005 < after < before / 3


def test_a_borrowed_threshold_is_less_certain_than_a_documented_one():
    def healthy_fit(name, coolant):
        entry = {"coolant": f"{coolant} °C", "fans": {"main_fan": "off"}}
        return Diagnosis(case_of(name, entry, thermometer="scan-tool")).belief.healthy_fits[0]

    assert healthy_fit("vibe-module", 96 + 4) > 4 * healthy_fit("cherokee", 103 + 4)


def test_with_no_test_of_its_own_a_dead_motor_leads_but_is_not_condemned():
    system = fanwright.load("cherokee")
    car, case = complaining(system, frozenset(), faults_named(system, ["main_fan:open"]), 1)
    taps = [step for step in Diagnosis(case).menu.steps if step.words().get("tap", {}).keys() == {"main_fan"}]
    run = interview(car, replace(case, skipped=tuple(taps)))
    assert (run.verdict, run.first) == ("undecided", "main_fan")
    assert "you could likely settle it yourself" in told(run.case)


def test_reports_that_nothing_explains_point_beyond_the_circuit(cli, write):
    odd = '[[seen]]\nkey = "off"\nvolts = { red = "fan_fuse.1", black = "ground", reads = "30 V" }\n'
    path = write(DEAD_FAN + odd * 2)
    assert cli("diagnose", path, "--json").json["verdict"] == "no-match"
    assert "head gasket" in cli("diagnose", path).text


def test_an_engine_that_boiled_with_its_fan_running_is_not_cleared_to_drive(cli, write):
    text = cli("diagnose", write(DEAD_FAN.replace('"hot"', '"260 °F"').replace('"off"', '"fast"'))).text
    assert all(words in text for words in ("Undecided", "Do not drive it: it has overheated", "Thermostat"))


def test_a_flat_battery_is_named_and_a_little_ground_offset_is_no_mystery(cli, write):
    reading = '[[seen]]\nkey = "off"\nvolts = {{ red = "{}", black = "ground", reads = "{} V" }}\n'
    text = cli("diagnose", write(DEAD_FAN + reading.format("battery.+", 10.4) + reading.format("main_fan.-", 0.6))).text
    assert "Undecided" in text
    assert "The battery is flat" in text


def test_a_blown_fuse_stays_blown_until_it_is_renewed():
    blown, runs = {"key": "off", "blown": {"fan_fuse": True}}, {"ac": True, "fans": {"main_fan": "fast"}}
    case = case_of("cherokee", blown, runs)
    assert Diagnosis(case).belief.cohorts[0].likelihood.fewest_misfits == 1
    assert Diagnosis(case_of("cherokee", blown, runs | {"renew": ["fan_fuse"]})).suspects[0].group == "fan_fuse"
    again = {"ac": True, "renew": ["fan_fuse"], "blown": {"fan_fuse": True}}
    assert chance_of(Diagnosis(case_of("cherokee", blown, again)), "fan_fuse") < 0.02


ON_THE_BENCH = {"key": "off", "remove": ["fan_relay"]}
OPEN_COIL = ON_THE_BENCH | {"ohms": {"red": "bench:fan_relay.85", "black": "bench:fan_relay.86", "reads": "OL"}}
HOT_AND_STILL = {"coolant": "hot", "fans": {"main_fan": "off"}}


def test_a_part_is_named_at_99_percent_and_no_sooner():
    """Every verdict of some interviews, against the chances that are printed beside it."""
    system, chances = fanwright.load("cherokee"), {"fault": [], "undecided": []}
    for fault in ("fan_relay:coil-open", "main_fan:open", "fan_relay.85:open", "fan_fuse:open", "fan_relay:burnt"):
        case = interview(*complaining(system, KITS["meter"], faults_named(system, [fault]), 1)).case
        for count in range(1, len(case.seen) + 1):
            diagnosis = Diagnosis(replace(case, seen=case.seen[:count]))
            chances[diagnosis.verdict].append(
                diagnosis.belief.chance_in_any(diagnosis.named or [diagnosis.belief.leader])
            )
    assert min(chances["fault"]) >= 0.99
    assert max(chances["undecided"]) > 0.95


@pytest.mark.parametrize(
    ("name", "entries", "advice"),
    [
        ("cherokee", [HOT_AND_STILL], "Do not drive it yet"),
        ("cherokee", [HOT_AND_STILL, OPEN_COIL, OPEN_COIL], "Do not drive it yet"),
        ("trans-sport", [{"coolant": "hot", "fans": {"puller_fan": "fast", "pusher_fan": "off"}}], "Drive with care"),
        ("cherokee", [{"coolant": "hot", "fans": {"main_fan": "fast"}}], "Nothing seen says not to drive it"),
        ("cherokee", [{"key": "off", "fans": {"main_fan": "fast"}}], "pull its fuse when you park"),
        ("cherokee", [{"coolant": "warm", "cooled_from": "125 °C", "fans": {"main_fan": "off"}}], "it has overheated"),
        ("cherokee", [{"switches": {"on": "124 °C"}}], "it has overheated"),
    ],
)
def test_whether_to_drive_is_told_with_the_verdict(name, entries, advice):
    assert advice in told(case_of(name, *entries))


def test_a_short_is_told_with_the_fuse_that_it_blew_and_a_burnt_relay_with_what_burns_one():
    system = fanwright.load("cherokee")
    short, burnt = (
        told(interview(*complaining(system, KITS["scan"], faults_named(system, [fault]), 1)).case)
        for fault in ("fan_relay.87:short-to-ground", "fan_relay:burnt")
    )
    assert "This fault blew" in short
    assert "A dragging motor does this" in burnt
    assert "This fault blew" not in burnt
