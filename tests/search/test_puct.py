"""PUCT shares its tree and its proofs with UCT, which `test_mcts` covers.

`test_chance_and_cycles` has it with dice and repetitions.
"""

import random

import pytest

from boardgames import (
    Evaluator,
    InputError,
    Limits,
    Puct,
    ResultPredictor,
    SearchOptions,
    Solver,
    load_game,
)
from boardgames.compiler.primitives import digest
from boardgames.search.default_search import default_search

pytestmark = pytest.mark.usefixtures("fresh_catalog")


def puct(game, evaluator, compiled=False, table_mb=4):
    return Puct(game, evaluator, SearchOptions(compiled=compiled, table_mb=table_mb, seed=1))


def solver(game):
    return Solver(game, SearchOptions(compiled=False, table_mb=1))


class Noise(Evaluator, ResultPredictor):
    """Its values are arbitrary, and some are out of range."""

    win_value = 10

    def __init__(self):
        self.calls = 0

    def evaluate(self, state, player):
        self.calls += 1
        return (digest(0, state) % 31 - 15) * (-1 if player else 1)


def test_a_misleading_model_leads_to_no_false_proof_in_a_game_with_extra_turns(example):
    game = example("kalah", pits=3, seeds=2)
    search, exact, rng, proofs = puct(game, Noise()), solver(game), random.Random(1), 0
    for _ in range(3):
        state = game.start()
        while state.outcome() is None:
            result = search.search(state, Limits(nodes=300))
            if result.proven:
                proofs += 1
                assert result.value == exact.solve(state).score
            elif result.decided:
                assert 0 < result.value / exact.solve(state).score <= 1
            else:
                assert -1 <= result.value <= 1
            state = state.play(rng.choice(list(state.moves())))
    assert proofs >= 6


def test_nodes_are_the_positions_that_it_evaluates(example):
    game, model = example("hex", size=5), Noise()
    result = puct(game, model).search(game.start(), Limits(nodes=500))
    assert 500 <= result.nodes < 500 + 25
    assert model.calls - 1 == result.nodes  # The root's children come before any simulation.


def test_the_bundled_model_opens_in_the_middle_compiled_or_not():
    game, limits = load_game("connect4"), Limits(nodes=150)
    compiled, interpreted = (puct(game, None, on).search(game.start(), limits) for on in (1, 0))
    assert compiled.compiled and game.format_move(game.start(), compiled.best_move) == "4"
    assert (compiled.pv, compiled.value) == (interpreted.pv, interpreted.value)

    overfull = puct(game, None, compiled=True, table_mb=1).search(
        game.start(), Limits(nodes=50_000)
    )
    assert overfull.nodes >= 50_000 and overfull.best_move == compiled.best_move


def test_it_refuses_an_evaluator_that_predicts_no_result():
    with pytest.raises(InputError, match="puct needs a model"):
        Puct(load_game("connect4", rows=4, cols=4))


@pytest.mark.parametrize(
    ("named", "chosen"), [("puct", "puct"), ("rave", "rave"), ("from the future", "iterative")]
)
def test_a_model_plays_by_the_search_that_it_names(named, chosen):
    model = Noise()
    model.best_search = named
    assert default_search(model).name == chosen
