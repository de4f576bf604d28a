"""First drafts with back references, caches, NaN, numpy's small ints, prints and shared deals."""

import random

import numpy as np
import pytest

from boardgames import Evaluator, Game, RulesError, adapt, successor
from boardgames.compiler.hashes.equality import equality_hash
from boardgames.compiler.kernel import specialise
from boardgames.compiler.primitives import digest
from boardgames.inspection.start import start_position
from boardgames.inspection.value_keys import same_value
from boardgames.runtime.context import new_search_context
from boardgames.runtime.purity_check import check_purity
from boardgames.search.engine.values import estimate
from both_ways import Starting, on_large_stack

DECK = [1, 2, 3, 4, 5]


class Cards:
    def __init__(self, cards):
        self.cards, self.player, self._moves = cards, 0, None

    def moves(self):
        self._moves = self._moves or list(self.cards)
        return self._moves

    def play(self, move):
        self.cards.remove(move)
        self.player, self._moves = 1 - self.player, None

    def outcome(self):
        return None if self.cards else 0


class Dealing(Game):
    name = "dealing"

    def __init__(self, deal):
        self.deal = deal

    __eq__, __hash__ = object.__eq__, object.__hash__

    def start(self):
        return Cards(self.deal())


def shuffled_deck():
    random.shuffle(DECK)
    return DECK


def test_a_seed_repeats_the_shuffle_of_a_global_list():
    game = Dealing(lambda: shuffled_deck().copy())
    first, other, again = (start_position(game, seed).cards for seed in (3, 4, 3))
    assert first == again != other


def test_a_deal_that_the_next_one_replaces_is_refused():
    with pytest.raises(RulesError, match=r"start\(\) keeps its deal in the game or a global"):
        check_purity(Dealing(shuffled_deck))


def test_a_deal_that_no_seed_repeats_may_be_played_in_place():
    check_purity(Dealing(lambda: random.SystemRandom().sample(range(10**6), 2)))


def test_a_state_with_a_cache_reads_back():
    game = Dealing(lambda: [1, 2, 3])
    assert game.read_position(game.format_position(successor(game.start(), 2))).cards == [1, 3]


class Piece:
    def __init__(self, board, square):
        self.board, self.square = board, square


class Board:
    player = 0

    def __init__(self):
        self.pieces = [Piece(self, 1), Piece(self, 2)]

    def moves(self):
        return self.pieces


def first_move_digest(state, context):
    return digest(0, state.pieces[0])


def test_a_piece_may_refer_to_its_board():
    board = Board()
    assert Starting(board).format_move(board, board.pieces[1]) == "2"
    kernel = specialise(first_move_digest, Starting(board))
    assert on_large_stack(lambda: kernel(board, new_search_context())) == digest(0, board.pieces[0])
    assert kernel.compiled


def test_a_generator_in_a_state_digests_as_its_copy_does():
    one, other = random.Random(0), random.Random(0)
    assert digest(0, one) == digest(0, other)


class ByItems:
    def __init__(self, cells, note=0):
        self.cells, self.note = np.array(cells), note

    def __eq__(self, other):
        return np.array_equal(self.cells, other.cells)


class ByBytes(ByItems):
    def __eq__(self, other):
        return self.cells.tobytes() == other.cells.tobytes()


@pytest.mark.parametrize("cls", [ByItems, ByBytes])
def test_repetitions_go_by_an_equality_of_arrays(cls):
    states = cls([1, 2]), cls([1, 2], note=1), cls([2, 1]), cls([1.0, 2.0])
    for state in states:
        assert (equality_hash(0, state) == equality_hash(0, states[0])) == (state == states[0])


def test_nan_may_mark_an_empty_square():
    assert same_value(np.full(2, np.nan), np.full(2, np.nan))


def test_a_small_int_of_numpy_is_an_estimate_like_any_other():
    class Small(Evaluator):
        def evaluate(self, state, player):
            return np.int16(40)

    assert estimate(Cards([1]), Small(), 0) == 40_000


class Bones:
    current_player = 1
    possible_moves = make_move = is_over = None

    def scoring(self):
        return 100 if BONES.is_over() else 0


BONES = Bones()


def test_a_scoring_that_reads_a_global_game_is_refused():
    with pytest.raises(RulesError, match="reads the global BONES"):
        adapt(Bones, name="bones")


NOISY = """
from boardgames import Game
class Heap:
    stones, player = 2, 0
    def moves(self):
        return [1]
    def play(self, move):
        print("taking")
        self.stones, self.player = self.stones - 1, 1 - self.player
    def outcome(self):
        return None if self.stones else 1
class Noisy(Game):
    name = "noisy"
    def start(self):
        return Heap()
"""


@pytest.mark.usefixtures("fresh_catalog")
def test_the_prints_of_a_game_stay_out_of_json(bg, tmp_path):
    (plugin := tmp_path / "noisy.py").write_text(NOISY)
    ran = bg("--plugin", plugin, "solve", "noisy", "--no-compile", "--table-mb", 1, "--json")
    assert ran.json["score"] == 1
