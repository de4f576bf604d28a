from typing import NamedTuple

from boardgames import Game


class S(NamedTuple):
    cells: bytes = bytes(5)
    player: int = 0

    def moves(self):
        return [i for i, c in enumerate(self.cells) if not c]

    def play(self, i):
        return S(self.cells[:i] + b"\1" + self.cells[i + 1 :], 1 - self.player)

    def outcome(self):
        return None if 0 in self.cells else (1 if self.player else -1)


class G(Game):
    """Fill five cells."""

    name = "fill"

    def start(self):
        return S()
