"""Writes programs about small boards, which is where the compiler optimises most.

They cover static lengths, scans, bit sets, copies of dicts, and the branches and appends that
if-conversion speculates. `$name` is a text from `HOLES`, and `one;other` in backquotes is a choice.
"""

import random
from textwrap import indent

from random_programs.templates import filled

PRELUDE = """
import collections, dataclasses, enum, typing

class Side(enum.Enum):
    RED = 0
    BLUE = 1

class Edge(typing.NamedTuple):
    kind: str
    row: int
    col: int

@dataclasses.dataclass(frozen=True, order=True)
class Step:
    start: tuple
    far: bool

WORTH = {".": 0, "X": 3, "Z": None}
SIGNS = {-1: "down", 2: (1, 2), 5: "up"}
LINES = [(0, 1, 2), (3, 4, 5), (0, 3, 6), (2, 4, 6)]
RAYS = {0: [1, 3], 1: [0, 2], 2: [5, 1], 3: [4, 6]}
NEAR = collections.defaultdict(list, {0: [1], 1: [0, 2, 4], 2: []})
CORNERS = frozenset({(0, 0), (0, 2), (2, 0), (2, 2)})

def inside(r, c):
    return 0 <= r < 3 and c in range(3)
"""

_START = """
r, c, i = a % 3, b % 3, (a * b) % 9
flat = tuple($cell for k in range(9))
grid = `tuple;list`(`tuple;list`(flat[3 * y + x] for x in range(3)) for y in range(3))
text = "".join(".XO"[(a + k * b) % 3] for k in range(`9;9;9 + b % 2;70`))
ragged = [[k] * (k * a % 3) for k in range(4)]
numbers = [(k * a + b) % `5;300;70000` for k in range(`3;17;a % 80;64;65`)]
maybe = `grid;ragged;[flat];(text, text)` if a > b else None
s = `set;frozenset`(($key) for k in range(a % 7))
t = {($key) for k in range(b % 6)}
d = {$key: k for k in range(`a % 5;40`)}
words = `tuple;list`(str(k + 10) for k in range(a % 4))
out, counter = [], iter(range(99))
"""

