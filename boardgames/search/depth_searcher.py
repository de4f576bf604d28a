"""What minimax, alpha-beta and iterative deepening share: limits, passes and results."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from threading import Event
from typing import ClassVar, NamedTuple

from boardgames.compiler.kernel import Kernel, specialise
from boardgames.core.errors import RulesError
from boardgames.core.searcher import MAX_DEPTH, Limits, Progress, Searcher, SearchResult
from boardgames.core.state import MoveT, StateT, for_player
from boardgames.search.runner import Clock
from boardgames.search.values import INFINITY, estimate, in_own_units, is_decisive
from boardgames.search.work import UNLIMITED, Work, new_work


class Line(NamedTuple):
    value: int
    """For the player at the root."""
    exact: bool
    move_indexes: list[int]


class DepthSearcher(Searcher[StateT, MoveT]):
    """Searches in passes of fixed depth, and answers with the last pass that finished."""

    function: ClassVar[Callable[..., int]]
    window: ClassVar[tuple[int, ...]] = (-INFINITY, INFINITY)
    """The arguments of `function` that follow the depth and the ply."""
    extends_by_default: ClassVar[bool] = False

    @cached_property
    def _kernel(self) -> Kernel:
        function = type(self).function
        return specialise(function, self.game, self.evaluator, compiled=self.options.compiled)

    @cached_property
    def _work(self) -> Work:
        return new_work()

    @property
    def nodes_visited(self) -> int:
        return sum(work.nodes for work in self._works())

    def prepare(self) -> None:
        _ = self._kernel

    def search(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        return self._deepen(self._best_line, state, limits, on_progress, cancel)

    def score_moves(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        return self._deepen(self._every_line, state, limits, on_progress, cancel)

    @abstractmethod
    def _search_line(self, state: StateT, depth: int, ply: int, clock: Clock) -> Line | None:
        """One search with a full window, or None if it was stopped."""

    def _works(self) -> list[Work]:
        return [self._work]

    def _begin(self, state: StateT, limits: Limits) -> None:
        extend = self.options.extend
        for work in self._works():
            work.nodes = work.max_cutoffs = work.min_cutoffs = 0
            work.root_player = state.player
            work.extend = self.extends_by_default if extend is None else extend

    def _depths(self, limits: Limits) -> Iterable[int]:
        """Without a budget to fit, one pass will do; the first is in case of a cancel."""
        deepest = limits.depth or MAX_DEPTH
        if limits.seconds is None and limits.nodes is None:
            return sorted({1, deepest})
        return range(1, deepest + 1)

    def _start_pass(self) -> None:
        """Counts are those of one pass, as in the textbooks."""
        self._work.nodes = self._work.max_cutoffs = self._work.min_cutoffs = 0

    def _finish(self, result: SearchResult[MoveT], clock: Clock) -> SearchResult[MoveT]:
        return replace(result, seconds=clock.elapsed)

    def _deepen(
        self,
        search_pass: Callable[[StateT, int, Clock], SearchResult[MoveT] | None],
        state: StateT,
        limits: Limits,
        on_progress: Progress | None,
        cancel: Event | None,
    ) -> SearchResult[MoveT]:
        if limits.depth == 0 or state.outcome() is not None:
            return self._static_result(state, limits)
        self.prepare()
        self._begin(state, limits)
        result = None
        with Clock(limits.seconds, cancel) as clock, Clock() as unhurried:
            for depth in self._depths(limits):
                # The first pass always finishes, so that there is a move and it takes a win in one.
                budget = UNLIMITED if result is None else min(limits.nodes or UNLIMITED, UNLIMITED)
                for work in self._works():
                    work.node_limit = max(1, budget // len(self._works()))
                self._start_pass()
                found = search_pass(state, depth, unhurried if result is None else clock)
                if found is None:
                    break
                result = self._with_counts(found, clock)
                if on_progress is not None:
                    on_progress(result)
                if result.proven:
                    break
            assert result is not None
            return self._finish(result, clock)

    def _static_result(self, state: StateT, limits: Limits) -> SearchResult[MoveT]:
        outcome = state.outcome()
        if outcome is None or limits.depth == 0:
            value = in_own_units(estimate(state, self.evaluator, state.player))
            return SearchResult(pv=(), value=value, nodes=1)
        score = for_player(outcome, state.player)
        return SearchResult(pv=(), value=score, decided=True, proven=True, nodes=1)

    def _best_line(self, state: StateT, depth: int, clock: Clock) -> SearchResult[MoveT] | None:
        line = self._search_line(state, depth, 0, clock)
        return None if line is None else self._result(state, depth, line)

    def _every_line(self, state: StateT, depth: int, clock: Clock) -> SearchResult[MoveT] | None:
        lines = []
        for index, move in enumerate(state.moves()):
            line = self._search_line(state.play(move), depth - 1, 1, clock)
            if line is None:
                return None
            lines.append(line._replace(move_indexes=[index, *line.move_indexes]))
        lines.sort(key=lambda line: -line.value)
        results = tuple(self._result(state, depth, line) for line in lines)
        best = self._result(state, depth, lines[0]._replace(exact=all(it.exact for it in lines)))
        return replace(best, alternatives=results)

    def _result(self, state: StateT, depth: int, line: Line) -> SearchResult[MoveT]:
        if abs(line.value) >= INFINITY:
            raise RulesError(
                f"{self.game.name}: a game that follows from {self.game.format_position(state)} "
                "has no moves though it is unfinished, or a score out of range"
            )
        moves = []
        for index in line.move_indexes:
            moves.append(list(state.moves())[index])
            state = state.play(moves[-1])
        return SearchResult(
            pv=tuple(moves),
            value=in_own_units(line.value),
            decided=line.exact or is_decisive(line.value),
            proven=line.exact,
            depth=len(moves) if depth == MAX_DEPTH else depth,
            compiled=self._kernel.compiled,
        )

    def _with_counts(self, result: SearchResult[MoveT], clock: Clock) -> SearchResult[MoveT]:
        works = self._works()
        return replace(
            result,
            nodes=sum(work.nodes for work in works),
            max_cutoffs=sum(work.max_cutoffs for work in works),
            min_cutoffs=sum(work.min_cutoffs for work in works),
            seconds=clock.elapsed,
        )
