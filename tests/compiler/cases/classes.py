"""Functions of two small ints that lean on how Python treats classes.

Each t_ function must compile and agree with Python. Each of the others must be left to Python.
"""

import copy
import enum
import functools
import heapq
import math
import types
from collections.abc import Mapping
from dataclasses import InitVar, astuple, dataclass, field, replace
from typing import NamedTuple, Protocol, runtime_checkable


@dataclass(frozen=True)
class OwnNe:
    x: int

    def __ne__(self, other):
        return self.x < other.x


def t_own_ne(a, b):
    return OwnNe(a) != OwnNe(b), (OwnNe(a),) != (OwnNe(b),)


@dataclass(frozen=True, order=True)
class Rank:
    value: int


@dataclass(frozen=True, eq=False)
class Card(Rank):
    suit: int


def t_inherited_methods_see_the_fields_of_the_base(a, b):
    one, other = Card(1, a), Card(1, b)
    return one == other, one < other, hash(one), len({one, other})


@dataclass
class Span:
    low: int
    high: int = field(init=False, default=3)


class Checked(Span):
    high = 9

    def __post_init__(self):
        self.low = 100


@dataclass
class Scaled(Span):
    by: InitVar[int] = 2

    def __post_init__(self, by):
        self.low *= by
        self.note = by


class Shifted(Scaled):
    def __init__(self, low):
        super().__init__(low + 1, by=3)


def t_post_init_runs_only_if_the_generated_init_calls_it(a, b):
    checked = Checked(a)
    return checked.low, checked.high, astuple(replace(Scaled(a, b), low=b)), Shifted(a).low


class Point(NamedTuple):
    x: int
    y: int


class Flat(Point):
    y = 0

    def _replace(self, **changes):
        return self


def t_a_subclass_of_a_named_tuple(a, b):
    return Flat(a, b).y, Flat(a, b)._replace(x=7).x, copy.deepcopy(Flat(a, b))[1]


@dataclass(frozen=True)
class ByX:
    """Its generated hash looks at both fields."""

    x: int
    y: int

    def __eq__(self, other):
        return self.x == other.x


def t_keys_need_equal_hashes(a, b):
    return len({ByX(0, y): y for y in range(20)}), ByX(0, a) in {ByX(0, b)}


class Unequal:
    def __eq__(self, other):
        return False


def t_a_container_finds_the_object_itself(a, b):
    item = Unequal()
    return item in [item], [item] == [item], item == item


class Vector(NamedTuple):
    x: int

    def __add__(self, other):
        return self.x


class Offset:
    def __radd__(self, other):
        return -100


class Side(enum.IntEnum):
    FIRST = 0
    SECOND = 1

    def __radd__(self, other):
        return 50


def t_reflected_operators(a, b):
    return Vector(a) + Offset(), (a,) + Offset(), 0.5 + Side(a % 2), b + Side(a % 2)  # noqa: RUF005


class AtMostOne:
    def __get__(self, instance, owner):
        return instance.kept

    def __set__(self, instance, value):
        instance.kept = min(value, 1)


class Gauge:
    bonus = 4
    level = AtMostOne()


class BigGauge(Gauge):
    @property
    def bonus(self):
        return super().bonus + 1


def t_descriptors_and_super(a, b):
    gauge = BigGauge()
    gauge.level = a
    return gauge.level, gauge.bonus


class Parity:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n % 2 == other.n % 2

    def __hash__(self):
        return self.n % 2

    @functools.cached_property
    def twice(self):
        return self.n * 2


def t_a_cached_property_keeps_its_value(a, b):
    counter = Parity(a)
    before = counter.twice
    counter.n += 1
    kept, copied = counter.twice, copy.copy(counter).twice
    counter.twice = b
    return before, kept, copied, counter.twice


class Square:
    def __init__(self, n):
        self.n = n


@functools.cache
def square(n):
    return Square(n)


@functools.lru_cache(maxsize=0)
def never_kept(n):
    return Square(n)


