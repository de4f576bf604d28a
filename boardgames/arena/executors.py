"""Runs many independent tasks in local processes, or on a Dask cluster."""

import hashlib
import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, Self, TypeVar

from boardgames import __version__
from boardgames.arena.pools import DaskPool, LocalPool, Pool, usable_cores
from boardgames.core.errors import InputError, RulesError
from boardgames.core.files import read_bytes
from boardgames.registry.catalog import catalog
from boardgames.registry.faults import describe_fault

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

MAX_JOBS = 256
_POLL_SECONDS = 0.25
_MAX_PLUGIN_BYTES = 16 << 20


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task whose worker died each time it was tried."""


class _Pending(NamedTuple, Generic[_Task]):
    task: _Task
    number: int
    deaths: int = 0


class Workers(Generic[_Task, _Result]):
    """Calls `function(task)` in other processes. Use it as a context manager.

    The function must be importable by name, and tasks and results must pickle. Name a game in a
    task instead of sending it: workers load the same plugins. What the function raises is raised
    here. A Dask worker may call it from several threads, so keep any cache in a `threading.local`.
    """

    def __init__(
        self,
        function: Callable[[_Task], _Result],
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        """`jobs` tasks run at once: by default one a core, or as many as the cluster takes."""
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
        self._function = function
        self._installation = _Installation.here()
        self._numbers = itertools.count()
        self._urgent: deque[_Pending[_Task]] = deque()
        self._pool: Pool = (
            LocalPool(jobs or usable_cores()) if scheduler is None else DaskPool(scheduler, jobs)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.close()

    def as_finished(self, tasks: Iterable[_Task]) -> Iterator[tuple[_Task, _Result | Lost]]:
        """Each task once with its result, soonest first. Tasks are drawn only as workers free."""
        return ((pending.task, result) for pending, result in self._run(tasks))

    def in_order(self, tasks: Iterable[_Task]) -> Iterator[tuple[_Task, _Result | Lost]]:
        """Like `as_finished`, in the order of `tasks`."""
        self._numbers = itertools.count()
        early = {}
        due = 0
        for pending, result in self._run(tasks):
            early[pending.number] = pending.task, result
            while due in early:
                yield early.pop(due)
                due += 1

    def push(self, task: _Task) -> None:
        """While going through results, add a task ahead of those that have not started."""
        self._urgent.append(_Pending(task, next(self._numbers)))

    def _run(self, tasks: Iterable[_Task]) -> Iterator[tuple[_Pending[_Task], _Result | Lost]]:
        fresh = (_Pending(task, next(self._numbers)) for task in tasks)
        running: dict[Future[_Result], _Pending[_Task]] = {}
        while True:
            room = self._pool.capacity()
            while len(running) < room:
                pending = self._urgent.popleft() if self._urgent else next(fresh, None)
                if pending is None:
                    break
                call = (self._installation, self._function, pending.task)
                running[self._pool.submit(_call, *call)] = pending
            if not running:
                return
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                pending = running.pop(future)
                if not self._pool.worker_died(future):
                    yield pending, future.result()
                elif pending.deaths < self._pool.retries:
                    self._urgent.append(pending._replace(deaths=pending.deaths + 1))
                else:
                    yield pending, Lost()


class _Installation(NamedTuple):
    """What a worker must share with the process that gives it tasks."""

    version: str
    plugin_files: tuple[tuple[Path, str], ...]

    @classmethod
    def here(cls) -> Self:
        files = tuple((path, _fingerprint(path)) for path in catalog().plugin_files)
        return cls(__version__, files)


_adopting = threading.Lock()
_adopted: dict[Path, str] = {}


def _fingerprint(path: Path) -> str:
    return hashlib.sha256(read_bytes(path, _MAX_PLUGIN_BYTES)).hexdigest()


def _call(
    installation: _Installation, function: Callable[[_Task], _Result], task: _Task
) -> _Result:
    if installation.version != __version__:
        raise InputError(f"a worker has boardgames {__version__}, not {installation.version}")
    with _adopting:
        catalog()
        for path, fingerprint in installation.plugin_files:
            if path not in _adopted:
                found = _fingerprint(path)
                catalog().load_file(path)
                _adopted[path] = found
            # A cluster's workers outlive an edit, and would play on with the old code.
            if _adopted[path] != fingerprint:
                raise InputError(f"a worker has another version of {path}; restart the workers")
    try:
        return function(task)
    except InputError:
        raise
    except Exception as error:
        # The blame is read from the traceback, which stays behind in this process.
        fault = describe_fault(error)
        if fault is None:
            raise
        raise RulesError(fault) from None
