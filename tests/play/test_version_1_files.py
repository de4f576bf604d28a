"""Files of the first release, which wrote the move `0:1-2:3` as `(0, 1)-(2, 3)`."""

import json
import re
import shutil
from pathlib import Path

import pytest

from boardgames import InputError
from boardgames.play.session import Session
from boardgames.play.storage.record import GameRecord
from boardgames.play.storage.saves import read_record
from boardgames.registry.catalog import catalog

FILES = Path(__file__).parent / "fixtures" / "nested-v1"


@pytest.fixture(autouse=True)
def _copies_and_their_game(in_empty_folder, fresh_catalog, tmp_path):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    catalog().load_file(FILES / "hopping.py")


@pytest.mark.parametrize(
    ("file", "first_move"),
    [(["save.json"], "0:1-2:3"), (["match.jsonl", "--game", 1], "0:1-1:3")],
    ids=["saved game", "match file"],
)
def test_a_game_is_replayed_reviewed_and_exported(bg, file, first_move):
    assert f"plays {first_move}" in bg("replay", *file).out
    review = bg("review", *file, "--depth", 2, "--no-compile", "--json").json
    assert review["moves"][0]["move"] == bg("export", *file).out.split()[0] == first_move


def test_a_resumed_game_is_saved_in_the_current_notation(bg):
    assert bg("resume", "save.json", stdin="3:4-4:3\n").status == 0
    record = read_record(Path("save.json"))
    assert (record.version, record.moves) == (3, ("0:1-2:3", "2:3-3:4", "3:4-4:3"))


def test_a_record_keeps_its_version_as_long_as_its_names():
    copy = GameRecord.from_dict(read_record(Path("save.json")).to_dict())
    assert copy.replay().positions.state.at == (3, 4)


def test_version_1_may_mix_both_notations():
    saved = json.loads(Path("save.json").read_text()) | {"moves": ["(0, 1)-(2, 3)", "2:3-4:4"]}
    assert Session.from_record(GameRecord.from_dict(saved)).record().moves == ("0:1-2:3", "2:3-4:4")


def test_the_old_names_are_only_for_legal_moves():
    saved = json.loads(Path("save.json").read_text()) | {"moves": ["(0, 1)-(2, 5)"]}
    with pytest.raises(InputError, match=r"move 1: .* is not a legal move"):
        GameRecord.from_dict(saved).replay()


def test_a_match_goes_on_once_the_game_states_its_rules_version(bg, monkeypatch):
    flags = ["--games", 4, "--jobs", 1, "--seed", 1, "--no-compile", "--out", "match.jsonl"]
    advice = bg("match", "hopping", "random", "easy", *flags).err
    fingerprint = re.search(r'rules_version = \(1, "(\w+)"\)', advice)[1]
    monkeypatch.setattr(catalog().entry("hopping").game, "rules_version", (1, fingerprint))
    ran = bg("match", "hopping", "random", "easy", *flags)
    assert ran.status == 0, ran.err
    lines = Path("match.jsonl").read_text().splitlines()
    assert len(lines) == 4 and lines[:2] == (FILES / "match.jsonl").read_text().splitlines()
    assert bg("export", "match.jsonl").out.count("0:1-") == 4


def test_a_book_is_verified(bg):
    ran = bg("book", "hopping", "--plies", 1, "--out", "book.json", "--no-compile")
    assert ran.status == 0, ran.err
    assert json.loads(Path("book.json").read_text())["entries"] == [["", "0:1-1:3", 1]]
