"""A game whose analysis never ends. Workers load this file too, so it can lift their limit."""

from decimal import Decimal
from typing import NamedTuple

from boardgames import Game
from boardgames.web import limits

limits.ANALYSIS_SECONDS = None


class Digits(NamedTuple):
    number: Decimal = Decimal(1)  # keeps it interpreted, which saves the time to compile
    player: int = 0

    def moves(self):
        return range(10)

    def play(self, move):
        return Digits(self.number * 10 + move, 1 - self.player)

    def outcome(self):
        return None if self.number < 10**25 else int(self.number % 1009 % 3) - 1


class Endless(Game):
    name = "endless"

    def start(self):
        return Digits()