def t_a_cache_gives_one_object_for_each_key(a, b):
    by_keyword = square(a) is square(n=a)
    return (
        square(a) is square(b),
        square(a) == Square(a),
        by_keyword,
        never_kept(a) is never_kept(a),
    )


class Cell:
    def __init__(self, row, column):
        self.row, self.column = row, column

    def __eq__(self, other):
        return isinstance(other, Cell) and (self.row, self.column) == (other.row, other.column)

    def __hash__(self):
        return hash((self.row, self.column))

    @functools.cache  # noqa: B019
    def distance(self):
        return abs(self.row) + abs(self.column)


def t_a_cached_method_of_a_class_that_compares_all_its_data(a, b):
    return Cell(a, b).distance()


def t_an_inner_cache_keeps_true_apart_from_one(a, b):
    @functools.cache
    def same(key):
        return key

    return same(a % 2), same(b > 0)


class Piece:
    def __init_subclass__(cls, worth):
        cls.worth = worth

    def __init__(self, at):
        self.at = at

    @classmethod
    def at_home(cls, file):
        return cls(file * cls.worth)


class Rook(Piece, worth=5):
    @classmethod
    def at_home(cls, file):
        return super().at_home(file + 1)


class Queen(Rook, worth=9):
    pass


def t_super_in_a_classmethod(a, b):
    return (Rook if b else Queen).at_home(a).at


class Converted:
    def __init__(self, result):
        self.result = result

    def __int__(self):
        return self.result

    __float__ = __index__ = __str__ = __int__


class Halved:
    def __index__(self):
        return 4

    def __float__(self):
        return 2.0


def t_conversions_check_their_results(a, b):
    given = Converted(a if b else 0.5)
    if a == 0:
        return math.sqrt(Halved()), float(given)
    return int(given) if a < 0 else str(given) if a == 1 else (1, 2, 3)[given]


class Countdown:
    """Each loop over it starts from the top."""

    def __iter__(self):
        self.left = 3
        return self

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left


def t_an_iterator_that_starts_anew(a, b):
    counter = Countdown()
    iterator = iter(counter)
    next(iterator)
    again = list(iterator)
    first, *others = counter
    return iterator is counter, again, first, others


class Ticker:
    ticks = 0

    @property
    def tick(self):
        self.ticks += 1
        return self.ticks


PRICES = types.MappingProxyType({1: 5})


def t_patterns(a, b):
    ticker = Ticker()
    match ticker if a else PRICES:
        case Ticker(ticks=5, tick=_) | Ticker(missing=_):
            return -1
        case Ticker(tick=found) | {1: found}:
            return found, ticker.ticks


def t_a_reflected_sum_comes_before_extending(a, b):
    items = [a]
    items += Offset()
    return items


class AtMost:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n <= other.n


def t_dicts_compare_left_with_right(a, b):
    return {0: AtMost(a)} == {0: AtMost(b)}


@functools.cache
def size_of(items):
    return len(items)


def t_only_an_unhashable_argument_that_comes_is_an_error(a, b):
    return size_of((a, b) if b < 3 else [a])


@functools.cache
def squares_below(n):
    return list(range(n)) if n > 0 else None


def t_a_cached_result_that_is_a_list_or_none(a, b):
    return squares_below(a)


class Wild:
    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


def t_a_key_hashed_by_address_is_unlike_any_other(a, b):
    return (Square(a) if b else None) in {Wild(): 1}


class Indexed(Point):
    def __index__(self):
        return self.x


def t_only_the_left_sequence_is_repeated(a, b):
    return (1,) * Indexed(a, b) if b else Indexed(a, b) * (1,)


class Board:
    @property
    def corner(self):
        return Square(7)


BOARD = Board()


def t_an_object_from_a_property_of_a_constant(a, b):
    return BOARD.corner


@functools.lru_cache(maxsize=1)
def latest(n):
    return Square(n)


def evicted(a, b):
    first = latest(0)
    latest(1)
    return first is latest(0)


ORIGIN = square(0)


def made_before_the_search(a, b):
    return square(a) is ORIGIN


@functools.cache
def rank(n):
    return Rank(n)


LOWEST = rank(0)


