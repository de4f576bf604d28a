import json
from pathlib import Path

SOURCE = (Path(__file__).parents[1] / "drafts" / "games" / "regex_toads.py").read_text()
FIRST_MOVE = "def choose_move(game, state, seconds):\n    return state.moves()[0]\n"


def test_a_pair_shares_a_deal_and_pairs_differ(bg, write):
    write("toads.py", SOURCE)
    write("first.py", FIRST_MOVE)
    flags = [
        "--games",
        4,
        "--seed",
        1,
        "--jobs",
        1,
        "--no-compile",
        "--opening-plies",
        0,
        "--report",
        "r.html",
    ]
    ran = bg("--plugin", "toads.py", "match", "toads", "random", "first.py", *flags, "--out", "out")
    assert ran.status == 0, ran.err
    games = [json.loads(line) for line in Path("out").read_text().splitlines()]
    starts = [game["start"] for game in sorted(games, key=lambda game: game["match"]["number"])]
    assert starts[::2] == starts[1::2] and len(set(starts)) > 1
    assert not any(game["ending"] for game in games)
    assert bg("--plugin", "toads.py", "export", "out").status == 0
