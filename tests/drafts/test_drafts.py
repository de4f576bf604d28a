"""Games as newcomers first wrote them, which must work unedited."""

import csv
from pathlib import Path

import pytest

GAMES, CASES = Path(__file__).with_name("games"), Path(__file__).with_name("cases")
with (GAMES / "perft.tsv").open(encoding="utf-8") as table:
    PERFT = list(csv.DictReader(table, delimiter="\t"))
NAMES = {row["file"]: row["game"] for row in PERFT} | {"regex_toads.py": "toads"}
SHORT_CHESS_GAME = 288
"""The seed of a random game that ends within 50 plies. Most take seconds to check."""

pytestmark = pytest.mark.usefixtures("fresh_catalog")


def test_every_draft_is_tested():
    assert {path.name for path in GAMES.glob("*.py")} == set(NAMES)


@pytest.mark.parametrize("row", PERFT, ids=lambda row: row["game"])
def test_a_draft_compiles_and_has_its_known_counts(bg, row):
    ran = bg(
        "--plugin", GAMES / row["file"], "perft", row["game"], "--depth", row["depth"], "--json"
    )
    assert (ran.json["nodes"], ran.json["compiled"]) == (int(row["nodes"]), True)


@pytest.mark.parametrize("file", NAMES)
def test_a_draft_passes_check(bg, file):
    flags = "--games", 1, "--seed", SHORT_CHESS_GAME, "--no-compile"
    ran = bg("--plugin", GAMES / file, "check", NAMES[file], *flags)
    assert ran.status == 0, ran.out


def test_a_board_in_a_dict_is_analysed(bg):
    flags = "--moves", "0-0", "--no-compile", "--json"
    ran = bg("--plugin", CASES / "dict_board.py", "analyze", "db", *flags)
    assert ran.json["best_move"] in ("0-1", "1-0", "1-1")


@pytest.mark.parametrize(
    ("file", "name", "flag"),
    [
        ("bytes_board.py", "fill", "--no-compile"),
        ("np_field.py", "npg", "--must-compile"),
        ("deepcopy_none.py", "dc", "--must-compile"),
    ],
)
def test_an_unusual_field_passes_check(bg, file, name, flag):
    ran = bg("--plugin", CASES / file, "check", name, "--games", 3, flag)
    assert ran.status == 0, ran.out


def test_a_play_that_calls_random_is_shown_how_to_use_chance(bg):
    ran = bg("--plugin", CASES / "calls_random.py", "check", "pig")
    assert ran.status == 1
    assert "play() calls random" in ran.out and "calls_random.py:17" in ran.out
    assert "return CHANCE if self.rolling else self.turn" in ran.out


def test_positions_may_come_back_with_nothing_declared(bg):
    ran = bg("--plugin", CASES / "endless.py", "check", "g", "--no-compile")
    assert ran.status == 0, ran.out
