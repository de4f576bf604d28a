"""Three games whose perft at depth 3 a compiler can easily get wrong."""

from typing import NamedTuple

import numpy as np

from boardgames import Game

WALL = np.array([True, False, False, True])
NEAR = ((1, 2), (0, 3), (0, 3), (1, 2))


class S(NamedTuple):
    kind: int
    ply: int = 0
    player: int = 0

    def moves(self) -> list[int]:
        if self.kind == 0:  # ~ on a numpy bool is "not"
            return [i for i in range(4) if ~WALL[i]]
        if self.kind == 1:  # reversed() of a list whose items are assigned in the loop
            pits = [0, 0, 1]
            total = 0
            for stones in reversed(pits):
                pits[0] += stones
                total += stones
            return list(range(total))
        group = [0]  # a flood step, in which the generator sees what it has added
        group.extend(n for c in (1, 2) for n in NEAR[c] if n not in group)
        return list(range(len(group)))

    def play(self, move: int) -> "S":
        return S(self.kind, self.ply + 1, 1 - self.player)

    def outcome(self) -> int | None:
        return 0 if self.ply == 4 else None


class Differ(Game[S, int]):
    """Choose the case with --position '{"kind":K,"ply":0,"player":0}'."""

    name = "differ"

    def start(self) -> S:
        return S(0)
