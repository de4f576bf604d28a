"""Compiled code and Python share tables and journals, so they must hash alike."""

import collections
import dataclasses
import enum
import itertools
from typing import NamedTuple

import numpy as np
import pytest

from boardgames import Game
from boardgames.compiler.hashes.equality import NoEqualityHashError, equality_hash
from boardgames.compiler.hashes.positions import position_hash
from boardgames.compiler.kernel import specialise
from boardgames.runtime.context import SearchContext
from both_ways import run


class Colour(enum.Enum):
    RED, BLUE = 1, 2


class Man(NamedTuple):
    owner: int


class King(NamedTuple):
    owner: int


@dataclasses.dataclass(frozen=True)
class Token:
    pass


@dataclasses.dataclass(frozen=True)
class Piece:
    rank: int
    colour: Colour
    moved: int = dataclasses.field(default=0, compare=False)


class Side:
    pass


class Square:
    def __init__(self, row, column):
        self.row, self.column, self.visits = row, column, 0

    def __eq__(self, other):
        if not isinstance(other, Square):
            return NotImplemented
        return (self.row, self.column) == (other.row, other.column)

    def __hash__(self):
        return self.row


class Keyed:
    def __init__(self, number):
        self.number = number

    def key(self):
        return self.number % 2

    def __eq__(self, other):
        return type(other) is type(self) and other.key() == self.key()


SIDES = Side(), Side()
SIDES[0].other, SIDES[1].other = SIDES[::-1]
FIRST, SECOND = Token(), Token()
TABLE = np.arange(6, dtype=np.int8).reshape(2, 3)


def scalars(a, b):
    return a << 70, -a << 64, a == b, a / 4, None, "xo"[b], "x" * a, bytes([a]), range(a), TABLE[b]


def constants(a, b):
    piece = (Man(a), King(a))[b]
    return SIDES[b], (min, max)[b], (Man, King)[a % 2], (FIRST, SECOND)[b], piece


def containers(a, b):
    row, square = [a] * b, Square(a, b)
    lists = [row, row if b else [a] * b]
    mappings = {a: b, 1: a}, collections.defaultdict(int), collections.deque([a], 3)
    members = frozenset([Square(0, a), Square(1, b)])
    return lists, mappings, members, square, square, Piece(a, Colour(b + 1), b)


def compared(a, b):
    piece = (Man(a), King(a))[b]
    return piece, Piece(1, Colour.RED, b), Square(a, 0), Keyed(a + 2 * b), {a: SIDES[0]}, a * 1.0


class Holder(Game):
    name = "holder"

    def start(self):
        return Start()


class Start(NamedTuple):
    """Its `weight` is never called. It makes the constants above those of the rules."""

    player: int = 0

    def weight(self, move):
        return scalars, constants, containers, compared


def identity_probe(state, function, work: SearchContext, a, b):
    return position_hash(7, function(a, b))


def equality_probe(state, function, work: SearchContext, a, b):
    return equality_hash(7, function(a, b))


@pytest.mark.parametrize(
    ("probe", "function", "distinct"),
    [
        (identity_probe, scalars, 6),
        (identity_probe, constants, 6),
        (identity_probe, containers, 6),
        (equality_probe, compared, 3),
    ],
)
def test_compiled_code_gives_pythons_hash(probe, function, distinct):
    game, inputs = Holder(), list(itertools.product(range(3), range(2)))
    kernel = specialise(probe, game, function)
    hashes = [run(kernel, game.start(), *it) for it in inputs]
    assert kernel.compiled, kernel.obstacle
    assert hashes == [probe(None, function, None, *it) for it in inputs]
    assert len(set(hashes)) == distinct


def test_the_equality_hash_agrees_with_equality():
    values = [
        *(0, 1, True, 1.0, 1.5, np.int8(1), None, "a", "ab", b"a", bytearray(b"a"), 1 << 64),
        *((1,), [1], Man(1), King(1), (97,), ((),), (), {1}, frozenset([1.0]), {1: 2, 3: 4}),
        *(set(), {0}, {}, {0: 0}),
        *({3: 4, 1: 2}, collections.Counter({1: 2, 3: 4}), collections.deque([1]), range(1, 2)),
        *(Colour.RED, Colour.BLUE, FIRST, SECOND, Piece(1, Colour.RED), Piece(1, Colour.RED, 5)),
        *(Square(0, 1), Square(1, 0), Square(0, 1), Keyed(1), Keyed(2), Keyed(3), Man, King),
    ]
    for one, other in itertools.combinations(values, 2):
        if not isinstance(one, np.generic) and not isinstance(other, np.generic):
            assert (equality_hash(0, one) == equality_hash(0, other)) == (one == other)
    assert equality_hash(0, np.int8(1)) == equality_hash(0, 1)


class Either(Square):
    def __eq__(self, other):
        return self.row == other.row or self.column == other.column


class Crossed(Square):
    def __eq__(self, other):
        return self.row == other.column


class Mirrored(Square):
    def __eq__(self, other):
        return abs(self.row) == abs(other.row)


class Sometimes(Square):
    def __eq__(self, other):
        if self.row == 0:
            return True
        return self.row == other.row


@pytest.mark.parametrize("cls", [Either, Crossed, Mirrored, Sometimes])
def test_any_other_equality_is_left_to_python(cls):
    with pytest.raises(NoEqualityHashError):
        equality_hash(0, cls(0, 1))
