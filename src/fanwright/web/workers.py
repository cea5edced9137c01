"""Processes that work out the answers. Unlike a thread, a process can be stopped once nobody waits for it."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from fanwright.web.requests import Reply

_GRACE_S = 1.0  # about what a new process costs, so work that is nearly done may finish


class Workers:
    """Up to `most` requests are worked on at once, and the rest wait their turn."""

    def __init__(self, most: int, niceness: int = 0) -> None:
        self._turns = asyncio.Semaphore(most)
        self._niceness = niceness
        self._idle: list[_Worker] = []  # the last is the latest used, whose caches are warmest
        self._busy: set[_Worker] = set()
        self._is_stopped = False

    def start_one(self) -> None:
        self._idle.append(_Worker(self._niceness))

    async def answer(self, work: Callable[..., Reply], *arguments: Any) -> Reply:
        """Cancel it, and the work is never started, or is stopped."""
        async with self._turns:
            if self._is_stopped:
                return {"error": "the app is stopping"}
            worker = self._idle.pop() if self._idle else _Worker(self._niceness)
            self._busy.add(worker)
            reply = asyncio.ensure_future(asyncio.to_thread(worker.answer, work, arguments))
            try:
                return await asyncio.shield(reply)
            finally:
                await asyncio.wait([reply], timeout=_GRACE_S)
                self._busy.remove(worker)
                if reply.done() and worker.is_alive:
                    self._idle.append(worker)
                else:
                    worker.stop()

    def stop(self) -> None:
        self._is_stopped = True
        for worker in (*self._idle, *self._busy):
            worker.stop()


class _Worker:
    def __init__(self, niceness: int) -> None:
        processes = multiprocessing.get_context("spawn")
        self._pipe, theirs = processes.Pipe()
        self._process = processes.Process(target=_serve, args=(theirs, niceness), daemon=True)
        self._process.start()
        self.is_alive = True
        theirs.close()

    def answer(self, work: Callable[..., Reply], arguments: tuple[Any, ...]) -> Reply:
        try:
            self._pipe.send((work, arguments))
            reply: Reply = self._pipe.recv()
        except (EOFError, OSError):
            self.is_alive = False
            return {
                "error": "the work was cut short, by a want of memory or a fault of ours; the terminal may say which"
            }
        return reply

    def stop(self) -> None:
        self.is_alive = False
        self._process.kill()


def _serve(pipe: Connection, niceness: int) -> None:
    """It leaves Ctrl-C to the server, and ends when the server does. A bug ends it too, with its traceback."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            work, arguments = pipe.recv()
            pipe.send(work(*arguments))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
