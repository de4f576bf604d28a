"""Draws that only the history of a game shows."""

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


def test_a_game_that_counts_its_moves_is_drawn_at_a_limit():
    positions = played_out(Wagers(), Ring(10**6))
    assert len(positions.states) == ENDLESS_PLIES + 1
    assert positions.draw_reason() == "the limit of 5,000 moves"


def test_a_stored_game_may_go_on_past_a_draw_that_is_no_rule():
    played_out(Wagers(), Ring(2)).check_not_over("1")
    with pytest.raises(IllegalMoveError, match="drawn by repetition"):
        played_out(Rings(), Ring(2)).check_not_over("1")
