"""What the solver gives."""

from dataclasses import dataclass
from typing import Generic

from boardgames.core.state import MoveT


@dataclass(frozen=True, kw_only=True)
class Solution(Generic[MoveT]):
    """What is proven about a position: its mover scores from `low` to `high` under best play.

    The bounds hold however the dice fall. When chance moves, scores are the first player's.
    """

    low: int
    high: int
    best_move: MoveT | None = None
    """A move that scores at least `low`, and on average `expected`, if one is known."""
    nodes: int = 0
    seconds: float = 0.0
    compiled: bool = False
    mean: float | None = None
    """The exact average, where the dice leave the score open."""

    @property
    def score(self) -> int | None:
        return self.low if self.low == self.high else None

    @property
    def expected(self) -> float | None:
        """The exact expected score, if it is known."""
        return self.mean if self.score is None else float(self.score)

    @property
    def result(self) -> str:
        """`win`, `draw` or `loss`; `unknown` if the dice decide, or the search stopped too soon."""
        if self.low > 0:
            return "win"
        if self.high < 0:
            return "loss"
        return "draw" if self.score == 0 else "unknown"
