"""Draws that only the history of a game shows."""

from typing import NamedTuple

import pytest

from boardgames import CHANCE, IllegalMoveError
from boardgames.core.history import ENDLESS_PLIES, MAX_GAME_PLIES, PositionHistory
from dice_games import Ring, Rings, Wagers


def test_endless_play_is_a_draw():
    positions = PositionHistory(Rings(), Ring(5000))
    while positions.outcome() is None:
        positions.play(1)
    assert (positions.outcome(), len(positions.earlier)) == (0, MAX_GAME_PLIES)


def played_out(game, start, most=20_000):
    positions = PositionHistory(game, start)
    while positions.outcome() is None and len(positions.states) <= most:
        positions.play(1)
    return positions


def test_with_nothing_declared_all_the_data_must_come_back():
    assert len(played_out(Rings(), Ring(2)).states) == 5
    positions = played_out(Wagers(), Ring(2))  # `laps` counts up to 9
    assert (len(positions.states), positions.draw_reason()) == (14, "repetition")
    positions.pop()
    assert positions.outcome() is None and len(positions.earlier) == 12
    for _ in range(2):
        positions.pop()
    assert positions.earlier == ()


def test_rolls_draw_only_by_a_declared_rule():
    assert played_out(Wagers(), Ring(2, player=CHANCE), 50).outcome() is None
    assert played_out(Rings(), Ring(2, player=CHANCE), 50).outcome() == 0


class Counting(NamedTuple):
    """It goes round a ring and counts its moves, and the first player wins at the limit."""

    size: int
    limit: int | None = None
    at: int = 0
    plies: int = 0
    player: int = 0

    def moves(self):
        return [0, 1]

    def play(self, move):
        return self._replace(at=(self.at + move) % self.size, plies=self.plies + 1)

    def outcome(self):
        return 1 if self.plies == self.limit else None


@pytest.mark.parametrize(
    ("start", "plies", "reason"),
    [
        (Counting(3), 100, "repetition"),
        (Counting(3, limit=350), 350, None),
        (Counting(10**6), ENDLESS_PLIES, "the limit of 5,000 moves"),
    ],
)
def test_a_count_of_moves_hides_no_repetition_unless_it_ends_the_game(start, plies, reason):
    positions = played_out(Wagers(), start)
    assert (len(positions.states) - 1, positions.draw_reason()) == (plies, reason)


def test_a_stored_game_may_go_on_past_a_draw_that_is_no_rule():
    played_out(Wagers(), Ring(2)).check_not_over("1")
    with pytest.raises(IllegalMoveError, match="drawn by repetition"):
        played_out(Rings(), Ring(2)).check_not_over("1")
