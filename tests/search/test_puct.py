"""PUCT shares its tree and its proofs with UCT, which `test_mcts` covers.

`test_chance_and_cycles` has it with dice and repetitions.
"""

import random
from functools import partial
from typing import NamedTuple

import pytest

from boardgames import (
    CHANCE,
    Evaluator,
    Game,
    InputError,
    Limits,
    Puct,
    Rave,
    ResultPredictor,
    RulesError,
    SearchOptions,
    Solver,
    load_game,
)
from boardgames.compiler.primitives import digest
from boardgames.search.default_search import default_search
from boardgames.testing import check_game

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


@pytest.mark.parametrize("name", ["iterative", "puct", "rave"])
def test_a_model_plays_by_the_search_that_it_names(name):
    model = Noise()
    model.best_search = name
    assert default_search(model).name == name


@pytest.mark.parametrize(
    ("attribute", "value"),
    [("win_value", None), ("win_value", 0), ("win_value", -1), ("best_search", "PUCT")],
)
def test_a_predictor_with_a_bad_attribute_is_named(attribute, value):
    game, model = load_game("connect4", rows=4, cols=4), Noise()
    setattr(model, attribute, value)
    message = f"Noise.{attribute} must be"
    for use in (default_search, partial(Puct, game), lambda one: Rave(game, one).prepare()):
        with pytest.raises(RulesError, match=message):
            use(model)
    with pytest.raises(AssertionError, match=message):
        check_game(game, "evaluator", games=1, evaluators=[model])


class Lottery(NamedTuple):
    """After a roll, the player picks twelve times. Only twelve fives in a row win the prize."""

    prize: int
    picks: int = 0
    fives: int = 0
    player: int = CHANCE

    def moves(self):
        return range(6)

    def play(self, move):
        if self.player == CHANCE:
            return self._replace(player=0)
        return self._replace(picks=self.picks + 1, fives=self.fives + (move == 5))

    def outcome(self):
        return None if self.picks < 12 else self.prize if self.fives == 12 else 1


class Lotteries(Game):
    name = "lotteries"

    def start(self):
        return Lottery(0)


@pytest.mark.parametrize("prize", [20_000, -20_000])
def test_a_score_far_beyond_those_of_random_games_is_counted_in_full(prize):
    result = puct(Lotteries(), Noise()).search(Lottery(prize, 10, 10, 0), Limits(nodes=500))
    assert result.proven and result.value == max(prize, 1)


def test_a_roll_has_a_value_at_the_smallest_limit():
    class Sure(Noise):
        def evaluate(self, state, player):
            return 0.5 - player

    assert puct(Lotteries(), Sure()).search(Lottery(0), Limits(nodes=1)).value == 0.5
