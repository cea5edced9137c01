import gc
import json
import re
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import gpiozero
import pytest
from conftest import ROOT
from fake_car import FakeComputers, FakeElm327, FakeWifiElm327
from gpiozero.pins.mock import MockFactory, MockPWMPin

import fanwright
from fanwright.generic.starters import starter
from fanwright.live.can_bus import CanBus
from fanwright.live.elm327 import Elm327
from fanwright.live.gpio import Gpio
from fanwright.live.loop import Loop, NoPins
from fanwright.live.obd import ObdSource
from fanwright.live.sources import LogSource, SimulatedCar
from fanwright.loading.loader import load_text
from fanwright.logs.read import read_log
from fanwright.vehicle.scenario import load_scenario

PI = load_text(starter("pi"), "pi")  # on above 95 °C, off below 89 °C; the fan runs while GPIO17 is low
IDLE = load_scenario("idle")
LINKS = ["elm327", "elm327 on ISO 9141", "elm327 at 115200 baud", "elm327 on Wi-Fi", "can", "can with 29 bits"]


@pytest.fixture
def pins():
    gpiozero.Device.pin_factory = factory = MockFactory(pin_class=MockPWMPin)
    yield factory
    factory.reset()


class World:
    """The simulated engine behind a back end, on a clock that the test moves."""

    def __init__(self, kind, folder, sink=None, coolant=90):
        self.now, self.history, self.rpm = 0.0, [], 768
        self.car = SimulatedCar(PI, replace(IDLE, coolant=coolant))
        self.fake, source = None, self.car
        if kind == "log":
            (folder / "log.csv").write_text(f"time (s),coolant (°C)\n0,{coolant}\n100,{coolant}\n", encoding="utf-8")
            source = LogSource(PI, read_log(folder / "log.csv"))
        elif kind.startswith("elm327"):
            line = {"protocol": 3 if "ISO" in kind else 6, "rate": 115200 if "115200" in kind else 38400}
            wifi = "Wi-Fi" in kind
            self.fake = FakeWifiElm327(self.byte_for) if wifi else FakeElm327(folder / "port", self.byte_for, **line)
            source = ObdSource(Elm327(str(self.fake.link)), ["coolant", "speed"], lambda: self.now)
        elif kind.startswith("can"):
            self.fake = FakeComputers(str(folder), self.byte_for, extended="29" in kind)
            source = ObdSource(CanBus("virtual", str(folder)), ["coolant", "speed"], lambda: self.now)
        self.loop = Loop(PI, source, sink or NoPins())

    def byte_for(self, pid):
        return {0x05: round(self.car.engine.coolant) + 40, 0x0C: self.rpm and 4 * self.rpm, 0x0D: 0}.get(pid)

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
        asked = {heard for heard in world.fake.heard if not heard.startswith("AT")}
        assert asked <= {"0100", "0105", "0167", "010C", "010D"}


@pytest.mark.parametrize("kind", ["can", "can with 29 bits"])
@pytest.mark.parametrize("from_the_start", [False, True])
def test_a_silent_engine_computer_runs_the_fan_whatever_another_says(tmp_path, kind, from_the_start):
    with closing(World(kind, tmp_path, coolant=70)) as world:
        if not from_the_start:
            assert world.run(25).outputs.stage == "off"
        world.fake.byte_for, world.fake.other_byte_for = lambda pid: None, {0x05: 60, 0x0C: 0}.get
        world.run(4)
        world.history.clear()
        world.run(9)  # through a reconnection
        assert ({stage for _, stage, _ in world.history}, world.loop.source.read(world.now).truths) == ({"on"}, {})


@pytest.mark.parametrize("kind", ["elm327", "elm327 on ISO 9141", "can", "can with 29 bits"])
@pytest.mark.parametrize(("sensors", "celsius"), [(0x03_8C_50, 100), (0x02_00_91, 105)])
def test_the_coolant_is_read_from_pid_67_where_05_is_absent(tmp_path, kind, sensors, celsius):
    with closing(World(kind, tmp_path)) as world:
        world.fake.byte_for = {0x67: sensors, 0x0C: 3000}.get
        assert world.run(2).readings["coolant"] == celsius


