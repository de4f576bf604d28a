import random
from typing import NamedTuple

from boardgames import Game

GOAL = 50


class Pig(NamedTuple):
    scores: tuple = (0, 0)
    pot: int = 0
    player: int = 0

    def moves(self):
        return ["roll", "hold"] if self.pot else ["roll"]

    def play(self, move):
        if move == "hold":
            s = list(self.scores)
            s[self.player] += self.pot
            return Pig(tuple(s), 0, 1 - self.player)
        die = random.randint(1, 6)
        if die == 1:
            return Pig(self.scores, 0, 1 - self.player)
        return self._replace(pot=self.pot + die)

    def outcome(self):
        if self.scores[0] >= GOAL:
            return 1
        if self.scores[1] >= GOAL:
            return -1
        return None


class PigGame(Game):
    """Pig to 50."""

    name = "pig"

    def start(self):
        return Pig()
