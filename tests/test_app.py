"""What only the static app does: it starts before Python, works offline, updates, and agrees with the command."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from at_the_page import Hands, answer_until_the_end, begin, kept_case, owner_of, read_on, screen
from browsing import follow, open_file, read_and_tap, says, tap, visiting
from conftest import DEAD_FAN, DEAD_FANS, ROOT
from playwright.sync_api import expect
from serving import PHONE, StaticHost

import fanwright
from fanwright.audit.audit import audit
from fanwright.errors import FanwrightError
from fanwright.logs.model import Choices
from fanwright.logs.read import read_log
from fanwright.render.audit import detail_blocks, verdict_blocks
from fanwright.render.html import fragment
from fanwright.web.library import Library
from fanwright.web.requests import OfACase
from fanwright.web.views import case

SEAL = "import build, pathlib, sys; build.seal(pathlib.Path(sys.argv[1]))"
ONE_CIRCUIT = 'system = "generic-one-relay"\n[[seen]]\nrecalled = true\ncomplaint = "never-runs"\n'
KEPT = {"service_workers": "allow", **PHONE}
# The page's own way to its worker, for a test that needs a whole reply.
ASK = """async ([route, question, bytes]) => {
  const { send } = await import('./back-end/in-worker.js');
  const file = bytes && new Blob([Uint8Array.from(bytes, (letter) => letter.charCodeAt(0))]);
  return send({ route, question: JSON.stringify(question), file, signal: new AbortController().signal, advance() {} });
}"""


def test_the_first_screens_need_no_python_and_a_broken_download_is_tried_again(browser, app, tmp_path):
    copy = shutil.copytree(app, tmp_path / "fans")
    (copy / "python/libraries.tar.zst").rename(tmp_path / "held back")
    with StaticHost(copy) as host, visiting(browser, host.address) as visit:
        page = visit(may_lose_its_connection=True, **PHONE)
        follow(page, "It is overheating now")
        says(page, re.compile("switch the engine off.*heater.*Never open.*30 minutes.*towed"))
        follow(page, "It is safe now")
        page.get_by_label("What is the car?").fill("2006 Mini Cooper")
        tap(page, "The fan never comes on")
        page.get_by_label("Multimeter").check()
        tap(page, "Go on")
        says(page, "could not be downloaded", "#trouble")
        (tmp_path / "held back").rename(copy / "python/libraries.tar.zst")
        tap(page, "Try again")
        tap(page, "That is right")
        says(page, "2006 Mini Cooper")
        tap(page, "Next")
        says(page, "How many electric fans")


@pytest.mark.parametrize("car", [None, pytest.param("1997 Fiat Punto", marks=pytest.mark.sweep)])
def test_after_one_visit_it_does_a_whole_diagnosis_with_the_server_stopped(browser, app, car):
    with StaticHost(app) as host, visiting(browser, host.address) as visit:
        page = visit(may_lose_its_connection=True, **KEPT)
        says(page, "Ready to work with no signal")
        errors = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert [error["errorId"] for error in errors if error["errorId"] != "in-incognito"] == []
        assert {(method, status) for method, _, status in host.requests} <= {("GET", 200), ("GET", 304)}
        assert [path for _, path, _ in host.requests if "?" in path or not path.startswith("/fans/")] == []
        host.stop()
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        hands, owner = Hands(page), owner_of(ROOT / "examples/one-relay.toml", "fan:open")
        if car:
            begin(hands, car, "The fan never comes")
        else:
            open_file(page, "case.toml", ONE_CIRCUIT)
        answer_until_the_end(hands, owner)
        says(page, "Repair confirmed", "#standing")
        follow(page, "More")
        follow(page, "Simulate")
        page.wait_for_selector("#chart .main-svg")


def test_an_update_waits_until_it_is_whole_and_wanted_and_keeps_the_cases(browser, app, tmp_path):
    copy = shutil.copytree(app, tmp_path / "fans")
    more = copy / "pages/more.js"
    newer = more.read_text("utf-8").replace("Other tools", "Newer tools")
    with StaticHost(copy) as host, visiting(browser, host.address) as visit:
        page = visit(may_lose_its_connection=True, **KEPT)
        says(page, "Ready to work with no signal")
        open_file(page, "case.toml", DEAD_FANS)
        read_and_tap(page, "On, and clean")
        says(page, "2 of ")
        before = kept_case(Hands(page))
        more.write_text(newer, "utf-8")
        subprocess.run([sys.executable, "-c", SEAL, copy], cwd=ROOT / "app", check=True)
        more.write_text("half uploaded", "utf-8")
        outcome = """async () => {
          const { installing } = await (await navigator.serviceWorker.ready).update();
          return new Promise((resolve) => installing.addEventListener('statechange', () => resolve(installing.state)));
        }"""
        assert page.evaluate(outcome) == "redundant"
        more.write_text(newer, "utf-8")
        host.requests.clear()
        page.reload()
        says(page, "A new version is ready", "#update")
        assert {path for _, path, _ in host.requests} == {"/fans/service-worker.js", "/fans/pages/more.js"}
        follow(page, "More")
        says(page, "Other tools")
        tap(page, "Update")
        says(page, "Newer tools")
        page.go_back()
        screen(Hands(page))
        read_on(Hands(page))
        says(page, "2 of ")
        assert kept_case(Hands(page)) == before
        assert screen(Hands(page))["title"] == fanwright.load("deville").name


def test_its_verdicts_are_the_commands(browser, hosted, cli, write):
    hold_to_the_command(browser, hosted, cli, [write(DEAD_FAN, "dead.toml"), write(ONE_CIRCUIT, "generic.toml")])


@pytest.mark.sweep
@pytest.mark.parametrize("folder", ["cases", "reports"])
def test_so_they_are_on_every_shared_case_and_report(browser, hosted, shared, cli, folder):
    paths = sorted((shared / folder).glob("*.toml"))
    assert len(paths) >= 4
    hold_to_the_command(browser, hosted, cli, paths)


def hold_to_the_command(browser, hosted, cli, paths):
    with visiting(browser, hosted) as visit:
        page = visit()
        page.wait_for_selector(".choices")
        for path in paths:
            text = path.read_text("utf-8")
            shown, printed = page.evaluate(ASK, ["screen", {"text": text}]), cli("diagnose", path, "--json").json
            assert shown["standing"]["kind"] == printed["verdict"], path.name
            assert printed["action"]["job"] or (shown["task"] or {}).get("step") == printed["next"], path.name
            native = json.loads(json.dumps(case.screen(Library([]), OfACase(text=text))))
            for part in ("standing", "task", "ending", "why"):
                assert shown[part] == native[part], path.name


def test_it_reads_every_shared_log_as_the_command_does(browser, hosted, shared):
    paths = [path for path in sorted((shared / "logs").rglob("*")) if path.suffix.lower() in (".csv", ".msl", ".mlg")]
    assert len(paths) >= 10
    with visiting(browser, hosted) as visit:
        page = visit()
        page.wait_for_selector(".choices")
        for path in paths:
            reply = page.evaluate(ASK, ["audit", {"name": path.name}, path.read_bytes().decode("latin-1")])
            try:
                found = audit(read_log(path, Choices(by_menu=True)))
                assert reply.get("verdict") == fragment(verdict_blocks(found))
                assert reply.get("details") == fragment(detail_blocks(found))
            except FanwrightError as error:
                assert reply["error"] == str(error).replace(str(path), path.name)


@pytest.mark.sweep
def test_every_system_opens_on_every_page(browser, hosted):
    with visiting(browser, hosted) as visit:
        page = visit()
        page.wait_for_selector(".choices")
        questions = {
            "state": {"setup": {}},
            "simulate": {"scenario": "idle"},
            "practise": {"number": 1},
            "check": {},
            "sheet": {},
        }
        for name in fanwright.catalog():
            for route, question in questions.items():
                assert "error" not in page.evaluate(ASK, [route, {"system": {"name": name}, **question}]), (name, route)


def test_a_log_past_the_limit_is_refused_at_once(browser, hosted, tmp_path):
    with (tmp_path / "long.csv").open("wb") as file:
        file.truncate(50_000_001)
    with visiting(browser, hosted) as visit:
        page = visit()
        page.locator("input[aria-label='Open…']").set_input_files(tmp_path / "long.csv")
        expect(page.locator("#trouble")).to_contain_text("long.csv: this is over our limit of 50 MB", timeout=5000)


def test_all_that_goes_into_it_is_pinned_and_has_its_licence(app):
    pins = dict(re.findall(r"^([\w-]+)==(\S+) --hash=", (ROOT / "app/requirements.txt").read_text("utf-8"), re.M))
    tested = dict(
        re.findall(r"^([\w-]+)==(\S+)", (ROOT / "constraints.txt").read_text("utf-8").replace("_", "-"), re.M)
    )
    assert {name for name, version in pins.items() if tested[name] != version} == {"numpy"}
    licences = (app / "licences.txt").read_text("utf-8")
    for name, version in pins.items():
        assert f"{name.replace('-', '_')}-{version}.dist-info" in licences
    for words in (
        "Mozilla Public License Version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "Plotly, Inc.",
        "VehiclesDB",
    ):
        assert words in licences


def test_the_build_never_replaces_a_folder_that_is_not_the_app(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    built = subprocess.run([sys.executable, ROOT / "app/build.py", tmp_path], capture_output=True, text=True)
    assert (built.returncode, (tmp_path / "notes.txt").read_text()) == (1, "mine")
    assert "left alone" in built.stderr