def test_a_computer_that_says_to_wait_is_waited_for(tmp_path):
    with closing(World("can", tmp_path)) as world:
        world.fake.engine_waits_s = 0.3
        assert world.run(1).readings["coolant"] == 90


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
    "another computer alone": (lambda world: lambda lines: ["7EA 03 41 05 3C "], True),
    "told to wait": (lambda world: lambda lines: ["7E8 03 7F 01 78 ", *lines], False),
    "stray NULs": (lambda world: lambda lines: [f"\0{line[:8]}\0{line[8:]}" for line in lines], False),
    "on the line of the search": (lambda world: lambda lines: [f"SEARCHING...{lines[-1]}"], False),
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


@pytest.mark.parametrize("kind", ["elm327", "elm327 on ISO 9141", "can"])
@pytest.mark.parametrize(("rpm", "runs"), [(768, True), (None, True), (0, False)])
def test_a_turning_engine_outranks_an_ignition_pin_that_reads_off(tmp_path, pins, kind, rpm, runs):
    with closing(World(kind, tmp_path, sink := Gpio(PI), coolant=120)) as world:  # the pin is open, so pulled up
        world.rpm = rpm
        world.run(3)
        assert fan_is_on(sink, pins) == runs
        world.run(5)
        assert ("check its wire" in world.loop.key_sense.trouble) == runs
        world.loop.make_safe()
        assert fan_is_on(sink, pins) == runs


def test_with_a_broken_ignition_wire_the_fan_runs_from_the_start_and_through_a_reconnection(tmp_path, pins):
    with closing(World("elm327", tmp_path, sink := Gpio(PI), coolant=120)) as world:
        world.run(8, polling=False)
        assert (fan_is_on(sink, pins), world.loop.key_sense.trouble) == (True, "")
        world.run(10)
        world.fake.byte_for = lambda pid: None
        world.run(25)
        assert {stage for _, stage, _ in world.history} == {"on"}
        world.run(10)
        assert not fan_is_on(sink, pins)  # so long a silence is key-off


def test_an_adapter_that_is_slow_to_answer_is_found_at_the_second_attempt(tmp_path, monkeypatch):
    monkeypatch.setattr("fanwright.live.adapter_line.RATES", (38400,))
    with closing(World("elm327", tmp_path)) as world:
        world.fake.delay = 0.6
        world.loop.source.poll()
        time.sleep(0.2)
        world.loop.source.poll()
        assert world.loop.source.read(0).truths["coolant"] == 90


def test_a_29_bit_car_that_gives_only_its_coolant_is_found(tmp_path):
    with closing(FakeComputers(str(tmp_path), {0x05: 160}.get, extended=True)):
        source = ObdSource(link := CanBus("virtual", str(tmp_path)), ["coolant"], lambda: 0)
        source.poll()
        source.poll()
        link.close()
    assert source.read(0).truths == {"coolant": 120}


def test_a_true_key_off_starts_no_fan_and_blames_no_wire(tmp_path, pins):
    with closing(World("elm327", tmp_path, sink := sink_of("gpio", pins), coolant=60)) as world:
        world.run(25)
        pins.pin(27).drive_high()
        world.fake.byte_for = lambda pid: None
        for _ in range(100):
            tick = world.run(0.1)
            assert not fan_is_on(sink, pins)
            assert not world.loop.key_sense.trouble
        assert tick.conditions.key == "off"


def test_a_cranking_pin_stops_the_fan_but_not_for_ever(pins):
    text = starter("pi").replace("inputs = {", 'inputs = { cranking = "22",') + "[control]\noff_while_cranking = true"
    system = load_text(text, "pi")
    loop = Loop(system, SimulatedCar(system, replace(IDLE, coolant=110)), sink := Gpio(system))
    pins.pin(27).drive_low()
    running = []
    crank, flickering_short = [(1, True), (3, False), (13, False)], [(14, True), (20, False), (21, True), (24.9, True)]
    for now, cranking in [(0, False), *crank, *flickering_short, (25, True)]:
        pins.pin(22).drive_high() if cranking else pins.pin(22).drive_low()
        loop.tick(now)
        running.append(fan_is_on(sink, pins))
    assert running == [True, False, True, True, False, True, False, False, True]
    assert "cranking pin" in loop.key_sense.trouble


