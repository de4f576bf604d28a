"""The texts from which `array_writer` makes programs. `a` and `b` are a program's two ints.

$name   a text from the table of that name in `HOLES`
$m      an array that the program has; $x is the latest one
$n      a number
`a;b`   one of these texts
¶       the end of a line
"""

PRELUDE = """
import collections, copy, dataclasses, enum, functools, typing
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from boardgames.compiler.hashes.positions import position_hash
from boardgames.inspection.successor import successor

class Piece(enum.IntEnum):
    EMPTY = 0
    X = 1

class Colour(enum.Enum):
    RED = 1

Pair = collections.namedtuple("Pair", "left right")

@dataclasses.dataclass(frozen=True)
class Frozen:
    left: object
    right: object

class Node:
    def __init__(self, left, right):
        self.left, self.right = left, right

class Shallow(Node):
    def __deepcopy__(self, memo):
        return Shallow(copy.deepcopy(self.left, memo), self.right)

class Box:
    def __init__(self):
        self.left, self.right = 0, set()

    @functools.cached_property
    def total(self):
        return self.left + 1

def note(log, i):
    log.append(i)
    return i % 2

def read_only(array):
    array.flags.writeable = False
    return array
"""


def _table(text):
    return [line.strip().replace("¶", "\n") for line in text.strip().splitlines()]


DTYPES = ["int"] * 5 + ["np.int8"] * 3 + ["bool", "bool", "float", "float"]
DTYPES += ["np.uint8", "np.int32", "np.uint64", "np.float32"]
SHAPES = [(3, 3)] * 4 + [(3, 4), (4, 3), (2, 4), (4,), (4,), (5,), (2, 3, 3), (1, 3), (0, 3), ()]
ARRANGEMENTS = ["{}"] * 8 + ["np.asfortranarray({})", "np.flip({})", "read_only({})"]
"""How an array that Python hands over lies in memory."""

