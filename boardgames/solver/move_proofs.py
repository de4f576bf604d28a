"""Collects what the book, the solver and the engine prove about each move of one position."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Generic

from boardgames.core.history import PositionHistory
from boardgames.core.searcher import Limits, SearchResult
from boardgames.core.state import (
    CHANCE,
    MAX_SCORE,
    MoveT,
    StateT,
    chance_probabilities,
    for_player,
    side_of,
)
from boardgames.inspection.successor import successor
from boardgames.inspection.value_keys import index_of_value
from boardgames.runtime.context import checked_moves
from boardgames.solver.book import Book
from boardgames.solver.solution import UNKNOWN, OnProgress, Solution, round_mean
from boardgames.solver.solver import Solver

_MIN_SECONDS = 0.002
"""A shorter solve would spend all its time on starting up."""
_PROGRESS_SECONDS = 0.1


class MoveProofs(Generic[StateT, MoveT]):
    """`solutions[i]` bounds the score after `moves[i]`, for the side to move in `state`."""

    def __init__(
        self, solver: Solver[StateT, MoveT], state: StateT, history: tuple[StateT, ...] = ()
    ) -> None:
        self._solver = solver
        self._state = state
        self.nodes = 0
        self.seconds = self._next_progress_at = 0.0
        positions = PositionHistory(solver.game, state, history)
        has_history = solver.game.repetitions or positions.has_repeat
        self._history = (*history, state) if has_history else ()
        self.moves: list[MoveT] = checked_moves(state) if positions.outcome() is None else []
        self.children = [successor(state, move) for move in self.moves]
        self.solutions: list[Solution[MoveT]] = []
        for child in self.children:
            positions.append(child)
            outcome = positions.outcome()
            positions.pop()
            score = for_player(outcome or 0, state.player)
            self.solutions.append(UNKNOWN if outcome is None else Solution(low=score, high=score))

    def index_of(self, move: MoveT) -> int:
        index = index_of_value(self.moves, move)
        assert index is not None
        return index

    def add(self, index: int, solution: Solution[MoveT]) -> None:
        self.solutions[index] = self.solutions[index].merged_with(solution)

    def add_book(self, book: Book[StateT, MoveT]) -> None:
        """Adds the book's entries for this position and for those after it."""
        if not book or self._history:  # a book knows nothing of a draw that is close
            return
        choices = book.probe(self._state)
        for index, (move, child) in enumerate(zip(self.moves, self.children, strict=True)):
            if child.outcome() is None:
                self._add_child_solution(index, book.solution(child))
            if choices:
                score = choices[0][1]
                is_best = index_of_value((best for best, _ in choices), move) is not None
                low = score if is_best else -MAX_SCORE
                self.add(index, Solution(low=low, high=score))

    def add_scored_moves(self, scored: SearchResult[MoveT]) -> dict[int, SearchResult[MoveT]]:
        """Adds what `score_moves` proved. Returns its results by the index of their moves."""
        results = {self.index_of(result.pv[0]): result for result in scored.alternatives}
        for index, result in results.items():
            self.add(index, Solution.from_result(result))
        return results

    def unsettled(self, weak: bool = False) -> list[int]:
        """Returns the indexes of the moves that are not yet solved."""
        return [index for index, known in enumerate(self.solutions) if not known.is_settled(weak)]

    def solve(
        self,
        limits: Limits,
        *,
        weak: bool = False,
        on_progress: OnProgress[MoveT] = None,
        cancel: Event | None = None,
    ) -> Iterator[int]:
        """Solves every move within the limits, and yields each index whose solution improves.

        The moves share the limits in rounds, so that a hard move does not hold up the easy ones.
        For the same reason, a move's result is sought before its exact score. `on_progress` gets
        the `position_solution` so far.
        """
        self._solver.prepare()
        deadline = time.perf_counter() + (limits.seconds or math.inf)
        last_node = self.nodes + (limits.nodes or 0)
        is_limited = limits.seconds is not None or limits.nodes is not None
        while unsettled := self.unsettled(weak):
            for tried, index in enumerate(unsettled):
                seconds, nodes = deadline - time.perf_counter(), last_node - self.nodes
                if seconds <= 0 or (limits.nodes and nodes <= 0) or (cancel and cancel.is_set()):
                    return
                moves_left = len(unsettled) - tried
                share = Limits(
                    seconds=limits.seconds and max(seconds / moves_left, _MIN_SECONDS),
                    nodes=limits.nodes and max(nodes // moves_left, 1),
                    history=self._history,
                )
                before = self.solutions[index]
                solution = self._solver.solve(
                    self.children[index],
                    share,
                    weak=weak or (is_limited and not before.is_settled(weak=True)),
                    find_move=False,
                    on_progress=on_progress and partial(self._report_progress, on_progress),
                    cancel=cancel,
                )
                self.nodes += max(solution.nodes, 1)
                self.seconds += solution.seconds
                self._add_child_solution(index, solution)
                if self.solutions[index] != before:
                    yield index
            if not is_limited and self.unsettled(weak):  # another round would get no further
                return
            if weak and not self.unsettled(weak) and not self.position_solution().is_settled(weak):
                weak = False  # chance decides the result, so each move's expected score is needed

    def position_solution(self) -> Solution[MoveT]:
        """Returns what the moves prove about the position, which must be unfinished."""
        solutions, state = self.solutions, self._state
        means = [mean for solution in solutions if (mean := solution.expected) is not None]
        is_complete = len(means) == len(solutions)
        bounds: Solution[MoveT] = Solution(
            low=min(solution.low for solution in solutions),
            high=max(solution.high for solution in solutions),
            nodes=self.nodes,
            seconds=self.seconds,
            compiled=self._solver.compiled,
        )
        if state.player == CHANCE:
            if not is_complete:
                return bounds
            weighted = zip(chance_probabilities(state, self.moves), means, strict=True)
            return replace(bounds, mean=round_mean(sum(chance * mean for chance, mean in weighted)))
        ranks = [(solution.expected if is_complete else 0, solution.low) for solution in solutions]
        best = ranks.index(max(ranks))
        mean = solutions[best].expected if is_complete else None
        return replace(bounds, low=solutions[best].low, best_move=self.moves[best], mean=mean)

    def _report_progress(
        self, on_progress: Callable[[Solution[MoveT]], None], current: Solution[MoveT]
    ) -> None:
        if time.perf_counter() >= self._next_progress_at:  # a report is slow with many moves
            self._next_progress_at = time.perf_counter() + _PROGRESS_SECONDS
            nodes, seconds = self.nodes + current.nodes, self.seconds + current.seconds
            on_progress(replace(self.position_solution(), nodes=nodes, seconds=seconds))

    def _add_child_solution(self, index: int, solution: Solution[MoveT]) -> None:
        self.add(index, solution.across_move(side_of(self.children[index]) == side_of(self._state)))
