"""`Solver`, which chooses a method for the game and runs it.

Most games are solved by null-window search (`proof`). A test of one score cannot settle a game
with chance or repetitions, so those are solved by retrograde analysis (`retrograde`).
"""

import logging
import math
from dataclasses import replace
from threading import Event
from typing import TYPE_CHECKING, Generic

from boardgames.compiler.kernel import Kernel, specialise
from boardgames.core.evaluator import ZeroEvaluator
from boardgames.core.game import Game
from boardgames.core.history import PositionHistory
from boardgames.core.searcher import Limits, SearchOptions
from boardgames.core.state import CHANCE, MAX_SCORE, MoveT, StateT, candidates, for_player
from boardgames.errors import InputError
from boardgames.runtime.clock import SearchClock
from boardgames.runtime.context import UNLIMITED
from boardgames.runtime.kernel_owner import ChanceMetError, EndlessPlayMetError, KernelOwner
from boardgames.runtime.purity_check import ProofAudit
from boardgames.runtime.shared_property import shared_property
from boardgames.runtime.supervisor import supervise
from boardgames.search.engine.transposition import TranspositionTable
from boardgames.search.engine.values import checked_bounds, score_range
from boardgames.search.iterative_deepening import IterativeDeepening
from boardgames.solver.proof import null_window
from boardgames.solver.proof.null_window import NO_MOVE, NO_TEST, OpenPly, ProofContext
from boardgames.solver.proof.progress import current_path, with_test
from boardgames.solver.retrograde.analysis import retrograde_analysis
from boardgames.solver.retrograde.driver import solve_by_search, solve_retrograde
from boardgames.solver.solution import OnProgress, Solution, SolveRequest, check_bounds

if TYPE_CHECKING:
    from boardgames.solver.proof.bound_store import BoundExchange, BoundStore

_log = logging.getLogger(__name__)

UNSOLVABLE_ERRORS = (RecursionError,)
"""A solve raises one of these if a line outgrows the stack. The engine can still search there."""
DICE_GRAPH_MB = 512
"""Unless a table size is given, the graph of a game with dice may grow to this size."""


