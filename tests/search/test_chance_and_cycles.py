"""Every search against naive answers on random game graphs."""

import pytest

from boardgames import (
    AlphaBeta,
    IterativeDeepening,
    Limits,
    Minimax,
    MonteCarlo,
    Puct,
    Solver,
)
from boardgames.core.history import PositionHistory
from graph_games import (
    MODES,
    SEED,
    Graphs,
    Hunch,
    backward_value,
    cases,
    check_move,
    expectiminimax,
    graphs,
    kinds,
    modes,
    truth,
)


def check_result(state, history, result):
    sign = -1 if state.player == 1 else 1
    assert result.proven, state.node
    assert result.value == pytest.approx(sign * truth(state, history), abs=1e-8), state.node
    check_move(state, history, result.best_move)


def test_the_two_references_agree():
    game = Graphs(60, 7, back=0.3, repetitions=3)
    values = [backward_value(*case) for case in cases(game)]
    assert values == [expectiminimax(*case) for case in cases(game)]
    assert len(set(values)) > 3


@kinds
@modes
@pytest.mark.parametrize("searcher", [Minimax, AlphaBeta, IterativeDeepening, MonteCarlo])
def test_a_search_to_the_end(searcher, kind, mode):
    game = graphs(kind, bounded=mode != "interpreted" or searcher is MonteCarlo)
    search = searcher(game, Hunch(), MODES[mode])
    limits = {"nodes": 300_000} if searcher is MonteCarlo else {"depth": 60}
    for state, history in cases(game):
        result = search.search(state, Limits(**limits, history=history))
        assert result.compiled == MODES[mode].compiled
        check_result(state, history, result)


@kinds
def test_puct_gets_to_the_end_whatever_its_model_says(kind):
    game = graphs(kind)
    search = Puct(game, Hunch(), MODES["compiled"])
    for state, history in cases(game):
        result = search.search(state, Limits(nodes=1_000_000, history=history))
        assert result.compiled
        check_result(state, history, result)


@kinds
@pytest.mark.parametrize("searcher", [AlphaBeta, IterativeDeepening, MonteCarlo])
def test_every_move_is_scored_as_the_position_after_it(searcher, kind):
    search = searcher(graphs(kind), Hunch(), MODES["compiled"])
    limits = {"nodes": 300_000} if searcher is MonteCarlo else {"depth": 60}
    for state, history in cases(graphs(kind)):
        search.search(state, Limits(nodes=2000, history=history))  # what it stores must do no harm
        result = search.score_moves(state, Limits(**limits, history=history))
        sign = -1 if state.player == 1 else 1
        values = {line.best_move: line.value for line in result.alternatives}
        expected = {
            move: sign * truth(state.play(move), (*history, state)) for move in state.moves()
        }
        assert values == pytest.approx(expected, abs=1e-8)
        assert result.value == pytest.approx(sign * truth(state, history), abs=1e-8)


@pytest.mark.parametrize("bounded", [False, True])
def test_pruning_and_the_table_keep_the_textbook_value_at_every_depth(bounded):
    game = Graphs(30, 30, chance=0.35, reach=1, seed=2 * SEED + bounded)
    kinds = (Minimax, AlphaBeta, IterativeDeepening)
    searchers = [kind(game, Hunch(), MODES["interpreted"]) for kind in kinds]
    nodes = dict.fromkeys(kinds, 0)
    for state in game.roots():
        for depth in (1, 2, 3, 5):
            expected = (-1 if state.player == 1 else 1) * expectiminimax(state, depth=depth)
            for searcher in searchers:
                result = searcher.search(state, Limits(depth=depth))
                assert result.value == pytest.approx(expected, abs=1e-5), (state.node, depth)
                nodes[type(searcher)] += result.nodes
    assert nodes[AlphaBeta] < nodes[Minimax]


def worst_luck(state, player):
    """What the player can be sure of, by the safest play."""
    if (outcome := state.outcome()) is not None:
        return outcome * (1 - 2 * player)
    pick = max if state.player == player else min
    return pick(worst_luck(state.play(move), player) for move in state.moves())


def test_no_expectation_is_called_certain():
    game, options = graphs("dice"), MODES["compiled"]
    searchers = [kind(game, Hunch(), options) for kind in (Minimax, IterativeDeepening, MonteCarlo)]
    solver, certain = Solver(game, options), 0
    for state, _ in cases(game):
        player = max(state.player, 0)
        least, most = worst_luck(state, player), -worst_luck(state, 1 - player)
        solution = solver.solve(state)
        assert solution.low <= least and most <= solution.high
        certain += solution.result != "unknown"
        for searcher in searchers:
            for depth in (1, 3, 9):
                result = searcher.search(state, Limits(depth=depth))
                if result.decided:
                    assert least >= result.value or result.value < 0
                    assert most <= result.value or result.value > 0
    assert 5 < certain < 50


@pytest.mark.parametrize("searcher", [Solver, IterativeDeepening, MonteCarlo])
def test_a_won_game_that_repeats_is_won(searcher):
    """The winner makes progress, against an opponent who is glad to repeat."""
    game, won = graphs("cycles"), 0
    options = MODES["compiled"]
    player = Solver(game, options) if searcher is Solver else searcher(game, Hunch(), options)
    for root in game.roots():
        positions = PositionHistory(game, root)
        while positions.outcome() is None:
            limits = Limits(nodes=300_000, history=positions.earlier)
            ask = player.solve if searcher is Solver else player.search
            positions.play(ask(positions.state, limits).best_move)
        assert positions.outcome() == backward_value(root)
        won += positions.outcome() != 0
    assert won > 5
