"""Each t_ function takes two small ints, and must compile and agree with Python."""

import bisect
import copy
import enum
import functools
import heapq
import itertools
import math
import operator
import string
import typing
from collections import namedtuple
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np


class Wall(enum.IntFlag):
    N = 1
    E = 2
    S = 4
    W = 8


class Trait(enum.Flag):
    TALL = enum.auto()
    DARK = enum.auto()
    ROUND = enum.auto()


BYTES = bytes(range(9))
SWAP = str.maketrans("XO", "OX")
Square = namedtuple("Square", "r c")


@dataclass(frozen=True)
class Pair:
    x: int = 0
    y: int = 0


WEIGHTS = np.arange(9).reshape(3, 3)


def plus_one(f):

    @functools.wraps(f)
    def w(*args, **kw):
        return f(*args, **kw) + 1

    return w


@plus_one
def doubled(x):
    return x * 2


BYTE_ARRAY = bytearray(b"abc")


class Armies(NamedTuple):
    white: int = 1
    black: int = 2
    cells: tuple = (1, 2, 3)


def t_intflag(a, b):
    w = Wall(a % 16) | Wall.N
    w &= ~Wall(b % 16)
    return (w, Wall.E in w, bool(w & Wall.S), w ^ Wall.W, int(w) + 1, w | 1, 2 | w)


def t_flag(a, b):
    w = Trait(a % 8) | Trait.TALL
    return (w, ~w, w & Trait(b % 8), Trait.DARK in w, bool(w ^ Trait.TALL))


def t_flag_iter(a, b):
    w = Trait(a % 8)
    return ([t for t in w], len(w))


def t_format(a, b):
    return f"{a:02d}{b:3}|{abs(a):08b}"


def t_format_nested(a, b):
    return f"{abs(a):0{8}b}"


def t_format_sides(a, b):
    return f"{'XO'[a % 2]:>3}{'ab':<4}{a:>3}{b:+d}"


def t_repr(a, b):
    return f"{a!r}"


def t_round(a, b):
    return round(a / 7, 2)


def t_hypot(a, b):
    return (math.hypot(a, b), math.dist((a, b), (1, 2)))


def t_dict_by_keyword(a, b):
    return dict(x=a, y=b)


def t_bytearray(a, b):
    x = bytearray(9)
    x[a % 9] = 1
    x[b % 9] += 2
    return (bytes(x), sum(x), x.count(0))


def t_bytes(a, b):
    x = BYTES[: a % 9] + bytes([b % 9]) + BYTES[a % 9 + 1 :]
    return (x, x[3], x.count(0), 3 in x, x == BYTES, x.index(b % 9))


def t_issubclass(a, b):
    return issubclass(type(a), int)


def t_iter_until(a, b):
    xs = [0, a, b, 3]
    return list(iter(xs.pop, 0))


def t_heap(a, b):
    h = [(a, 1), (b, 2), (0, 3)]
    heapq.heapify(h)
    heapq.heappush(h, (1, 1))
    return (heapq.heappop(h), h, heapq.nsmallest(2, h), heapq.nlargest(1, h))


def t_bisect(a, b):
    xs = [-3, 0, 2, 5]
    bisect.insort(xs, a)
    return (xs, bisect.bisect_left(xs, b), bisect.bisect(xs, b))


def t_translate(a, b):
    return ("XO." * (a % 3)).translate(SWAP)


def t_namedtuple(a, b):
    p = Square(a, b)
    return (p._replace(r=1), Square(*p), p._asdict()["r"])


def t_replace_dyn(a, b):
    name = "x" if a > 0 else "y"
    return replace(Pair(), **{name: b})


def t_replace_dict(a, b):
    changes = {"x": a}
    if b > 0:
        changes["y"] = b
    return replace(Pair(), **changes)


def t_replace_keyword_and_dict(a, b):
    changes = {"y": b} if a > 0 else {"x": b} if b > 3 else {}
    return replace(Pair(), x=a, **changes)


def t_splitlines(a, b):
    text = "ab\ncd\r\n\re\u2028 f\x1c\n"[a % 4 : 14 - b % 9]
    return text.splitlines(), text.splitlines(True)


def t_texts_of_one_digit(a, b):
    text = f"{a % 12}{b % 17:x}/:"
    return (
        text,
        int(text[0]),
        f"{a % 3:b}",
        str(a > b),
        int(text[b % 3 - 1 :][:1] if a > 5 else "7"),
    )


def t_equal_texts_of_any_length(a, b):
    text = "abababababababababab-"
    return [text[a % 3 :][:n] == text[b % 5 :][:n] for n in range(21)]


def t_getattr_dyn(a, b):
    return getattr(Pair(a, b), "x" if a > 0 else "y")


def t_getattr_tab(a, b):
    return getattr(Pair(a, b), ("x", "y")[a % 2])


def t_numpy_constant(a, b):
    return (int(WEIGHTS[a % 3, b % 3]), int(WEIGHTS[a % 3][b % 3]), WEIGHTS.shape, len(WEIGHTS))


def t_assert_never(a, b):
    match a % 2:
        case 0:
            return 1
        case 1:
            return 2
        case _:
            typing.assert_never(a)


def t_hash(a, b):
    return (hash((a, b)), hash(frozenset({a, b})))


def t_zipstar(a, b):
    g = [[a, b, 1], [2, 3, 4], [5, 6, 7]]
    return ([list(r) for r in zip(*g[::-1])], list(map(list, zip(*g))))


def t_exception_text(a, b):
    if a == b:
        raise ValueError(f"bad move {(a, b)!r} {Pair(a, b)}")
    assert a != 7, "x %r" % (a,)
    return a


