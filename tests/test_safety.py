"""No step may harm a car that is still suspected."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import case_of
from harm import harm_done
from interviews import KITS, complaining

import fanwright
from fanwright.case.entry import Entry, read_entry
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.steps import hazards
from fanwright.diagnosis.tables.circuit_tests import candidate_steps
from fanwright.diagnosis.tables.menu import steps_for
from fanwright.observations.senses import Blown, Clicks
from fanwright.render.diagnosis.step import instructions
from fanwright.system.faults import distinct_faults, fault_named
from fanwright.vehicle.setup import Setup


def fuses_known_blown(diagnosis, step):
    system = diagnosis.system
    found_blown = {fuse: Entry(Setup(key="off"), (Blown((fuse,)),), (True,)) for fuse in system.fuses}
    blown = [fuse for fuse, entry in found_blown.items() if diagnosis.belief.chance_next(entry) > 0.9]
    return [fault_named(system, f"{fuse}:open") for fuse in blown if fuse not in step.renew]


def as_decided(diagnosis):
    return diagnosis.next


def costs_ignored(diagnosis):
    menu = diagnosis.menu
    best_first = np.argsort(-diagnosis.planner.view.information(menu))
    return next(filter(diagnosis.offers.may_do, (menu.steps[place] for place in best_first)), None)


def at_random(dice):
    """Any step that the planner holds to be safe, of those that meddle with the circuit."""

    def choose(diagnosis):
        steps = (diagnosis.menu.steps[place] for place in dice.permutation(len(diagnosis.menu.steps)))
        meddling = (step for step in steps if step.setup.jumper or step.observations[0].loads_circuit)
        return next(filter(diagnosis.offers.may_do, meddling), None)

    return choose


def judge_routes(name, tools, every, suspects_a_step):
    system, dice, judged = fanwright.load(name), np.random.default_rng(11), 0
    for seed, fault in enumerate(distinct_faults(system)[::every]):
        car, case = complaining(system, tools, [fault], seed) or (None, None)
        choose = (as_decided, costs_ignored, at_random(dice))[seed % 3]
        while car and len(case.seen) < 9 and (diagnosis := Diagnosis(case)).next and (step := choose(diagnosis)):
            assert step.tools <= tools
            assert step.setup.temperature(system) <= 113
            # A fault that comes in sizes may be ruled out at its middling one.
            suspects = [s for s in diagnosis.suspects if all(fault.is_in_the_circuit for fault in s.faults)]
            suspects = [s for s in suspects if not any(fault.comes_in_sizes for fault in s.faults)]
            blown = fuses_known_blown(diagnosis, step)
            for place in dice.permutation(len(suspects))[:suspects_a_step]:
                assert harm_done(system, step, (*suspects[place].faults, *blown)) == set(), (step, suspects[place])
                judged += 1
            case = case.with_entry(car.answer(step))
    return judged


def test_no_step_on_any_route_harms_a_suspect():
    assert judge_routes("caravan", KITS["scan"], every=7, suspects_a_step=4) > 60


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "tools"),
    [
        ("caravan", KITS["meter"]),
        ("trans-sport", KITS["meter"]),
        ("vibe-module", KITS["scan"]),
        ("prizm", KITS["scan"]),
        ("tracer", frozenset({"test-light", "jumper"})),
    ],
)
def test_no_step_on_many_routes_harms_any_suspect(name, tools):
    assert judge_routes(name, tools, every=5, suspects_a_step=12) > 100


HOT_AND_STILL = {"coolant": "hot", "fans": {"main_fan": "off"}}


@pytest.mark.parametrize(
    ("name", "words", "harmed"),
    [
        ("vibe-module", {"key": "on", "jumper": ["fan_module.command", "battery.+"]}, "fan_module.command"),
        ("cherokee", {"key": "off", "light": {"probe": "coolant_sensor.signal", "clip": "battery.+"}}, "pcm.coolant"),
        ("cherokee", {"coolant": "hot", "jumper": ["fan_relay.85", "fan_relay.86"]}, "pcm.fan"),
        ("cherokee", {"key": "on", "jumper": ["fan_relay.86", "ground"]}, "coil_fuse"),
        ("cherokee", {"key": "off", "ohms": {"red": "fan_relay.30", "black": "ground"}}, "the ohmmeter"),
        ("cherokee", {"key": "off", "ohms": {"red": "main_fan.-", "black": "fan_relay.30"}}, "the ohmmeter"),
    ],
)
def test_each_sort_of_harm_bars_a_step(name, words, harmed):
    case = case_of(name, HOT_AND_STILL)
    blanks = {"light": {"lit": None}, "ohms": {"reads": None}}
    words = {key: value | blanks[key] if key in blanks else value for key, value in words.items()}
    step = read_entry(case.system, words | {"fans": {"main_fan": None}}, answered=False)
    assert harmed in harm_done(case.system, step, ())
    safety = Diagnosis(case).offers.safety
    assert not safety.allows(step)
    assert safety.allows(replace(step, setup=replace(step.setup, jumper=()), observations=step.observations[-1:]))


def test_steps_are_told_with_their_cautions():
    caravan, prizm = case_of("caravan"), case_of("prizm")
    assert not any(step.observes(Clicks) for step in candidate_steps(caravan.system, KITS["scan"], 113))
    pulsed = read_entry(
        caravan.system, {"volts": {"red": "fan_relay.command", "black": "ground", "reads": None}}, False
    )
    assert "Stay on DC" in " ".join(instructions(caravan, pulsed))
    words = {"key": "on", "coolant": "100 °C", "remove": "fan3_relay", "jumper": [["fan3_relay.30", "fan3_relay.87"]]}
    words["fans"] = {"main_fan": None}
    told = " ".join(
        [
            *instructions(prizm, step := read_entry(prizm.system, words, False)),
            *(h.value for h in hazards(prizm.system, step)),
        ]
    )
    in_order = ("With everything connected", "stop the engine", "by measuring", "Connect a fused jumper")
    assert [told.index(words) for words in in_order] == sorted(told.index(words) for words in in_order)
    assert all(words in told for words in ("skip this test", "blades", "radiator cap", "113 °C"))


def test_a_fuse_that_a_suspect_has_blown_is_not_trusted_to_protect_it():
    """With the other fan unplugged, a seized one draws more than the relay's 40 A and less than blows the fuse."""
    case = case_of("caravan", {"coolant": "hot", "fans": {"left_fan": "off", "right_fan": "off"}})
    words = {"key": "on", "command": "high", "remove": "right_fan", "fans": {"left_fan": None}}
    step = read_entry(case.system, words, answered=False)
    assert harm_done(case.system, step, (fault_named(case.system, "left_fan:seized"),)) == {"fan_relay"}
    assert not Diagnosis(case).offers.safety.allows(step)


