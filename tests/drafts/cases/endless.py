from typing import NamedTuple

from boardgames import Game


class S(NamedTuple):
    n: int = 0
    player: int = 0

    def moves(self):
        return (0, 1)

    def play(self, m):
        return S((self.n + 1) % 4 if m == 0 else 9, 1 - self.player)

    def outcome(self):
        return (-1 if self.player else 1) if self.n == 9 else None


class G(Game):
    name = "g"

    def start(self):
        return S()
