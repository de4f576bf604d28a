"""The boards and paths that are inferred for games as newcomers write them."""

import functools
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from boardgames import Game, draw
from boardgames.core.game import move_paths
from boardgames.inspection.successor import successor
from boardgames.testing import check_game
from both_ways import game_in
from paths import TESTS

STUDENTS = runpy.run_path(str(Path(__file__).with_name("student_boards.py")))


@functools.cache
def game_named(name):
    if name.islower():
        path = TESTS / "drafts" / "games" / f"{name}.py"
        return runpy.run_path(str(path))["Chess"]() if name == "plain_chess" else game_in(path)
    parts = [STUDENTS["Library"]()] if name == "Adapter" else []
    return game_of(STUDENTS[name](*parts))


def game_of(start):
    return type("Made", (Game,), {"name": "made", "start": lambda self: start})()


def sketch(view):
    """Each square as its owner's sign and its text, with a slash between rows."""

    def square(row, column, cell):
        text = cell.text or view.kinds.get((row, column), "")
        return {0: "+", 1: "-", None: ""}[cell.owner] + text or "."

    rows = enumerate(view.cells)
    return "/".join(" ".join(square(r, c, cell) for c, cell in enumerate(row)) for r, row in rows)


def paths_by_name(game, state):
    moves = list(state.moves())
    names = [game.format_move(state, move) for move in moves]
    return dict(zip(names, move_paths(game, state, moves), strict=True))


# The game, some moves, the board after them, and the next move with its path.
BOARDS = [
    ("Keypad", "7 2", "+X . ./. . ./. -O .", "9", [(0, 2)]),
    ("Digits", "1 5", "+X 2 3/4 -O 6/7 8 9", "6", [(1, 2)]),
    ("FloatFour", "1 1", ". . . . ./. . . . ./. - . . ./. + . . .", "1", [(1, 1)]),
    ("FlatFour", "1 1", ". . . . ./. . . . ./. - . . ./. + . . .", "4", [(3, 4)]),
    ("StackFour", "2 2", ". . . . ./. . . . ./. - . . ./. + . . .", "2", [(1, 1)]),
    ("Planes", "0-1 3-4", ". + . . ./. . . . ./. . . . ./. . . . -", "2-0", [(2, 0)]),
    ("Canonical", "1 4 2", ". + + ./- . . ./. . . ./. . . .", "14", [(3, 2)]),
    ("OneBasedXY", "5-1 1-2", ". . . . +B/-W . . . ./. . . . .", "4-3", [(2, 3)]),
    ("Adapter", "03 10", ". . . +/- . . ./. . . .", "21", [(2, 1)]),
    ("Chomp", "1-3", "# # # # #/# # # . ./# # # . .", "0-4", [(0, 4)]),
    ("Wild", "0-1-S", ". S . ./. . . ./. . . .", "2-3-O", [(2, 3)]),
    ("Ball", "1:1-2:2", "- - - -/. . . ./. . # ./+ + + +", "2:2-1:2", [(2, 2), (1, 2)]),
    ("NamedPawns", "a1b2", "- - - -/. . . ./. . . ./. + . ./. + + +", "d5d4", [(0, 3), (1, 3)]),
    (
        "Isolation",
        "1-1",
        ". . # . ./. + . . ./. . . . ./. . . . ./. . - . .",
        "3-3",
        [(3, 3)],
    ),
    (
        "Tron",
        "UP",
        ". + . . . ./. # . . . ./. . . . . ./. . . . - ./. . . . . .",
        "LEFT",
        [(3, 4), (3, 3)],
    ),
    *(
        (
            name,
            "40>21",
            "-N . -K . -N/. . . . ./. +N . . ./. . . . ./. . +K . +N",
            "00>21",
            [(0, 0), (2, 1)],
        )
        for name in ("PieceList", "PieceGrid")
    ),
    (
        "IndexSets",
        "31-24",
        "- . - . - ./. . . . . ./. . . . . ./. . . . . ./+ . . . . ./. . . . . .",
        "2-9",
        [(0, 2), (1, 3)],
    ),
    (
        "santorini",
        "1:1-2:2-1:2 1:3-1:2-1:3",
        ". . . . ./. . -1 1 ./. . + . ./. - . + ./. . . . .",
        "2:2-1:3-2:2",
        [(2, 2), (1, 3), (2, 2)],
    ),
    (
        "deepcopy_reversi",
        "2-1",
        ". . . . . ./. . . . . ./. +X +X +X . ./. . +X -O . ./. . . . . ./. . . . . .",
        "3-1",
        [(3, 1)],
    ),
    (
        "in_place_four",
        "5",
        ". . . . . ./. . . . . ./. . . . . ./. . . . . ./. . . . . +X",
        "5",
        [(3, 5)],
    ),
]


