"""Listening for the page."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn

from fanwright.diagnosis.tables.prebuilding import compiling_meanwhile
from fanwright.errors import FanwrightError
from fanwright.loading.loader import generic_systems
from fanwright.web.guard import Guard
from fanwright.web.library import Library
from fanwright.web.over_http import Application, application


class _Server(uvicorn.Server):
    def __init__(self, app: Application, host: str) -> None:
        super().__init__(uvicorn.Config(Guard(app, host), log_level="warning", timeout_graceful_shutdown=2))
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Work is stopped first, as uvicorn waits for every request that is under way."""
        self._app.stop_work()
        await super().shutdown(sockets)


def serve_forever(files: Sequence[Path], host: str, port: int) -> None:
    app = application(Library(files))
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # the second, for a name that cannot be encoded
        raise FanwrightError(f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits 40 ms
    name = f"{socket.gethostname()}.local" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    print(f"The app is at http://{name}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
    app.quick.start_one()  # so that the first visitor does not wait for it
    with suppress(KeyboardInterrupt), compiling_meanwhile(generic_systems()):
        _Server(app, host).run([listener])
