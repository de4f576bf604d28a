"""The default text of a position, for every kind of field."""

import array
import collections
import enum
import functools
import json
import re
import sys
from dataclasses import dataclass, field
from fractions import Fraction
from types import MappingProxyType, SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

from boardgames import Game, InputError
from boardgames.inspection.value_keys import data_key
from boardgames.notation.migrations import is_version_2_position
from boardgames.notation.positions import check_playable, position_from_json, position_to_json

EMPTY, WALL = object(), object()


class Mark(enum.Enum):
    X = 1
    O = 2  # noqa: E741


class Right(enum.IntFlag):
    SHORT = 1
    LONG = 2


class Piece:
    __slots__ = ("__moved", "board", "owner")

    def __init__(self, owner):
        self.owner, self.__moved = owner, False


class King(Piece):
    pass


class Colour:
    def __init__(self, name):
        self.name = name


class Square(NamedTuple):
    row: int
    col: int


class Row(list):
    pass


@dataclass(frozen=True)
class Cell:
    height: int = 0
    note: dict = field(default_factory=dict, compare=False)


@dataclass
class Derived:
    size: int

    def __post_init__(self):
        self.area = self.size**2


RED, ORIGIN = Colour("red"), Square(0, 0)
PIECES = {"k": King(0), "K": King(0)}


class Holder:
    def __init__(self, value):
        self.value = value

    def moves(self):
        return [EMPTY, WALL, Mark, Right, Piece, Cell, Row, Derived, RED, ORIGIN, PIECES]

    @functools.cached_property
    def cached(self):
        return 1


def game_of(make):
    return type("Holding", (Game,), {"name": "holding", "start": lambda _: make()})()


def changed(record, **attributes):
    vars(record).update(attributes)
    return record


def board_with_back_references():
    board = {(0, 1): Piece(0), (0, 0): King(1)}
    for piece in board.values():
        piece.board = board
    return [board, set(board.values())]


VALUES = [
    *(None, 0, True, 2**70, 0.1, float("inf"), 1j, "", "X", "Mark.X", "Mark.Y", "é\n", b"\0\xff"),
    *((), (1, 2), [], [1, (2, 3)], [[" ", "X"], ["O", 0]], ((1,), frozenset({(1, 2)}), [3])),
    *({}, {"b": 1, "a": (2,)}, {"@": 1}, {(1, 0): Mark.X, (0, 1): Mark.O}, {2: 1, 1: 2}),
    *({Mark.X: [1]}, set(), {3, 1}, frozenset({"a"}), bytearray(b"ab"), range(1, 7, 2)),
    *(collections.deque([1]), collections.deque([1], 3), collections.Counter("aab")),
    *(collections.defaultdict(list, {1: [2]}), collections.defaultdict(int, a=1)),
    *(collections.OrderedDict(b=1), MappingProxyType({1: 2}), array.array("b", [1])),
    *(np.zeros((2, 3), np.int8), np.eye(2), np.zeros((2, 3), np.int64), np.array([True])),
    *(np.full((1, 2), "X"), np.zeros((0, 2)), np.array(3), np.array([None, Mark.X, "a"])),
    *(np.int64(3), np.uint8(3), np.float32(0.1), np.float64(2), np.bool_(True), np.str_("a")),
    *(Mark.X, Right.LONG, Right.SHORT | Right.LONG, Right(0), Fraction(1, 3)),
    *(Piece(0), [Piece(0), King(0)], Square(1, 2), Cell(1, {(0, 0): 1}), SimpleNamespace(a=1)),
    *(EMPTY, [EMPTY, WALL], RED, Colour("red"), PIECES["K"], King, changed(Row([1]), width=1)),
    *(Derived(2), changed(Derived(2), area=5), Holder([1]), board_with_back_references()),
]


@pytest.mark.parametrize("at_start", [*VALUES[::6], [], {}, Derived(1), Piece(1)], ids=type)
def test_any_value_reads_back_whatever_the_start_holds(at_start):
    writing, reading = (game_of(lambda: Holder(at_start)) for _ in range(2))
    for value in [at_start, *VALUES]:
        text = position_to_json(writing, state := Holder(value))
        read = position_from_json(reading, text)
        assert data_key(read) == data_key(state), text
        assert text.isprintable() and position_to_json(reading, read) == text


def read_back(state, start=None):
    game = game_of(lambda: Holder(start))
    return position_from_json(game, position_to_json(game, state))


