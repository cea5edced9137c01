"""No step may harm a car that is still suspected. ngspice reckons the harm, against limits stated here."""

import re
from dataclasses import replace
from functools import cache

import ngspice
import numpy as np
import pytest
from conftest import case_of
from diagnosis import KITS, complaining

import fanwright
from fanwright.case.entry import Entry, read_entry
from fanwright.diagnosis.planning.candidates import candidate_steps
from fanwright.diagnosis.planning.planner import Planner
from fanwright.diagnosis.telling.precautions import hazards
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.export.spice import elements, node_name
from fanwright.observations.instruments import Ohms, Volts
from fanwright.observations.observation import clips_for
from fanwright.observations.senses import Blown, Clicks
from fanwright.parts.kind import Role
from fanwright.render.step import instructions
from fanwright.system.faults import distinct_faults, fault_named
from fanwright.vehicle.holding import Memory
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

FIVE_VOLT_POINT = re.compile(r"pcm\.(coolant|pressure|reference|sensor_ground)|.*\.(command|signal|return)")
FUSE_HOLDS, JUMPER_AMPS, DRIVER_AMPS, MOST_LOGIC_VOLTS, DEAD_VOLTS = 1.25, 30, 0.99, 6.5, 0.1


def amps_limit(system, name, branch):
    if name.startswith("jumper"):
        return FUSE_HOLDS * JUMPER_AMPS
    if branch.role is Role.DRIVER:
        return DRIVER_AMPS
    rating = system.parts[name].figures["closed_rating" if branch.b == "87a" else "rating"].value
    return FUSE_HOLDS * rating if branch.role is Role.FUSE else rating


@cache
def past_their_limits(system, setup, observations, faults):
    """What a setup would blow, overload or overvolt. Fuses that it blows are left whole, to show what blew them."""
    meters = [Volts(o.at) if isinstance(o, Ohms) else o for o in observations]
    settled = settle(system, setup, faults, clips_for(meters))
    whole = settle(system, setup, faults, clips_for(meters), Memory())
    found = set()
    for circuit in (whole.held.rig.at_rest(whole.held.now).with_fuses_holding(), settled.circuit):
        if not any(circuit.chattering.values()):
            found |= reckoned(
                system, circuit, [o.at for o in observations if isinstance(o, Ohms)], circuit is settled.circuit
            )
    return found


def reckoned(system, circuit, ohmmeters, fuses_have_acted):
    limits = {}
    roles = (Role.CONTACT, Role.DRIVER) if fuses_have_acted else (Role.FUSE,)
    for path in circuit.network.with_role(*roles):
        branch = circuit.parts[path.component].branches[path.number]
        limits[f"{node_name(path.component)}__{path.number}", path.component] = amps_limit(
            system, path.component, branch
        )
    netlist = list(elements(circuit))
    names = {line.split()[0][1:]: line.split()[0] for line in netlist if line[0] in "RB"}
    wanted = {(f"@{names[element]}[i]", part): limit for (element, part), limit in limits.items()}
    if fuses_have_acted:
        for point in filter(FIVE_VOLT_POINT.fullmatch, system.part_at):
            part = system.part_at[point]
            node = circuit.network.components[part.name].node(point.removeprefix(part.name).removeprefix("."))
            wanted[f"v({node_name(node)})", point] = MOST_LOGIC_VOLTS
        for red, black in ohmmeters:
            volts = f"v({node_name(red)})" if black == "ground" else f"v({node_name(red)},{node_name(black)})"
            wanted[volts, "the ohmmeter"] = DEAD_VOLTS
    values = ngspice.printed(netlist, [expression for expression, _ in wanted])
    return {what for ((_, what), limit), value in zip(wanted.items(), values, strict=True) if abs(value) > limit}


def harm_done(system, step, faults):
    """Beyond what ordinary driving does to such a car, and the fuse of a lead that powers a loose part."""
    harm = past_their_limits(system, step.setup, step.observations, faults)
    if all(end.startswith("bench:") or end in ("ground", "battery.+") for ends in step.setup.jumper for end in ends):
        harm = {what for what in harm if not what.startswith("jumper")}
    everyday = (Setup(key="off"), Setup(ac=True), Setup(coolant="hot"), *operating_modes(system).values())
    for setup in everyday if harm else ():
        harm = harm - past_their_limits(system, setup, (), faults)
    return harm


def fuses_known_blown(diagnosis, step):
    system = diagnosis.system
    found_blown = {fuse: Entry(Setup(key="off"), (Blown((fuse,)),), (True,)) for fuse in system.fuses}
    blown = [fuse for fuse, entry in found_blown.items() if diagnosis.belief.chance_next(entry) > 0.9]
    return [fault_named(system, f"{fuse}:open") for fuse in blown if fuse not in step.renew]


def costs_ignored(planner):
    best_first = np.argsort(-planner.gain * planner.open_steps)[: planner.open_steps.sum()]
    return next(step for place in best_first if planner.may_do(step := planner.menu.steps[place]))


