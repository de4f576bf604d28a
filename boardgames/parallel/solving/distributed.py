"""One solve, split over processes or machines that share no memory.

The method is dynamic tree splitting, with a coordinator that owns the top of the tree. A worker
tests one leaf for a short time, and returns either its score or the moves that remain, which
become new leaves. Costly bounds travel with the subtasks, in place of a shared table.
"""

import itertools
import math
import time
import uuid
from collections.abc import Iterator
from dataclasses import replace

from boardgames.core.game import Game
from boardgames.core.options import option_values
from boardgames.core.searcher import Limits, SearchOptions
from boardgames.core.state import MoveT, StateT, candidates
from boardgames.errors import RulesError
from boardgames.inspection.successor import successor
from boardgames.parallel.solving.bound_log import BOUNDS_PER_UPDATE, BoundLog, LogUpdate
from boardgames.parallel.solving.split_tree import SplitNode
from boardgames.parallel.solving.subtasks import (
    MIN_SENT_COST,
    PortablePosition,
    SolveConfig,
    Subtask,
    SubtaskResult,
    split_points,
)
from boardgames.parallel.workers import LostTask, Workers
from boardgames.runtime.kernel_owner import EndlessPlayMetError
from boardgames.solver.proof.bound_store import BoundStore, MemoryStore, ProvenBounds, as_bounds
from boardgames.solver.proof.null_window import NO_TEST
from boardgames.solver.proof.progress import with_test
from boardgames.solver.solution import UNKNOWN, Solution, SolveRequest
from boardgames.solver.solver import Solver

SUBTASK_SECONDS = 0.25
"""This bounds the time that is wasted after a cutoff, or lost with a worker."""
_LOCAL_NODES = 100_000
_LOCAL_NODES_INTERPRETED = 500
_LOCAL_TABLE_MB = 16
_MAX_LOSSES_IN_A_ROW = 5


