"""Rules whose `key` raises for a finished position still compile."""

from typing import NamedTuple

from boardgames import Game, IterativeDeepening, Limits


class Pile(NamedTuple):
    left: int = 20
    player: int = 0

    def moves(self):
        return [1, 2, 3]

    def play(self, move):
        return Pile(self.left - move, 1 - self.player)

    def outcome(self):
        return None if self.left > 0 else 1 if self.player else -1

    def key(self):
        return (2 << self.left) + self.player


class Subtraction(Game):
    name = "subtraction"

    def start(self):
        return Pile()


def test_a_finished_position_need_not_have_a_key():
    result = IterativeDeepening(Subtraction()).search(Pile(), Limits(depth=20))
    assert result.compiled and result.value == -1
