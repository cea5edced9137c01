import gc
import json
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import gpiozero
import pytest
from fake_car import FakeComputers, FakeElm327
from gpiozero.pins.mock import MockFactory, MockPWMPin

import fanwright
from fanwright.live.can_bus import CanBus
from fanwright.live.elm327 import Elm327
from fanwright.live.gpio import Gpio
from fanwright.live.loop import Loop, NoPins
from fanwright.live.obd import ObdSource
from fanwright.live.sources import LogSource, SimulatedCar
from fanwright.logs.read import read_log
from fanwright.system.loader import load_text
from fanwright.system.starters import starter
from fanwright.vehicle.scenario import load_scenario

PI = load_text(starter("pi"), "pi")  # on above 95 °C, off below 89 °C; the fan runs while GPIO17 is low
IDLE = load_scenario("idle")
LINKS = ["elm327", "elm327 on ISO 9141", "can", "can with 29 bits"]


@pytest.fixture
def pins():
    gpiozero.Device.pin_factory = factory = MockFactory(pin_class=MockPWMPin)
    yield factory
    factory.reset()


class World:
    """The simulated engine behind a back end, on a clock that the test moves."""

    def __init__(self, kind, folder, sink=None, coolant=90):
        self.now, self.history = 0.0, []
        self.car = SimulatedCar(PI, replace(IDLE, coolant=coolant))
        self.fake, source = None, self.car
        if kind == "log":
            (folder / "log.csv").write_text(f"time (s),coolant (°C)\n0,{coolant}\n100,{coolant}\n", encoding="utf-8")
            source = LogSource(PI, read_log(folder / "log.csv"))
        elif kind.startswith("elm327"):
            self.fake = FakeElm327(folder / "port", self.byte_for, protocol=3 if "ISO" in kind else 6)
            source = ObdSource(Elm327(str(folder / "port")), ["coolant", "speed"], lambda: self.now)
        elif kind.startswith("can"):
            self.fake = FakeComputers(str(folder), self.byte_for, extended="29" in kind)
            source = ObdSource(CanBus("virtual", str(folder)), ["coolant", "speed"], lambda: self.now)
        self.loop = Loop(PI, source, sink or NoPins())

    def byte_for(self, pid):
        return {0x05: round(self.car.engine.coolant) + 40, 0x0D: 0}.get(pid)

    def run(self, seconds, polling=True):
        end = self.now + seconds
        while self.now < end - 1e-6:
            if self.fake and polling and round(self.now * 10) % 10 == 0:
                self.loop.source.poll()
            self.now = round(self.now + 0.1, 1)
            self.car.read(self.now)
            self.car.feel(tick := self.loop.tick(self.now))
            self.history.append((self.now, tick.outputs.stage, self.car.engine.coolant))
        return tick

    def close(self):
        if self.fake:
            self.loop.source._drop()
            self.fake.close()


def fan_is_on(sink, pins):
    return not pins.pin(17).state if isinstance(sink, Gpio) else sink.drives["fan"] == 100


def sink_of(kind, pins):
    sink = Gpio(PI) if kind == "gpio" else NoPins()
    pins.pin(27).drive_low()  # the ignition is on
    return sink


@pytest.mark.parametrize("output", ["gpio", "print"])
@pytest.mark.parametrize("kind", ["sim", "log", *LINKS])
@pytest.mark.parametrize(("coolant", "runs"), [(80, False), (99, True)])
def test_every_input_drives_every_output(tmp_path, pins, kind, output, coolant, runs):
    with closing(World(kind, tmp_path, sink := sink_of(output, pins), coolant)) as world:
        tick = world.run(2 if runs else 25)  # past the minimum on time of a start with no reading
        assert tick.readings["coolant"] == pytest.approx(world.car.engine.coolant, abs=1.5)
        assert fan_is_on(sink, pins) == runs
        world.loop.make_safe()
        assert fan_is_on(sink, pins)


@pytest.mark.parametrize("kind", LINKS)
def test_a_silent_car_brings_the_fail_safe_within_3_s_and_is_only_ever_read(tmp_path, kind):
    with closing(World(kind, tmp_path, coolant=70)) as world:
        assert world.run(25).outputs.stage == "off"
        world.fake.byte_for = lambda pid: None
        assert "fail-safe: the coolant reading is stale" in str(world.run(2).reasons[0])  # last read at 24 s
        assert {heard for heard in world.fake.heard if not heard.startswith("AT")} <= {"0100", "0105", "010D"}


def slowly(world):
    def mischief(lines):
        world.run(5, polling=False)
        return lines

    return mischief


