"""The back end that runs over HTTP. The server keeps nothing of any visitor: each request carries all that it needs."""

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
from fanwright.web.guard import MOST_BYTES, MOST_LOG_BYTES
from fanwright.web.library import Library
from fanwright.web.page_files import CONTENT_TYPES, page_files
from fanwright.web.requests import Reply, answer
from fanwright.web.routes import ROUTES, Route, contents
from fanwright.web.workers import Workers

_MOST_QUICK_AT_ONCE = 3  # a very large design is slow to draw, and must not hold up the others


class Application(FastAPI):
    def __init__(self) -> None:
        super().__init__(openapi_url=None)
        self.quick = Workers(_MOST_QUICK_AT_ONCE)
        self.slow = Workers(1, niceness=10)  # it gives way to the sliders

    def stop_work(self) -> None:
        self.quick.stop()
        self.slow.stop()


def application(library: Library) -> Application:
    app = Application()
    for name, route in ROUTES.items():
        endpoint = _taking_a_file if route.takes_a_file else _taking_json
        app.post(f"/api/{name}")(endpoint(route, library, app.slow if route.is_slow else app.quick))
    for address in ("/library.json", "/api/library"):
        app.get(address)(lambda: JSONResponse(contents(library, MOST_LOG_BYTES)))
    app.get("/api/stamp")(lambda: {"stamp": library.stamp()})
    files = page_files()
    for name, path in (files | {"": files["index.html"]}).items():
        app.api_route(f"/{name}", methods=["GET", "HEAD"])(_sending(path))
    return app


def _sending(path: Path) -> Callable[..., Any]:
    return lambda: FileResponse(path, media_type=CONTENT_TYPES[path.suffix])


def _taking_json(route: Route, library: Library, workers: Workers) -> Callable[..., Any]:
    async def endpoint(request: Request, ask: Any) -> JSONResponse:
        return await _while_wanted(request, workers.answer(answer, route.view, library, ask))

    endpoint.__annotations__["ask"] = route.question
    return endpoint


async def _while_wanted(request: Request, reply: Awaitable[Reply]) -> JSONResponse:
    """The request's body has been read, so the next word from its client can only be that it has gone."""
    working, leaving = asyncio.ensure_future(reply), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        return JSONResponse(working.result() if working.done() else {})
    finally:
        working.cancel()
        leaving.cancel()


def _taking_a_file(route: Route, library: Library, workers: Workers) -> Callable[..., Any]:
    async def endpoint(request: Request) -> JSONResponse:
        try:
            with naming("the app's copy of the file"), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                upload = Path(folder, "upload")
                ask = route.question.model_validate_json(await _receive(request, upload))
                return await _while_wanted(request, workers.answer(answer, route.view, library, ask, upload))
        except ValidationError:
            return JSONResponse({"error": "the request does not start with its question"}, 422)
        except (FanwrightError, ClientDisconnect) as error:
            return JSONResponse({"error": str(error)})

    return endpoint


async def _receive(request: Request, upload: Path) -> bytes:
    """The body is one line of JSON, which is returned, and then the file, which is never held whole in memory."""
    head = b""
    with upload.open("wb") as file:
        async for chunk in request.stream():
            if not head.endswith(b"\n") and len(head) < MOST_BYTES:
                line, end, chunk = chunk.partition(b"\n")
                head += line + end
            file.write(chunk)
    return head
