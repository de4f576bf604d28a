"""The `Searcher` interface, with the limits and options that it takes and the result it returns."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Any, ClassVar, Generic

from boardgames.core.evaluator import Evaluator, ZeroEvaluator
from boardgames.core.game import Game
from boardgames.core.score import Bound, Estimate, Exact, Expected, Score
from boardgames.core.state import MoveT, StateT
from boardgames.errors import InputError
from boardgames.inspection.successor import copy_state, unshared

MAX_DEPTH = 1000
MAX_THREADS = 64
MAX_TABLE_MB = 65_536
DEFAULT_SECONDS = 2.0
"""The time for a move if a player is given no limit that applies to it."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A search stops at the first limit it meets, or once its result is proven."""

    depth: int | None = None
    seconds: float | None = None
    nodes: int | None = None
    history: tuple[Any, ...] = field(default=(), compare=False, repr=False)
    """The game's positions before the one to search, which count towards `Game.repetitions`."""

    def __post_init__(self) -> None:
        if self.depth is not None and not 0 <= self.depth <= MAX_DEPTH:
            raise InputError(f"depth must be from 0 to {MAX_DEPTH}, not {self.depth}")
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise InputError(f"time must be a positive number of seconds, not {self.seconds}")
        if self.nodes is not None and self.nodes < 1:
            raise InputError(f"nodes must be at least 1, not {self.nodes}")


def unshared_request(state: StateT, limits: Limits) -> tuple[StateT, Limits]:
    """The arguments for a searcher that may call a `play` which works in place."""
    own = unshared(state)
    if own is state:
        return state, limits
    return own, replace(limits, history=tuple(map(copy_state, limits.history)))


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """How a searcher works. Each searcher uses the options that apply to it."""

    compiled: bool = True
    threads: int = 1
    table_mb: int = 128
    seed: int | None = None
    """Varies the choice among equally good moves."""
    extend: bool | None = None
    """Search forced moves past the depth limit. By default only iterative deepening does."""

    def __post_init__(self) -> None:
        if not 1 <= self.threads <= MAX_THREADS:
            raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {self.threads}")
        if not 1 <= self.table_mb <= MAX_TABLE_MB:
            raise InputError(f"the table must be from 1 to {MAX_TABLE_MB} MB, not {self.table_mb}")


class _Located:
    """Holds a result's game and position for Jupyter, outside its fields, copies and pickles."""

    __slots__ = ("_position",)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)


@dataclass(frozen=True, kw_only=True)
class SearchResult(_Located, Generic[MoveT]):
    """What a search found, for the side to move."""

    pv: tuple[MoveT, ...]
    """The principal variation, or best line. Empty at depth 0, at the end and on chance's turn."""
    value: float
    """A score if `decided` or `proven`, and else an estimate in the evaluator's units."""
    decided: bool = False
    """The result is certain, though the winner may be able to score more than `value`."""
    proven: bool = False
    """`value` is exact: the final score under best play or, unless `decided`, its expectation."""
    depth: int = 0
    nodes: int = 0
    max_cutoffs: int = 0
    min_cutoffs: int = 0
    seconds: float = 0.0
    compiled: bool = False
    alternatives: tuple["SearchResult[MoveT]", ...] = ()
    """From `score_moves`: a result for each legal move that there was time for, best first."""

    def __post_init__(self) -> None:
        # An `outcome()` may give a number of numpy's, which JSON cannot write.
        for name in ("value", "decided", "proven"):
            if getattr(given := getattr(self, name), "ndim", None) == 0:
                object.__setattr__(self, name, given.item())

    @staticmethod
    def of(score: Score, **fields: Any) -> "SearchResult[Any]":
        """A result with this score. `fields` are the constructor's other arguments."""
        return SearchResult(
            value=score.value, decided=score.is_decided, proven=score.is_proven, **fields
        )

    @property
    def score(self) -> Score:
        """`value` together with what it means."""
        if self.decided:
            return Exact(self.value) if self.proven else Bound(self.value)
        return Expected(self.value) if self.proven else Estimate(self.value)

    def with_score(self, score: Score) -> "SearchResult[MoveT]":
        return replace(self, value=score.value, decided=score.is_decided, proven=score.is_proven)

    @property
    def best_move(self) -> MoveT | None:
        return self.pv[0] if self.pv else None

    def _repr_html_(self) -> str | None:
        from boardgames.render.jupyter import result_html

        position = getattr(self, "_position", None)
        return result_html(position[0], position[1], self) if position else None


def located(
    result: SearchResult[MoveT], game: Game[StateT, MoveT], state: StateT
) -> SearchResult[MoveT]:
    """Attach the position to the result, so that Jupyter can draw it, and return the result."""
    object.__setattr__(result, "_position", (game, state))
    return result


Progress = Callable[[SearchResult[Any]], None]


class Searcher(ABC, Generic[StateT, MoveT]):
    """Chooses moves in one game. Several threads may share a bundled searcher."""

    name: ClassVar[str]
    searches_by_depth: ClassVar[bool] = False
    """Whether it searches a tree to a number of plies, and evaluates the leaves."""
    deepens_iteratively: ClassVar[bool] = False
    """Whether the search to each depth builds on the one before, and counts include them all."""
    uses_playouts: ClassVar[bool] = False
    """Whether it is a Monte Carlo tree search, whose estimates are mean results."""
    returns_move_only: ClassVar[bool] = False
    """Whether it wraps a `choose_move` function, whose moves come without a value."""
    branching_exponent: ClassVar[float] = 0.55
    """With b moves in each position, depth d costs about b ** (this * d) nodes."""
    equal_within: float = 0.0
    """With a seed and no depth limit, iterative deepening takes estimates this close for equal."""

    def __init__(
        self,
        game: Game[StateT, MoveT],
        evaluator: Evaluator[StateT] | None = None,
        options: SearchOptions | None = None,
    ) -> None:
        self.game = game
        self.evaluator = evaluator or game.evaluator() or ZeroEvaluator()
        self.options = options or SearchOptions()

    @property
    def nodes_visited(self) -> int:
        """The node count of the running search. Another thread may read it."""
        return 0

    def prepare(self) -> None:
        """Do any slow set-up, such as compiling, now instead of before the first search."""

    def reset(self) -> None:
        """Forget what earlier searches learned."""

    @abstractmethod
    def search(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        """The best move found. A search that is stopped or cancelled still gives a legal one.

        `on_progress` is called in the caller's thread with each result on the way.
        """

    def score_moves(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        """Like `search`, with a value for every legal move in the result's `alternatives`."""
        raise InputError(f"the {self.name} algorithm cannot score every move")
