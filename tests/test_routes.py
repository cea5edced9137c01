"""The server's guards, and its routes as a program calls them."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from conftest import one_relay
from serving import served_app

import fanwright
from fanwright.diagnosis.owner.practice import Exercise


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    for name, text in {"secret.toml": one_relay(), "child.toml": 'extends = "secret.toml"'}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with served_app(folder / "child.toml") as address:
        yield address


def post(address, route, **question):
    return httpx.post(f"{address}api/{route}", json=question, timeout=120).json()


def test_it_listens_on_loopback_and_checks_host_origin_and_size(address):
    assert address.startswith("http://127.0.0.1:")
    assert httpx.get(address, headers={"host": "elsewhere.example"}).status_code == 400
    question = {"system": {"name": "prizm"}}
    assert (
        httpx.post(f"{address}api/system", json=question, headers={"origin": "http://elsewhere.example"}).status_code
        == 403
    )
    assert httpx.post(f"{address}api/system", content=b" " * 1_600_000).status_code == 413
    assert httpx.post(f"{address}api/system", content=iter([b"{}"])).status_code == 411


def test_it_reads_no_file_that_it_was_not_given(address, folder):
    secret = str(folder / "secret.toml")
    replies = [
        post(address, "system", system={"name": secret}),
        post(address, "system", system={"name": "child.toml"}),
        post(address, "system", system={"name": str(folder / "x.toml"), "text": 'extends = "secret.toml"'}),
        post(address, "system", system={"name": "x", "text": f'extends = "{secret}"'}),
        post(address, "screen", system={"name": "prizm"}, text=f'system = "{secret}"'),
        post(address, "simulate", system={"name": "prizm"}, scenario=secret),
    ]
    assert [list(reply) for reply in replies] == [["error"]] * len(replies)
    assert httpx.get(f"{address}%2e%2e/app.py").status_code == 404


def test_thirty_clients_at_once_each_get_their_own_answers(address):
    def client(number):
        latches, found = {}, []
        for coolant in (104 if number % 2 else 90, 100):
            setup = {"coolant": f"{coolant} C", "battery": f"{10 + number / 10} V"}
            probe = {"volts": {"red": "battery.+", "black": "ground", "reads": None}}
            reply = post(address, "state", system={"name": "cherokee"}, setup=setup, latches=latches, probe=probe)
            latches, found = reply["latches"], [reply["reading"], "stays on" in reply["html"]]
        case = f'# visitor {number}\nsystem = "cherokee"\n'
        return [*found, post(address, "record", system={"name": "cherokee"}, text=case, answers=[])["text"] == case]

    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(client, range(30))) == [[f"{10 + n / 10:.2f} V", bool(n % 2), True] for n in range(30)]


def test_a_clamp_which_has_no_leads_is_a_test_like_any_other(address):
    step = {"key": "on", "amps": {"through": "main_fan", "reads": None}}
    reply = post(address, "practise", system={"name": "cherokee"}, number=7, steps=[step])
    assert "current at the main fan" in reply["log"]


def test_exercises_with_one_complaint_look_alike_whatever_is_wrong(address):
    system, replies = fanwright.load("cherokee"), {}
    for number in range(12):
        reply = post(address, "practise", system={"name": "cherokee"}, number=number)
        replies.setdefault(reply["complaint"], []).append((reply, Exercise(system, number).fault))
    alike = max(replies.values(), key=len)
    assert len({fault for _, fault in alike}) > 1
    assert all(reply == alike[0][0] for reply, _ in alike)
