import math
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from conftest import case_of, one_relay, sampled

import fanwright
from fanwright import audit_log
from fanwright.case.file import load_case
from fanwright.diagnosis.result import Diagnosis
from fanwright.system.faults import faults_named
from fanwright.vehicle.scenario import load_scenario, scenario_names
from fanwright.vehicle.simulate import simulate

DEAD_FIRST_STAGE = {
    "caravan-manual": "fan_relay:dead",
    "deville": "series_relay.87a:open",
    "lf1": "low_resistor:open",
    "tracer": "low_switch:stuck-open",
    "trans-sport": "puller_fan:open",
    "vibe-relays": "fan2_relay.87a:open",
}


@cache
def traces(name, scenario="idle", fault=None, ambient=None, ac=False):
    system, drive = fanwright.load(name), load_scenario(scenario)
    if ambient is not None:
        drive = replace(
            drive, legs=tuple(replace(leg, duty=replace(leg.duty, ambient=ambient, ac=ac)) for leg in drive.legs)
        )
    running = np.concatenate([[leg.duty.running] * math.ceil(leg.seconds) for leg in drive.legs])
    found = simulate(system, drive, faults_named(system, [fault] if fault else [])).traces
    return found["coolant"][1], found["speed"][1], running


def cycles(coolant):
    return np.count_nonzero(np.diff(np.sign(np.diff(coolant[::5]))) < 0)


@pytest.fixture
def obd_log(write):
    """Whole degrees, at an uneven interval, with no fan channel and no A/C."""

    def logged(recorded, every, seconds=1800):
        dice, time, rows = (
            random.Random(every),
            0.0,
            ["Time (sec),Engine coolant temperature (°C),Vehicle speed (km/h),Engine RPM (rpm)"],
        )
        while time < min(seconds, len(recorded[0])):
            coolant, speed, running = (trace[int(time)] for trace in recorded)
            rows.append(f"{time:.2f},{round(coolant)},{speed:.0f},{800 * running}")
            time += every * dice.uniform(0.9, 1.1)
        return write("\n".join(rows), "obd.csv")

    return logged


@pytest.mark.parametrize("name", sampled(fanwright.catalog(), 3))
def test_a_healthy_car_matches_at_idle_and_never_differs(name, obd_log):
    airs = [air for air in (5, 20, 35) if name == "xlr" or cycles(traces(name, ambient=air)[0]) >= 4]
    idling = [
        audit_log(obd_log(traces(name, ambient=air), every), name).verdict for air in airs for every in range(1, 13)
    ]
    driving = [
        audit_log(obd_log(traces(name, drive), every), name).verdict
        for drive in scenario_names()
        for every in (1, 5, 12)
    ]
    driving += [audit_log(obd_log(traces(name, ambient=air, ac=True), 3), name).verdict for air in (5, 15, 25, 35)]
    print(name, idling.count("matches"), "of", len(idling))
    assert "differs" not in idling + driving
    assert idling.count("matches") >= 0.9 * len(idling) > 20
    assert audit_log(obd_log(traces(name), 2, seconds=200), name).verdict == "cannot-tell"


@pytest.mark.parametrize("every", [1, 4, 8, 12])
@pytest.mark.parametrize("name", DEAD_FIRST_STAGE)
def test_a_dead_first_stage_is_caught_where_the_next_takes_over(name, every, obd_log):
    found = audit_log(obd_log(traces(name, fault=DEAD_FIRST_STAGE[name]), every), name)
    assert found.verdict == "differs"
    assert "first stage never acts" in found.remarks[0].message


@pytest.mark.parametrize(("off", "verdict"), [(92, "matches"), (90, "differs")])
def test_a_real_fan_channel_against_its_own_tune_and_another(shared, write, off, verdict):
    system = write(one_relay("90 °C", f"{off} °C"))
    assert audit_log(shared / "logs/ms3-cycle-and-keyoff.mlg", system).verdict == verdict