def test_a_suspect_is_spared_whatever_its_tolerances():
    """A seized fan whose link has held must draw less than most, but nobody has measured by how much."""
    hot = {"coolant": "hot", "fans": {"puller_fan": "off"}}
    case = case_of("trans-sport", hot, *[{"key": "off", "blown": {"fan1_link": False}}] * 2)
    step = read_entry(case.system, {"key": "on", "command": "fan1", "fans": {"puller_fan": None}}, answered=False)
    assert harm_done(case.system, step, (fault_named(case.system, "puller_fan:seized"),)) == {"fan1_relay"}
    assert not Diagnosis(case).offers.safety.allows(step)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ({"key": "off", "blown": {"fan_fuse": None}}, []),
        ({"key": "on", "codes": None}, ["BLADES", "HYBRID"]),
        ({"key": "off", "turns": {"main_fan": None}}, ["BLADES", "HYBRID"]),
        ({"key": "off", "jumper": ["fan_relay.30", "fan_relay.87"], "blown": {"fan_fuse": None}}, ["BLADES", "HYBRID"]),
        (
            {"key": "off", "jumper": ["main_fan.+", "battery.+"], "fans": {"main_fan": None}},
            ["BLADES", "FED_FAN", "HYBRID"],
        ),
        ({"key": "off", "coolant": "warm", "blown": {"fan_fuse": None}}, ["BLADES", "HYBRID", "HEAT"]),
        ({"key": "on", "remove": "coolant_sensor", "fans": {"main_fan": None}}, ["BLADES", "HYBRID", "STORED_CODE"]),
    ],
)
def test_each_hazard_is_warned_of_where_it_is_met(words, expected):
    system = fanwright.load("cherokee")
    assert [hazard.name for hazard in hazards(system, read_entry(system, words, answered=False))] == expected


def test_no_jumper_is_offered_without_a_way_to_identify_its_cavities():
    def jumpered(*tools):
        steps = steps_for(fanwright.load("cherokee"), frozenset(tools), 113)
        return {end for step in steps for ends in step.setup.jumper for end in ends}

    assert "fan_relay.30" in jumpered("jumper", "test-light")
    assert {end for end in jumpered("jumper", "scan-tool", "clamp") if "bench:" not in end} == {"battery.+", "ground"}
    assert not jumpered("meter")


def test_a_lowered_stop_at_bounds_every_warm_up():
    system = fanwright.load("tracer")
    assert max(step.setup.temperature(system) for step in candidate_steps(system, KITS["meter"], 100)) == 100 - 2


def test_no_jumper_closes_a_short_that_driving_would_close_too():
    case = case_of("vibe-module", {"coolant": "hot", "fans": {"main_fan": "off"}})
    words = {"key": "on", "remove": "fan1_relay", "jumper": ["fan1_relay.30", "fan1_relay.87"]}
    step = read_entry(case.system, words | {"fans": {"main_fan": None}}, answered=False)
    short = fault_named(case.system, "fan1_relay.87:short-to-ground")
    assert harm_done(case.system, step, (short,))
    assert not Diagnosis(case).offers.safety.allows(step)
