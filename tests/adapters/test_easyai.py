import importlib
import random

import pytest

import foreign_games as foreign
from boardgames import InputError, RulesError, adapt, successor
from boardgames.testing import ContractError, check_game

easyai = pytest.importorskip("easyAI")

WON, DRAWN = "0 3 1 4 2", "0 1 2 4 3 5 7 6 8"
SOUND = "Chopsticks ConnectFour Cram GameOfBones Knights Nim Reversi ThreeMusketeers TicTacToe"


def shipped(name):
    return getattr(importlib.import_module(f"easyAI.games.{name}"), name)


@pytest.mark.parametrize("name", SOUND.split())
def test_a_shipped_game_goes_as_in_easyai(name):
    native = shipped(name)([easyai.Human_Player(), easyai.Human_Player()])
    state, rng = adapt(shipped(name), name="shipped")().start(), random.Random(1)
    while not native.is_over():
        assert (state.outcome(), state.player) == (None, native.current_player - 1)
        moves = native.possible_moves()
        assert list(state.moves()) == moves
        state = successor(state, move := rng.choice(moves))
        native.play_move(move)
    score = native.scoring() * (1 if native.current_player == 1 else -1)
    assert state.outcome() == (1 if score > 0 else -1 if score < 0 else 0)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("Awele", "winner cannot be told"),
        ("AweleTactical", "winner cannot be told"),
        ("Hexapawn", "gives a move twice"),  # A pawn may step onto one of its own side.
    ],
)
def test_check_names_a_shipped_games_own_fault(name, fault):
    with pytest.raises(ContractError, match=fault):
        check_game(adapt(shipped(name), name="shipped")(), "moves", games=5)


def noughts(win_score=None, **methods):
    cls = type(
        "Variant", (foreign.OldEasyBase,), {"__init__": foreign.EasyNoughts.__init__} | methods
    )
    return adapt(cls, name="variant", win_score=win_score)()


def is_beaten(self):
    return foreign.has_line(self.board, self.nopponent)


def with_estimate(self):
    return -100 if is_beaten(self) else (5 if self.board[4] == self.nplayer else -5)


@pytest.mark.parametrize(
    "methods",
    [
        {"lose": is_beaten},
        {"win": is_beaten, "scoring": lambda self: -1 if self.win() else 0},
        {"win": lambda self, player: True, "scoring": lambda self: -is_beaten(self)},
        {"scoring": with_estimate, "win_score": 100},
    ],
)
def test_the_winner_is_told_by_what_the_game_has(methods):
    game = noughts(**methods)
    assert (game.after(WON).outcome(), game.after(DRAWN).outcome()) == (1, 0)


@pytest.mark.parametrize(
    ("methods", "moves"),
    [
        ({"scoring": with_estimate}, DRAWN),
        ({"scoring": lambda self: self.board[4], "lose": is_beaten}, DRAWN),
        ({"scoring": lambda self: 1, "lose": is_beaten}, WON),
        ({"win": is_beaten}, WON),
    ],
)
def test_an_estimate_is_never_taken_for_a_result(methods, moves):
    with pytest.raises((RulesError, InputError), match=r"winner cannot be told|does not tell who"):
        noughts(**methods).after(moves)


def test_scoring_is_the_evaluator_for_either_player():
    game = noughts(scoring=with_estimate)
    assert [game.evaluator().evaluate(game.after("4"), player) for player in (0, 1)] == [5, -5]


def test_players_of_easyai_keep_their_data_and_lend_their_scoring():
    searcher = easyai.Negamax(2, lambda game: -100 if game.lose() else len(game.player.pawns))
    players = [easyai.Human_Player(), easyai.AI_Player(searcher)]
    game = adapt(lambda: shipped("Hexapawn")(players, (3, 3)), name="pawns")()
    start, later = game.start(), game.after("A1_B1 C2_B1")
    assert [game.evaluator().evaluate(state, 0) for state in (start, later)] == [3, 2]
    assert later.position.players[1].AI_algo is None


def test_nmove_counts_as_in_easyais_loop():
    game = noughts(is_over=lambda self: self.nmove > 2, scoring=lambda self: 0)
    assert (game.after("0").outcome(), game.after("0 1").outcome()) == (None, 0)


def test_an_edited_position_gets_its_own_result():
    game = adapt(shipped("GameOfBones"), name="bones")()
    text = game.format_position(game.start()).replace("20", "0")
    assert game.read_position(text).outcome() == 1


EMPTY = object()


def test_copies_share_a_marker_of_the_rules():
    def start(self, players):
        self.nplayer, self.board = 1, [EMPTY] * 2

    game = noughts(
        __init__=start,
        possible_moves=lambda self: [at for at in (0, 1) if self.board[at] is EMPTY],
        make_move=lambda self, move: self.board.__setitem__(move, 1),
        is_over=lambda self: False,
        lose=lambda self: False,
    )
    assert game.after("0").moves() == [1]


def test_a_fault_is_reported_at_the_authors_line():
    game = noughts(lose=is_beaten, make_move=lambda self, move: self.board.append(random.random()))
    with pytest.raises(ContractError, match=r"test_easyai\.py"):
        check_game(game, "moves", games=1)
