"""What minimax, alpha-beta and iterative deepening share: one search of the root to one depth.

The loop over the depths is `iterative_deepening.deepen`.
"""

import contextlib
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar, Generic, NamedTuple

from boardgames.compiler.kernel import Kernel, specialise
from boardgames.compiler.primitives import digest
from boardgames.core.searcher import MAX_DEPTH, Limits, Progress, SearchResult
from boardgames.core.state import CHANCE, MAX_SCORE, MoveT, StateT, side_of
from boardgames.errors import RulesError
from boardgames.inspection.successor import successor
from boardgames.runtime.clock import SearchClock
from boardgames.runtime.context import UNLIMITED, SearchContext, checked_moves, new_search_context
from boardgames.runtime.kernel_owner import ChanceMetError
from boardgames.runtime.repetition_table import start_repetition_table
from boardgames.runtime.shared_property import shared_property
from boardgames.search.engine.expectation import counts_occurrences, to_expectation
from boardgames.search.engine.kernel_searcher import KernelSearcher, Request
from boardgames.search.engine.values import INFINITY, is_decisive, to_user_units


class Line(NamedTuple):
    """A principal variation as a kernel gives it, with its value for the player at the root."""

    value: int
    exact: bool
    move_indexes: list[int]


class Iteration(NamedTuple, Generic[MoveT]):
    result: SearchResult[MoveT] | None
    finished: bool
    """If not, `result` is None or covers only some of the moves."""


SearchToDepth = Callable[[int], Iteration[MoveT]]


