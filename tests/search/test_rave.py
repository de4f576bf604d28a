"""RAVE shares its tree and its proofs with UCT, which `test_mcts` covers."""

import pytest

from boardgames import (
    Evaluator,
    Limits,
    MonteCarlo,
    Rave,
    ResultPredictor,
    SearchOptions,
    Solver,
    load_game,
)

pytestmark = pytest.mark.usefixtures("fresh_catalog")


def searcher(cls, game, evaluator=None, compiled=False, seed=1):
    return cls(game, evaluator, SearchOptions(compiled=compiled, table_mb=4, seed=seed))


def play(game, first, second, simulations):
    state, results = game.start(), []
    while state.outcome() is None:
        results.append(
            (state, (first, second)[state.player].search(state, Limits(nodes=simulations)))
        )
        state = state.play(results[-1][1].best_move)
    return state.outcome(), results


def test_what_it_proves_through_a_game_with_extra_turns_is_so(example):
    game = example("kalah", pits=3, seeds=2)
    rave, solver = searcher(Rave, game), Solver(game, SearchOptions(compiled=False, table_mb=1))
    proofs = [pair for pair in play(game, rave, rave, 200)[1] if pair[1].proven]
    assert len(proofs) >= 3
    assert all(result.value == solver.solve(state).score for state, result in proofs)


def test_it_beats_uct_at_hex_and_repeats_itself_compiled_or_not(example):
    game = example("hex", size=7)
    rave, uct = (searcher(cls, game, compiled=True) for cls in (Rave, MonteCarlo))
    wins = sum(play(game, uct, rave, 200)[0] < 0 for _ in range(40))
    assert wins >= 24  # It wins three games in four as the second player, the weaker in Hex.

    rave.reset()
    start, limits = game.start(), Limits(nodes=30)
    compiled, interpreted = (one.search(start, limits) for one in (rave, searcher(Rave, game)))
    assert compiled.compiled and (compiled.pv, compiled.value) == (
        interpreted.pv,
        interpreted.value,
    )


class LikesOneOpening(Evaluator, ResultPredictor):
    win_value = 10

    def __init__(self, opened):
        self.disc = opened.filled

    def evaluate(self, state, player):
        red = state.mine if state.player == 0 else state.mine ^ state.filled
        return (10 if red & self.disc else -10) * (-1 if player else 1)


@pytest.mark.parametrize("column", "15")
def test_a_model_guides_it(column):
    game = load_game("connect4", rows=4, cols=5)
    rave = searcher(Rave, game, LikesOneOpening(game.after(column)))
    best = rave.search(game.start(), Limits(nodes=4)).best_move
    assert game.format_move(game.start(), best) == column
