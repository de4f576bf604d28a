import csv
import ctypes
import functools
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardgames import IterativeDeepening, Limits, SearchOptions, Solver, load_game
from boardgames.compiler.kernel import specialise
from boardgames.runtime.context import TableContext
from boardgames.runtime.memory import WORDS_PER_MB
from boardgames.search.engine.transposition import (
    PAYLOAD_SHIFT,
    TranspositionTable,
    locate,
    probe,
    store,
)
from small_games import endgame, exact_score, game_named

with Path(__file__).with_name("solved.tsv").open() as file:
    SOLVED = list(csv.DictReader(file, delimiter="\t"))


@functools.cache
def solver(name, **options):
    return Solver(game_named(name), SearchOptions(table_mb=16, **options))


def score_after(state, move, solve):
    child = state.play(move)
    return solve(child) * (1 if child.player == state.player else -1)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ["maxconnect4", "checkers", "minicheckers"])
def test_scores_from_a_naive_implementation(name, threads):
    chosen = solver(name, threads=threads)
    rows = [row for row in SOLVED if row["game"] == name]
    scores = [chosen.solve(chosen.game.after(row["moves"])).score for row in rows]
    assert scores == [int(row["score"]) for row in rows]


@pytest.mark.parametrize("name", ["noughts", "small-kalah", "maxconnect4", "checkers"])
@given(seed=st.integers(0, 10**6), weak=st.booleans())
def test_score_and_move_agree_with_brute_force(name, seed, weak):
    state = endgame(game_named(name), seed)
    truth = exact_score(state)
    solution = solver(name, compiled=name in ("maxconnect4", "checkers")).solve(state, weak=weak)
    assert solution.low <= truth <= solution.high
    assert solution.result == ("win" if truth > 0 else "loss" if truth < 0 else "draw")
    assert weak or solution.score == truth
    assert score_after(state, solution.best_move, exact_score) >= solution.low


def test_the_solver_and_the_engine_agree_on_a_middle_game():
    game = load_game("connect4")
    state = game.after("4444443332226661")
    engine = IterativeDeepening(game).search(state, Limits())
    assert engine.proven
    assert solver("connect4").solve(state).score == engine.value


@pytest.mark.parametrize(("rows", "cols", "result"), [(4, 6, "loss"), (5, 5, "draw")])
def test_results_from_john_tromp_s_table(rows, cols, result):
    game = load_game("connect4", rows=rows, cols=cols)
    solution = Solver(game, SearchOptions(threads=2)).solve(game.start(), weak=True)
    assert solution.result == result


def test_minicheckers_is_a_draw():
    assert solver("minicheckers").solve(game_named("minicheckers").start()).score == 0


def test_compiled_and_interpreted_solvers_visit_the_same_nodes():
    state = game_named("minicheckers").after(SOLVED[-1]["moves"])
    fast, slow = solver("minicheckers"), solver("minicheckers", compiled=False)
    fast.reset()
    assert fast.solve(state).nodes == slow.solve(state).nodes


def test_a_stopped_solve_claims_only_its_bounds():
    solution = solver("connect4").solve(game_named("connect4").start(), Limits(nodes=2000))
    assert (solution.result, solution.score) == ("unknown", None)
    assert solution.low <= 1 <= solution.high


def test_a_torn_entry_matches_neither_position():
    table, context = TranspositionTable(1), TableContext()
    table.attach(context)
    bucket, first, second = 8, locate(1, 0)[1], locate(2, 0)[1]
    store(context, bucket, first, 111, 0)
    half = context.table[bucket]
    store(context, bucket, second, 222, 0)
    assert probe(context, bucket, second) != 0
    context.table[bucket], context.table[bucket + 2] = half, 0  # The second entry has its copy.
    assert probe(context, bucket, first) == probe(context, bucket, second) == 0


def fill_and_count(state, context: TableContext, count):
    """Stores costly entries and then cheap ones, and counts the costly ones that are left."""
    for number in range(count):
        store(context, *locate((number, 0), 0), number + 1, 9 if number < 1000 else 0)
    found = [probe(context, *locate((number, 0), 0)) >> PAYLOAD_SHIFT for number in range(1000)]
    return sum([payload == number + 1 for number, payload in enumerate(found)])


def test_a_table_grows_up_to_its_limit_keeps_its_entries_and_is_cleared_whole():
    table, context = TranspositionTable(8, first_mb=1), TableContext()
    kernel = specialise(fill_and_count, game_named("connect4"))
    for count, megabytes in ((1_000_000, 8), (1000, 1), (50_000, 4)):
        table.clear()
        table.attach(context)
        assert not ctypes.string_at(context.table, 8 << 20).strip(b"\0")
        assert kernel(game_named("connect4").start(), context, count) >= 970
        assert 1 + context.table_growth[0] // WORDS_PER_MB == megabytes
    assert kernel.compiled


def test_neighbouring_keys_share_no_check_under_any_salt():
    checks = [locate(key, salt)[1] for key in range(64) for salt in range(3)]
    assert len(set(checks)) == len(checks)


@pytest.mark.parametrize("compiled", [False, True])
def test_a_cleared_table_is_empty(compiled):
    table, context = TranspositionTable(4, compiled), TableContext()
    table.attach(context)
    place = locate(1, 0)
    store(context, *place, 111, 0)
    assert probe(context, *place) != 0
    table.clear()
    table.attach(context)
    assert probe(context, *place) == 0
