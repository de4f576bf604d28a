"""Each t_ function takes (S(), a, b) for small ints. Compiled, it must agree with Python."""

import collections
import enum
import functools
import math
from typing import NamedTuple

from boardgames import Bitboard, Game


class S(NamedTuple):
    bits: Bitboard = (1 << 63) | 5
    cells: tuple[int, ...] = (3, 1, 2, 0, -4, 2)
    opt: int | None = None
    flag: bool = False
    player: int = 0


class G(Game):
    name = "g"

    def start(self):
        return S()


class P(NamedTuple):
    x: int
    y: int

    def __bool__(self):
        return self.x > 0


class Q(NamedTuple):
    x: int
    y: int

    def __lt__(self, o):
        return self.y < o.y


class SE(enum.StrEnum):
    X = "x"
    O = "o"


class IE(enum.IntEnum):
    A = 0
    B = 1

    @property
    def other(self):
        return IE(1 - self)


class E(enum.Enum):
    EMPTY = 0
    X = 1


class FL(enum.Flag):
    A = 1
    B = 2


class E2(enum.Enum):
    EMPTY = 0
    X = 1

    def __bool__(self):
        return self.value != 0


def neg(f):
    @functools.wraps(f)
    def w(x):
        return -f(x)

    return w


@neg
def dbl(x):
    return 2 * x


def same(l):
    return l


DD = collections.defaultdict(int, {1: 5})
CN = collections.Counter([1, 1, 2])
TK = {(0, 1): 4, (1, 0): 5}