def test_objects_keep_their_identity():
    shared = [1]
    state = Holder([shared, shared, [1], WALL, PIECES["K"], ORIGIN, RED, Colour("red")])
    read = read_back(changed(state, later=shared, itself=state))
    assert read.value[0] is read.value[1] is read.later is not read.value[2]
    assert all(one is other for one, other in zip(read.value[3:7], state.value[3:], strict=False))
    assert read.value[7] is not RED and read.itself is read


def test_a_frozen_record_in_two_fields_is_one_object_unless_it_holds_what_can_change():
    first, second, *cells = read_back(Holder([Square(1, 2)] * 2 + [Cell(), Cell()])).value
    assert first is second and cells[0].note is not cells[1].note


def test_a_cached_property_is_written_only_if_the_rules_set_it():
    assert "cached" not in vars(read_back(changed(Holder(0), cached=1)))
    assert read_back(changed(Holder(0), cached=2)).cached == 2


def test_a_part_that_cannot_be_built_is_taken_from_the_start_or_refused():
    def make():
        return [collections.defaultdict(lambda: 7), re.compile("a")]

    assert read_back(Holder(make()), make()).value[0]["new"] == 7
    with pytest.raises(InputError, match="value holds a generator, which does not read back"):
        read_back(Holder(item for item in ()))


@dataclass(frozen=True)
class Classic:
    cells: tuple = (None, None)
    sides: tuple = (frozenset({(0, 1)}), ())
    last: Square | None = None
    mark: Mark = Mark.X
    log: list = field(default_factory=list, compare=False)


def test_text_that_always_read_back_is_unchanged():
    state = Classic(("a", (1,)), (frozenset({(2, 1), (10, 0)}), (3,)), Square(1, 2), Mark.O, [[1]])
    text = position_to_json(game := game_of(Classic), state)
    assert is_version_2_position(state, text) and position_from_json(game, text) == state


@pytest.mark.parametrize(
    ("start", "value", "cause"),
    [
        (0, '"0"', 'value cannot be "0"'),
        (0, '0,"value":1', "the key 'value' twice"),
        (0, '0,"more":1', "unknown key 'more'"),
        (0, "0,", "not JSON from character"),
        (Square(1, 1), '{"row":1}', "value lacks the key 'col'"),
        (Mark.X, '"Mark.Z"', "choose from X O"),
        (b"a", "[256]", "value is not valid"),
        (b"a", "5", "value cannot be 5"),
        ({(0, 0): 1}, '{"a":1}', "list of pairs"),
        ({(0, 0): 1}, "[[[0,0],1],[[0,0],2]]", "twice"),
        (collections.deque(maxlen=1), "[1,2]", "room for only 1"),
        (np.zeros((2, 2), np.int8), "[[0,0],[0]]", "shape 2x2"),
        (np.zeros(1, np.int8), "[300]", "value "),
        (np.zeros(1, np.int8), "[0.5]", "cannot be 0.5"),
        (np.full(1, "."), '["XO"]', "no room"),
        ([Piece(0), King(0)], '[{"owner":0,"_Piece__moved":false}]', "name of its class"),
        (EMPTY, "{}", "does not read back as one constant"),
        (None, '{"@=":"other"}', "not an earlier part"),
        (None, '{"@":"sys"}', "not a constant"),
        (None, '{"@this.s":{}}', "not a class"),
        (None, '{"@np.ndarray":[],"dtype":"int8","shape":[99999,99999]}', "shape"),
        (None, "[" * 200 + "]" * 200, "levels of nesting"),
        (None, "[" * 100_000, "levels of nesting"),
        (None, "9" * 5000, "too many digits"),
        (None, " " * 1_000_000, "more than 1,000,000 characters"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_wrong_text_is_refused_in_one_line(start, value, cause):
    with pytest.raises(InputError, match="must be written like") as error:
        position_from_json(game_of(lambda: Holder(start)), f'{{"value":{value}}}')
    assert cause in str(error.value) and str(error.value).isprintable()
    assert "this" not in sys.modules


def test_a_position_that_the_rules_cannot_use_is_refused():
    class Short(NamedTuple):
        cells: tuple = (0, 0)
        player: int = 0

        def moves(self):
            return [self.cells[1]]

        def outcome(self):
            return None

    for fields, cause in [(([0], 0), r"IndexError.*in moves"), (([0, 0], 2), "0 or 1")]:
        text = json.dumps(Short(*fields)._asdict())
        with pytest.raises(InputError, match=cause):
            check_playable(position_from_json(game_of(Short), text), (0, 1))
