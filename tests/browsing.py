"""Fixtures for the page in Chromium. A test that takes `visit` runs against both back ends.

The app is slow to start, so its turn is left to `make sweep`, unless the test is marked `always_in_both`.
"""

import fcntl
import re
from contextlib import contextmanager

import pytest
from at_the_page import Hands, read_on, screen
from playwright.sync_api import expect
from serving import StaticHost, build_app, chromium, served_app

DESKTOP = {"viewport": {"width": 1300, "height": 900}}
OWN_WORDS = "Say it in your own words"
always_in_both = pytest.mark.parametrize("visit", ["served", "hosted"], indirect=True)
expect.set_options(timeout=90_000)


@pytest.fixture(scope="session")
def app(run_folder, pytestconfig):
    """Built once, by whichever worker needs it first. To compile every table takes minutes, so only the sweep does."""
    few = ("cherokee", "generic-one-relay")
    folder = run_folder / "site" / "fans"
    with (run_folder / "app.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return folder if folder.exists() else build_app(folder, () if pytestconfig.option.markexpr == "sweep" else few)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def served():
    with served_app() as address:
        yield address


@pytest.fixture(scope="module")
def hosted(app):
    with StaticHost(app) as host:
        yield host.address


@pytest.fixture(params=["served", pytest.param("hosted", marks=pytest.mark.sweep)])
def visit(request, browser):
    with visiting(browser, request.getfixturevalue(request.param)) as opened:
        yield opened


@contextmanager
def visiting(browser, address):
    """Opens pages. Any console error, dialog, or request to anywhere else fails the test."""
    problems, contexts, ours = [], [], (address, "data:", "blob:")

    def opened(where="", script=None, may_lose_its_connection=False, **settings):
        contexts.append(browser.new_context(**DESKTOP | {"locale": "en-GB", "service_workers": "block"} | settings))
        contexts[-1].on("request", lambda sent: sent.url.startswith(ours) or problems.append(sent))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        if not may_lose_its_connection:
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        if script:
            page.add_init_script(script)
        page.goto(f"{address}#{where}")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert problems == []


def open_file(page, name, content, kind="text/plain"):
    file = {"name": name, "mimeType": kind, "buffer": content.encode() if isinstance(content, str) else content}
    page.locator("input[aria-label='Open…']").set_input_files(file)


def tap(page, words):
    page.get_by_role("button", name=re.compile(f"^{re.escape(words)}")).click()


def read_and_tap(page, words):
    """Go through a step's instructions, and give this answer."""
    screen(Hands(page))
    read_on(Hands(page))
    tap(page, words)


def option(page, words):
    follow(page, "Options")
    tap(page, words)


def follow(page, words):
    page.get_by_role("link", name=words).first.click()


def says(page, words, where="main"):
    expect(page.locator(where)).to_contain_text(words)
