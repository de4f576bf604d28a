"""Random games whose states say where they are only through values that are easily confused."""

import array
import collections
import dataclasses
import decimal
import enum
import fractions
import functools
import hashlib
import os
import random
import re
import types
from typing import NamedTuple

import numpy as np
import pytest

from boardgames import Game, IterativeDeepening, Limits, SearchOptions, Solver
from boardgames.compiler.hashes.positions import content_hash, position_hash

GAMES = int(os.environ.get("RANDOM_GAMES", "25"))
PLAIN = SearchOptions(compiled=False, table_mb=1)


class Man(NamedTuple):
    owner: int


class King(NamedTuple):
    owner: int


class Plain:
    def __init__(self, **fields):
        vars(self).update(fields)


class Slotted:
    __slots__ = ("__hidden", "shown")

    def __init__(self, hidden):
        self.__hidden = hidden

    def reveal(self):
        return self.__hidden


class AlwaysEqual(Plain):
    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


class Unreadable:
    """Holds an object from C that cannot be pickled, and compares by what it would give."""

    def __init__(self, bit):
        self.hasher = hashlib.sha256(bytes(bit))

    def __eq__(self, other):
        return self.hasher.digest() == other.hasher.digest()

    def __hash__(self):
        return 0


@dataclasses.dataclass(frozen=True)
class Token:
    pass


@dataclasses.dataclass(frozen=True)
class Uncompared:
    value: object = dataclasses.field(compare=False)


class Colour(enum.IntEnum):
    RED = 1


def new_class():
    return type("Piece", (), {})


def marked(base, *arguments):
    """An instance of a subclass of a built-in class, which differs in an attribute."""
    cls = type("Marked", (base,), {})

    def make(bit):
        value = cls(*arguments)
        value.bit = bit
        return value

    return make, lambda value: value.bit


def by_identity(*pair):
    return pair.__getitem__, lambda value: value is pair[1]


def by_text(*makers):
    """Two new values each time, which their text tells apart."""
    return lambda bit: makers[bit](), lambda value: repr(value) == repr(makers[1]())


def by_class(*classes):
    return lambda bit: classes[bit](), lambda value: type(value) is classes[1]


def ring(bit):
    first = Plain()
    first.next = Plain(next=first) if bit else first
    return first


def own_item(bit):
    items = [bit]
    items.append(items)
    return items


def two_lists(bit):
    one = []
    return one, one if bit else []


def chosen_piece(bit):
    pieces = Plain(rank=1), Plain(rank=1)
    return pieces, pieces[bit]


def piece_in_set(bit):
    inside, outside = Plain(rank=1), Plain(rank=1)
    return frozenset([inside]), inside if bit else outside


@functools.cache
def kept(bit):
    return Kept()


class Kept:
    def __init__(self):
        self.rank = 1


def closure(bit):
    return lambda: bit


INTERNED = collections.defaultdict(object)
EMPTY_DIGEST = hashlib.sha256().digest()

CODES = [
    *(marked(it) for it in (dict, list, set, frozenset, tuple, int, str, float, bytes, bytearray)),
    marked(collections.deque),
    marked(collections.OrderedDict),
    by_identity(object(), object()),
    by_identity(Plain(), Plain()),
    by_identity(Plain(rank=1), Plain(rank=1)),
    by_identity(AlwaysEqual(), AlwaysEqual()),
    by_identity(Token(), Token()),
    by_identity(Man, King),
    by_identity(new_class(), new_class()),
    by_identity(min, max),
    by_identity(lambda: 0, lambda: 1),
    by_identity(closure(0), closure(0)),
    by_identity(re, os),
    by_class(new_class(), new_class()),
    by_text(lambda: Man(0), lambda: King(0)),
    by_text(lambda: Man(0), lambda: (0,)),
    by_text(lambda: 1, lambda: True),
    by_text(lambda: 1, lambda: 1.0),
    by_text(lambda: 1, lambda: Colour.RED),
    by_text(lambda: 0.0, lambda: -0.0),
    by_text(lambda: 1j, lambda: 2j),
    by_text(lambda: (1 | 2 << 64, 4), lambda: (1, 2 | 4 << 64)),
    by_text(lambda: ((1, 2), 3), lambda: (1, (2, 3))),
    by_text(lambda: ((), ()), lambda: (((),),)),
    by_text(lambda: ("ab", "c"), lambda: ("a", "bc")),
    by_text(lambda: b"a", lambda: (97,)),
    by_text(lambda: [1], lambda: (1,)),
    by_text(lambda: {1}, lambda: frozenset([1])),
    by_text(lambda: {1: 0, 2: 0}, lambda: {2: 0, 1: 0}),
    by_text(lambda: range(0), lambda: range(1, 1)),
    by_text(lambda: collections.deque([1], 1), lambda: collections.deque([1], 2)),
    by_text(lambda: collections.defaultdict(int), lambda: collections.defaultdict(list)),
    by_text(lambda: np.zeros(2, np.int8), lambda: np.zeros(2, np.uint8)),
    by_text(lambda: np.zeros((0, 2)), lambda: np.zeros((0, 3))),
    by_text(lambda: array.array("b", [0]), lambda: array.array("b", [1])),
    by_text(lambda: decimal.Decimal("1"), lambda: decimal.Decimal("1.0")),
    by_text(lambda: fractions.Fraction(1, 2), lambda: fractions.Fraction(1, 3)),
    by_text(lambda: re.compile("a"), lambda: re.compile("b")),
    (lambda bit: np.arange(3) == bit, lambda value: value[1]),
    (lambda bit: AlwaysEqual(bit=bit), lambda value: value.bit),
    (lambda bit: types.SimpleNamespace(bit=bit), lambda value: value.bit),
    (lambda bit: functools.partial(int, bit), lambda value: value()),
    (lambda bit: (bit,).__getitem__, lambda value: value(0)),
    (lambda bit: Slotted(bit).reveal, lambda value: value()),
    (Slotted, Slotted.reveal),
    (Uncompared, lambda value: value.value),
    (closure, lambda value: value()),
    (ring, lambda value: value.next is not value),
    (own_item, lambda value: value[1][1][0]),
    (two_lists, lambda value: value[0] is value[1]),
    (chosen_piece, lambda value: value[1] is value[0][1]),
    (piece_in_set, lambda value: value[1] in value[0]),
    (kept, lambda value: value is kept(1)),
    (INTERNED.__getitem__, lambda value: value is INTERNED[1]),
    (Unreadable, lambda value: value.hasher.digest() != EMPTY_DIGEST),
    (lambda bit: hashlib.sha256(bytes(bit)), lambda value: value.digest() != EMPTY_DIGEST),
    (lambda bit: memoryview(bytearray([bit])), lambda value: value[0]),
]
WRAPPERS = [
    (lambda it: it, lambda it: it),
    (lambda it: (0, it), lambda it: it[1]),
    (lambda it: [it], lambda it: it[0]),
    (lambda it: {"key": it}, lambda it: it["key"]),
    (lambda it: Plain(inner=it), lambda it: it.inner),
    (lambda it: frozenset([Uncompared(it)]), lambda it: next(iter(it)).value),
    (closure, lambda it: it()),
]


