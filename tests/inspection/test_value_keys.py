import copy
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pytest

from boardgames.inspection.value_keys import data_key, index_of_value, same_value, value_key


class Plain:
    def __init__(self, **fields):
        vars(self).update(fields)


class Marker:
    pass


PASS, RESIGN = Marker(), Marker()


class Board(dict):
    def __init__(self, player):
        self.player = player


@dataclass
class Counted:
    cells: np.ndarray
    moves_made: int = field(default=0, compare=False)


def ring(size, marked):
    nodes = [Plain(number=number, marked=number == marked) for number in range(size)]
    for number, node in enumerate(nodes):
        node.near = {nodes[number - step] for step in (1, 2, 3)}
    return nodes


def turn_of(number):
    players = [Plain(score=0), Plain(score=0)]
    return Plain(players=players, mover=players[number])


def chain(length):
    state = None
    for _ in range(length):
        state = Plain(parent=state)
    return state


@pytest.mark.parametrize(
    "make",
    [
        lambda n: Plain(rows=[[0, n], [0, 0]]),
        lambda n: SimpleNamespace(taken={(0, n)}),
        lambda n: Counted(np.eye(2) * n),
        lambda n: (np.int64(n), "pass"),
        lambda n: ring(60, n),
        lambda n: chain(3000 + n),
        Board,
        turn_of,
    ],
)
@pytest.mark.parametrize("key", [value_key, data_key])
def test_a_key_goes_by_the_data(make, key):
    assert len({key(make(0)), key(make(0)), key(make(1))}) == 2


def test_only_a_data_key_sees_what_equality_skips():
    one, other = Counted(np.zeros(2), 1), Counted(np.zeros(2), 2)
    assert same_value(one, other) and data_key(one) != data_key(other)


def test_a_piece_that_is_shared_equals_its_copies():
    piece = Plain(owner=0)
    assert same_value([piece, piece], [copy.copy(piece), copy.copy(piece)])


def test_markers_differ_by_identity_only_if_they_have_names():
    assert not same_value(PASS, RESIGN) and same_value(Marker(), Marker())


def test_a_move_is_found_among_moves_of_other_kinds():
    moves = ["pass", *np.argwhere(np.eye(2)), (np.int64(0), np.int64(1))]
    wanted = ["pass", np.array([1, 1]), [0, 0], (0, 1), np.array([0, 1])]
    assert [index_of_value(moves, move) for move in wanted] == [0, 2, 1, 3, None]