class DistributedSolver(Solver[StateT, MoveT]):
    """The coordinator. It bisects like any `Solver`, and gives workers each test that is slow."""

    def __init__(
        self,
        game: Game[StateT, MoveT],
        options: SearchOptions,
        rules_label: str,
        workers: Workers[Subtask, SubtaskResult],
        journal: BoundStore | None,
    ) -> None:
        super().__init__(game, replace(options, threads=1, table_mb=_LOCAL_TABLE_MB))
        solve_id = uuid.uuid4().hex
        self._config = SolveConfig(game.name, option_values(game), rules_label, options, solve_id)
        self._workers = workers
        self._journal = journal
        known = as_bounds() if journal is None else journal.load_new()
        self.bound_store = self._local_store = MemoryStore(MIN_SENT_COST, known)
        self._log = BoundLog()
        self._log.append(known[::-1])  # the latest are the most useful, so they are sent first
        self._results: Iterator[tuple[Subtask, SubtaskResult | LostTask]] = iter(())
        self._running: dict[int, tuple[SplitNode, LogUpdate]] = {}
        self._idle_workers: list[str] = []
        self._numbers = itertools.count()
        self._losses = 0

    def _bisect(
        self, state: StateT, window: tuple[int, int], request: SolveRequest
    ) -> Solution[MoveT]:
        limits, on_progress, cancel = request.limits, request.on_progress, request.cancel
        started, known = time.perf_counter(), replace(UNKNOWN, compiled=self.compiled)

        def next_limits(nodes_spent: int = 0) -> Limits | None:
            seconds = (limits.seconds or math.inf) - (time.perf_counter() - started)
            nodes = limits.nodes and limits.nodes - known.nodes - nodes_spent
            if seconds <= 0 or (nodes is not None and nodes <= 0) or (cancel and cancel.is_set()):
                return None
            return Limits(seconds=min(seconds, SUBTASK_SECONDS), nodes=nodes)

        while share := next_limits():
            has_score = max(known.low, window[0]) >= min(known.high, window[1])
            if has_score and (known.best_move is not None or not request.find_move):
                break
            # Search here first, which settles the easy tests and stops in the first hard one.
            max_nodes = _LOCAL_NODES if self.compiled else _LOCAL_NODES_INTERPRETED
            share = replace(share, nodes=min(share.nodes or max_nodes, max_nodes))
            local = super()._bisect(state, window, SolveRequest(share, find_move=has_score))
            known = known.merged_with(local)
            self._record(self._local_store.take())
            context = self._contexts[0]
            if context.target == NO_TEST or not context.open_plies():
                continue
            root = SplitNode(PortablePosition.of(self.game, state), context.target)
            root.split(split_points(self.game, state, context.open_plies()[:1]))
            while root.score is None and (share := next_limits(root.nodes)):
                self._submit_leaves(root, share)
                known = replace(known, compiled=self._take_result() and known.compiled)
                if on_progress is not None:
                    seconds = time.perf_counter() - started
                    so_far = replace(known, nodes=known.nodes + root.nodes, seconds=seconds)
                    on_progress(with_test(so_far, root.target, root.leftmost_path()))
            known = known.merged_with(self._root_solution(root, state))
            root.score = root.score or 0  # marks its running subtasks as no longer needed
        return replace(known, seconds=time.perf_counter() - started)

    def _submit_leaves(self, root: SplitNode, limits: Limits) -> None:
        capacity = self._workers.capacity()
        limits = replace(limits, nodes=limits.nodes and max(1, limits.nodes // capacity))
        while len(self._running) < capacity and (leaf := root.next_leaf()):
            update = self._log.update_for(self._idle_workers.pop() if self._idle_workers else None)
            subtask = Subtask(
                config=self._config,
                number=next(self._numbers),
                position=leaf.position,
                target=leaf.target,
                limits=limits,
                known_bounds=update.bounds,
                max_returned_bounds=BOUNDS_PER_UPDATE // capacity,
            )
            leaf.is_running, self._running[subtask.number] = True, (leaf, update)
            self._workers.push(subtask)

    def _take_result(self) -> bool:
        """Waits for a subtask and updates the tree. Returns False if it ran interpreted."""
        while (finished := next(self._results, None)) is None:
            self._results = self._workers.as_finished(())
        subtask, result = finished
        leaf, update = self._running.pop(subtask.number)
        leaf.is_running = False
        if isinstance(result, LostTask):
            self._losses += 1
            if self._losses >= _MAX_LOSSES_IN_A_ROW:
                raise RulesError("workers keep dying in the solve; try a smaller table")
            return True
        self._losses = 0
        self._idle_workers.append(result.worker)
        self._log.mark_read(result.worker, update)
        self._record(result.bounds, result.worker)
        for node in leaf.path_to_root():
            node.nodes += result.nodes
        if leaf.is_needed and result.score is None:
            if leaf.seems_endless():  # each worker's piece of the line may be too short to show it
                raise EndlessPlayMetError(0)
            leaf.split(result.split_points)
        elif leaf.is_needed and result.score is not None:
            decided = as_bounds(list(leaf.back_up(result.score)))
            self._record(decided)
            self._local_store.put(decided)
        return result.compiled

    def _record(self, bounds: ProvenBounds, worker: str | None = None) -> None:
        self._log.append(bounds, worker)
        if self._journal is not None:
            self._journal.save(bounds)

    def _root_solution(self, root: SplitNode, state: StateT) -> Solution[MoveT]:
        solution = replace(UNKNOWN, nodes=root.nodes)
        if root.score is None:
            return solution
        if root.score < root.target:
            return replace(solution, high=root.score)
        for move in candidates(state):
            if PortablePosition.of(self.game, successor(state, move)).identity == root.cutoff_child:
                return replace(solution, low=root.score, best_move=move)
        return replace(solution, low=root.score)
