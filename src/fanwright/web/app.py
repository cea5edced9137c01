"""The routes. The server keeps nothing of any visitor: each request carries all that it needs."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from fanwright.errors import FanwrightError
from fanwright.files import naming
from fanwright.render.chart import plotly_script
from fanwright.render.html import STYLE
from fanwright.system.loader import catalog, load
from fanwright.web import asks, explore, work
from fanwright.web.asks import Reply, View, answer
from fanwright.web.library import Library
from fanwright.web.workers import Workers

_QUICK: dict[str, tuple[View, type]] = {"system": (explore.describe, asks.Ask), "state": (explore.solve, asks.Explore)}
_SLOW: dict[str, tuple[View, type]] = {
    "complain": (work.complain, asks.Complain),
    "weigh": (work.weigh, asks.Weigh),
    "report": (work.case_report, asks.Weigh),
    "simulate": (work.run_scenario, asks.Simulate),
    "check": (work.check, asks.Ask),
    "practise": (work.practise, asks.Practise),
}
_MOST_QUESTION_BYTES = 1_000_000
_MOST_QUICK_AT_ONCE = 3  # a very large design is slow to draw, and must not hold up the others
_STATIC = Path(__file__).with_name("static")
# Python would ask Windows' registry, where .js may be text/plain, and a browser runs no module of that type.
_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class Workbench(FastAPI):
    def __init__(self) -> None:
        super().__init__(openapi_url=None)
        self.quick = Workers(_MOST_QUICK_AT_ONCE)
        self.slow = Workers(1, niceness=10)  # it gives way to the sliders

    def stop_work(self) -> None:
        self.quick.stop()
        self.slow.stop()


def workbench(library: Library) -> Workbench:
    app = Workbench()
    for name, (view, kind) in (_QUICK | _SLOW).items():
        app.post(f"/api/{name}")(_route(view, kind, library, app.slow if name in _SLOW else app.quick))
    app.post("/api/audit")(_audit_route(library, app.slow))
    app.get("/api/library")(lambda: JSONResponse(_contents(library)))
    app.get("/api/stamp")(lambda: {"stamp": library.stamp()})
    files = {f"/{path.name}": path for path in (*_STATIC.iterdir(), STYLE) if path.suffix in _CONTENT_TYPES}
    for address, path in (files | {"/": _STATIC / "index.html", "/plotly.js": plotly_script()}).items():
        app.api_route(address, methods=["GET", "HEAD"])(_file_route(path))
    return app


def _file_route(path: Path) -> Callable[..., Any]:
    return lambda: FileResponse(path, media_type=_CONTENT_TYPES[path.suffix])


def _contents(library: Library) -> dict[str, Any]:
    systems = {**{name: name for name in library.designs}, **{name: load(name).name for name in catalog()}}
    try:
        return {"systems": systems, "files": list(library.designs), "cases": library.case_texts()}
    except FanwrightError as error:
        return {"error": str(error)}


def _route(view: View, kind: type, library: Library, workers: Workers) -> Callable[..., Any]:
    async def route(request: Request, ask: Any) -> JSONResponse:
        return await _while_wanted(request, workers.answer(answer, view, library, ask))

    route.__annotations__["ask"] = kind
    return route


async def _while_wanted(request: Request, reply: Awaitable[Reply]) -> JSONResponse:
    """The request's body has been read, so the next word from its client can only be that it has gone."""
    working, leaving = asyncio.ensure_future(reply), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        return JSONResponse(working.result() if working.done() else {})
    finally:
        working.cancel()
        leaving.cancel()


def _audit_route(library: Library, workers: Workers) -> Callable[..., Any]:
    async def route(request: Request) -> JSONResponse:
        try:
            with naming("the workbench's copy of the log"), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                upload = Path(folder, "log")
                ask = asks.AuditLog.model_validate_json(await _receive_log(request, upload))
                return await _while_wanted(request, workers.answer(answer, work.audit_log, library, ask, upload))
        except ValidationError:
            return JSONResponse({"error": "the request does not start with its question"}, 422)
        except (FanwrightError, ClientDisconnect) as error:
            return JSONResponse({"error": str(error)})

    return route


async def _receive_log(request: Request, upload: Path) -> bytes:
    """The body is one line of JSON, which is returned, and then the log, which is never held whole in memory."""
    head = b""
    with upload.open("wb") as file:
        async for chunk in request.stream():
            if not head.endswith(b"\n") and len(head) < _MOST_QUESTION_BYTES:
                line, end, chunk = chunk.partition(b"\n")
                head += line + end
            file.write(chunk)
    return head