@pytest.mark.parametrize(("basis", "is_allowed"), [("assumed", True), ("borrowed", True), ("documented", False)])
def test_the_audit_and_the_diagnosis_doubt_a_threshold_alike(write, basis, is_allowed):
    """The car switches 3 °C above its description."""

    def coolant(t):
        return 93 + abs(t % 100 - 50) / 10

    system = write(one_relay('90 °C"', f'90 °C", {basis} = "a manual"'))
    log = plain(write, coolant, fan=lambda t: t % 100 < 50, ac=lambda t: 0)
    seen = case_of(system, {"switches": {"on": "98 °C"}}, thermometer="scan-tool")
    assert audit_log(log, system).verdict == ("matches" if is_allowed else "differs")
    assert (Diagnosis(seen).belief.healthy_fits[0] > 0.5) == is_allowed


def test_dead_fans_differ_and_overheat(obd_log):
    found = audit_log(obd_log(traces("cherokee", fault="main_fan:open"), 3), "cherokee")
    assert (found.verdict, [remark.kind for remark in found.remarks]) == ("differs", ["past-the-top", "overheating"])


def test_findings_become_a_case_that_points_to_the_dead_stage(cli, obd_log, tmp_path):
    log, case = obd_log(traces("tracer", fault="low_switch:stuck-open"), 2), tmp_path / "case.toml"
    assert cli("audit", log, "--system", "tracer", "--case", case, "--chart", tmp_path / "chart.html").status == 0
    assert fanwright.diagnose(case).suspects[0].group in ("low_switch", "low_relay")


def plain(write, coolant, seconds=2400, **more):
    head = ",".join(["time (s)", "coolant (°C)", *more]).replace("speed", "speed (km/h)")
    rows = (",".join(str(round(column(t))) for column in (int, coolant, *more.values())) for t in range(0, seconds, 2))
    return write("\n".join([head, *rows]), "plain.csv")


def test_a_thermostats_wander_on_the_road_and_a_warm_up_give_no_switch_point(write):
    assert audit_log(plain(write, lambda t: 90 + 3 * math.sin(t / 15), speed=lambda t: 80)).switch_points == []
    assert audit_log(plain(write, lambda t: min(20 + t / 10, 90), speed=lambda t: 0)).switch_points == []


def test_edges_caused_by_the_ac_or_a_stop_are_left_out(write):
    def ac(t):
        return 1000 < t < 2000 and t % 40 > 20

    def coolant(t):
        return 90 + abs(t % 100 - 50) / 10

    def fan(t):
        return (ac(t) or t % 100 < 50) and t < 2220

    (point,) = audit_log(plain(write, coolant, fan=fan, ac=ac, rpm=lambda t: 800 * (t < 2220))).switch_points
    assert (point.on_c, point.off_c, point.spread_c, point.basis) == (95, 90, 0, "fan-channel")


@pytest.mark.parametrize(
    ("coolant", "kind"),
    [
        (lambda t: 45, "stuck"),
        (lambda t: min(10 + t / 20, 60) + t % 7 / 4, "never-warm"),
        (lambda t: -40 if 100 < t < 120 else 88 + t % 3, "dropout"),
    ],
)
def test_a_sensor_or_thermostat_that_misleads_is_flagged(write, coolant, kind):
    assert [remark.kind for remark in audit_log(plain(write, coolant)).remarks] == [kind]


def hot_idle(write, fan):
    """Up from 90 °C to 122 °C, and never down."""
    return plain(write, lambda t: 90 + t / 25, 800, speed=lambda t: 0, fan=fan)


def handed_on(cli, log, car, tmp_path):
    assert cli("audit", log, "--car", car, "--case", tmp_path / "case.toml").status == 0
    seen = load_case(tmp_path / "case.toml").seen
    assert all(entry.logged for entry in seen)
    return [replace(entry, logged=False).words() for entry in seen], fanwright.diagnose(tmp_path / "case.toml")


@pytest.mark.parametrize("car", ["cherokee", "2007 Chevy HHR"])
def test_an_overheat_with_the_fan_channel_on_is_handed_on_as_that(car, cli, write, tmp_path):
    entries, found = handed_on(cli, hot_idle(write, lambda t: t > 330), car, tmp_path)
    assert entries == [
        {"recalled": True, "peak": "122 °C"},
        {"recalled": True, "uncooled": True},
        {"coolant": "122 °C", "recalled": True, "scan_fan": True},
    ]
    assert found.to_json()["drive"] == "no"
    assert found.causes["motor"] > 10 * found.causes["coolant-sensor"]


