"""A game with no view is observed by rules that never change, whatever board people see."""

from boardgames import Cell
from boardgames.pettingzoo.stable_grid import observed_path, observed_view
from both_ways import game_in
from paths import NATURAL


def test_the_planes_keep_the_stored_order_and_the_first_texts():
    game = game_in(NATURAL / "more" / "minichess.py")
    cells = observed_view(game, game.start()).cells
    assert cells[0][:2] == (Cell(0, "WR"), Cell(0, "WKn")) and cells[3][0] == Cell(1, "BP")


def test_inferred_paths_do_not_order_the_actions():
    game = game_in(NATURAL / "more" / "go.py")
    move = game.parse_move(game.start(), "B1")
    assert observed_path(game, game.start(), move) == ()
