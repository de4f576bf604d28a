"""Six more first drafts, written from the README and the tutorial alone."""

import csv
from pathlib import Path

import pytest

from boardgames import Cell
from both_ways import game_in

GAMES = Path(__file__).with_name("students")
with (GAMES / "perft.tsv").open(encoding="utf-8") as table:
    PERFT = list(csv.DictReader(table, delimiter="\t"))
INTERPRETED = {"isolation"}
"""Its `moves` stores its answer in the state, which does not compile."""
SHORT_GAMES = 46
"""A seed whose random games are short, since checking a long one takes seconds."""

pytestmark = pytest.mark.usefixtures("fresh_catalog")


def test_every_game_is_tested():
    assert {path.name for path in GAMES.glob("*.py")} == {row["file"] for row in PERFT}


@pytest.mark.parametrize("row", PERFT, ids=lambda row: row["game"])
def test_a_game_has_its_known_counts_and_passes_check(bg, row):
    plugin, name = ("--plugin", GAMES / row["file"]), row["game"]
    compiles = name not in INTERPRETED
    flags = ["--depth", row["depth"], "--json", *([] if compiles else ["--no-compile"])]
    ran = bg(*plugin, "perft", name, *flags)
    assert (ran.json["nodes"], ran.json["compiled"]) == (int(row["nodes"]), compiles)
    ran = bg(*plugin, "check", name, "--games", 1, "--seed", SHORT_GAMES, "--no-compile")
    assert ran.status == 0, ran.out


def test_an_answer_shows_its_deal_and_warns_of_odds_that_are_not_used(bg):
    ran = bg("--plugin", GAMES / "dice_ur.py", "perft", "ur", "--depth", 1, "--no-compile")
    assert "rosettes: [4, 6]" in ran.out and "The start is shuffled" in ran.err
    assert "does not call Race.weights()" in ran.err


def test_a_set_of_free_squares_is_drawn_blank_and_a_cache_is_not_shown():
    game = game_in(GAMES / "set_isolation.py")
    state = game.after("0-1 0-3 2-0")
    paths = [game.move_path(state, move) for move in state.moves()]
    assert [path[-1] for path in paths] == [(1, 1), (2, 2)] and max(map(len, paths)) <= 2
    view = game.view(state)
    assert [row[0] for row in view.cells] == [Cell(), Cell(text="#"), Cell(), Cell(1)]
    assert view.caption == "#: not free"


def test_a_filled_cache_does_not_make_the_start_a_set_up_position(bg, tmp_path):
    plugin, save = ("--plugin", GAMES / "set_isolation.py"), tmp_path / "game.json"
    bg(*plugin, "play", "isolation", "--opponent", "human", "--save", save, stdin="0-1\nquit\n")
    assert bg(*plugin, "export", save).out == "0-1\n"
