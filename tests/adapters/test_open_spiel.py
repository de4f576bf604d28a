import pytest

from boardgames import CHANCE, InputError, SearchOptions, Solver, adapt, perft
from boardgames.core.state import chance_probabilities
from boardgames.testing import check_game

pyspiel = pytest.importorskip("pyspiel")


def adapted(text):
    return adapt(lambda: pyspiel.load_game(text), name="spiel")()


def count(state, depth):
    if depth == 0:
        return 1
    return sum(count(state.child(action), depth - 1) for action in state.legal_actions())


@pytest.mark.parametrize(
    ("text", "depth"),
    [("tic_tac_toe", 4), ("breakthrough(rows=5,columns=3)", 4), ("pig(winscore=6,horizon=9)", 7)],
)
def test_counts_agree_with_open_spiels_own(text, depth):
    game, native = adapted(text), pyspiel.load_game(text).new_initial_state()
    assert perft(game, game.start(), depth, compiled=False).nodes == count(native, depth)
    check_game(game, "notation", "positions", "view", "chance", games=1)


def test_dice_have_their_probabilities():
    state = adapt(
        lambda: pyspiel.load_game("backgammon").new_initial_state(), name="dice"
    )().start()
    expected = [probability for _, probability in state.native().chance_outcomes()]
    assert state.player == CHANCE
    assert chance_probabilities(state, state.moves()) == pytest.approx(expected)


def test_a_proof_is_right_and_the_state_shows_itself():
    game = adapted("tic_tac_toe")
    solver = Solver(game, SearchOptions(compiled=False, table_mb=1))
    lines = ("x(0-0) o(1-1)", "x(0-0) o(0-1)")
    assert [solver.solve(game.after(line)).score for line in lines] == [0, 1]
    assert game.view(game.after(lines[0])).caption == "x..\n.o.\n..."


def test_an_illegal_action_never_reaches_open_spiel():
    with pytest.raises(InputError, match="action 99 is not legal"):
        adapted("tic_tac_toe").read_position('{"actions":[4,99]}')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pig(players=3)", "3 players"),
        ("kuhn_poker", "hidden information"),
        ("matrix_rps", "simultaneous moves"),
    ],
)
def test_a_game_of_another_kind_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        adapted(text)


def test_fractional_returns_count_in_thousandths():
    tree = """EFG 2 R "" { "A" "B" } ""
p "" 1 1 "" { "left" "right" } 0
t "" 1 "" { 0.25 -0.25 }
t "" 2 "" { -1.0 1.0 }
"""
    game = adapt(lambda: pyspiel.load_efg_game(tree), name="tree")()
    assert [game.after(move).outcome() for move in ("left", "right")] == [250, -1000]