def test_a_fan_that_was_never_called_for_is_no_evidence_of_a_dead_motor(cli, write, tmp_path):
    entries, _ = handed_on(cli, hot_idle(write, lambda t: 0), "cherokee", tmp_path)
    assert [entry.get("scan_fan") for entry in entries] == [None, None, False]


def test_a_dropout_is_handed_on_as_a_sensor_that_comes_and_goes(cli, write, tmp_path):
    log = plain(write, lambda t: -40 if 500 < t < 540 else 88 + t % 7 / 3, 1000)
    _, found = handed_on(cli, log, "cherokee", tmp_path)
    assert found.is_unsteady
    assert found.causes["coolant-sensor"] + found.causes["wiring"] > 0.7


@pytest.mark.parametrize(
    ("car", "on", "verdict"),
    [
        ("1999 Morgan Plus 8", 97, "matches"),
        ("1999 Morgan Plus 8", 115, "differs"),
        ("1999 Morgan Plus 8", 75, "cannot-tell"),
        ("2004 Honda Odyssey", 93, "matches"),  # its manual's figure
        ("2004 Honda Odyssey", 101, "differs"),  # which is within its family's range
    ],
)
def test_a_car_with_no_description_is_judged_by_its_range_or_its_own_figure(car, on, verdict, write):
    log = plain(write, lambda t: on - 6 + abs(t % 120 - 60) / 10, speed=lambda t: 0, fan=lambda t: t % 120 < 60)
    assert audit_log(log, car).verdict == verdict


def audit_of(cli, write, columns, rows, *options):
    lines = [f"time (s),coolant (°C),{columns}", *(",".join(map(str, row)) for row in rows)]
    log = write("\n".join(lines), "drive.csv")
    return cli("audit", log, *options).text, cli("audit", log, *options, "--json").json


@pytest.mark.parametrize("options", [(), ("--system", "prizm"), ("--car", "2006 Mini Cooper")])
def test_an_overheat_is_the_one_verdict_and_comes_with_what_to_do(cli, write, options):
    text, _ = audit_of(cli, write, "speed (km/h)", [(t, 100 + t // 10, 80) for t in range(0, 215, 5)], *options)
    assert "The engine overheats, to 121 °C. What to do next Do not drive it" in text
    assert "Cannot tell" not in text
    assert "Differs" not in text


def test_an_engine_under_the_point_where_we_say_to_switch_off_is_not_said_to_overheat(cli, write):
    rows = [(t, min(100 + t // 10, 106), 80) for t in range(0, 215, 5)]
    text, found = audit_of(cli, write, "speed (km/h)", rows, "--system", "prizm")
    assert [finding["kind"] for finding in found["findings"]] == ["runs-hot"]
    assert "runs hot, to 106 °C, but does not overheat" in text


@pytest.mark.parametrize(
    ("columns", "ac", "verdict", "kinds"),
    [
        ("fan,ac", 0, "differs", ["fan-always-on"]),
        ("fan,ac", 1, "cannot-tell", []),
        ("fan,other", 0, "cannot-tell", ["fan-always-on"]),
    ],
)
def test_a_fan_that_is_on_from_cold_is_a_finding_unless_the_ac_explains_it(cli, write, columns, ac, verdict, kinds):
    rows = [(t, 30 + t // 10, 1, ac) for t in range(0, 500, 5)]
    text, found = audit_of(cli, write, columns, rows, "--system", "cherokee")
    assert (found["verdict"], [finding["kind"] for finding in found["findings"]]) == (verdict, kinds)
    assert ("The fan is on throughout, even at 30 °C" in text) == bool(kinds)


def test_a_fan_that_is_on_throughout_a_hot_log_is_no_finding(cli, write):
    _, found = audit_of(cli, write, "fan,ac", [(t, 101, 1, 0) for t in range(0, 300, 5)], "--system", "cherokee")
    assert found["findings"] == []