MISCHIEF = {
    "no data": (lambda world: lambda lines: ["NO DATA"], True),
    "only searching": (lambda world: lambda lines: ["SEARCHING...", "UNABLE TO CONNECT"], True),
    "garbage": (lambda world: lambda lines: ["\xff\x007E8 0Z 4", "7E8 03 41 0", "7E8 10"], True),
    "another question's answer": (lambda world: lambda lines: ["7E8 03 41 0F 3C "], True),
    "slow": (slowly, True),
    "searching first": (lambda world: lambda lines: ["SEARCHING...", *lines], False),
    "two computers": (lambda world: lambda lines: ["7E9 03 41 05 3C ", *lines], False),
    "unplugged": (None, True),
    "wall clock": (None, False),
}


@pytest.mark.parametrize("name", MISCHIEF)
def test_the_engine_holds_its_band_through(tmp_path, monkeypatch, name):
    mischief, fails_safe = MISCHIEF[name]
    with closing(World("elm327", tmp_path)) as world:
        world.run(30)
        last_good = world.now - 1
        if mischief:
            world.fake.mischief = mischief(world)
        elif name == "unplugged":
            world.fake.close()
        else:
            monkeypatch.setattr(time, "time", lambda real=time.time: real() - 86_400)
        world.run(150)
        first_on = next(t for t, stage, _ in world.history if t > 30 and stage == "on")
        assert (first_on <= last_good + 3) == fails_safe
        world.fake.mischief = lambda lines: lines
        if name == "unplugged":
            world.fake.plug_in()
        world.run(400)
    assert max(coolant for *_, coolant in world.history) < 97
    assert {stage for _, stage, _ in world.history[-2000:]} == {"on", "off"}
    assert min(coolant for *_, coolant in world.history[-1000:]) > 85


def test_with_the_ignition_off_a_lost_adapter_runs_no_fan(tmp_path, pins):
    with closing(World("elm327", tmp_path, sink := sink_of("gpio", pins))) as world:
        world.fake.close()
        pins.pin(27).drive_high()
        world.run(10)
        world.loop.make_safe()
        assert not fan_is_on(sink, pins)


def test_an_exception_leaves_the_outputs_cooling(pins):
    loop = Loop(PI, SimulatedCar(PI, IDLE), sink := sink_of("gpio", pins))
    loop.watchers.append(lambda tick, change: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        loop.run(time.monotonic)
    assert fan_is_on(sink, pins)


def test_a_pwm_pin_gets_its_frequency_and_duty(pins):
    board = '[board]\nmodel = "pi"\npwm_frequency = "250 Hz"\noutputs = { fan = "18" }\ninputs = { ignition = "27" }\n'
    Gpio(load_text(starter("pwm") + board, "pwm")).drive({"fan": 30})
    assert (pins.pin(18).frequency, pins.pin(18).state) == (250, pytest.approx(0.3))


def test_gpio_needs_an_ignition_pin_and_missing_inputs_given_up_by_name(cli, write, pins):
    assert "ignition pin" in cli("run", "cherokee", "--input", "sim", "--output", "gpio").err
    design = write(starter("pi").replace(" }]", ' }, { ac_pressure = "above 250 psi", until = "below 200 psi" }]'))
    command = ["run", design, "--input", "can:virtual:nobody", "--output", "gpio", "--for", "0.2s"]
    assert "--without ac_pressure" in cli(*command).err
    assert cli(*command, "--without", "ac_pressure").status == 0


def test_a_missing_library_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "obdii", None)
    assert "pip install 'fanwright[elm327]'" in cli("run", "cherokee", "--input", "elm327:port").err


def test_a_log_played_live_switches_as_it_does_in_replay(cli, write):
    log = write("time (s),coolant (°C)\n0,90\n10,113\n20,90\n100,90\n", "log.csv")
    live = cli("run", "deville", "--input", f"log:{log}", "--pace", "1000", "--json").json["changes"]
    assert [(c["time_s"], c["stage"]) for c in live] == [
        (c.time_s, c.stage) for c in fanwright.replay("deville", log).changes
    ]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_real_run_records_up_to_its_end_however_it_ends(tmp_path, ending):
    record = tmp_path / "run.csv"
    with closing(FakeElm327(tmp_path / "port", lambda pid: 120)):
        command = [sys.executable, "-m", "fanwright", "run", "cherokee", "--input", f"elm327:{tmp_path / 'port'}"]
        with subprocess.Popen(
            [*command, "--record", record, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as run:
            while run.poll() is None and not (record.exists() and record.read_text(encoding="utf-8").count(",80,") > 2):
                time.sleep(0.05)
            run.send_signal(ending)
            out, err = run.communicate()
    assert set(read_log(record).channels["coolant"].values) == {80}
    if ending != signal.SIGKILL:
        assert (run.returncode, json.loads(out)["changes"][-1]["stage"]) == (0, "off"), err


def test_memory_is_flat_over_a_simulated_day():
    system, traffic = fanwright.load("xlr"), load_scenario("traffic")
    loop, blocks = Loop(system, SimulatedCar(system, replace(traffic, legs=traffic.legs * 48)), NoPins()), []
    for second in range(86_400):
        loop.tick(second)
        if second in (14_400, 86_399):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    assert blocks[1] - blocks[0] < 2000
