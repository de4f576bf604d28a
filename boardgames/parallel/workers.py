"""Runs many independent tasks in local processes, or on a Dask cluster."""

import itertools
import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Self, TypeVar

from boardgames.errors import InputError, RulesError
from boardgames.parallel.file_bundles import (
    Contents,
    FileBundle,
    MissingBundleError,
    locate,
    unpack,
)
from boardgames.parallel.pools import DaskPool, InlinePool, LocalPool, resolve
from boardgames.registry.catalog import catalog
from boardgames.registry.faults import describe_fault
from boardgames.registry.plugins.sibling_modules import imported_siblings
from boardgames.registry.watchdog import watching_rules
from boardgames.runtime.threads import Task
from boardgames.system.scheduling import usable_cores
from boardgames.version import __version__

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

MAX_JOBS = 256
_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class LostTask:
    """Stands for the result of a task whose worker died both times that it was tried."""


class _Pending(NamedTuple, Generic[_Task]):
    task: _Task
    number: int
    is_retry: bool = False
    bundles: tuple[FileBundle, ...] = ()
    """The files to send with the task, because a worker turned out not to have them."""


class Workers(Generic[_Task, _Result]):
    """Calls `function(task)` in other processes. Use it as a context manager.

    The function must be importable by name, and tasks and results must pickle. Name a game in a
    task instead of sending it: workers load the same plugins. What the function raises is raised
    here. A process runs one task at a time, so a task that ends its process costs no other.
    """

    def __init__(
        self,
        function: Callable[[_Task], _Result],
        jobs: int | None = None,
        scheduler: str | None = None,
        inline: bool = False,
        pinned: bool = False,
        backlog: bool = True,
    ) -> None:
        """`jobs` tasks run at once: by default one for each core, or as many as the cluster takes.

        With `inline`, they run one by one in this process. `LocalPool` explains `pinned`, and
        `DaskPool` explains `backlog`.
        """
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
        self._function = function
        files = () if inline else catalog().plugin_files
        plugins = (FileBundle.of(file, more=imported_siblings(file.parent)) for file in files)
        self._installation = _Installation(__version__, tuple(plugins))
        self._numbers = itertools.count()
        self._urgent: deque[_Pending[_Task]] = deque()
        self._pool: DaskPool | InlinePool | LocalPool
        if scheduler is not None:
            self._pool = DaskPool(scheduler, jobs, backlog, repr(self._installation))
        elif inline:
            self._pool = InlinePool()
        else:
            self._pool = LocalPool(jobs or usable_cores(), pinned)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.close()

    def as_finished(
        self, tasks: Iterable[_Task], deadline: float = math.inf
    ) -> Iterator[tuple[_Task, _Result | LostTask]]:
        """Yields each task with its result as it finishes. Tasks are taken as workers free up.

        When `time.monotonic()` passes `deadline`, it gives up the tasks that are left.
        """
        results = self._run(tasks, may_block=False, deadline=deadline)
        return ((pending.task, result) for pending, result in results)

    def in_order(self, tasks: Iterable[_Task]) -> Iterator[tuple[_Task, _Result | LostTask]]:
        """Like `as_finished`, in the order of `tasks`, which may wait for input between tasks."""
        self._numbers = itertools.count()
        finished_early = {}
        next_number = 0
        for pending, result in self._run(tasks, may_block=True):
            finished_early[pending.number] = pending.task, result
            while next_number in finished_early:
                yield finished_early.pop(next_number)
                next_number += 1

    def concurrency(self) -> int:
        """How many tasks run at once."""
        return self._pool.concurrency()

    def capacity(self) -> int:
        """How many tasks are handed out at once. On a cluster, some of them wait."""
        return self._pool.capacity()

    def push(self, task: _Task) -> None:
        """Adds a task ahead of those that have not started. Call it while reading results."""
        self._urgent.append(_Pending(task, next(self._numbers)))

    def _run(
        self, tasks: Iterable[_Task], may_block: bool, deadline: float = math.inf
    ) -> Iterator[tuple[_Pending[_Task], _Result | LostTask]]:
        new_tasks = (_Pending(task, next(self._numbers)) for task in tasks)
        running: dict[Future[_Result], _Pending[_Task]] = {}
        taking: Future[Any] | None = None
        exhausted = False
        finished: list[tuple[_Pending[_Task], Future[_Result] | LostTask]] = []
        while finished or time.monotonic() < deadline:
            # 1. Fill the pool, with urgent tasks first.
            capacity = self._pool.capacity()
            while len(running) < capacity and (self._urgent or not exhausted):
                if self._urgent:
                    pending = self._urgent.popleft()
                else:
                    taking = taking or _take(new_tasks, may_block)
                    if not taking.done():
                        break
                    pending, taking = taking.result(), None
                    if exhausted := pending is None:
                        break
                files = [(bundle, bundle.contents()) for bundle in pending.bundles]
                arguments = (self._installation, files, self._function, pending.task)
                running[self._pool.submit(_run_task, *arguments)] = pending
            # 2. Yield results only now, so that no worker idles while the caller handles them.
            if finished:
                for pending, result in finished:
                    yield pending, result if isinstance(result, LostTask) else result.result()
                finished = []
                continue
            if not running and taking is None:
                return
            # 3. Wait for results. A task goes again if its worker lacked files, or died once.
            awaited = [*running, taking] if taking and len(running) < capacity else list(running)
            seconds = min(_POLL_SECONDS, deadline - time.monotonic())
            for future in running.keys() & wait(awaited, seconds, FIRST_COMPLETED).done:
                pending = running.pop(future)
                died = self._pool.worker_died(future)
                if died and pending.is_retry:
                    finished.append((pending, LostTask()))
                elif died:
                    self._urgent.append(pending._replace(is_retry=True))
                elif isinstance(missing := future.exception(), MissingBundleError):
                    self._urgent.append(pending._replace(bundles=pending.bundles + missing.args))
                else:
                    finished.append((pending, future))


def _take(tasks: Iterator[object], may_block: bool) -> Future[Any]:
    """The next task, or None. One that may block is taken on a thread, so results keep coming."""
    future: Future[Any] = Future()
    if not may_block:
        return resolve(future, lambda: next(tasks, None))
    Task(lambda: resolve(future, lambda: next(tasks, None))).start()
    return future


class _Installation(NamedTuple):
    """What a worker must have in common with the process that gives it tasks."""

    version: str
    plugins: tuple[FileBundle, ...]


_loaded_plugins: set[FileBundle] = set()


def _run_task(
    installation: _Installation,
    files: list[tuple[FileBundle, Contents]],
    function: Callable[[_Task], _Result],
    task: _Task,
) -> _Result:
    """Runs in the worker: unpacks the files, loads the plugins and calls the function."""
    if installation.version != __version__:
        raise InputError(f"a worker has boardgames {__version__}, not {installation.version}")
    catalog()
    for bundle, contents in files:
        unpack(bundle, contents)
    for plugin in installation.plugins:
        if plugin not in _loaded_plugins:
            catalog().load_file(locate(plugin))
            _loaded_plugins.add(plugin)
    try:
        with watching_rules():
            return function(task)
    except (InputError, MissingBundleError):
        raise
    except Exception as error:
        # Find the plugin to blame here, because the traceback does not travel to the caller.
        fault = describe_fault(error)
        if fault is None:
            raise
        raise RulesError(fault) from None
