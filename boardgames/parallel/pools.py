"""The three places where `Workers` can run tasks: this process, local children, or a cluster."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any

from boardgames.errors import InputError, quoted
from boardgames.parallel.child_process import clean_up
from boardgames.parallel.idle_pool import IdlePool
from boardgames.parallel.task_process import ChildDiedError, TaskProcess, pickled, result_of
from boardgames.system.scheduling import pin, pinnable_cores

_log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
"""How often to ask the scheduler for its number of threads, since workers join and leave."""
_dask_children = IdlePool[TaskProcess](idle_seconds=60)


def resolve(future: Future[Any], function: Callable[[], object]) -> Future[Any]:
    try:
        future.set_result(function())
    except Exception as error:
        future.set_exception(error)
    return future


class InlinePool:
    """Runs each task at once in this process. The other two pools have the same methods."""

    def concurrency(self) -> int:
        """How many tasks can run at once; at least 1."""
        return 1

    def capacity(self) -> int:
        """How many tasks to keep submitted."""
        return 1

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        return resolve(Future(), lambda: function(*arguments))

    def worker_died(self, finished: Future[Any]) -> bool:
        """Whether the task's process died. Call it exactly once for each finished future."""
        return False

    def close(self) -> None:
        """Gives up unfinished tasks without waiting for them."""
        clean_up()


class LocalPool:
    """Runs tasks in up to `jobs` child processes, each of which one thread here waits for."""

    def __init__(self, jobs: int, pinned: bool = False) -> None:
        """With `pinned` and one job for each core, a process and its children keep to one core."""
        self._jobs = jobs
        self._cores = pinnable_cores() if pinned and jobs == len(pinnable_cores()) else set()
        self._threads = ThreadPoolExecutor(jobs)
        self._processes: dict[TaskProcess, int | None] = {}
        """Each process, with the core that it is pinned to."""
        self._idle: list[TaskProcess] = []
        self._busy: dict[Future[Any], TaskProcess] = {}

    def concurrency(self) -> int:
        return self._jobs

    def capacity(self) -> int:
        return self._jobs

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        while self._idle and not self._idle[-1].running:
            self._discard(self._idle.pop())
        process = self._idle.pop() if self._idle else self._start_process()
        call = pickled((function, arguments))
        future = self._threads.submit(lambda: result_of(process.run(call)))
        self._busy[future] = process
        return future

    def worker_died(self, finished: Future[Any]) -> bool:
        process = self._busy.pop(finished)
        if isinstance(finished.exception(), ChildDiedError):
            self._discard(process)
            return True
        self._idle.append(process)
        return False

    def close(self) -> None:
        for process in self._processes:
            process.stop()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.close()

    def _start_process(self) -> TaskProcess:
        core = min(self._cores.difference(self._processes.values()), default=None)
        self._processes[process := TaskProcess()] = core
        if core is not None:
            pin(process.pid, core)
        return process

    def _discard(self, process: TaskProcess) -> None:
        process.close()
        del self._processes[process]


class DaskPool:
    """Runs tasks on the workers of a Dask cluster."""

    def __init__(self, address: str, jobs: int | None, backlog: bool, installation: str) -> None:
        """With `backlog`, a second task waits at each thread, which hides the network's latency."""
        try:
            import distributed
        except ImportError:
            raise InputError(
                'a cluster needs Dask; install it with: pip install "dask[distributed]"'
            ) from None
        # Dask logs a traceback for each failure that is also raised, and reported, here.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            # Checked first, since a client that fails on a bad address hangs when it is collected.
            distributed.comm.addressing.get_address_host_port(address)
        except ValueError:
            raise InputError(
                f"a scheduler needs an address like tcp://127.0.0.1:8786, not {quoted(address)}",
                settings=["scheduler"],
            ) from None
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, TypeError, RuntimeError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {quoted(address, 100)}: {error}"
            ) from None
        self._executor = self._client.get_executor(pure=False)
        self._killed_worker = distributed.KilledWorker
        self._address = address
        self._installation = installation
        self._tasks_per_thread = 2 if backlog else 1
        self._jobs = jobs
        self._threads: int | None = None
        self._next_recount = 0.0

    def concurrency(self) -> int:
        return min(self.capacity(), self._threads or 1)

    def capacity(self) -> int:
        if time.monotonic() >= self._next_recount:
            with self._connected():
                threads = sum(self._client.nthreads().values())
            if threads == 0 and self._threads != 0:
                _log.warning("waiting for a worker to join the scheduler at %s", self._address)
            self._threads = threads
            self._next_recount = time.monotonic() + _RECOUNT_SECONDS
        return self._jobs or self._tasks_per_thread * (self._threads or 1)

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        call, future = pickled((function, arguments)), Future[Any]()
        with self._connected():
            answer = self._executor.submit(_run_in_child, self._installation, call)
        answer.add_done_callback(lambda _: resolve(future, lambda: _result_on_cluster(answer)))
        return future

    def worker_died(self, finished: Future[Any]) -> bool:
        if isinstance(finished.exception(), CancelledError):
            raise self._disconnected()
        return isinstance(finished.exception(), ChildDiedError | self._killed_worker)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close()

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        if self._client.status != "running":
            raise self._disconnected()
        try:
            yield
        except OSError:
            raise self._disconnected() from None

    def _disconnected(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self._address}")


def _result_on_cluster(answer: Future[bytes]) -> Any:
    try:
        return result_of(answer.result())
    except (SystemExit, KeyboardInterrupt):  # they would stop the thread of Dask that runs this
        raise ChildDiedError from None


def _run_in_child(installation: str, call: bytes) -> bytes:
    """Runs on a Dask worker, and hands the call to a child process.

    Dask blames a worker's death on every task that the worker had, whereas a child's death costs
    only its one task. Children are reused only for the same `installation`, so the plugins of an
    earlier match never stand in for this one's.
    """
    with _dask_children.borrow(installation, lambda: TaskProcess(on_cluster=True)) as child:
        try:
            return child.run(call)
        except ChildDiedError:
            child.close()
            raise
