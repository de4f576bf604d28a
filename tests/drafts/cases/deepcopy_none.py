from copy import deepcopy
from typing import NamedTuple

from boardgames import Game


class S(NamedTuple):
    rows: tuple = ((None, None), (None, None))
    player: int = 0

    def moves(self):
        return [(r, c) for r in range(2) for c in range(2) if self.rows[r][c] is None]

    def play(self, move):
        board = deepcopy([list(row) for row in self.rows])
        board[move[0]][move[1]] = "XO"[self.player]
        return S(tuple(map(tuple, board)), 1 - self.player)

    def outcome(self):
        return None if self.moves() else 0


class G(Game):
    """deepcopy of a list of lists of None and str."""

    name = "dc"

    def start(self):
        return S()
