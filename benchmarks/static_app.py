"""The static app in Chromium: its size, its speed beside a bare Pyodide and beside native Python, and its memory."""

import gzip
import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from at_the_page import Hands, answer_until_the_end, begin, owner_of, text_shown
from logs import write_torque_log
from playwright.sync_api import sync_playwright
from serving import PHONE, ROOT, StaticHost, build_app

from fanwright.diagnosis.tables import disk_cache
from fanwright.web.in_browser import MOST_LOG_BYTES

# The car as it is typed, its true circuit and fault, its complaint, and how many fans its owner says it has.
DIALOGUES = [
    ("2006 Mini Cooper", "generic-resistor", "resistor:open", "The fan has no low speed", 1),
    ("1999 Daewoo Lanos", "cherokee", "fan_relay:coil-open", "The fan never comes on", 1),
    ("2003 Suzuki Aerio", "trans-sport", "puller_fan:open", "The engine runs hot in traffic", 2),
    ("A car", "lf1", "main_fan:open", "The engine runs hot in traffic", "unknown"),
]
BARE = """import { loadPyodide } from './pyodide.mjs';
const numpy = fetch('numpy.whl').then((response) => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await numpy, 'zip', { extractDir: '/lib/python3.14/site-packages' });
python.runPython('import numpy');
postMessage('ready');"""
START_BARE = "new Promise((onmessage) => Object.assign(new Worker('bare.js', { type: 'module' }), { onmessage }))"
NATIVE = """import json, sys, time, pathlib
from fanwright.web.in_browser import reply_to
for text in json.load(sys.stdin):
    start = time.perf_counter()
    reply_to("screen", json.dumps({"text": text}), "", sys.argv[1], lambda share: None)
    print(time.perf_counter() - start)"""


def compressed(paths):
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths)


@contextmanager
def browser_with(profile):
    """A browser that is started anew, with what earlier visits have left in its profile."""
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        context = playwright.chromium.launch_persistent_context(profile, executable_path=chromium, **PHONE)
        yield context.pages[0]
        context.close()


@contextmanager
def memory_of(profile):
    """The most MB that the renderer, which holds both the page and its worker, had: of its own, and in all.

    The rest is Chromium's code, which every tab shares. The kernel keeps only that peak, so its own is sampled.
    """
    peaks, done = Counter(), threading.Event()

    def watch():
        while not done.wait(0.2):
            for status in _renderers(profile):
                megabytes = {name: int(size) * 1024 / 1e6 for name, size in re.findall(r"(\w+):\s+(\d+) kB", status)}
                peaks["own"] = max(peaks["own"], megabytes["RssAnon"] + megabytes["RssShmem"])
                peaks["all"] = max(peaks["all"], megabytes["VmHWM"])

    threading.Thread(target=watch).start()
    try:
        yield lambda: f"{peaks['own']:.0f} MB of its own, {peaks['all']:.0f} in all"
    finally:
        done.set()


def _renderers(profile):
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (process / "cmdline").read_text()
            if "--type=renderer" in command and str(profile) in command:
                status = (process / "status").read_text()
                yield from [status] * ("RssAnon" in status)


def first_screen(app, host, profile):
    """With Python's files held back, so that all that is fetched is what the first screens need."""
    with browser_with(profile) as page:
        page.context.route("**/python/**", lambda _: None)
        page.goto(host.address)
        page.get_by_role("button", name="The fan never comes on").click()
        page.get_by_label("Multimeter").check()
    files = {app / (path.split("/", 2)[2] or "index.html") for _, path, _ in host.requests}
    size = sum(file.stat().st_size for file in files)
    print(f"First screen: {size / 1e3:.0f} kB, {compressed(files) / 1e3:.0f} kB compressed")


def bare_site(folder):
    shutil.copytree(ROOT / "node_modules/pyodide", folder)
    sys.path.insert(0, str(ROOT / "app"))
    from python_runtime import wheels

    next(wheel for wheel in wheels(folder / "wheels") if wheel.name.startswith("numpy")).rename(folder / "numpy.whl")
    (folder / "bare.js").write_text(BARE)
    (folder / "index.html").write_text("<!doctype html>")
    return folder


def bare_seconds(address, profile):
    with browser_with(profile) as page:
        start = time.perf_counter()
        page.goto(address)
        page.evaluate(START_BARE)
        return time.perf_counter() - start


def native_seconds(texts):
    """The same screens in one new process, which starts with the same tables."""
    command = [sys.executable, "-c", NATIVE, disk_cache.folder()]
    return [float(line) for line in subprocess.check_output(command, input=json.dumps(texts), text=True).split()]


@contextmanager
def second_visit(host, scratch):
    profile = Path(tempfile.mkdtemp(dir=scratch))
    with browser_with(profile) as page:
        page.goto(host.address)
        page.get_by_text("Ready to work with no signal").wait_for(timeout=120_000)
    with browser_with(profile) as page, memory_of(profile) as memory:
        yield page, memory


def dialogue(host, scratch, bare, car, circuit, fault, complaint, fans):
    texts = {}
    with second_visit(host, scratch) as (page, memory):
        hands, start = Hands(page), time.perf_counter()
        page.goto(host.address)
        begin(hands, car, complaint, fans)
        first = time.perf_counter() - start
        steps = answer_until_the_end(hands, owner_of(circuit, fault), lambda: texts.setdefault(text_shown(hands)))
        texts.setdefault(text_shown(hands))
    _, *native = native_seconds(list(texts))
    print(
        f"{car}: first test {first:.1f} s (allowed {2 * bare() + 1:.1f}); {len(steps)} steps, "
        f"mean {sum(steps) / len(steps):.2f} s against {sum(native) / len(native):.2f} native "
        f"({sum(steps) / sum(native):.1f} times), median {median(steps):.2f} against {median(native):.2f}, "
        f"longest {max(steps):.1f} s; {memory()}",
        flush=True,
    )


def largest_log(host, scratch):
    write_torque_log(log := scratch / "log.csv", MOST_LOG_BYTES / 1e6 - 0.01)
    with second_visit(host, scratch) as (page, memory):
        page.goto(f"{host.address}#explore")
        page.wait_for_selector("svg.schematic", timeout=120_000)
        start = time.perf_counter()
        page.locator("input[aria-label='Open…']").set_input_files(log)
        page.wait_for_selector("#chart .main-svg", timeout=600_000)
        seconds = time.perf_counter() - start
        print(f"A log of {log.stat().st_size / 1e6:.0f} MB: {seconds:.0f} s, {memory()}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        app = build_app(scratch / "site/fans")
        print(f"The app: {compressed(path for path in app.rglob('*') if path.is_file()) / 1e6:.2f} MB compressed")
        with StaticHost(app) as host, StaticHost(bare_site(scratch / "site/bare")) as bare_host:
            first_screen(app, host, scratch / "first")

            def bare():
                """Measured anew beside each dialogue."""
                seconds = median(bare_seconds(bare_host.address, scratch / "bare") for _ in range(3))
                print(f"Bare Pyodide and numpy, on a second visit: {seconds:.1f} s")
                return seconds

            with memory_of(scratch / "bare") as memory:
                bare_seconds(bare_host.address, scratch / "bare")
            print(f"Bare Pyodide and numpy: {memory()}")
            for each in DIALOGUES:
                dialogue(host, scratch, bare, *each)
            largest_log(host, scratch)


if __name__ == "__main__":
    main()
