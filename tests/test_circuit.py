from collections import defaultdict

import numpy as np
import pytest
from conftest import one_relay
from pytest import approx

import fanwright
from fanwright import state
from fanwright.circuit.variants import Variants
from fanwright.system.faults import distinct_faults
from fanwright.vehicle.rig import Rig
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

HOT = Setup(coolant="hot")


@pytest.mark.parametrize("name", fanwright.catalog())
def test_current_is_conserved_at_every_node_of_cars_with_two_random_faults(name):
    system, random, size = fanwright.load(name), np.random.default_rng(3), 3000
    faults, cars = distinct_faults(system), Variants.drawn(system, size, random, width=1.5)
    for _ in range(2):
        cars = cars.with_faults(faults, random.integers(len(faults), size=size), random.random(size))
    circuit = Rig.of(system, cars, Setup()).settled(settle(system, HOT).held.now)
    net, traffic = defaultdict(float), defaultdict(float)
    for path in circuit.network.paths:
        amps = circuit.amps(path.component, circuit.parts[path.component].branches[path.number])
        for node, sign in ((path.a, -1), (path.b, 1)):
            net[node], traffic[node] = net[node] + sign * amps, traffic[node] + abs(amps)
    assert not np.any(circuit.unsolved)
    for node in net.keys() - {"battery.+", "ground"}:
        assert np.all(abs(net[node]) <= 1e-4 * traffic[node] + 1e-7), node


@pytest.mark.parametrize("name", ["prizm", "caravan"])
def test_a_batch_gives_each_car_what_it_gets_alone(name):
    system = fanwright.load(name)
    faults, now = distinct_faults(system), settle(system, HOT).held.now
    cars = Variants.typical(system, size=len(faults)).with_faults(faults, np.arange(len(faults)), 0.5)
    batch, point = Rig.of(system, cars, Setup()).settled(now), f"{system.fans[0]}.+"
    alone = [Rig.of(system, Variants.typical(system, [f]), Setup()).settled(now).volts(point) for f in faults]
    assert batch.volts(point) == approx(np.array(alone, float), abs=1e-3)


def test_a_short_blows_the_nearest_fuse_and_spares_the_link_ahead_of_it():
    shorted = state("prizm", coolant="hot", faults=["main_fan:short"])
    assert shorted.blown == ("rdi_fuse",)
    assert shorted.fans["aux_fan"].rpm > 2000


def test_a_seized_motor_draws_its_stall_current_and_blows_its_fuse():
    assert state("vibe-relays", coolant="hot", faults=["main_fan:seized"]).blown == ("rdi_fuse",)


def test_a_fuse_that_blew_on_the_way_up_stays_blown():
    cooled = state("trans-sport", coolant="90 °C", cooled_from="109 °C", faults=["puller_fan:short"])
    assert (cooled.stage, cooled.blown) == ("off", ("fan1_link",))


def test_a_fault_travels_with_a_swapped_relay():
    fans = state(
        "trans-sport", coolant="hot", faults=["fan1_relay:coil-open"], swap=[["fan1_relay", "fan2_relay"]]
    ).fans
    assert (fans["puller_fan"].rpm > 0, fans["pusher_fan"].rpm) == (True, 0)


def test_a_pulled_relay_leaves_its_socket_to_probe_and_to_jumper():
    pulled = state("trans-sport", remove=["fan1_relay", "puller_fan"]).points
    assert (pulled["fan1_relay.30"], pulled["fan1_relay.87"]) == (approx(14), None)
    bridged = state("trans-sport", remove=["fan1_relay"], jumper=[["fan1_relay.30", "fan1_relay.87"]])
    assert bridged.fans["puller_fan"].volts > 13


def test_a_jumper_across_the_battery_blows_its_own_fuse():
    assert state("cherokee", jumper=[["battery.+", "ground"]]).blown == ("jumper 1",)


def test_a_normally_open_relay_in_the_prizms_normally_closed_socket_stops_the_main_fan():
    assert state("prizm", coolant="hot", faults=["fan1_relay:wrong-type"]).fans["main_fan"].rpm == 0


def test_a_relay_that_cuts_its_own_coil_is_reported_as_buzzing(write):
    edits = (
        '"relay" }',
        '"relay", form = "changeover" }',
        '["coil_fuse.2", "fan_relay.86"]',
        '["fan_relay.87a", "fan_relay.86"]',
        '["ignition", "coil_fuse.1"]',
        '["ignition", "coil_fuse.1", "coil_fuse.2"]',
    )
    buzzing = state(write(one_relay(*edits)), coolant="hot")
    assert buzzing.restless == ("fan_relay",)
    assert "buzzes" in buzzing.why[-1]


@pytest.mark.parametrize(("system", "coolant", "ohms"), [("lf1", 40, 1464), ("lf1", 100, 177), ("prizm", 20, 2450)])
def test_thermistors_have_their_makers_resistance(system, coolant, ohms):
    volts = state(system, coolant=f"{coolant} °C").points["coolant_sensor.signal"]
    assert 2200 * volts / (5 - volts) == approx(ohms, rel=0.01)