def test_a_run_that_cannot_see_cranking_says_so(cli, write, pins):
    design = write(starter("pi") + "[control]\noff_while_cranking = true")
    command = ["run", design, "--input", "sim", "--for", "0s"]
    assert "drops the rule off_while_cranking" in cli(*command, "--output", "gpio").err
    assert cli(*command).err == ""


@pytest.mark.parametrize(
    ("setting", "warns"),
    [
        (("pinctrl_bcm2835", "persist_gpio_outputs", "Y"), True),
        (("pinctrl_rp1", "persist_gpio_outputs", "N"), False),
        (("pinctrl_bcm2835", "strict_gpiod", "Y"), False),
        (("pinctrl_bcm2835", "too_old_to_say", "N"), True),
    ],
)
def test_it_warns_where_a_killed_runs_outputs_would_persist(cli, write, pins, tmp_path, monkeypatch, setting, warns):
    module, name, value = setting
    (tmp_path / module / "parameters").mkdir(parents=True)
    write(f"{value}\n", f"{module}/parameters/{name}")
    monkeypatch.setattr("fanwright.live.gpio.KERNEL_MODULES", tmp_path)
    ran = cli("run", write(starter("pi")), "--input", "sim", "--output", "gpio", "--for", "0s")
    assert ("dtparam=strict_gpiod" in ran.err) == warns


def test_the_units_stop_command_frees_an_output_that_was_left_holding_the_fan_off(cli, pins):
    unit = dict(re.findall(r"^(\w+)=(.*)", (ROOT / "docs/hardware.md").read_text("utf-8"), re.M))
    assert (unit["Type"], int(unit["WatchdogSec"])) == ("notify", 3)
    left = pins.pin(17)
    left.function, left.state = "output", 1
    assert cli(*unit["ExecStopPost"].split()[1:]).status == 0
    assert (left.function, left.state) == ("input", 0)


@pytest.mark.parametrize("active", ["high", "low"])
def test_every_duty_survives_lgpios_rounding_down(pins, active):
    board = f'[board]\nmodel = "pi"\noutputs.fan = {{ pin = "18", active = "{active}" }}\ninputs.ignition = "27"'
    sink = Gpio(load_text(starter("pwm") + board, "pwm"))
    for percent in range(101):
        sink.drive({"fan": percent})
        high = int(pins.pin(18).state * 100)  # as gpiozero/pins/lgpio.py has it
        assert high == (percent if active == "high" else 100 - percent)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--input sim --pace nan", "--pace takes a number"),
        ("--input elm327:127.0.0.1", "add the adapter's port"),
        ("--input elm327:127.0.0.1:99999", "not a TCP port"),
    ],
)
def test_a_bad_argument_is_refused_before_the_run(cli, arguments, words):
    ran = cli("run", "cherokee", *arguments.split())
    assert (ran.status, words in ran.err) == (2, True)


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


@pytest.mark.parametrize(("rpm", "stage"), [(768, "on"), (0, "off")])
def test_a_rule_that_needs_a_running_engine_takes_it_from_the_rpm(tmp_path, rpm, stage):
    system = load_text(starter("pi").replace('89 °C" }', '89 °C", running = true }'), "pi")
    with closing(World("can", tmp_path, coolant=99)) as world:
        world.rpm, world.loop = rpm, Loop(system, world.loop.source, NoPins())
        assert world.run(25).outputs.stage == stage


def test_a_map_is_followed_live_as_in_replay(write):
    log = write("time (s),coolant (°C),speed (km/h)\n0,96,0\n1,96,140\n2,101,140\n3,94,100\n4,94,100\n", "log.csv")
    system = fanwright.load("forester")
    loop = Loop(system, LogSource(system, read_log(log)), NoPins())
    assert [loop.tick(second + 0.5).outputs.stage for second in range(4)] == ["low", "off", "high", "low"]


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


@pytest.mark.sweep
def test_memory_is_flat_over_a_simulated_day():
    system, traffic = fanwright.load("xlr"), load_scenario("traffic")
    loop, blocks = Loop(system, SimulatedCar(system, replace(traffic, legs=traffic.legs * 48)), NoPins()), []
    for second in range(86_400):
        loop.tick(second)
        if second in (14_400, 86_399):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    assert blocks[1] - blocks[0] < 2000
