"""A Counter constant is read at a missing key."""

from collections import Counter
from typing import NamedTuple

from boardgames import Game

BONUS = Counter({0: 1})


class S(NamedTuple):
    ply: int = 0
    player: int = 0

    def moves(self) -> range:
        return range(2 + BONUS[self.ply])

    def play(self, move: int) -> "S":
        return S(self.ply + 1, 1 - self.player)

    def outcome(self) -> int | None:
        return 0 if self.ply == 4 else None


class Bonus(Game[S, int]):
    """Counter."""

    name = "bonus"

    def start(self) -> S:
        return S()
