"""Exact results, for any game."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import Generic

from boardgames.compiler.kernel import Kernel, specialise
from boardgames.core.errors import RulesError
from boardgames.core.game import Game
from boardgames.core.searcher import Limits, SearchOptions
from boardgames.core.state import MAX_SCORE, MoveT, StateT, candidates, for_player
from boardgames.search.proof import BUSY_SIZE, NO_MOVE, SHARED_PLIES, ProofWork, narrow
from boardgames.search.runner import Clock
from boardgames.search.sharing import own_scratch
from boardgames.search.supervisor import supervise
from boardgames.search.table import Table
from boardgames.search.values import checked_bounds
from boardgames.search.vetting import Audit, vet
from boardgames.search.work import UNLIMITED


@dataclass(frozen=True, kw_only=True)
class Solution(Generic[MoveT]):
    """What is proven about a position: its mover scores from `low` to `high` under best play."""

    low: int
    high: int
    best_move: MoveT | None = None
    """A move that scores at least `low`, if one is known."""
    nodes: int = 0
    seconds: float = 0.0
    compiled: bool = False

    @property
    def score(self) -> int | None:
        return self.low if self.low == self.high else None

    @property
    def result(self) -> str:
        """`win`, `draw`, `loss`, or `unknown` if the search stopped too soon."""
        if self.low > 0:
            return "win"
        if self.high < 0:
            return "loss"
        return "draw" if self.score == 0 else "unknown"


class Solver(Generic[StateT, MoveT]):
    """Solves positions of one game, and remembers what it proved for the next.

    Several threads may use one solver at once.
    """

    def __init__(self, game: Game[StateT, MoveT], options: SearchOptions | None = None) -> None:
        self.game = game
        self.options = options or SearchOptions()

    @cached_property
    def _kernel(self) -> Kernel:
        return specialise(narrow, self.game, compiled=self.options.compiled)

    @cached_property
    def table(self) -> Table:
        return Table(self.options.table_mb)

    @cached_property
    def _works(self) -> list[ProofWork]:
        threads = self.options.threads if self._kernel.compiled else 1
        busy = (ctypes.c_int64 * BUSY_SIZE)()
        shared_plies = SHARED_PLIES if threads > 1 else 0
        works = [ProofWork(busy=busy, shared_plies=shared_plies) for _ in range(threads)]
        for work in works:
            self.table.attach(work)
        return works

    @property
    def compiled(self) -> bool:
        return self._kernel.compiled

    def prepare(self) -> None:
        """Compile and set up the table now, instead of before the first solve."""
        vet(self.game)
        _ = self._works

    def reset(self) -> None:
        """Forget what earlier solves proved."""
        self.table.clear()

    def solve(
        self,
        state: StateT,
        limits: Limits | None = None,
        *,
        weak: bool = False,
        find_move: bool = True,
        on_progress: Callable[[Solution[MoveT]], None] | None = None,
        cancel: Event | None = None,
    ) -> Solution[MoveT]:
        """Stops at `limits.seconds` or `limits.nodes` with the bounds so far.

        A `weak` solve stops once it knows the result. `find_move=False` saves the search for a
        move where the score is proven without one.
        """
        limits = limits or Limits()
        audit = Audit(self.game, state, limits)
        self.prepare()
        self._kernel.admit(state)
        outcome = state.outcome()
        if outcome is not None:
            score = for_player(outcome, state.player)
            return Solution(low=score, high=score, compiled=self.compiled)
        reach = 1 if weak else MAX_SCORE
        with own_scratch(self, "_works") as solver:
            works = solver._works
            for work in works:
                work.nodes, work.best_index = 0, NO_MOVE
                work.low, work.high = checked_bounds(state)
                work.node_limit = max(1, min(limits.nodes or UNLIMITED, UNLIMITED) // len(works))

            def prove(clock: Clock) -> Solution[MoveT]:
                clock.race(self._kernel, state, works, -reach, reach, find_move)
                return self._so_far(state, works, clock)

            def tick(clock: Clock) -> None:
                if on_progress is not None:
                    on_progress(self._so_far(state, works, clock))

            solution = supervise(prove, limits, cancel, tick)
        if not solution.compiled:
            audit.confirm(solution.seconds)
        return solution

    def _so_far(self, state: StateT, works: list[ProofWork], clock: Clock) -> Solution[MoveT]:
        low, index = max((work.low, work.best_index) for work in works)
        high = min(work.high for work in works)
        if low > high:
            raise RulesError(
                f"the score is at least {low} and at most {high}, so score_bounds(), "
                "candidates(), key() or canonical_key() is wrong; the check command tests them"
            )
        return Solution(
            low=low,
            high=high,
            best_move=None if index == NO_MOVE else list(candidates(state))[index],
            nodes=sum(work.nodes for work in works),
            seconds=clock.elapsed,
            compiled=self.compiled,
        )
