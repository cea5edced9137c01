"""The controller as a process: the signals that end it, those that must not pause it, and systemd's watchdog."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_ENDING = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
_PAUSING = ("SIGTSTP", "SIGTTIN", "SIGTTOU")  # Ctrl-Z, and a background job's use of its terminal
_FEED_EVERY_S = 0.5


@contextmanager
def minding_signals(stop: threading.Event) -> Iterator[None]:
    """A paused process would hold its outputs as they were, however hot the engine got."""
    wanted = dict.fromkeys(_ENDING, lambda *_: stop.set()) | dict.fromkeys(_PAUSING, signal.SIG_IGN)
    before = {}
    for name, handler in wanted.items():
        if hasattr(signal, name) and threading.current_thread() is threading.main_thread():
            number = getattr(signal, name)
            before[number] = signal.signal(number, handler)
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


class Watchdog:
    """Tells systemd that decisions are being made, as sd_notify(3) does. Outside a unit it does nothing."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._due = 0.0

    def feed(self, now: float) -> None:
        if not self._address or now < self._due:
            return
        self._due = now + _FEED_EVERY_S
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.setblocking(False)
            systemd.sendto(b"READY=1\nWATCHDOG=1", self._address)