def at_random(dice):
    """Any step that the planner holds to be safe, of those that meddle with the circuit."""

    def choose(planner):
        steps = (planner.menu.steps[place] for place in dice.permutation(np.flatnonzero(planner.open_steps)))
        meddling = (step for step in steps if step.setup.jumper or step.observations[0].loads_circuit)
        return next(filter(planner.may_do, meddling), None)

    return choose


def judge_routes(name, tools, every, suspects_a_step):
    system, dice, judged = fanwright.load(name), np.random.default_rng(11), 0
    for seed, fault in enumerate(distinct_faults(system)[::every]):
        car, case = complaining(system, tools, [fault], seed) or (None, None)
        choose = (Planner.next_step, costs_ignored, at_random(dice))[seed % 3]
        while car and len(case.seen) < 6 and (step := (diagnosis := Diagnosis(case, choose=choose)).next):
            assert step.tools <= tools
            assert step.setup.temperature(system) <= 113
            # A fault that comes in sizes may be ruled out at its middling one.
            suspects = [s for s in diagnosis.suspects if not any(fault.comes_in_sizes for fault in s.faults)]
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
    planner = Diagnosis(case).planner
    assert not planner.is_safe(step)
    assert planner.is_safe(replace(step, setup=replace(step.setup, jumper=()), observations=step.observations[-1:]))


def test_steps_are_told_with_their_cautions():
    caravan, prizm = case_of("caravan"), case_of("prizm")
    assert not any(step.observes(Clicks) for step in candidate_steps(caravan.system, KITS["scan"], 113))
    pulsed = read_entry(
        caravan.system, {"volts": {"red": "fan_relay.command", "black": "ground", "reads": None}}, False
    )
    assert "Stay on DC" in instructions(caravan, pulsed)[-1]
    words = {"coolant": "100 °C", "jumper": [["fan1_relay.85", "ground"]], "fans": {"main_fan": None}}
    told = " ".join(
        [
            *instructions(prizm, step := read_entry(prizm.system, words, False)),
            *(h.value for h in hazards(prizm.system, step)),
        ]
    )
    assert told.index("identify both cavities") < told.index("Connect a fused jumper")
    assert "In a sound car: 85 does not; 86 shows battery voltage." in told
    assert all(words in told for words in ("reconstructed", "maker's pin 2", "blades", "radiator cap", "113 °C"))


def test_a_fuse_that_a_suspect_has_blown_is_not_trusted_to_protect_it():
    """With the other fan unplugged, a seized one draws more than the relay's 40 A and less than blows the fuse."""
    case = case_of("caravan", {"coolant": "hot", "fans": {"left_fan": "off", "right_fan": "off"}})
    words = {"key": "on", "command": "high", "remove": "right_fan", "fans": {"left_fan": None}}
    step = read_entry(case.system, words, answered=False)
    assert harm_done(case.system, step, (fault_named(case.system, "left_fan:seized"),)) == {"fan_relay"}
    assert not Diagnosis(case).planner.is_safe(step)


def test_a_suspect_is_spared_whatever_its_tolerances():
    """A seized fan whose link has held must draw less than most, but nobody has measured by how much."""
    hot = {"coolant": "hot", "fans": {"puller_fan": "off"}}
    case = case_of("trans-sport", hot, *[{"key": "off", "blown": {"fan1_link": False}}] * 2)
    step = read_entry(case.system, {"key": "on", "command": "fan1", "fans": {"puller_fan": None}}, answered=False)
    assert harm_done(case.system, step, (fault_named(case.system, "puller_fan:seized"),)) == {"fan1_relay"}
    assert not Diagnosis(case).planner.is_safe(step)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ({"key": "off", "blown": {"fan_fuse": None}}, []),
        ({"key": "on", "codes": None}, ["BLADES"]),
        ({"key": "off", "turns": {"main_fan": None}}, ["BLADES"]),
        ({"key": "off", "jumper": ["fan_relay.30", "fan_relay.87"], "blown": {"fan_fuse": None}}, ["BLADES"]),
        ({"key": "off", "jumper": ["main_fan.+", "battery.+"], "fans": {"main_fan": None}}, ["BLADES", "FED_FAN"]),
        ({"key": "off", "coolant": "warm", "blown": {"fan_fuse": None}}, ["HEAT"]),
        ({"key": "on", "remove": "coolant_sensor", "fans": {"main_fan": None}}, ["BLADES", "STORED_CODE"]),
    ],
)
def test_each_hazard_is_warned_of_where_it_is_met(words, expected):
    system = fanwright.load("cherokee")
    assert [hazard.name for hazard in hazards(system, read_entry(system, words, answered=False))] == expected


def test_no_jumper_is_offered_without_a_way_to_identify_its_cavities():
    def offers_one(*tools):
        return any(step.setup.jumper for step in candidate_steps(fanwright.load("cherokee"), frozenset(tools), 113))

    assert offers_one("jumper", "test-light")
    assert not offers_one("jumper", "scan-tool", "clamp")
    assert not offers_one("meter")


def test_a_lowered_stop_at_bounds_every_warm_up():
    system = fanwright.load("tracer")
    assert max(step.setup.temperature(system) for step in candidate_steps(system, KITS["meter"], 100)) == 100