HOLES = {
    "dtype": DTYPES,
    "i": ["a % 3", "b % 3", "a % 2", "b % 5 - 2", "0", "1", "-1", "np.int64(b % 2)", "Piece.X"],
    "k": ["a % 3", "b % 3 - 1", "b % 4", "1", "2"],
    "n": _table("""
        `a;b;a % 3;b % 4;a % 3 + 1`
        `0;1;2;-1;3;100`
        `0;1;2;b % 3`
        `a > 0;True;0.5;a / 2;Piece.X`
        `np.int8(a);np.int64(b);np.uint8(b % 4);np.float32(a);np.bool_(a);np.float64(b)`
    """),
    "axis": ["0", "0", "1", "-1", "b % 2"],
    "along": ["", "", "", ", axis=$axis", ", $axis"],
    "slice": [
        ":",
        "1:",
        ":-1",
        "::-1",
        "::2",
        ":2",
        "$i:",
        ":$i",
        "$i:$i",
        "$i::-1",
        "a:b",
        "1::2",
    ],
    "test": ["==", "==", "!=", "<", ">", "<=", ">="],
    "operator": ["+", "+", "-", "*", "*", "//", "%", "/", "&", "|", "^", "<<", ">>", "**"],
    "operand": ["$n", "$n", "$n", "$m", "$m", "$m[$i]", "[$n, $n, $n]"],
    "picks": ["[$i, $i]", "[$i]", "np.array([$i, $i])", "[[$i], [$i]]", "[a > 0, b > 0, True]"],
    "basic": _table("""
        $i
        $slice
        $slice, $i
        $i, $slice
        $slice, $slice
        `..., $i;$i, ...;None;$slice, None;$i, $slice, $i;...`
    """),
    "key": _table("""
        $basic
        $basic
        `$i, $i;$i;(a % 2, b % 3);$i, $i, $i`
        $m $test $n
        `$picks;$picks, $picks;$slice, $picks;$picks, $i;$i, $slice, $picks;..., $picks`
        `np.nonzero($m);$slice, $m[0] > 0;$m[$slice, 0] != 0;range(b % 3)`
    """),
    "view": _table("""
        $m[$basic]
        $m[$basic]
        `$m.T;np.transpose($m);$m.swapaxes(0, $axis);$m.transpose(1, 0);np.expand_dims($m, $axis)`
        `np.flip($m$along);np.fliplr($m);np.flipud($m);np.rot90($m);np.rot90($m, $k)`
        `np.diag($m);np.diag($m, $k);$m.diagonal();np.diagonal($m, -$k)`
        `$m.ravel();$m.reshape(-1);$m.reshape($k, -1);np.reshape($m, (-1, 1))`
        `np.asarray($m);np.asarray($m, $dtype);np.int64($m);sliding_window_view($m, 2, $axis)`
    """),
    "turn": ["m.T", "np.flip(m)", "np.rot90(m)", "m[::-1]", "m.ravel()", "-m", "np.roll(m, 1)"],
    "array": _table("""
        $view
        $view
        $m[$key]
        $m[$key]
        $m $operator $operand
        $operand $operator $m
        $m $test $operand
        `-$m;~$m;abs($m);np.sign($m);np.logical_not($m);$m == None;$m != Colour.RED`
        np.`minimum;maximum;logical_and;logical_or;add;multiply;not_equal`($operand, $operand)
        `np.clip($m, $n, $n);$m.clip($n);np.isin($m, [$n, $n]);np.where($m, $operand, $operand)`
        `$m.copy();np.copy($m);np.array($m);copy.copy($m);copy.deepcopy($m);$m.flatten()`
        `$m.astype($dtype);np.zeros_like($m);np.full_like($m, $n);np.ones_like($m, $dtype)`
        `np.zeros(($k, 3), $dtype);np.full((2, $k), $n);np.arange($i, b);np.eye(3, k=$k)`
        np.array(`[$n, $n];[[$n, $n], [$n, $n]];($n, $n);[$m, $m];[$n] * $k, $dtype;list($m)`)
        `np.argwhere($m);np.flatnonzero($m);np.nonzero($m)[-1];np.where($m $test $n)[0]`
        np.`concatenate;stack;vstack;hstack;column_stack`(`($m, $m);[$m, $m];($m, $m[$i])`)
        `np.concatenate(($m, $m), $axis);np.append($m, $operand);np.delete($m, $i$along)`
        `np.roll($m, a$along);np.diff($m);np.pad($m, $k);np.pad($m, (0, $k), constant_values=$n)`
        `np.sort($m$along);np.cumsum($m$along);np.unique($m);np.bincount($m)`
        `$m @ $m;np.dot($m, $m[$i]);np.convolve($m, [1, $n]);np.convolve([1, 1], $m, $mode)`
        np.$reduction($m, $axis)
    """),
    "mode": ['"same"', '"valid"'],
    "reduction": [
        *("all", "any", "sum", "sum", "prod", "mean", "min", "max", "argmin", "argmax"),
        "count_nonzero",
    ],
    "answer": _table("""
        np.$reduction($x$along)
        `$x.sum();$x.any();$x.all();$x.max();np.trace($x);np.trace($x, $k)`
        `$x[$i, $i];$x[$i];$x[$i][$i];$x.flat[$i];$x.item($i)` `$operator;$test` $n
        `$x.shape;$x.size;len($x);$x.tolist();$x.tobytes();bool($x);position_hash(1, $x)`
        `$n in $x;[$n, $n, $n] in $x;np.array_equal($x, $m);np.array_equal($x, $m if a else None)`
        `sum($x);max($x);list(reversed($x));list($x.flat);list(np.ndenumerate($x));sorted($x)`
        `list(zip(*np.where($x)));[tuple(p) for p in np.argwhere($x)]`
        `np.unravel_index($k, $x.shape);np.size($x);$x.dtype == int;$x.max() $operator $x.min()`
        `{$x[$i]: 1}.get($n);[$x[$i], $n].index($n);$x[$i] == "x";"%d|%s" % ($x[$i], $x.size)`
    """),
    "change": _table("""
        $x[$key] = $n
        $x[$key] = $operand
        $x[$basic] = $m[$basic]
        $x[$key] $operator= $n
        $x $operator= $operand
        `$x[$i, $i];$x[$i][$i];$x[$i];$x.flat[$i]` = $n
        `$x.fill($n);$x.fill(1);$x.sort();np.fill_diagonal($x, $n)`
        `$x[$i], $x[$i] = $x[$i], $x[$i];$x[:2] = [$m[1], $m[0]];$x[$i] = $m[:, $i]`
        for row in $x:¶    row[$i] = $n
    """),
    # Copies
    "part": ["p", "p", "q", "q", "[a]", "b", "None"],
    "pair": ["Node", "Node", "Pair", "Frozen", "Shallow"],
    "copier": ["copy.deepcopy"] * 4 + ["copy.copy"],
    # Text
    "value": [
        "a",
        "b",
        "a * 37",
        "a > 0",
        "np.int8(a)",
        "Piece.X",
        '"xo"[a % 2]',
        '"ab" * (b % 3)',
    ],
    "percent": _table("""
        %`;;-;0;+; ;-0;+0``;;1;3;5``d;d;i;s;s;x;o;r`
    """),
    "brace": _table("""
        `;;!s`:`;;<;>;^;*>;0<``;;;+; ``;;;0``;2;4``;;d;s;b;x`
    """),
    "literal": ["", "", "-", " ", "%%", "{{", "}}", "é"],
    # Tested lists
    "effect": _table("""
        pass
        pass
        `log.append(i);log[0] += 1;box.left += i;box.right.add(i);counts[i];next(stream)`
        `note(log, i);board[i % 3] += 1;seen = [i];box.total`
    """),
    "condition": [
        "i > a",
        "i % 3 == b % 4",
        "i * a > b",
        "i != a",
        "6 // (i - b) > 1",
        "note(log, i)",
    ],
}

