"""Games as newcomers first write them are played by typing, saved and resumed."""

from pathlib import Path

import pytest

from boardgames.inspection.value_keys import data_key
from boardgames.play.session import Session
from boardgames.registry.catalog import catalog

DRAFTS = Path(__file__).parents[1] / "drafts" / "games"


@pytest.mark.parametrize(
    ("file", "name", "first", "second"),
    [
        ("deepcopy_reversi", "reversi6", "(1, 2)", "1,1"),
        ("dict_fox", "fox", "7:0-6:1", "0 1 1 2"),
        ("in_place_four", "four", "2", "2"),
        ("numpy_gomoku", "gomoku", "3 3", "2-3"),
        ("pig", "pig", "roll", "ROLL"),
        ("plain_chess", "chess", "e2e4", "e7 e5"),
        ("regex_toads", "toads", None, None),
        ("santorini", "santorini", "1:1-0:0-0:1", "((1, 3), (0, 4), (0, 3))"),
    ],
)
def test_a_draft_is_played_saved_and_resumed(
    bg, fresh_catalog, tmp_path, file, name, first, second
):
    catalog().load_file(DRAFTS / f"{file}.py")
    save, flags = tmp_path / "game.json", ["--opponent", "human", "--seed", 1, "--no-compile"]
    assert bg("play", name, *flags, "--save", save).status == 0
    for move in (first, second):
        before = Session.load(save)
        ran = bg("resume", save, stdin=f"{move or next(iter(before.legal_moves()))}\n")
        session = Session.load(save)
        assert ran.status == 0 and len(session.plies) > len(before.plies), ran
    game = session.game
    assert data_key(session.start) == data_key(before.start)
    assert data_key(game.parse_position(game.format_position(session.state))) == data_key(
        session.state
    )