@pytest.mark.parametrize("name, moves, board, move, path", BOARDS, ids=[row[0] for row in BOARDS])
def test_the_board_and_its_paths(name, moves, board, move, path):
    game = game_named(name)
    state = game.after(moves)
    view = game.view(state)
    assert sketch(view) == board and view.gravity == name.lower().endswith("four")
    paths = paths_by_name(game, state)
    assert list(paths[move]) == path == list(game.move_path(state, game.parse_move(state, move)))
    assert all(paths.values())
    assert len(set(paths.values())) == len(paths) // (2 if name == "Wild" else 1)


def test_labels_read_as_the_moves_do():
    def labels(name):
        view = game_named(name).view(game_named(name).start())
        return " ".join(view.row_labels), " ".join(view.column_labels)

    assert labels("OneBasedXY") == ("1 2 3", "1 2 3 4 5")
    assert labels("Keypad") == ("7 4 1", "+0 +1 +2")
    assert labels("StackFour") == ("", "1 2 3 4 5")
    assert labels("plain_chess") == ("8 7 6 5 4 3 2 1", "a b c d e f g h")


def test_castling_en_passant_and_promotion():
    game = game_named("plain_chess")
    state = type(game.start()).from_fen("r3k2r/1P6/8/3Pp3/8/8/8/R3K2R w KQkq e6 0 1")
    paths = paths_by_name(game, state)
    assert paths["e1g1"] == ((7, 4), (7, 6)) and paths["d5e6"] == ((3, 3), (2, 4))
    assert {paths[f"b7a8{kind}"] for kind in "qrbn"} == {((1, 1), (0, 0))}
    assert sketch(game.view(state)).startswith("-r . . . -k . . -r/. +P .")


def test_a_pass_has_no_squares():
    game = game_named("deepcopy_reversi")
    assert game.move_path(game.start(), "pass") == ()


def test_a_strip_and_a_numpy_board():
    toads, gomoku = game_named("regex_toads"), game_named("numpy_gomoku")
    state = toads.start()._replace(cells="TT.F" + "." * 11)
    assert sketch(toads.view(state)).startswith("+T +T . -F .")
    assert paths_by_name(toads, state) == {"1-2": ((0, 1), (0, 2))}
    assert sketch(gomoku.view(gomoku.after("0-1 0-2"))).startswith(". + - . . . ./")


def test_a_sparse_board_grows_to_hold_every_piece():
    game = game_named("dict_fox")
    start = game.start()
    assert [len(game.view(start).cells), len(game.view(start).cells[0])] == [8, 8]
    far = replace(start, board={**start.board, (-2, 9): start.board[0, 1]})
    view = game.view(far)
    assert (view.row_labels[0], view.cells[0][9].owner) == ("-2", 1)
    assert paths_by_name(game, far) == {"7:0-6:1": ((9, 0), (8, 1))}


def test_thousands_of_paths_are_read_without_playing_the_moves(monkeypatch):
    game = game_named("Amazons")
    state = game.start()
    assert game.view(state).cells
    monkeypatch.setattr(type(state), "make", None)
    moves = state.moves()
    assert move_paths(game, state, moves) == moves and len(moves) > 2000


@pytest.mark.parametrize("name", ["Chopsticks", "Nim", "Boxes", "Triangle", "Pits", "Cube", "pig"])
def test_what_is_no_grid_gets_none(name):
    game = game_named(name)
    state = game.start()
    assert not game.view(state).cells and not any(paths_by_name(game, state).values())


def test_with_no_grid_a_state_shows_its_own_text_or_its_fields():
    triangle, pig = game_named("Triangle"), game_named("pig")
    state = successor(triangle.start(), 4)
    assert triangle.view(state).caption == str(state)
    assert repr(draw(triangle, state)).startswith(str(state))
    assert pig.view(pig.start()).caption == "scores: (0, 0)\npot: 0\nturn: 0\nrolling: False"


@pytest.mark.parametrize(
    "method, caption",
    [
        (lambda self: "\x1b[31mred\x1b[0m\tand\x07\r\nplain\n", "red     and?\nplain"),
        (lambda self: None, "heaps: [3, 4, 5]"),
    ],
)
def test_a_states_own_text_is_cleaned_and_may_fail(method, caption):
    game = game_of(type("Printed", (STUDENTS["Nim"],), {"__str__": method})())
    assert game.view(game.start()).caption == caption


def test_inferred_paths_that_are_shared_pass_the_check():
    check_game(game_named("Wild"), "view", "move_path", games=1)
