"""Listening for the page."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn

from fanwright.errors import FanwrightError
from fanwright.web.app import create_app
from fanwright.web.library import Library


def serve_forever(files: Sequence[Path], host: str, port: int) -> None:
    app = create_app(Library(files), host)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise FanwrightError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits 40 ms
    name = f"{socket.gethostname()}.local" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    print(f"The workbench is at http://{name}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
