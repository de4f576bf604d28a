"""Exact results, for any game."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import Generic

from boardgames.compiler.kernel import Kernel, specialise
from boardgames.core.game import Game
from boardgames.core.searcher import Limits, SearchOptions
from boardgames.core.state import MAX_SCORE, MoveT, StateT, candidates, for_player, score_bounds
from boardgames.search.proof import BUSY_SIZE, NO_MOVE, SHARED_PLIES, ProofWork, narrow
from boardgames.search.runner import Clock
from boardgames.search.table import Table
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
    """Solves positions of one game, and remembers what it proved for the next."""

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
        works = self._works
        outcome = state.outcome()
        if outcome is not None:
            score = for_player(outcome, state.player)
            return Solution(low=score, high=score, compiled=self.compiled)
        for work in works:
            work.nodes, work.best_index = 0, NO_MOVE
            work.low, work.high = score_bounds(state)
            work.node_limit = max(1, min(limits.nodes or UNLIMITED, UNLIMITED) // len(works))

        def so_far() -> Solution[MoveT]:
            ahead = max(works, key=lambda work: (work.low, work.best_index != NO_MOVE))
            index = ahead.best_index
            return Solution(
                low=ahead.low,
                high=min(work.high for work in works),
                best_move=None if index == NO_MOVE else list(candidates(state))[index],
                nodes=sum(work.nodes for work in works),
                seconds=clock.elapsed,
                compiled=self.compiled,
            )

        reach = 1 if weak else MAX_SCORE
        tick = None if on_progress is None else lambda: on_progress(so_far())
        with Clock(limits.seconds, cancel, tick) as clock:
            clock.race(self._kernel, state, works, -reach, reach, find_move)
            return so_far()
