from dataclasses import dataclass, field

from boardgames import Game


@dataclass(frozen=True)
class S:
    taken: frozenset = frozenset()
    player: int = 0
    board: dict = field(default_factory=dict, compare=False)

    def moves(self):
        return [(x, y) for x in range(2) for y in range(2) if (x, y) not in self.board]

    def play(self, m):
        board = {**self.board, m: "XO"[self.player]}
        return S(frozenset(board.items()), 1 - self.player, board)

    def outcome(self):
        return 0 if len(self.board) == 4 else None


class G(Game):
    """A dict keyed by squares."""

    name = "db"

    def start(self):
        return S()