class Solver(Generic[StateT, MoveT], KernelOwner):
    """Solves positions of one game, and remembers what it proved for the next.

    Several threads may use one solver at once.
    """

    warns = True
    """Whether to log why a game is slow to solve. The first warning turns this off."""
    bound_store: "BoundStore | None" = None
    """Where proven bounds are loaded and saved. The game must have no chance or repetitions."""
    _unshared = ("_contexts", "_exchange")

    def __init__(self, game: Game[StateT, MoveT], options: SearchOptions | None = None) -> None:
        self.game = game
        self.dice_graph_mb = DICE_GRAPH_MB if options is None else options.table_mb
        """Search seldom solves a game with dice, so by default its graph gets more than a table."""
        self.options = options or SearchOptions()

    @shared_property
    def _kernel(self) -> Kernel:
        compiled = self.options.compiled
        if self._traits.plain:
            return specialise(null_window.bisect_score, self.game, compiled=compiled)
        return specialise(retrograde_analysis, self.game, self._traits, compiled=compiled)

    @shared_property
    def _engine(self) -> IterativeDeepening[StateT, MoveT]:
        return IterativeDeepening(self.game, ZeroEvaluator(), replace(self.options, seed=None))

    @shared_property
    def table(self) -> TranspositionTable:
        # Only costly bounds go into this table, so most solves need very little of it.
        return TranspositionTable(self.options.table_mb, self.options.compiled, first_mb=1)

    @shared_property
    def _contexts(self) -> list[ProofContext]:
        return null_window.new_proof_contexts(self._threads)

    @shared_property
    def _exchange(self) -> "BoundExchange":
        from boardgames.solver.proof.bound_store import BoundExchange  # loads numpy

        return BoundExchange(self._contexts)

    @property
    def compiled(self) -> bool:
        return self._kernel.compiled

    @property
    def is_plain(self) -> bool:
        """Whether neither dice nor positions that come back have turned up so far."""
        return self._traits.plain

    def prepare(self) -> None:
        """Compiles and sets up the table now, instead of before the first solve."""
        if self._traits.plain:
            table = self.table  # its pages are touched in the background while the kernel loads
            try:
                _ = self._contexts
            finally:
                table.wait_until_ready()
        _ = self._kernel

    def reset(self) -> None:
        """Forgets what earlier solves proved."""
        if "table" in vars(self):
            self.table.clear()
        for context in vars(self).get("_contexts", ()):
            context.clear_local()
        if "_engine" in vars(self):
            self._engine.reset()

    def solve(
        self,
        state: StateT,
        limits: Limits | None = None,
        *,
        weak: bool = False,
        find_move: bool = True,
        on_progress: OnProgress[MoveT] = None,
        cancel: Event | None = None,
    ) -> Solution[MoveT]:
        """Solves a position, or stops at `limits.seconds` or `limits.nodes` with the bounds so far.

        A `weak` solve stops once it knows the result. `find_move=False` saves the search for a
        move where the score is proven without one.
        """
        limits = limits or Limits()
        audit = ProofAudit(self.game, state, limits)
        if (outcome := PositionHistory(self.game, state, limits.history).outcome()) is not None:
            score = for_player(outcome, state.player)
            return Solution(low=score, high=score, compiled=self.compiled)

        def attempt(limits: Limits) -> Solution[MoveT]:
            request = SolveRequest(limits, weak, find_move, on_progress, cancel)
            if not self._traits.plain:
                return self._solve_by_graph(state, request)
            with self._exclusive_use() as solver:
                return solver._bisect(state, (-1, 1) if weak else (-MAX_SCORE, MAX_SCORE), request)

        solution = self._run_prepared(attempt, state, limits)
        audit.confirm(solution.seconds, solution.compiled)
        return solution

    def test(
        self, state: StateT, target: int, limits: Limits
    ) -> tuple[Solution[MoveT], list[OpenPly]]:
        """Tests whether the mover scores at least `target`. If stopped, also gives what is left."""

        def attempt(limits: Limits) -> Solution[MoveT]:
            self.require_plain_game()
            return self._bisect(state, (target - 1, target), SolveRequest(limits))

        return self._run_prepared(attempt, state, limits), self._contexts[0].open_plies()

    def require_plain_game(self) -> None:
        if not self._traits.plain:
            cause = (
                "repetitions" if self._traits.declares_repetitions else "very long or endless play"
            )
            raise InputError(
                f"{self.game.name} has {'dice' if self._traits.chance else cause}, "
                "so its solve can be neither kept in a journal nor split over workers"
            )

    def _solve_by_graph(self, state: StateT, request: SolveRequest) -> Solution[MoveT]:
        """Tries retrograde analysis, and gives what is left of the limits to the engine."""
        if self.bound_store is not None:
            self.require_plain_game()
        kernel, traits = self._kernel, self._traits
        megabytes = self.dice_graph_mb if traits.chance else self.options.table_mb
        if traits.equal_states_differ:  # values then depend on the path, which no graph records
            self._warn(
                "states that are equal play differently, which is slow to solve in all but tiny "
                "games; it is far quicker if == compares all that the rules depend on"
            )
            low, high = score_range(state, traits)
            known = Solution[MoveT](low=low, high=high, compiled=self.compiled)
        else:
            known = solve_retrograde(kernel, traits, state, megabytes, self._warn, request)
            if known.mean is not None or (request.cancel and request.cancel.is_set()):
                return known
        return solve_by_search(self._engine, state, known, request)

    def _warn(self, message: str) -> None:
        if self.warns:
            self.warns = False
            _log.warning(message)

    def _bisect(
        self, state: StateT, window: tuple[int, int], request: SolveRequest
    ) -> Solution[MoveT]:
        """Runs `bisect_score` on every thread. A score outside `window` is only bounded."""
        limits, on_progress = request.limits, request.on_progress
        contexts, store = self._contexts, self.bound_store
        for context in contexts:
            self.table.attach(context)
            context.nodes, context.best_index, context.needed_scale = 0, NO_MOVE, 0
            context.target, context.frontier_used, context.too_deep = NO_TEST, 0, False
            context.low, context.high = checked_bounds(state)
            context.node_limit = max(1, min(limits.nodes or UNLIMITED, UNLIMITED) // len(contexts))
        if store is not None:
            self._exchange.load_from(store)

        def run(clock: SearchClock) -> Solution[MoveT]:
            if contexts[0].unread:  # with an empty window, the kernel only reads its inbox
                with clock.with_grace(math.inf):
                    clock.run(self._kernel, state, contexts[0], 0, 0, False)
            clock.race(self._kernel, state, contexts, *window, request.find_move)
            if state.player == CHANCE or any(context.needed_scale for context in contexts):
                raise ChanceMetError(clock.elapsed)
            if any(context.too_deep for context in contexts):
                raise EndlessPlayMetError(clock.elapsed)
            return self._solution_so_far(state, clock.elapsed)

        def on_tick(clock: SearchClock) -> None:
            if store is not None:
                self._exchange.save_to(store)
            if on_progress is not None:
                so_far = self._solution_so_far(state, clock.elapsed)
                on_progress(with_test(so_far, contexts[0].target, current_path(contexts[0])))

        try:
            return supervise(run, limits, request.cancel, on_tick)
        finally:
            if store is not None:
                self._exchange.save_to(store)

    def _solution_so_far(self, state: StateT, seconds: float) -> Solution[MoveT]:
        low, index = max((context.low, context.best_index) for context in self._contexts)
        high = min(context.high for context in self._contexts)
        check_bounds(low, high)
        return Solution(
            low=low,
            high=high,
            best_move=None if index == NO_MOVE else list(candidates(state))[index],
            nodes=sum(context.nodes for context in self._contexts),
            seconds=seconds,
            compiled=self.compiled,
        )
