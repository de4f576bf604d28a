"""The bundled games' hooks against brute force, which uses none of them."""

import functools
import itertools
import random

import pytest

from boardgames import load_game
from boardgames_connect4 import margins
from boardgames_connect4.waiting import waiting_bound
from small_games import exact_score


def assert_hooks_hold(known):
    by_key = {}
    for state, score in known.items():
        if state.outcome() is None:
            low, high = state.score_bounds()
            assert low <= score <= high
            candidates = getattr(state, "candidates", state.moves)()
            assert max(-known[state.play(move)] for move in candidates) == score
            assert by_key.setdefault(getattr(state, "canonical_key", state.key)(), score) == score
    return len(by_key)


@pytest.mark.parametrize("name", ["connect4", "maxconnect4"])
@pytest.mark.parametrize("size", [(6, 7, 4), (5, 5, 4), (5, 6, 4), (4, 5, 3), (7, 4, 5)])
def test_disc_games(name, size, monkeypatch):
    game = load_game(name, **dict(zip(("rows", "cols", "connect"), size, strict=True)))
    # The positions of one endgame ask these pure functions the same questions many times over.
    methods = ("line_starts", "count_lines", "completions", "mirror")
    for owner, function in [(margins, "live_cells"), *((game.grid, each) for each in methods)]:
        monkeypatch.setattr(owner, function, functools.cache(getattr(owner, function)))
    rng, known = random.Random(0), {}
    for _ in range(25 if name == "connect4" else 8):
        state = game.start()
        while state.outcome() is None and game.grid.cells - state.filled.bit_count() > 9:
            quiet = [move for move in state.moves() if state.play(move).outcome() is None]
            state = state.play(rng.choice(quiet or list(state.moves())))
        exact_score(state, known)
    assert assert_hooks_hold(known) > 50


@pytest.mark.parametrize(
    "size", [(6, 7, 4), (5, 6, 4), (7, 4, 4), (4, 9, 4), (5, 4, 3), (6, 6, 5), (7, 4, 5), (8, 9, 6)]
)
def test_the_waiting_bound_holds_and_is_often_exact(size):
    game = load_game("connect4", **dict(zip(("rows", "cols", "connect"), size, strict=True)))
    grid, rng, known = game.grid, random.Random(0), {}
    for _ in range(200):
        # Filling the columns in a random order leaves tall gaps, where there are cells to guard.
        state, weights = game.start(), [rng.random() ** 3 for _ in range(grid.cols)]
        while state.empty_cells() > 9:
            quiet = [move for move in state.moves() if state.play(move).outcome() is None]
            if not quiet:
                break
            columns = [int(game.format_move(state, move)) - 1 for move in quiet]
            state = state.play(rng.choices(quiet, [weights[col] for col in columns])[0])
        else:
            exact_score(state, known)
    slack = [
        waiting_bound(grid, state.mine, state.filled, grid.cells) - score
        for state, score in known.items()
        if state.outcome() is None and not grid.landing(state.filled) & state.my_threats
    ]
    assert min(slack) == 0
    assert slack.count(0) > 20


@pytest.mark.parametrize("cols", [4, 5, 6, 7, 8, 11, 30])
def test_the_mirror_takes_each_bit_to_the_opposite_column(cols):
    grid = load_game("connect4", rows=4, cols=cols).grid
    for col, row in itertools.product(range(cols), range(grid.height)):
        assert grid.mirror(1 << grid.cell(col, row)) == 1 << grid.cell(cols - 1 - col, row)


@pytest.mark.parametrize("options", [{"size": 6}, {"size": 6, "multi_jump": False}, {"size": 8}])
def test_checkers(options):
    game, rng, known = load_game("checkers", **options), random.Random(0), {}
    for _ in range(12 if game.size == 6 else 4):
        men = rng.sample(list(game.board.coordinates), 5 if game.size == 6 else 4)
        exact_score(game.start()._replace(mine=sum(men[:2]), theirs=sum(men[2:])), known)
    assert assert_hooks_hold(known) > 1000


def test_discs_in_no_live_window_are_forgotten():
    game = load_game("maxconnect4", rows=4, cols=4)
    one, other = (game.parse_position(f"0000 2112 1221 {row} 1") for row in ("1122", "1212"))
    assert one.key() != other.key()
    assert one.canonical_key() == other.canonical_key()
