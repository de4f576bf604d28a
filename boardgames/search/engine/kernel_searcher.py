"""The base class of the bundled searchers, which run a kernel under supervision."""

import random
from abc import abstractmethod
from functools import partial
from threading import Event
from typing import Generic, NamedTuple

from boardgames.core.evaluator import ZeroEvaluator
from boardgames.core.history import PositionHistory
from boardgames.core.score import Exact
from boardgames.core.searcher import Limits, Progress, Searcher, SearchResult, located
from boardgames.core.state import MoveT, StateT, for_player, side_of
from boardgames.runtime.clock import SearchClock
from boardgames.runtime.kernel_owner import KernelOwner
from boardgames.runtime.purity_check import ProofAudit
from boardgames.runtime.shared_property import shared_property
from boardgames.runtime.supervisor import supervise
from boardgames.search.engine.expectation import Scale, measure_scale
from boardgames.search.engine.values import estimate, to_user_units


class Request(NamedTuple, Generic[StateT]):
    """The arguments of one call of `search` or, if `every_move`, of `score_moves`."""

    state: StateT
    limits: Limits
    on_progress: Progress | None
    cancel: Event | None
    every_move: bool


class KernelSearcher(Searcher[StateT, MoveT], KernelOwner):
    """Handles finished games, compiling, concurrent callers and the audit of proofs."""

    @shared_property
    def _rng(self) -> random.Random:
        return random.Random(self.options.seed or 0)

    @shared_property
    def _scale(self) -> Scale:
        evaluator = ZeroEvaluator() if self.uses_playouts else self.evaluator
        return supervise(lambda _: measure_scale(self.game, evaluator))

    def prepare(self) -> None:
        _ = self._kernel, self._rng
        if self._traits.chance:
            _ = self._scale

    @abstractmethod
    def _search_root(self, request: Request[StateT], clock: SearchClock) -> SearchResult[MoveT]:
        """Search an unfinished game. This runs on a thread of its own."""

    def search(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        return self._answer(Request(state, limits, on_progress, cancel, every_move=False))

    def score_moves(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        return self._answer(Request(state, limits, on_progress, cancel, every_move=True))

    def _answer(self, request: Request[StateT]) -> SearchResult[MoveT]:
        state, limits = request.state, request.limits
        outcome = PositionHistory(self.game, state, limits.history).outcome()
        result: SearchResult[MoveT]
        if limits.depth == 0:
            value = supervise(lambda _: self._static_value(state), limits)
            result = SearchResult(pv=(), value=value, nodes=1)
        elif outcome is not None:
            result = SearchResult.of(Exact(for_player(outcome, state.player)), pv=(), nodes=1)
        else:
            audit = ProofAudit(self.game, state, limits)
            result = self._run_prepared(partial(self._run_supervised, request), state, limits)
            lines = (result, *result.alternatives)
            if not all(line.score.is_estimate for line in lines):
                audit.confirm(result.seconds, result.compiled)
        return located(result, self.game, state)

    def _run_supervised(self, request: Request[StateT], limits: Limits) -> SearchResult[MoveT]:
        request = request._replace(limits=limits)
        with self._exclusive_use() as own:
            return supervise(partial(own._search_root, request), limits, request.cancel)

    def _static_value(self, state: StateT) -> float:
        """The evaluator's estimate for the side to move, without any search."""
        return to_user_units(estimate(state, self.evaluator, side_of(state)))
