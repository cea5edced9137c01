"""The routes. The server keeps nothing of any visitor: each request carries all that it needs."""

import asyncio
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from fanwright import units
from fanwright.errors import FanwrightError
from fanwright.render.chart import plotly_script
from fanwright.render.html import STYLE
from fanwright.system.loader import catalog, load
from fanwright.web import asks, explore, work
from fanwright.web.guard import Guard
from fanwright.web.library import Library

View = Callable[..., dict[str, Any]]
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


def _answer(view: View, library: Library, ask: Any, *more: Any) -> dict[str, Any]:
    """A user's mistake is an answer like any other, for the page to show."""
    try:
        with units.preferring(ask.fahrenheit):
            return view(library, ask, *more)
    except FanwrightError as error:
        return {"error": str(error)}


def _start_worker() -> None:
    """It gives way to the sliders, leaves Ctrl-C to the server, and ends when the server does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()


class _Worker:
    def __init__(self) -> None:
        self.pool = self._new_pool()

    @staticmethod
    def _new_pool() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_worker)

    async def answer(self, *arguments: Any) -> JSONResponse:
        try:
            return JSONResponse(await asyncio.wrap_future(self.pool.submit(_answer, *arguments)))
        except BrokenExecutor:
            self.pool = self._new_pool()
            return JSONResponse({"error": "the work was cut short, perhaps for want of memory; try again"})


def create_app(library: Library, host: str = "127.0.0.1") -> Guard:
    worker = _Worker()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        worker.pool.shutdown(cancel_futures=True)

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    for name, (view, kind) in (_QUICK | _SLOW).items():
        app.post(f"/api/{name}")(_route(view, kind, library, worker if name in _SLOW else None))
    app.post("/api/audit")(_audit_route(library, worker))
    app.get("/api/library")(lambda: JSONResponse(_contents(library)))
    app.get("/api/stamp")(lambda: {"stamp": library.stamp()})
    app.get("/plotly.js")(lambda: FileResponse(plotly_script(), media_type="text/javascript"))
    app.get("/report.css")(lambda: FileResponse(STYLE))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, host)


def _contents(library: Library) -> dict[str, Any]:
    systems = {**{name: name for name in library.designs}, **{name: load(name).name for name in catalog()}}
    try:
        return {"systems": systems, "files": list(library.designs), "cases": library.case_texts()}
    except FanwrightError as error:
        return {"error": str(error)}


def _route(view: View, kind: type, library: Library, worker: _Worker | None) -> Callable[..., Any]:
    async def route(ask: Any) -> JSONResponse:
        if worker:
            return await worker.answer(view, library, ask)
        return JSONResponse(await asyncio.to_thread(_answer, view, library, ask))

    route.__annotations__["ask"] = kind
    return route


def _audit_route(library: Library, worker: _Worker) -> Callable[..., Any]:
    async def route(request: Request) -> JSONResponse:
        """The body is one line of JSON and then the log, which is never held whole in memory."""
        with tempfile.TemporaryDirectory() as folder:
            head, upload = b"", Path(folder, "log")
            with upload.open("wb") as file:
                async for chunk in request.stream():
                    if not head.endswith(b"\n") and len(head) < _MOST_QUESTION_BYTES:
                        line, end, chunk = chunk.partition(b"\n")
                        head += line + end
                    file.write(chunk)
            try:
                ask = asks.AuditLog.model_validate_json(head)
            except ValidationError:
                return JSONResponse({"error": "the request does not start with its question"}, 422)
            return await worker.answer(work.audit_log, library, ask, upload)

    return route
