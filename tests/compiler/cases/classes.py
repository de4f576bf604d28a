"""Functions of two small ints that lean on how Python treats classes.

Each t_ function must compile and agree with Python. Each of the others must be left to Python.
"""

import copy
import enum
import functools
from dataclasses import InitVar, astuple, dataclass, field, replace
from typing import NamedTuple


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
    return Flat(a, b).y, Flat(a, b)._replace(x=7).x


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