class Place(NamedTuple):
    game: object
    ply: int
    bits: tuple
    player: int

    def node(self):
        decoded = zip(self.game.codes, self.bits, strict=True)
        return sum(
            int(read(unwrap(it))) << at for at, ((_, read, _, unwrap), it) in enumerate(decoded)
        )

    def moves(self):
        return self.game.edges[self.ply][self.node()]

    def play(self, node):
        return self.game.place(self.ply + 1, node)

    def outcome(self):
        return self.game.scores[self.node()] if self.ply == len(self.game.edges) else None


class Layers(Game):
    """Each move leads to one of the next layer's nodes, whose number the state holds bit by bit."""

    name = "layers"

    def __init__(self, rng, codes):
        self.codes = [(*code, *rng.choice(WRAPPERS)) for code in codes]
        nodes = range(1 << len(codes))
        self.edges = [[rng.sample(nodes, 2) for _ in nodes] for _ in range(4)]
        self.scores = rng.sample(range(-9, 10), len(nodes))

    def place(self, ply, node):
        bits = (wrap(make(node >> at & 1)) for at, (make, _, wrap, _) in enumerate(self.codes))
        return Place(self, ply, tuple(bits), ply % 2)

    def start(self):
        return self.place(0, 0)


def minimax(state):
    if (outcome := state.outcome()) is not None:
        return outcome
    return (min if state.player else max)(minimax(state.play(it)) for it in state.moves())


def assert_solved_as_by_minimax(game):
    solver, engine = Solver(game, PLAIN), IterativeDeepening(game, options=PLAIN)
    for ply in (2, 1, 0):  # the tables fill with positions that differ only in the codes
        for node in range(len(game.scores)):
            state = game.place(ply, node)
            assert state.node() == node
            expected = minimax(state) * (-1 if state.player else 1)
            assert solver.solve(state).score == expected
    assert engine.search(state, Limits(depth=5)).value == expected


@pytest.mark.parametrize("number", range(len(CODES)))
def test_each_kind_of_value_keeps_positions_apart(number):
    assert_solved_as_by_minimax(Layers(random.Random(number), [CODES[number]] * 2))


@pytest.mark.parametrize("seed", range(GAMES))
def test_solve_agrees_with_plain_minimax(seed):
    rng = random.Random(seed)
    assert_solved_as_by_minimax(Layers(rng, rng.choices(CODES, k=3)))


class Town:
    def __init__(self, number):
        self.number, self.owner, self.roads = number, None, set()

    def __eq__(self, other):
        return self.number == other.number

    def __hash__(self):
        return self.number


class Towns:
    player = 0
    moves = play = outcome = print

    def __init__(self, owned):
        self.towns = [Town(number) for number in range(14)]
        self.towns[owned].owner = 0
        for town in self.towns:
            town.roads |= set(self.towns) - {town}


@pytest.mark.parametrize("hash_of", [content_hash, functools.partial(position_hash, 0)])
def test_objects_that_all_refer_to_each_other_are_not_hashed_once_for_each_path(hash_of):
    assert hash_of(Towns(3)) == hash_of(Towns(3)) != hash_of(Towns(4))
