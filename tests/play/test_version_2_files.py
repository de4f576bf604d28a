"""Files from when a move's `__str__` did not name it. Here `0-1` and `2-1` have swapped since."""

import json
import shutil
from pathlib import Path

import pytest

from boardgames.play.session import Session
from boardgames.play.storage.saves import read_record
from boardgames.registry.catalog import catalog
from boardgames.solver.book import Book
from boardgames.web.jobs import playing
from boardgames.web.messages import Line

FILES = Path(__file__).parent / "fixtures" / "named-v2"
QUICK = ("--no-compile", "--table-mb", 1)


@pytest.fixture(autouse=True)
def game(in_empty_folder, fresh_catalog, tmp_path):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    catalog().load_file(FILES / "taking.py")
    return catalog().game("taking", {})


def test_a_save_goes_on_from_its_own_position(bg):
    assert list(Session.load(Path("save.json")).state.sizes) == [1, 3, 3]
    assert bg("resume", "save.json", stdin="1-1\n").status == 0
    record = read_record(Path("save.json"))
    assert (record.version, record.moves) == (3, ("2-1", "0-2", "1-1"))


def test_a_link_is_read_in_the_notation_of_its_version():
    for version, sizes in [(2, [1, 3, 5]), (3, [2, 3, 4]), (2, [1, 3, 5])]:
        scene = playing.look(Line("taking", ["0-1"], version=version).record())
        assert json.loads(scene["position"])["sizes"] == sizes


def test_a_match_goes_on(bg):
    flags = ["--games", 4, "--jobs", 1, "--opening-plies", 2, "--no-compile", "--report", "r.html"]
    assert bg("match", "taking", "random", "easy", *flags, "--out", "match.jsonl", "--json").json
    assert Path("match.jsonl").read_bytes().startswith((FILES / "match.jsonl").read_bytes())
    assert bg("export", "match.jsonl").out.startswith("0-3 1-1 0-1")


def test_a_book_keeps_its_meaning_and_its_text(game):
    book = Book.load(game, Path("book.json"))
    assert book.probe(game.start()) == [((2, 4), 1)]
    book.save(Path("book.json"))
    assert Path("book.json").read_bytes() == (FILES / "book.json").read_bytes()


def test_a_journal_is_of_the_same_position(bg):
    assert bg("solve", "taking", "--journal", "journal", *QUICK, "--json").json["score"] == 1


def test_actions_keep_their_numbers(game):
    pytest.importorskip("pettingzoo")
    from boardgames.pettingzoo.game_env import GameEnv

    environment = GameEnv(game)
    environment.reset()
    assert (environment.move_of(0), environment.action_names[0]) == ((0, 1), "2-1")
