"""Runs many independent tasks in local processes, or on a Dask cluster."""

import hashlib
import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from boardgames import __version__
from boardgames.arena.pools import DaskPool, LocalPool, Pool, usable_cores
from boardgames.core.errors import InputError, RulesError
from boardgames.core.files import read_bytes
from boardgames.registry.catalog import catalog
from boardgames.registry.faults import describe_fault
from boardgames.registry.neighbours import loaded_from
from boardgames.registry.watchdog import watching_rules
from boardgames.search.threads import Task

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
        return ((pending.task, result) for pending, result in self._run(tasks, _at_once))

    def in_order(self, tasks: Iterable[_Task]) -> Iterator[tuple[_Task, _Result | Lost]]:
        """Like `as_finished`, in the order of `tasks`, which may wait for input between tasks."""
        self._numbers = itertools.count()
        early = {}
        due = 0
        for pending, result in self._run(tasks, _aside):
            early[pending.number] = pending.task, result
            while due in early:
                yield early.pop(due)
                due += 1

    def push(self, task: _Task) -> None:
        """While going through results, add a task ahead of those that have not started."""
        self._urgent.append(_Pending(task, next(self._numbers)))

    def _run(
        self, tasks: Iterable[_Task], fetch: Callable[[Callable[[], Any]], Future[Any]]
    ) -> Iterator[tuple[_Pending[_Task], _Result | Lost]]:
        fresh = (_Pending(task, next(self._numbers)) for task in tasks)
        running: dict[Future[_Result], _Pending[_Task]] = {}
        coming: Future[Any] | None = None
        exhausted = False
        while True:
            room = self._pool.capacity()
            while len(running) < room and (self._urgent or not exhausted):
                if self._urgent:
                    pending = self._urgent.popleft()
                else:
                    coming = coming or fetch(lambda: next(fresh, None))
                    if not coming.done():
                        break
                    pending, coming = coming.result(), None
                    if exhausted := pending is None:
                        break
                call = (self._installation, self._function, pending.task)
                running[self._pool.submit(_call, *call)] = pending
            if not running and coming is None:
                return
            awaited = [*running, coming] if coming and len(running) < room else list(running)
            for future in running.keys() & wait(awaited, _POLL_SECONDS, FIRST_COMPLETED).done:
                pending = running.pop(future)
                if not self._pool.worker_died(future):
                    yield pending, future.result()
                elif pending.deaths < self._pool.retries:
                    self._urgent.append(pending._replace(deaths=pending.deaths + 1))
                else:
                    yield pending, Lost()


def _at_once(draw: Callable[[], Any]) -> Future[Any]:
    return _settled(Future(), draw)


def _aside(draw: Callable[[], Any]) -> Future[Any]:
    """On another thread, so that results are not held up while it waits."""
    future: Future[Any] = Future()
    Task(lambda: _settled(future, draw)).start()
    return future


def _settled(future: Future[Any], draw: Callable[[], Any]) -> Future[Any]:
    try:
        future.set_result(draw())
    except Exception as error:
        future.set_exception(error)
    return future


class _Installation(NamedTuple):
    """What a worker must share with the process that gives it tasks."""

    version: str
    plugin_files: tuple[Path, ...]
    sources: tuple[tuple[Path, str], ...]
    """Those files and the neighbours that they import, each with its fingerprint."""

    @classmethod
    def here(cls) -> Self:
        files = tuple(catalog().plugin_files)
        sources = {it: None for file in files for it in (file, *loaded_from(file.parent))}
        return cls(__version__, files, tuple((path, _fingerprint(path)) for path in sources))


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
        for path, fingerprint in installation.sources:
            if path not in _adopted:
                _adopted[path] = _fingerprint(path)
            # A cluster's workers outlive an edit, and would play on with the old code.
            if _adopted[path] != fingerprint:
                raise InputError(f"a worker has another version of {path}; restart the workers")
        for path in installation.plugin_files:
            if path not in catalog().plugin_files:
                catalog().load_file(path)
    try:
        with watching_rules():
            return function(task)
    except InputError:
        raise
    except Exception as error:
        # The blame is read from the traceback, which stays behind in this process.
        fault = describe_fault(error)
        if fault is None:
            raise
        raise RulesError(fault) from None