HOLES = {
    "cell": [
        "(None, 0, 1)[(a + k * b) % 3]",
        "(a + k * b) % 3 - 1",
        "'.XO'[(a * k + b) % 3]",
        "(None, Side.RED, Side.BLUE)[(a + k * b) % 3]",
        "(k * a % 2, b > k) if (a + k) % 3 else None",
        "(a * k) % 3 == 0",
        "[k, a] if (b + k) % 2 else []",
    ],
    "anykey": [
        "(k * a + b) % 9",
        "(k * b) % 130 - 60",
        "(k % 3, (k + a) % 3)",
        "(k % 3 - 1, (k + b) % 4, a > k)",
        "Edge('hv'[k % 2], k % 3, (k + a) % 3)",
        "('hv'[k % 2], k % 3, (k + a) % 3)",
        "'abc'[(k + b) % 3]",
        "(Side(k % 2), k * a % 5)",
        "tuple(x + y for x, y in zip((k % 2, r), [c, k % 3]))",
        "Step((k % 2, (k + a) % 3), k > b)",
        "(k % 2, k * a * 3000, k % 3, b, k % 2, -k)",
        "k * a > b",
        "k * a + b",
        "None if k % 2 else k % 4",
    ],
    "index": ["i", "r", "r + c", "a", "k", "k + r", "k - 1", "(k + a) % 9"],
    "test": [
        "inside(r + k - 1, c - k) and grid[r + k - 1][c - k] `==;!=` flat[i]",
        "0 <= (j := $index) < 9 and flat[j]",
        "k < len(ragged) and ragged[k] and ragged[k][`0;-1`] > r",
        "k < 4 and len(ragged[k]) > c and ragged[k][c] == k",
        "maybe is not None and len(maybe[0]) > k and maybe[0][k] == maybe[-1][0:1]",
        "maybe and len(maybe) > r and len(maybe[r]) > c",
        "k < len(numbers) and numbers[k] % 2",
        "0 <= a + k < len(text) and text[a + k] `in;not in` `'XO';'.';text[:k]`",
        "($key) `in;not in` `s;t;d;CORNERS`",
        "`any;all`(flat[p] == flat[k] for p in LINES[k % 4])",
        "any(all(flat[p] for p in line) for line in LINES)",
        "len(ragged[k % 4]) == 2 and ragged[k % 4][1]",
        "len(words) `== 2;> 1` and words`;[:2];[-2:]`[`1;0;-1`][`0;1`] == '1'",
        "k and b % k == 0",
        "k > r and (a << k - r) % 4 == 0",
        "len(out) % 2",
        "k in RAYS and i in RAYS[k]",
        "WORTH.get(text[k]`;, 1`) `or;and` k - r in SIGNS",
        "($key) in `s;t` | `t;CORNERS`",
        "k in `numbers;list(flat)` + `[r];ragged[k % 4]`",
        "('', 'wK', 'b')[(k + a) % 3]",
        "not ($test)",
        "($test) `and;or` ($test)",
    ],
    "item": ["k", "(k, r)", "flat[k]", "text[k]", "$key", "a // (k + 1)", "RAYS[k % 4][0]"],
    "image": [
        "q",
        "(q, r)",
        "(q in t, q in d)",
        "int(q in CORNERS)",
        "1 if q in t else True",
        "0.1 * len(out) if q in t else 1e16",
        "out.append(q) or 1",
        "(i := (i * 3 + (q in t)) % 9)",
        "next(counter)",
        "next(iter(t), None) == q",
    ],
    "members": [
        "($image) for q in `s;t;s | t;s - t`",
        "($image) for q in `s;t` if q not in `d;t`",
        "($image) for k in range(2) for q in `s;t`",
        "(($image), k) for k, q in enumerate(`s;t`)",
        "y for y in (($image) for q in `s;t`)",
    ],
    "statement": [
        "out.append(`sorted;sum;any;all;set;frozenset;list`($members))",
        "out.append(`min;max`(($members), default=None))",
        "out.append(`list;len;sorted`({$members}))",
        "out.append(sorted([($key) for k in range(`a % 30;129;128`)], reverse=b > 0))",
        "out.append(sorted(range(`a % 30;20`), key=lambda k: $key`;, reverse=True`))",
        "out.append(sorted(`d.items();zip(numbers, text);zip(range(9, 0, -1), flat)`))",
        "out.append(numbers[`r;-1;a % 9`::`2;-3;c + 1`])",
        "m = zip(`flat;numbers`, `flat[1:];text`, `grid;words``;, strict=True`)\n"
        "out.append(list(enumerate(m, r)))",
        "out.append(list(zip(*`words;map(tuple, ragged[1:]);[flat[:i], flat]``;, strict=True`)))",
        "out.append((SIGNS.get(`a;i - 2;b > 0`), WORTH.get(`text[i];words[0]`, 9)))",
        "m = []\nfor k in range(3):\n    m += (k + y for y in range(c))\nout.append(m)",
        "out.append([$item for k in range(9) if $test])",
        "out.append([(y, $item) for y in range(r) for k in range(`9;i`) if $test if $test])",
        "m = []\nfor k in range(9):\n    if $test:\n        m.append($item)\nout.append(m)",
        "m = [k for k in range(a % 40)]\nfor k in range(9):\n    if $test:\n        m.append(k)\n"
        "    elif $test:\n        m.append(len(m))\nout.append(m)",
        "out.append(sum(k if $test else -1 for k in range(9)))",
        "out.append(list(k for k in range(9) if $test))",
        "k = 0\nwhile k < 9 and ($test):\n    k += 1\nout.append(k)",
        "flat = flat[:i] + (flat[r],) + flat[i + 1 :]",
        "text = text[:i] + `'X';text[c];text[:c]` + text[i + 1 :]",
        "text = `''.join(list(text));text.swapcase();text[::-1]`",
        "grid = `tuple;list`(zip(*grid`;[::-1]`))",
        "out.append((flat.count(flat[i]), flat.index(flat[i]), grid[r][c] in flat[:4]))",
        "out.append((numbers.count(`r;a;b % 300;True`), `r;a % 70000` in numbers))",
        "out.append((text.count('X'), text.find(text[i]), 'O' in text, text[i].lower()))",
        "out.append((flat[:3] == flat[3:6], numbers[:i] == numbers[r:][:i], grid[0] != grid[r]))",
        "numbers `+= [i];= numbers + [r, c];= list(tuple(numbers) + (i,) * r)`",
        "s = s `|;&;-;^` t",
        "t `|=;&=;-=;^=` s",
        "for k in range(9):\n    if $test:\n        t.`add;discard`($key)",
        "out.append((s <= t, s == t, s > t, s.isdisjoint(t), len(s), len(t)))",
        "out.append(collections.Counter(($key) for k in range(9)))",
        "e = `d.copy();dict(d);{**d}`\nk = r\ne.pop($key, 0)\nk = i\ne[$key] = 7\n"
        "out.append(d)\nd = e",
        "out.append((RAYS.get(`a;i;r`), len(NEAR[r])))",
        "out.append(list(`s;t`))",
        "out.append(sorted(`s;t;d;numbers;[($key) for k in range(a % 30)]``;, reverse=b > 0`))",
        "out.append([($key) `<;<=;>;>=` q for k in range(4) for q in d])",
        "for k in range(40):\n    if d.pop($key, None) is None or k % 3 == r:\n"
        "        d[$key] = k\n    out.append(($key) in d)",
        "m = set()\nfor k in range(-3, 9):\n    q = $key\n    if q in `s;t;d;list(t)`:\n"
        "        m.add(q)\n    else:\n        out.append(q)\nout.append(m)",
        "m = {i}\nfor k in range(9):\n    j = k * a % 18 - 9\n    if flat[j]:\n"
        "        m.add(j)\nout.append(m)",
        "m = []\nfor k in range(r + 1):\n    m.extend((k, y) for y in range(c))\nout.append(m)",
    ],
}


def board_program(seed):
    rng = random.Random(seed)
    holes = HOLES | {"key": [rng.choice(HOLES["anykey"])] * 9 + ["$anykey"]}
    start, *statements = (filled(text, holes, rng) for text in [_START, *["$statement"] * 5])
    body = "\n".join([start, *statements, "return out, flat, grid, text, numbers, s, t, d"])
    return f"def main_{seed}(a, b):" + indent(body, "    ")
