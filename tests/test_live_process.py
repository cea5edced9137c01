"""`run` as a real process in real time, judged at its fan's pin. The 3 s and 10 s are promises of safety, not speed."""

import os
import resource
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress

import pytest
from conftest import ROOT
from fake_car import FakeElm327, FakeWifiElm327

from fanwright.generic.starters import starter
from fanwright.logs.read import read_log

CTRL_S = b"\x13"
STARTING_S = 60


def within(seconds, holds):
    deadline = time.monotonic() + seconds
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.02)
    return holds()


class Bench(ExitStack):
    """The `pi` starter, whose fan runs while its pin is low, behind an adapter."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.coolant = folder, 70
        (folder / "fan.toml").write_text(starter("pi").replace('min_on = "20 s"', ""), encoding="utf-8")

    def plug_in(self, wifi=False, **settings):
        def byte_for(pid):
            return {0x05: self.coolant + 40, 0x0C: 3000}.get(pid)

        fake = FakeWifiElm327(byte_for) if wifi else FakeElm327(self.folder / "port", byte_for, **settings)
        self.adapter = self.enter_context(closing(fake))

    def start(self, *more, **options):
        command = [sys.executable, ROOT / "tests/fake_pi.py", "level", "run", "fan.toml", "--output", "gpio"]
        command += ["--input", f"elm327:{self.adapter.link}", *more]
        self.run = self.enter_context(subprocess.Popen(command, cwd=self.folder, process_group=0, **options))
        self.callback(self.run.kill)

    def terminal(self):
        ends = os.openpty()
        for end in ends:
            self.callback(os.close, end)
        return ends

    def level(self):
        return (self.folder / "level").read_text() if (self.folder / "level").exists() else ""

    def wait_until_cool(self):
        assert within(STARTING_S, lambda: self.level() == "1")

    def cools_a_hot_engine(self):
        self.coolant = 120
        return within(3, lambda: self.level() == "0")

    def status_on_sigterm(self):
        self.run.terminate()
        return self.run.wait(20)


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path) as bench:
        yield bench


@pytest.mark.parametrize("more", [[], ["--json"]], ids=["panel", "json"])
def test_ctrl_s_delays_no_decision_and_no_exit(bench, more):
    keyboard, terminal = bench.terminal()
    bench.plug_in()
    bench.start(*more, stdin=terminal, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    bench.wait_until_cool()
    os.write(keyboard, CTRL_S)
    assert within(5, lambda: not select.select([], [terminal], [], 0)[1])
    for _ in range(2):  # the first change is decided before it is shown, so only later ones could have waited
        assert bench.cools_a_hot_engine()
        bench.coolant = 70
        bench.wait_until_cool()
    assert bench.status_on_sigterm() == (2 if more else 0)  # the JSON is a result, and it was lost


def test_a_run_that_has_ended_does_not_hold_its_pins_for_a_paused_terminal(bench):
    keyboard, terminal = bench.terminal()
    os.write(keyboard, CTRL_S)
    bench.plug_in()
    bench.start("--for", "1s", stdout=terminal, stderr=terminal)
    assert bench.run.wait(STARTING_S) == 0


def test_ctrl_z_does_not_pause_it(bench):
    bench.plug_in()
    bench.start(stdout=subprocess.DEVNULL)
    bench.wait_until_cool()
    bench.run.send_signal(signal.SIGTSTP)
    assert bench.cools_a_hot_engine()


@pytest.mark.parametrize("trouble", ["full", "closed"])
def test_a_pipe_that_takes_nothing_from_the_start_delays_no_decision(bench, trouble):
    reader, writer = os.pipe()
    bench.callback(os.close, writer)
    os.set_blocking(writer, False)
    with suppress(BlockingIOError):
        while True:
            os.write(writer, b"\n" * 4096)
    os.set_blocking(writer, True)
    os.close(reader) if trouble == "closed" else bench.callback(os.close, reader)
    bench.plug_in()
    bench.start(stdout=writer, stderr=writer)
    bench.wait_until_cool()
    assert bench.cools_a_hot_engine()
    assert bench.status_on_sigterm() == 0


def test_a_run_that_only_shows_ends_quietly_when_its_reader_has_gone():
    command = [sys.executable, "-m", "fanwright", "run", "cherokee", "--input", "sim"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert run.stderr.read() == b""


def test_a_stalled_card_delays_no_decision(cli, tmp_path, monkeypatch):
    free, sync = threading.Event(), os.fsync

    def stalling_sync(file):
        assert free.wait(30)
        sync(file)

    monkeypatch.setattr(os, "fsync", stalling_sync)
    monkeypatch.setattr("fanwright.live.loop.Loop.make_safe", lambda loop: free.set())  # after the last decision
    cli("run", "cherokee", "--input", "sim", "--for", "60s", "--pace", "60", "--record", tmp_path / "run.csv")
    assert read_log(tmp_path / "run.csv").time.tolist() == [half / 2 for half in range(121)]


def test_a_full_card_is_reported_and_leaves_whole_rows(tmp_path):
    command = [sys.executable, "-m", "fanwright", "run", "cherokee", "--input", "sim", "--for", "90s", "--pace", "50"]
    done = subprocess.run(
        [*command, "--record", tmp_path / "run.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "the recording is failing" in done.stdout) == (0, True), done.stderr
    assert (tmp_path / "run.csv").read_bytes().endswith(b",running,0\n")


def test_the_loop_feeds_systemds_watchdog(bench):
    systemd = bench.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    name = f"fanwright-test-{os.getpid()}"
    systemd.bind(f"\0{name}")
    bench.plug_in()
    bench.start(stdout=subprocess.DEVNULL, env=os.environ | {"NOTIFY_SOCKET": f"@{name}"})
    systemd.settimeout(STARTING_S)
    assert b"READY=1" in systemd.recv(100).split()
    systemd.settimeout(3)
    assert all(b"WATCHDOG=1" in systemd.recv(100).split() for _ in range(3))


@pytest.mark.parametrize("adapter", [{"rate": 115200}, {"rate": 9600}, {"wifi": True}], ids=str)
def test_any_adapter_is_found_and_brings_a_hot_engine_its_fan(bench, adapter):
    bench.plug_in(**adapter)
    bench.start(stdout=subprocess.DEVNULL)
    bench.wait_until_cool()
    assert bench.cools_a_hot_engine()


@pytest.mark.parametrize("wifi", [False, True], ids=["serial", "Wi-Fi"])
def test_a_silent_adapter_is_named_within_10_s_and_the_fan_runs_meanwhile(bench, wifi):
    bench.plug_in(wifi)
    bench.adapter.is_mute = True
    bench.start("--for", "10s", stdout=subprocess.PIPE, text=True)
    shown = []
    while "adapter does not answer" not in "".join(shown) and (line := bench.run.stdout.readline()):
        shown.append(line)
    assert shown[0].split()[:3] == ["0:00", "on:", "fail-safe:"]
    assert "the adapter does not answer" in shown[-1]
    assert "car" not in "".join(shown).replace(str(bench.folder), "")
    assert within(1, lambda: bench.level() == "0")
