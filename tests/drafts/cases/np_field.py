from dataclasses import dataclass, field

import numpy as np

from boardgames import Game


@dataclass(frozen=True)
class S:
    n: int
    player: int
    board: np.ndarray = field(compare=False)

    def moves(self):
        return [i for i in range(3) if self.board[:, i].min() == 0]

    def play(self, move):
        b = self.board.copy()
        b[np.argmin(b[:, move] != 0), move] = 1
        return S(self.n + 3**move, 1 - self.player, b)

    def outcome(self):
        return None if self.moves() else 1


class G(Game):
    """A numpy board."""

    name = "npg"

    def start(self):
        return S(0, 0, np.zeros((2, 3), int))