GRAPHS = [
    # How to build a value from parts that may be shared, and the paths to those parts
    ("[$part, $part, $part]", ["[0]", "[1]", "[2]"]),
    ("($part, [$part], $part)", ["[0]", "[1][0]", "[2]"]),
    ("{0: $part, (1, a): $part}", ["[0]", "[1, a]"]),
    ("$pair($part, $part)", [".left", ".right"]),
    ("$pair($part, $pair($part, $part))", [".left", ".right.left", ".right.right"]),
    ("[$pair($part, $part)] * 2", ["[0].left", "[1].left", "[1].right"]),
    ("collections.deque([$part, $part], 3)", ["[0]", "[1]"]),
    ("collections.defaultdict(list, {1: $part, 2: $part})", ["[1]", "[2]", "[3]"]),
]
PARTS = [
    # A mutable part, and a change to it
    ("[a, b]", "{}.append(b)"),
    ("[[a], [b]]", "{}[0] = [7]"),
    ("[[a]] * 2", "{}[0].append(1)"),
    ("{a, 3}", "{}.add(b)"),
    ("{a: b}", "{}[b] = 1"),
    ("Node(a, [b])", "{}.right.append(2)"),
    ("bytearray(2)", "{}[b % 2] = 5"),
    ("np.full(2, a)", "{}[0] = b"),
]

STATE = """
class State:
    def __init__(self):
        self.board, self.player, self.extra = {board}, 0, {extra}

    def moves(self):
        return [0, 1]

    def play(self, move):
        a, b = move, self.player
{body}
        self.player = 1 - self.player
"""
EXTRAS = ["None", "None", "[[0], [1]]", "[[0]] * 2", "{(0, 1): [2]}", "[np.zeros(2, int)]"]

FINDERS = _table("""
    found = []¶for i in range(4):¶    $effect¶    if $condition:¶        $growth¶return found
    if a:¶    return `[];None;[1]`¶found = []¶for i in range(b):¶    $growth¶return found
    found = []¶for i in range(a):¶    if $condition:¶        $growth¶i = 1¶$effect¶return found
    return [`i;note(log, i)` for i in range(4) if $condition]
    return [i for i in range(a) if $condition] or [i for i in range(3) if $condition]
    return `list;tuple`(`i;note(log, i)` for i in range(b) if $condition)
""")
HOLES["growth"] = ["found.append(i)", "found.append(note(log, i))", "found += [i] * (a % 2)"]
HOLES["growth"] += ["found.extend(range(i))"]
TESTED = """
def find(a, b, {names}):
{finder}

def main(a, b):
{setup}
{test}
    return answer, {observed}
"""
TESTS = _table("""
    answer = `1 if CALL else 0;not CALL or a > 5;0 if a > 5 or CALL else 1`
    answer = 0¶if not CALL:¶    answer = 1
    try:¶    answer = 1 if CALL else 0¶except ZeroDivisionError:¶    answer = None
""")
GIVEN = {
    # What a function with a tested result may be given, and what shows a change to it
    "log": ("[0]", "log"),
    "box": ("Box()", "box.left, box.right, setattr(box, 'left', 9), box.total"),
    "counts": ("collections.defaultdict(int)", "counts"),
    "stream": ("iter(range(99))", "next(stream)"),
    "board": ("np.zeros(3, int)", "board"),
}
