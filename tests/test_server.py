"""The app's server when visitors leave, when it is stopped, and where the machine has odd content types."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from measuring import multiplied_text
from serving import served_app, server_and_address


def largest_design():
    """As many outputs as a description may have, and over 200 parts, which are slow to draw and to check."""
    return {"system": {"name": "large.toml", "text": multiplied_text("lf1", 16)}, "setup": {}}


def cpu_seconds(server):
    """Of the server and its children, as the kernel counts them."""
    ticks = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = stat.read_text().rpartition(")")[2].split()
            if server.pid in (int(stat.parent.name), int(fields[1])):
                ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")


def falls_idle(server):
    for _ in range(10):
        before = cpu_seconds(server)
        time.sleep(1)
        if 0 <= cpu_seconds(server) - before < 0.1:
            return True
    return False


@pytest.mark.parametrize(("route", "next_route"), [("state", "system"), ("check", "check")])
def test_work_that_nobody_waits_for_is_dropped(route, next_route):
    def give_up(_):
        with pytest.raises(httpx.ReadTimeout):
            httpx.post(f"{address}api/{route}", json=largest_design(), timeout=3)

    with server_and_address() as (server, address), ThreadPoolExecutor(6) as visitors:
        list(visitors.map(give_up, range(6)))
        assert falls_idle(server)
        reply = httpx.post(f"{address}api/{next_route}", json={"system": {"name": "cherokee"}}, timeout=30)
        assert reply.status_code == 200
        assert "error" not in reply.json()


def test_one_large_design_holds_up_neither_other_visitors_nor_ctrl_c():
    with server_and_address(stderr=subprocess.PIPE) as (server, address), ThreadPoolExecutor(2) as visitors:
        waiting = [
            visitors.submit(httpx.post, f"{address}api/{route}", json=largest_design(), timeout=60)
            for route in ("state", "check")
        ]
        time.sleep(2)
        assert (
            "svg" in httpx.post(f"{address}api/state", json={"system": {"name": "xlr"}, "setup": {}}, timeout=30).json()
        )
        assert not any(visitor.done() for visitor in waiting)
        server.send_signal(signal.SIGINT)
        assert (server.wait(10), server.stderr.read()) == (0, "")


def test_content_types_are_ours_whatever_the_machine_says(tmp_path):
    wrong = "import mimetypes\nfor suffix in '.js', '.css', '.html': mimetypes.add_type('text/plain', suffix)"
    (tmp_path / "sitecustomize.py").write_text(wrong)
    expected = {"": "html", "main.js": "javascript", "plotly.js": "javascript", "report.css": "css"}
    with served_app(env=os.environ | {"PYTHONPATH": str(tmp_path)}) as address:
        for file, kind in (expected | {"app.css": "css"}).items():
            assert httpx.get(address + file).headers["content-type"].startswith(f"text/{kind}")