def record_made_before_the_search(a, b):
    return rank(a) is LOWEST


@functools.cache
def number_in(parity):
    return parity.n


def equal_keys_that_differ(a, b):
    return number_in(Parity(a))


@functools.cache
def first_of(one, other):
    return one


def equal_numbers(a, b):
    return first_of(a, 0), first_of(a * 1.0, 0)


def changed_argument(a, b):
    counter = Square(a)
    before = number_in(counter)
    counter.n += 1
    return before, number_in(counter)


@functools.cache
def neighbours(n):
    return [n - 1, n + 1]


neighbours(0).remove(-1)


def result_changed_before_the_search(a, b):
    return len(neighbours(a))


def changed_key(a, b):
    key = Cell(a, b)
    keys = {key: 1}
    key.row += 1
    return key in keys


class Pair(NamedTuple):
    x: int
    y: int

    def __eq__(self, other):
        return self[:] == other[:]

    def __hash__(self):
        return hash(self[:])


def keys_of_two_classes(a, b):
    return Pair(a, b) in {(0, 0), (1, 1)}


class Masked:
    x = 1

    def __getattribute__(self, name):
        return 5


def own_getattribute(a, b):
    return Masked().x


class Shortened(Point):
    def __len__(self):
        return self.x


def negative_length(a, b):
    try:
        return tuple(Shortened(a, b))
    except ValueError:
        return ()


class Suit(enum.Enum):
    CLUBS = 0

    def __hash__(self):
        return self.name


def failing_hash(a, b):
    return first_of(Suit.CLUBS, a)


@runtime_checkable
class Moving(Protocol):
    def step(self): ...


def protocol_met_by_an_instance(a, b):
    piece = Piece(a)
    piece.step = abs
    return isinstance(piece, Moving)


class Successor:
    def __class_getitem__(cls, n):
        return n + 1


def own_class_getitem(a, b):
    return Successor[a]


class Identity(Mapping):
    def __getitem__(self, key):
        return key

    def __iter__(self):
        yield 1

    def __len__(self):
        return 1


def own_mapping_in_a_pattern(a, b):
    match Identity():
        case {}:
            return 1


def nan_in_a_field(a, b):
    return Rank(math.nan) == Rank(math.nan)


class Coarse(Square):
    def __lt__(self, other):
        return self.n // 2 < other.n // 2


def ties_that_are_unequal(a, b):
    items = [Coarse(n) for n in (a, b, 1, 0)]
    least = heapq.nsmallest(2, items)
    return [it.n for it in least]


class Lopsided(NamedTuple):
    n: int

    def __eq__(self, other):
        return self.n <= other.n

    def __lt__(self, other):
        return self.n > other.n


def ties_that_hold_one_way(a, b):
    items = [Lopsided(n) for n in (1, a % 3, b % 3, 0)]
    return [it.n for it in heapq.nsmallest(2, items)]


class Step(tuple, enum.Enum):
    UP = (0, 1)
    DOWN = (0, -1)


def enum_of_tuples(a, b):
    return (Step.UP if a else Step.DOWN)[1]


class Hour(enum.IntEnum):
    NOON = 12

    def __mod__(self, other):
        return 1


def own_division(a, b):
    return divmod(Hour.NOON, b + 1)


class Backwards(Point):
    def __iter__(self):
        return iter((self.y, self.x))


def copy_through_own_iter(a, b):
    return copy.deepcopy(Backwards(a, b)).x


class Hashed(Square):
    def __hash__(self):
        return self.n


def key_with_only_its_own_hash(a, b):
    return Hashed(a) in {Wild(): 1}


class Share(enum.Enum):
    NONE = 0
    ALL = 1

    @property
    def inverse(self):
        return 1 // self.value


def property_that_raises_for_one_constant(a, b):
    try:
        return getattr(Share(a % 2), "inverse", 0)
    except ZeroDivisionError:
        return -1


class Mistyped(Hashed):
    __hash__ = Hashed.__hash__

    def __eq__(self, other):
        return (self.n, self.m) == (other.n, other.m)


def failing_equality(a, b):
    return number_in(Mistyped(a))