def t_divmod(s, a, b):
    return (
        (a // b, a % b, -a // b, divmod(a, -b), int(a / b), round(a / 2), round(-a / 4))
        if b
        else (0, 0, 0, (0, 0), 0, 0, 0)
    )


def t_shift(s, a, b):
    return a >> 70, -a >> 1, (a << 3) >> 1, ~a & 7, (-a).bit_length(), a ^ b


def t_slices(s, a, b):
    return (
        s.cells[a:b],
        s.cells[-a:],
        s.cells[:-b],
        s.cells[a::-1],
        s.cells[:: b or 1],
        s.cells[a:b:-1],
    )


def t_sortkey(s, a, b):
    return (
        sorted(s.cells, key=lambda x: (-abs(x - a), x % 2), reverse=b > 0),
        max(s.cells, key=lambda x: x % 2),
        min(enumerate(s.cells), key=lambda p: p[1] * a),
    )


def t_chain(s, a, b):
    return a < b < 3 != a, a == b == 0, 0 <= a < 5 and not b, a in range(5, -8, -3), a < b > 0


def t_none(s, a, b):
    x = a if b else None
    return x or 9, x is None, x == 0, not x, s.opt == x, x in (0, None), s.cells[x:]


def t_floats(s, a, b):
    return (
        a / 3 * 3 == a,
        0.1 * a + 0.2 == 0.3,
        int(-a * 0.7),
        math.floor(a * -0.5),
        math.ceil(a / 4),
        max(a, -math.inf),
        sum(x * 0.1 for x in s.cells) == 0.4,
    )


def t_floatsum(s, a, b):
    return sum([0.1] * 10) == 1.0


def t_pick_list(s, a, b):
    caps = [0]
    quiet = [0]
    for c in s.cells:
        bucket = caps if c > a else quiet
        bucket.append(c)
    return caps, quiet


def t_pick_inline(s, a, b):
    caps = [0]
    quiet = [0]
    for c in s.cells:
        (caps if c > a else quiet).append(c)
    return caps, quiet


def t_unpack_alias(s, a, b):
    x = [1]
    y = [2]
    mine, theirs = (x, y) if a > 0 else (y, x)
    mine.append(b)
    return x, y


def t_unpack_remove(s, a, b):
    x = list(s.cells)
    y = list(s.cells)
    mine, theirs = (x, y) if a > 0 else (y, x)
    theirs.remove(2)
    return x, y


def t_alias_then_append(s, a, b):
    x = [1]
    y = x
    x.append(a)
    return y


def t_alias_append(s, a, b):
    x = [1]
    y = x
    y.append(a)
    return x


def t_row_first(s, a, b):
    rows = []
    for r in range(2):
        row = [a]
        rows.append(row)
        row.append(b)
    return rows


def t_sort_in_grid(s, a, b):
    row = list(s.cells)
    grid = [row]
    row.sort()
    return grid


def t_reverse_alias(s, a, b):
    x = list(s.cells)
    y = x if a > 0 else x[:]
    y.reverse()
    return x


def t_sub_append(s, a, b):
    cols = [[1], [2]]
    cols[a % 2].append(b)
    return cols


def t_sub_iadd(s, a, b):
    cols = [[1], [2]]
    c = cols[0]
    cols[0] += [b]
    return cols, c


def t_pick_iadd(s, a, b):
    x = [1]
    y = [2]
    z = x if a > 0 else y
    z += [b]
    return x, y


def t_star_grid(s, a, b):
    g = [[0] * 2] * 2
    g[0][0] = a
    return g


def t_aug_pop(s, a, b):
    c = [0, 0, 0]
    st = [0, 1, 2]
    c[st.pop()] += a
    return c, st


def t_helper_alias(s, a, b):
    x = [1]
    y = same(x)
    y.append(a)
    return x


def t_def_branches(s, a, b):
    if a > 0:

        def step(x):
            return x + 1
    else:

        def step(x):
            return x - 1

    return step(b)


def t_lambda_branches(s, a, b):
    step = (lambda x: x + 1) if a > 0 else (lambda x: x - 1)
    return step(b)


def t_def_twice(s, a, b):
    def f(x):
        return x + 1

    r = f(a)

    def f(x):
        return x * 5

    return r, f(b)


def t_def_default(s, a, b):
    def f(x, k=a):
        return x + k

    a = 100
    return f(b)


def t_def_late(s, a, b):
    def f():
        return a

    a = a + b
    return f()


def t_lambda_late(s, a, b):
    f = lambda: a
    a = a + b
    return f()


def t_gen_mut(s, a, b):
    seen = [0] * 8
    n = 0
    for c in (c for c in s.cells if not seen[c]):
        seen[c] = 1
        n += 1
    return n


def t_filter_mut(s, a, b):
    seen = [0] * 8
    n = 0
    for c in filter(lambda c: not seen[c], s.cells):
        seen[c] = 1
        n += 1
    return n


def t_rev_mut(s, a, b):
    x = list(s.cells)
    t = 0
    for v in reversed(x):
        x[0] += 1
        t += v
    return t


def t_enum_mut(s, a, b):
    x = list(s.cells)
    for i, v in enumerate(x):
        if i < 5:
            x[i + 1] += v
    return x


def t_iter_pairs(s, a, b):
    it = iter(s.cells)
    return list(zip(it, it))


def t_remove_loop(s, a, b):
    x = list(s.cells)
    for v in x:
        if v > a:
            x.remove(v)
    return x


def t_is_false(s, a, b):
    return (a is False), (a is True)


def t_strenum(s, a, b):
    return (SE.X if a > 0 else SE.O) == "x"


def t_intenum(s, a, b):
    return IE(a % 2).other


def t_enum_truth(s, a, b):
    return bool(E.X if a > 0 else E.EMPTY)


def t_enum_bool(s, a, b):
    return bool(E2.X if a > 0 else E2.EMPTY)


def t_flag_truth(s, a, b):
    return bool(FL.A if a > 0 else FL(0))


def t_enum_int(s, a, b):
    return (E.X if a > 0 else E.EMPTY) == 1


def t_nt_bool(s, a, b):
    return 1 if P(a, b) else 0


def t_nt_lt(s, a, b):
    return Q(a, b) < Q(b, a)


def t_decorator(s, a, b):
    return dbl(a)


def t_dicts(s, a, b):
    return CN.get(a, 0), TK.get((a, b), 0), a in DD


def t_boolfield(s, a, b):
    return s._replace(flag=a & 6).flag + 0


def t_sqrt_neg(s, a, b):
    return math.sqrt(a) > 1


def t_log0(s, a, b):
    return math.log(abs(a)) > 1


def t_fpow(s, a, b):
    return a**0.5 > 1


def t_bb_mul(s, a, b):
    return (
        (s.bits * 0x0101010101010101 >> 56) & 255,
        (s.bits - 1) & s.bits,
        (-s.bits) & s.bits,
        (~s.bits).bit_count(),
        s.bits % 7,
    )


def t_bb_shift(s, a, b):
    return (s.bits << 9) & ((1 << 64) - 1), (s.bits << 9).bit_count()


def t_bb_key(s, a, b):
    return (s.bits << 65 | s.bits << 1 | 1) >> 100


def t_bb_pow(s, a, b):
    return sum((c + 4) * 3 ** (i * 17) for i, c in enumerate(s.cells)) % 1000003


def t_add_wrap(s, a, b):
    return (0x7000000000000000 + 0x7000000000000000 + a) % 1009


def t_mul_over(s, a, b):
    return (a * 6364136223846793005 + 1) % 1009


def t_bigdiv(s, a, b):
    return int((s.bits + a) / 2) & 7


def t_list_eq(s, a, b):
    return list(s.cells) == s.cells


def t_slice_eq(s, a, b):
    return s.cells[:2] == [3, 1]


def t_unbound(s, a, b):
    for c in s.cells:
        if c == a:
            f = c + 1
    return f


def t_loopvar(s, a, b):
    i = a
    x = [i for i in range(3)]
    for j in range(b):
        j += 5
    return i, x


def t_swap(s, a, b):
    x = list(s.cells)
    i = 1
    i, x[i] = 2, 9
    x[0], x[x[0]] = x[x[0]], x[0]
    return x


def t_pop_expr(s, a, b):
    x = list(s.cells)
    x.append(x.pop(0))
    return x


def t_pop_expr2(s, a, b):
    x = list(s.cells)
    x[-1] += x.pop()
    return x


def t_pop_expr3(s, a, b):
    x = list(s.cells)
    x.insert(0, x.pop())
    return x


def t_pop_comp(s, a, b):
    x = list(s.cells)
    h = [x.pop() for _ in range(2)]
    return x, h


def t_backtrack(s, a, b):
    out = []
    p = [a]
    for c in s.cells:
        p.append(c)
        out.append(tuple(p))
        p.pop()
    return out


def t_inner_append(s, a, b):
    out = [0]

    def add(x):
        out.append(x)

    add(a)
    return out


def t_chain_assign(s, a, b):
    x = y = [0]
    x.append(a)
    return y


def t_widen(s, a, b):
    g = [0, 0]
    h = [g]
    g[0] = a / 2
    return h[0][0] * 2
