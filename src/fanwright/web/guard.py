"""What stands between the network and the routes: Host, Origin, and the size of a request."""

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES, MOST_LOG_BYTES = 1_500_000, 200_000_000
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    # plotly sets styles inline. Scripts come only from this server.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self.app, self._is_open = app, host not in _LOOPBACK
        machine = socket.gethostname().lower()
        self._names = {*_LOOPBACK, *((host.lower(), machine, f"{machine}.local") if self._is_open else ())}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self.app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._is_ours(host):
            return 400, "this is not a name that the app answers to"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "requests from other sites are refused"
        if "transfer-encoding" in headers:
            return 411, "a request must state its length"
        limit = MOST_LOG_BYTES if scope["path"] == "/api/audit" else MOST_BYTES
        if int(headers.get("content-length", 0)) > limit:
            return 413, f"this is larger than the limit of {limit / 1e6:g} MB"
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site's name can be pointed at this machine, but an address cannot be forged that way."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or (self._is_open and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False
