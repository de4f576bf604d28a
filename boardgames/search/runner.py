"""Runs kernels in worker threads, so that the caller can watch the clock and hear Ctrl-C."""

import math
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from threading import Event
from types import TracebackType
from typing import Protocol, Self, TypeVar

from boardgames.compiler.kernel import Kernel
from boardgames.core.searcher import MAX_THREADS
from boardgames.search.values import MAX_PLY

_POLL_SECONDS = 0.01
_FRAMES_PER_PLY = 4


class Stoppable(Protocol):
    stop: bool


_Work = TypeVar("_Work", bound=Stoppable)


class Clock:
    """The time and the threads of one search. Use it as a context manager."""

    def __init__(
        self,
        seconds: float | None = None,
        cancel: Event | None = None,
        on_tick: Callable[[], None] | None = None,
    ) -> None:
        self._started = time.perf_counter()
        self._seconds = math.inf if seconds is None else seconds
        self._cancel = cancel
        self._on_tick = on_tick
        self._pool = ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="search")
        sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_PLY * _FRAMES_PER_PLY))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._pool.shutdown(wait=False)

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._started

    @property
    def expired(self) -> bool:
        cancelled = self._cancel is not None and self._cancel.is_set()
        return cancelled or self.elapsed >= self._seconds

    def run(self, kernel: Kernel, state: object, work: Stoppable, *arguments: int) -> int | None:
        """The kernel's result, or None if it was stopped."""
        finished = self.race(kernel, state, [work], *arguments)
        return None if finished is None else finished[1]

    def race(
        self, kernel: Kernel, state: object, works: Sequence[_Work], *arguments: int
    ) -> tuple[_Work, int] | None:
        """Run the kernel once for each work, and take the result of the first to finish."""
        if self.expired:
            return None

        def attempt(work: _Work) -> tuple[_Work, int] | None:
            value = kernel(state, work, *arguments)
            return None if work.stop else (work, value)

        for work in works:
            work.stop = False
        futures = []
        try:
            for work in works:
                futures.append(self._pool.submit(attempt, work))
            while not self.expired:
                pause = min(_POLL_SECONDS, self._seconds - self.elapsed)
                if wait(futures, pause, FIRST_COMPLETED).done:
                    break
                if self._on_tick is not None:
                    self._on_tick()
        finally:
            for work in works:
                work.stop = True
            wait(futures)
        return next(filter(None, [future.result() for future in futures]), None)
