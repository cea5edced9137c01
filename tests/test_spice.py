import random

import ngspice
import pytest
from conftest import sampled

import fanwright
from fanwright.export.spice import netlist
from fanwright.system.faults import distinct_faults, faults_named
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import read_setup
from fanwright.vehicle.state import settle


def worst_difference(system, settled):
    theirs = ngspice.point_volts(netlist(system, settled.circuit, "test"))
    assert theirs, "ngspice found no operating point"
    ours = settled.state().points
    return max((abs(ours[point] - volts), point) for point, volts in theirs.items() if ours[point] is not None)


def reason_to_leave_out(settled):
    if settled.state().restless:
        return "a part buzzes, so there is no operating point"
    for relay in settled.system.relays:
        coil = settled.circuit.parts[relay]
        if coil.energized and abs(settled.circuit.volts(f"{relay}.86", f"{relay}.85")) < coil.pull_in:
            return "a relay holds below its pull-in voltage, which an operating point cannot remember"
    return None


def every_case(system):
    return [
        (mode, setup, faults)
        for mode, setup in operating_modes(system).items()
        for faults in [[], *([fault] for fault in distinct_faults(system))]
    ]


@pytest.mark.sweep
@pytest.mark.parametrize("name", fanwright.catalog())
def test_every_stage_and_single_fault_agrees_with_ngspice(name):
    system = fanwright.load(name)
    cases = every_case(system)
    assert len(held_against_ngspice(system, cases)) <= 0.02 * len(cases)


@pytest.mark.parametrize("name", sampled(fanwright.catalog(), 6))
def test_a_sample_of_stages_and_faults_agrees_with_ngspice(name):
    system = fanwright.load(name)
    cases = random.Random(name).sample(every_case(system), 50)
    assert len(held_against_ngspice(system, cases)) <= 0.02 * len(cases)


def held_against_ngspice(system, cases):
    """Fails where a point is over 10 mV out, and returns the cases that had to be left out."""
    left_out, differences = [], []
    for mode, setup, faults in cases:
        settled, case = settle(system, setup, faults), (mode, [fault.name for fault in faults])
        if reason := reason_to_leave_out(settled):
            left_out.append((*case, reason))
        else:
            differences.append((*worst_difference(system, settled), *case))
    print(f"{system.reference}: {len(cases)} cases, worst {max(differences)}, left out {left_out}")
    assert [d for d in differences if d[0] > 0.010] == []
    return left_out


@pytest.mark.parametrize(
    ("words", "faults"),
    [
        ({"coolant": "hot", "remove": ["fan1_relay"], "jumper": [["fan1_relay.30", "fan1_relay.87"]]}, []),
        ({"command": "fan1", "swap": [["fan1_relay", "fan2_relay"]]}, ["fan2_relay:burnt"]),
        ({"key": "off"}, ["fan1_relay.85:short-to-power"]),
    ],
)
def test_pulled_jumpered_and_swapped_parts_agree_with_ngspice(words, faults):
    system = fanwright.load("trans-sport")
    settled = settle(system, read_setup(system, words), faults_named(system, faults))
    assert worst_difference(system, settled)[0] < 0.010
