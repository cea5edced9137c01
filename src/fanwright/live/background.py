"""Work that can stall, kept off the control loop: a terminal, a pipe or a memory card."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import copy_context
from typing import Generic, TypeVar

T = TypeVar("T")
_MOST_WAITING = 100_000  # over half a day of a recording's rows
_EVERY_S = 0.2


class Background(Generic[T]):
    """Runs `work` on a thread of its own, and hands it whatever has been put, a few times a second."""

    def __init__(self, work: Callable[[Iterator[list[T]]], None]) -> None:
        self.error: Exception | None = None  # what ended the work early
        self._waiting: deque[T] = deque(maxlen=_MOST_WAITING)
        self._no_more = threading.Event()
        self._thread = threading.Thread(target=copy_context().run, args=(self._run, work), daemon=True)
        self._thread.start()

    def put(self, item: T) -> None:
        """Never waits. If the work has stalled for very long, the oldest item is lost."""
        self._waiting.append(item)

    def finish(self, hurry: threading.Event, patience_s: float) -> bool:
        """Wait for the work to end, but for no more than `patience_s` once `hurry` is set. False if it has not."""
        self._no_more.set()
        while self._thread.is_alive() and not hurry.is_set():
            self._thread.join(_EVERY_S)
        self._thread.join(patience_s)
        return not self._thread.is_alive()

    def _run(self, work: Callable[[Iterator[list[T]]], None]) -> None:
        try:
            work(self._batches())
        except Exception as error:
            self.error = error

    def _batches(self) -> Iterator[list[T]]:
        is_last = False
        while not is_last:
            is_last = self._no_more.wait(_EVERY_S)
            yield [self._waiting.popleft() for _ in range(len(self._waiting))]
