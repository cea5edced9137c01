"""Steps that a beginner can do."""

import pytest
from conftest import case_of, sampled
from interviews import KITS

import fanwright
from fanwright.case.entry import read_entry
from fanwright.case.file import Case
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.steps import burns_a_hand
from fanwright.diagnosis.tables.circuit import circuits_of
from fanwright.diagnosis.tables.circuit_tests import candidate_steps
from fanwright.diagnosis.tables.menu import menu_for
from fanwright.observations.senses import Fans
from fanwright.render.diagnosis.step import good_result, instructions, whereabouts
from fanwright.system.outside_faults import every_fault
from fanwright.system.wording import group_label, terminal_role
from fanwright.vehicle.modes import proper_speeds


def step_of(name, kind, red, black, **setup):
    case = case_of(name)
    return case, read_entry(case.system, {**setup, kind: {"red": red, "black": black, "reads": None}}, answered=False)


@pytest.mark.parametrize(
    ("name", "part", "pins", "ohms"),
    [("lf1", "medium_resistor", "12", 0.3), ("cherokee", "fan_relay", ("85", "86"), 88)],
)
def test_a_good_reading_has_both_limits_close_about_the_parts_figure(name, part, pins, ohms):
    case, step = step_of(name, "ohms", *(f"bench:{part}.{pin}" for pin in pins), key="off", remove=part)
    text = good_result(circuits_of(case.system)[0], step, case.thermometer)
    low, high = (float(word) for word in text.split() if word[0].isdigit())
    assert ohms / 2 - 0.5 <= low <= ohms <= high <= 2 * ohms + 1
    assert "estimate" in text


@pytest.mark.parametrize(
    ("point", "expected"),
    [
        ("fan_fuse.2", "the side toward the battery shows battery voltage; the side toward the fan relay shows no"),
        ("fan_relay.85", "the coil feed shows battery voltage; the coil ground side shows no voltage"),
        ("main_fan.-", "the ground side shows no voltage, and with the key off about 0 Ω to ground"),
    ],
)
def test_a_cavity_is_found_by_what_it_measures(point, expected):
    text = " ".join(instructions(*step_of("cherokee", "volts", point, "ground", key="on", remove=point.split(".")[0])))
    assert expected in text
    assert "cavity 2" not in text


def test_a_part_is_described_the_first_time_and_its_sensor_waits_for_a_cool_engine():
    case, step = step_of("cherokee", "volts", "coolant_sensor.signal", "ground", key="on", remove="coolant_sensor")
    assert "usually thumb-sized" in whereabouts(case, step)[0].words
    assert "let it cool" in instructions(case, step)[0]
    assert whereabouts(case.with_entry(step.answered(5.0)), step) == []


@pytest.mark.parametrize("name", sampled(fanwright.catalog(), 4))
def test_no_step_at_all_is_one_that_a_beginner_must_not_do(name):
    system = fanwright.load(name)
    in_the_coolant = {part.name for part in system.parts.values() if part.kind.senses == "coolant"}
    safety = Diagnosis(Case(system)).offers.safety
    on_a_menu = (step for kit in KITS.values() for step in candidate_steps(system, kit, system.stop_at))
    for step in (step for step in on_a_menu if not burns_a_hand(safety, step)):
        setup = step.setup
        points = [
            *(point for seen in step.observations for point in seen.leads),
            *(end for ends in setup.jumper for end in ends),
        ]
        probed = {point.split(".")[0] for point in points}
        assert not (probed & set(system.relays) & set(system.units)) - set(setup.remove), step
        if setup.coolant != "cold":
            assert not in_the_coolant & {*probed, *setup.remove}, step
            assert setup.key != "running" or not (setup.remove or setup.swap or setup.jumper), step
            assert setup.coolant < system.stop_at, step


@pytest.mark.parametrize("name", fanwright.catalog())
def test_no_two_repairs_go_by_the_same_words(name):
    system = fanwright.load(name)
    groups = {fault.group for fault in every_fault(system)}
    assert len({group_label(system, group) for group in groups}) == len(groups)


def test_cavities_that_a_meter_cannot_tell_apart_are_not_measured_for_it():
    text = " ".join(instructions(*step_of("lf1", "volts", "low_resistor.1", "ground", key="on", remove="low_resistor")))
    assert "read alike on a meter: follow the wires" in text
    assert "by measuring" not in text


@pytest.mark.parametrize("name", fanwright.catalog())
def test_no_two_terminals_of_a_part_go_by_the_same_words(name):
    system = fanwright.load(name)
    for part in system.parts.values():
        roles = [terminal_role(system, point) for point in part.points if point in system.wire_at]
        assert len(set(roles)) == len(roles), roles


@pytest.mark.parametrize("name", ["rx7", "generic-four-terminal-thermoswitch", "saab-900"])
def test_a_new_fuse_is_tried_where_a_sound_cars_fan_would_run(name):
    system = fanwright.load(name)
    renewing = [step for step in menu_for(circuits_of(system)[0], KITS["meter"], system.stop_at).steps if step.renew]
    looks = [step for step in renewing if step.observes(Fans)]
    assert looks
    assert all(max(proper_speeds(system, step.setup).values()) > 0.3 for step in looks)