def t_inf(a, b):
    return (min(float("inf"), a), max(float("-inf"), b), -math.inf < a)


def t_letters(a, b):
    return (string.ascii_lowercase[a % 8] + str(b), int("a1"[1:]), "abc".index("b"))


def t_starmax(a, b):
    return (max(*[a, b, 3]), sum(map(abs, (a, b))), divmod(a, 3))


def t_sumlists(a, b):
    return (sum([[a], [b]], []), sum(((a,), (b,)), ()))


def t_setops(a, b):
    return (
        set().union(*[{a}, {b}]),
        frozenset.intersection(*[frozenset({a, 1}), frozenset({b, 1})]),
        functools.reduce(operator.or_, [{a}, {b}], set()),
    )


def t_dictmerge(a, b):
    return ({**{a: 1}, b: 2}, {a: 1} | {b: 3})


def t_decorator(a, b):
    return doubled(a)


def t_sliceobj(a, b):
    s = slice(a % 3, None, 3)
    return ("abcdefghi"[s], list(range(9))[s])


def t_shared_bytearray(a, b):
    x = bytearray(BYTES)
    y = x
    y[a % 9] = 200 + b
    z = x[2:5]
    z[0] = 1
    d = {bytes(x): 1, BYTES: 2}
    return (
        x,
        z,
        bytes(z) + b"a" * b,
        x == BYTES,
        bytes(x) < BYTES,
        d.get(bytes(x)),
        list(x),
        x.copy(),
        bytes(abs(a)),
        [*reversed(x)],
    )


def t_constant_bytes(a, b):
    return (
        BYTE_ARRAY[a % 3],
        BYTE_ARRAY.count(97),
        b"XO"[a % 2],
        bytes([a]),
        BYTE_ARRAY + BYTE_ARRAY,
    )


def t_update_by_keyword(a, b):
    d = dict(x=a, yy=b)
    d.update({"z": 1}, x=3)
    return (d, dict(d, q=1))


def t_replace_side(a, b):
    side = "white" if a > 0 else "black"
    s = Armies(a, b)
    return (s._replace(**{side: getattr(s, side) | 8}), Armies()._replace(**{side: b}))


def t_round_near_ties(a, b):
    return [
        round((a * k + b) / d, n)
        for k in range(40)
        for d in (7, 8, 200, 1000, -16)
        for n in range(4)
    ]


def t_format_sign_and_fill(a, b):
    return f"{a:^5}{a:*<4}{b: d}{a:+04d}{a:05x}{'a' * b:^4s}{a:0b}"


def t_hypot_of_all_that_compiles(a, b):
    halves = range(129)
    return [math.hypot(x / 2, y / 2) for x in halves for y in halves] if a == b == 0 else []


if hasattr(itertools, "batched"):

    def t_batched(a, b):
        return list(itertools.batched(range(a), b))


def t_wide_division_by_a_negative_power_of_two(a, b):
    return ((a << 170) + b) // -2


def t_percent_and_format(a, b):
    return (
        "%d-%s %3d|%-3d|%03d %x%%" % (a, b, a, b, a, a),
        "%s" % np.int64(a),
        "{1}{0:>3}{{}}{k!s}".format(a, "x", k=b),
    )


class Shifted(namedtuple("Shifted", "x y")):
    def __new__(cls, x, y=4):
        return super().__new__(cls, x + 1, y)


def t_subclass_of_namedtuple(a, b):
    return Shifted(a), Shifted(a, b)._replace(y=1), Shifted._make([a, b]) == (a, b)


class Tangled:
    def __init__(self, a):
        self.rows = [[a, None], ["x", 2]]
        self.first, self.itself = self.rows[0], self
        self.table, self.members = {(1, 2): [a]}, {a, 3, 11}

    def __copy__(self):
        twin = Tangled.__new__(Tangled)
        twin.rows = self.rows
        return twin


class CopiesItself:
    def __init__(self, inner):
        self.inner = inner

    def __deepcopy__(self, memo):
        return CopiesItself(copy.deepcopy(self.inner, memo))


def t_deepcopy_keeps_what_is_shared(a, b):
    old = CopiesItself(Tangled(a))
    new = copy.deepcopy(old).inner
    new.first[0] = b
    new.table[1, 2].append(b)
    rows = copy.copy(old.inner).rows
    return new.rows, rows, new.itself is new, new.table, old.inner.table, list(new.members)


def multiples(numbers, factor):
    found = []
    for number in numbers:
        if number % factor == 0:
            found.append(number)
    return found


def taken(numbers, limit):
    return [numbers.pop() for _ in range(2) if numbers[-1] > limit]


def t_a_tested_list_stops_early_only_without_side_effects(a, b):
    numbers = [a, b, 5, 6]
    return (1 if multiples(numbers, 7) else 0), (1 if taken(numbers, b) else 0), numbers


def quotients(numbers):
    return [number for number in numbers if 12 // number]


def t_a_tested_list_raises_what_is_caught(a, b):
    try:
        return 1 if quotients([1, a, b]) else 0
    except ZeroDivisionError:
        return 2


def runs_before_a_gap(numbers):
    result = []
    while numbers:
        run = []
        while numbers and numbers[-1] > 0:
            run.append(numbers[-1])
            numbers = numbers[:-1]
        if run and numbers:
            result.extend(run)
        numbers = numbers[:-1]
    return result


def t_a_tested_list_is_built_from_others(a, b):
    return [bool(i) for i in range(3) if runs_before_a_gap((a, b, a - b)[i:])]