class DepthSearcher(KernelSearcher[StateT, MoveT]):
    """Searches in iterations of fixed depth, and answers with the last one that finished."""

    searches_by_depth = True
    kernel_function: ClassVar[Callable[..., int]]
    """The recursive search of one node, which is compiled together with the game."""
    root_window: ClassVar[tuple[int, ...]] = ()
    """Alpha and beta at the root, if `kernel_function` takes them."""
    is_negamax: ClassVar[bool] = False
    """Whether `kernel_function` returns values for the side to move, and not for the root."""
    _unshared = ("_contexts",)

    @abstractmethod
    def _run_iterations(
        self, limits: Limits, search_to_depth: SearchToDepth[MoveT], report: Progress
    ) -> SearchResult[MoveT] | None:
        """Choose the depths, and run the deepening loop over them."""

    @abstractmethod
    def _search_line(self, state: StateT, depth: int, ply: int, clock: SearchClock) -> Line | None:
        """Run the kernel with a full window. Returns None if it was stopped."""

    @shared_property
    def _kernel(self) -> Kernel:
        function, constants = type(self).kernel_function, (self.evaluator, self._traits)
        return specialise(function, self.game, *constants, compiled=self.options.compiled)

    @shared_property
    def _contexts(self) -> list[SearchContext]:
        """One for each thread."""
        return [new_search_context()]

    @property
    def nodes_visited(self) -> int:
        return sum(context.nodes for context in self._contexts)

    def _search_root(self, request: Request[StateT], clock: SearchClock) -> SearchResult[MoveT]:
        self._start_search(request)
        self._set_history(request)
        search_to_depth = partial(self._search_to_depth, request, clock)
        report = partial(clock.relay, request.on_progress)
        result = self._run_iterations(request.limits, search_to_depth, report)
        if result is None:
            return self._with_counts(self._guess(request.state), clock)
        if self.deepens_iteratively:
            return self._with_counts(result, clock)
        return replace(result, seconds=clock.elapsed)

    def _start_search(self, request: Request[StateT]) -> None:
        extend = self.options.extend
        for context in self._contexts:
            context.nodes = context.max_cutoffs = context.min_cutoffs = 0
            context.clear_pv(0)
            # An asymmetric evaluator values a position differently for each root player, so the
            # two must not share entries of the transposition table.
            context.root_player = context.salt = side_of(request.state)
            context.point = context.needed_scale = 0
            context.extend = self.deepens_iteratively if extend is None else extend

    def _set_history(self, request: Request[StateT]) -> None:
        """Enter the game's earlier positions in the repetition table, and salt the keys by them."""
        repetitions, history = self._traits.repetitions, request.limits.history
        for context in self._contexts:
            if repetitions:
                # A return to the root normally counts as a draw at once. But a move that is
                # scored by itself may return to the root and then go on with a better one.
                once = request.every_move or counts_occurrences(self._traits, context)
                root_count = 1 if once else repetitions
                start_repetition_table(context, history, request.state, root_count, self._traits)
            if repetitions or context.point:
                context.salt = digest(context.root_player, (context.point, context.counts_hash))

    def _search_to_depth(
        self, request: Request[StateT], clock: SearchClock, depth: int
    ) -> Iteration[MoveT]:
        """One iteration. The first may exceed the limits a little, so that it sees a win in one."""
        budget = UNLIMITED if depth == 1 else min(request.limits.nodes or UNLIMITED, UNLIMITED)
        for context in self._contexts:
            context.node_limit = max(1, budget // len(self._contexts))
        with clock.with_grace() if depth == 1 else contextlib.nullcontext():
            result, finished = self._attempt(request, depth, clock)
            while not finished and self._rescale(request, clock):
                result, finished = self._attempt(request, depth, clock)
        return Iteration(result and self._with_counts(result, clock), finished)

    def _attempt(
        self, request: Request[StateT], depth: int, clock: SearchClock
    ) -> Iteration[MoveT]:
        state = request.state
        for context in self._contexts:
            context.needed_scale = 0
            if not self.deepens_iteratively:  # As in the textbooks, count only this one search.
                context.nodes = context.max_cutoffs = context.min_cutoffs = 0
        if request.every_move and state.player != CHANCE:
            return self._search_each_move(state, depth, clock)
        line = self._search_line(state, depth, 0, clock)
        if line is None:
            return Iteration(None, finished=False)
        result = self._result_of(line, state, depth)
        if not request.every_move:
            return Iteration(result, finished=True)
        # A chance node is worth the mean, and its alternatives are the outcomes.
        outcomes, finished = self._search_each_move(state, depth, clock)
        alternatives = outcomes.alternatives if outcomes else ()
        return Iteration(replace(result, alternatives=alternatives), finished)

    def _rescale(self, request: Request[StateT], clock: SearchClock) -> bool:
        """If the kernel stopped for a scale of expectations, set that up and return True."""
        needed = max(context.needed_scale for context in self._contexts)
        if not needed:
            return False
        if needed > MAX_SCORE:
            raise RulesError(f"{self.game.name} has a score beyond {MAX_SCORE:,}")
        if not self._traits.chance:
            raise ChanceMetError(clock.elapsed)
        for context in self._contexts:
            self._scale.set_up(context, needed)
            context.tie_margin = min(context.tie_margin, 1)  # The dice already vary the games.
        self._set_history(request)
        return True

    def _search_each_move(self, state: StateT, depth: int, clock: SearchClock) -> Iteration[MoveT]:
        """Search each move with a full window, so that each gets a value and not just a bound."""
        moves, scored = checked_moves(state), []
        for move in moves:
            child = successor(state, move)
            line = self._search_line(child, depth - 1, 1, clock)
            if line is None:
                break
            scored.append((line.value, self._result_of(line, child, depth, leading=(move,))))
        if not scored:
            return Iteration(None, finished=False)
        scored.sort(key=lambda pair: -pair[0])
        value, best = scored[0]
        results, finished = tuple(result for _, result in scored), len(scored) == len(moves)
        proven = finished and all(result.score.is_proven for result in results)
        # A loss is not certain while some move has not been searched.
        decided = proven or (is_decisive(value) and (finished or value > 0))
        if self._contexts[0].point:
            decided = best.score.is_decided and value > 0
            best = replace(best, value=to_expectation(value, self._contexts[0], proven or decided))
        best = replace(best, decided=decided, proven=proven, alternatives=results)
        return Iteration(best, finished)

    def _result_of(
        self, line: Line, state: StateT, depth: int, leading: tuple[MoveT, ...] = ()
    ) -> SearchResult[MoveT]:
        """The result for a line from `state`. `leading` are the moves from the root to `state`."""
        if abs(line.value) >= INFINITY:
            raise RulesError(
                f"{self.game.name}: a game that follows from {self.game.format_position(state)} "
                "has no moves though it is unfinished, or a score out of range"
            )
        context, moves, only_own_moves = self._contexts[0], list(leading), True
        for index in line.move_indexes:
            only_own_moves &= bool(state.player == context.root_player)
            moves.append(list(state.moves())[index])
            state = successor(state, moves[-1])
        value, decided = to_user_units(line.value), line.exact or is_decisive(line.value)
        if context.point:
            # The value is a mean. It is certain only if the game ends without a roll or a reply.
            ends = only_own_moves and state.outcome() is not None
            decided = ends and (line.value > 0 or not line.move_indexes)
            value = to_expectation(line.value, context, line.exact or decided)
        return SearchResult(
            pv=tuple(moves),
            value=value,
            decided=decided,
            proven=line.exact,
            depth=len(moves) if depth == MAX_DEPTH else depth,
            compiled=self._kernel.compiled,
        )

    def _guess(self, state: StateT) -> SearchResult[MoveT]:
        """The answer if not even depth 1 finished: the best move so far, with the static value."""
        index = next(iter(self._contexts[0].pv_indexes(0)), 0)
        pv = () if state.player == CHANCE else (list(state.moves())[index],)
        return SearchResult(pv=pv, value=self._static_value(state), compiled=self._kernel.compiled)

    def _with_counts(self, result: SearchResult[MoveT], clock: SearchClock) -> SearchResult[MoveT]:
        return replace(
            result,
            nodes=self.nodes_visited,
            max_cutoffs=sum(context.max_cutoffs for context in self._contexts),
            min_cutoffs=sum(context.min_cutoffs for context in self._contexts),
            seconds=clock.elapsed,
        )
