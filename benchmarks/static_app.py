"""The static app in Chromium: its size, its speed beside a bare Pyodide and beside native Python, and its memory."""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from at_the_page import Hands, answer_until_the_end, begin, owner_of, text_shown
from logs import write_torque_log
from playwright.sync_api import sync_playwright
from serving import PHONE, ROOT, StaticHost, build_app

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


def peak_megabytes(profile):
    """Of the largest of that browser's renderers, which holds both the page and its worker."""
    peaks = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (process / "cmdline").read_text()
            if "--type=renderer" in command and str(profile) in command:
                peaks.append(int((process / "status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6)
    return max(peaks)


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


def native_seconds(texts, app, scratch):
    """The same screens in one new process, which starts with the same prepared arrays."""
    with tempfile.TemporaryDirectory(dir=scratch) as cache:
        shutil.unpack_archive(app / "python/prepared.zip", cache)
        ran = subprocess.run(
            [sys.executable, "-c", NATIVE, cache], input=json.dumps(texts), text=True, capture_output=True
        )
    return [float(line) for line in ran.stdout.split()]


@contextmanager
def second_visit(host, scratch):
    profile = Path(tempfile.mkdtemp(dir=scratch))
    with browser_with(profile) as page:
        page.goto(host.address)
        page.get_by_text("Ready to work with no signal").wait_for(timeout=120_000)
    with browser_with(profile) as page:
        yield page, profile


def dialogue(app, host, scratch, bare, car, circuit, fault, complaint, fans):
    texts = {}
    with second_visit(host, scratch) as (page, profile):
        hands, start = Hands(page), time.perf_counter()
        page.goto(host.address)
        begin(hands, car, complaint, fans)
        first = time.perf_counter() - start
        steps = answer_until_the_end(hands, owner_of(circuit, fault), lambda: texts.setdefault(text_shown(hands)))
        texts.setdefault(text_shown(hands))
        peak = peak_megabytes(profile)
    _, *native = native_seconds(list(texts), app, scratch)
    print(
        f"{car}: first test {first:.1f} s (allowed {2 * bare() + 1:.1f}); {len(steps)} steps, "
        f"mean {sum(steps) / len(steps):.2f} s against {sum(native) / len(native):.2f} native "
        f"({sum(steps) / sum(native):.1f} times), median {median(steps):.2f} against {median(native):.2f}, "
        f"longest {max(steps):.1f} s; {peak:.0f} MB",
        flush=True,
    )


def largest_log(host, scratch):
    write_torque_log(log := scratch / "log.csv", MOST_LOG_BYTES / 1e6 - 0.01)
    with second_visit(host, scratch) as (page, profile):
        page.goto(f"{host.address}#explore")
        page.wait_for_selector("svg.schematic", timeout=120_000)
        start = time.perf_counter()
        page.locator("input[aria-label='Open…']").set_input_files(log)
        page.wait_for_selector("#chart .main-svg", timeout=600_000)
        seconds = time.perf_counter() - start
        print(f"A log of {log.stat().st_size / 1e6:.0f} MB: {seconds:.0f} s, {peak_megabytes(profile):.0f} MB")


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

            bare_seconds(bare_host.address, scratch / "bare")
            for each in DIALOGUES:
                dialogue(app, host, scratch, bare, *each)
            largest_log(host, scratch)


if __name__ == "__main__":
    main()
