"""A batch, a single car and a car that is driven through time must all end up in the same state."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import sampled

import fanwright
from fanwright.circuit.variants import Variants
from fanwright.control.inputs import Key
from fanwright.diagnosis.tables.table import table_of
from fanwright.system.faults import distinct_faults, fault_named
from fanwright.vehicle.car import Car, Moment
from fanwright.vehicle.fans import speed_share
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.rig import Rig
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle
from fanwright.vehicle.steady_state import Memory, heat_of, hold
from fanwright.vehicle.timeline import Stepper

RAMP_STEP = 0.08  # of full speed. A batch follows a ramp in steps, and a moving car reads its sensors to a degree


def setups_of(system):
    cooled = Setup(coolant=80.0, cooled_from=system.hot)
    return [*operating_modes(system).values(), Setup(coolant="hot"), cooled]


def shares(system, fans):
    return [abs(fan.rpm) / system.parts[name].figures["speed"].value for name, fan in fans.items()]


def driven_to(system, setup, fault):
    """Warmed by a degree, and then pumped up by 50 kPa, every ten minutes; then left to itself, or switched off."""
    final = Moment(setup.truths(system), switches=setup.switch)
    peak = setup.cooled_from or final.truths["coolant"]
    warming = [celsius for celsius in (20, *np.arange(80.25, peak), peak) if celsius <= peak]
    way = [{"coolant": celsius, "ac_pressure": min(620, setup.pressure)} for celsius in warming]
    way += [{"coolant": peak, "ac_pressure": kpa} for kpa in np.arange(620, setup.pressure, 50)]
    car = Car(system, [fault])
    stepper = Stepper(car, [])
    for count, truths in enumerate([*way, {}, {}]):
        tick = stepper.go(600.0 * count, replace(final, truths=final.truths | truths))
    if setup.key_off_for is not None:
        stopped_at = tick.time + 1
        for time in (stopped_at, stopped_at + setup.key_off_for):
            tick = stepper.go(time, replace(final, key=Key.OFF, battery=setup.supply))
    return tick.fans, car.memory.blown


@pytest.mark.parametrize("name", sampled(fanwright.catalog(), 2))
def test_every_fault_settles_alike_in_a_batch_alone_and_through_time(name):
    system = fanwright.load(name)
    faults = distinct_faults(system)
    cars = Variants.typical(system, size=len(faults)).with_faults(faults, np.arange(len(faults)), 0.5)
    blowing = 0
    for setup in setups_of(system):
        batch = hold(Rig.of(system, cars, setup), setup, heat_of(system, setup)).circuit
        speeds = np.column_stack([speed_share(system, batch, fan) for fan in system.fans])
        blown = {fuse: np.broadcast_to(is_blown, len(faults)) for fuse, is_blown in batch.blown().items()}
        for car, fault in enumerate(faults):
            alone = settle(system, setup, [fault])
            others = [(alone.fans, alone.blown)]
            if alone.blown or car % 5 == 0:
                others.append(driven_to(system, setup, fault))
            for fans, fuses in others:
                assert set(fuses) == {fuse for fuse in blown if blown[fuse][car]}, (fault.name, setup)
                assert shares(system, fans) == pytest.approx(speeds[car], abs=RAMP_STEP), (fault.name, setup)
            blowing += bool(alone.blown)
    assert blowing > 10


def test_a_short_at_low_speed_leaves_no_fan_for_high_speed():
    """One fuse feeds both speeds, and an engine gets hot by way of warm."""
    (failure,) = (f for f in fanwright.check("tracer").failures if f.fault.name == "low_relay.87:short-to-ground")
    assert (failure.effects["high"], failure.no_fan_when_hot) == ("main_fan stops, fan_fuse blows", True)


def test_the_diagnosis_knows_that_such_a_car_has_no_cooling():
    tracer = fanwright.load("tracer")
    samples = table_of(tracer).samples
    has_it = samples.hypotheses[samples.hypothesis, 0] == samples.faults.index(
        fault_named(tracer, "low_relay.87:short-to-ground")
    )
    assert samples.symptoms.no_cooling[has_it].min() == 1


def test_a_fuse_that_blows_part_of_the_way_up_a_ramp_is_still_blown_at_its_top():
    xlr = fanwright.load("xlr")
    short, top = [fault_named(xlr, "main_fan.-:short-to-power")], Setup(coolant=114.0)
    assert settle(xlr, top, short, memory=Memory()).blown == ()
    assert settle(xlr, Setup(coolant=104.0), short, memory=Memory()).blown == ("fan_fuse",)
    assert settle(xlr, top, short).blown == ("fan_fuse",)
