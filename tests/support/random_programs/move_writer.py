"""Writes `moves` methods in many styles, for the versions that draw random moves.

Many of them must not be rewritten, since a loop has an effect or the list is read. `$name` is a
text from `HOLES`, and `one;other` in backquotes is a choice.
"""

import random
from textwrap import indent

from random_programs.templates import filled

PRELUDE = """
import itertools
import typing
from drawing import draws

class Step(typing.NamedTuple):
    source: int
    target: int

def costly(n, salt):
    while n > 3:
        n = (n + salt % 3) // 2 - 1
    return n > 0

def checked(n, salt):
    if not costly(n, salt):
        raise ValueError
    return n

def noted(n, log):
    log.append(n)
    return costly(n + len(log), 1)

def is_new(n, seen):
    seen.append(n % 5)
    return seen.count(n % 5) < 3

def pushed(log):
    for n in range(11):
        log.append(n)
        yield n
        log.pop()

def is_odd(n):
    return n % 2

def listed(salt, count=9):
    return [n + 100 for n in range(count) if costly(n, salt)]

def generated(salt):
    for n in range(salt % 4 * 3):
        if costly(n, salt):
            yield n + 200
"""

HOLES = {
    "move": ["n", "n", "n + 30", "(n, k)", "Step(n, target=k)", "(n, self.b)", "(n, total)", "[n]"],
    "test": [
        "costly(n, k)",
        "costly(n * k, self.a)",
        "n % 2 and costly(n, self.b)",
        "self.b > n and costly(n, k)",
        "noted(n, log)",
        "not out or costly(n, k)",
        "len(out) < 3 and costly(n, k)",
        "any(costly(n, k) for n in range(n))",
        "(total := n + k) and costly(total, 1)",
        "(x := n + k) and costly(x, 1)",
        "(n + k + self.a) % 4",
        "sum(log) % 3 != 1",
        "(lambda x: x % 3)(n + k)",
    ],
    "body": [
        "if $test:\n    $add",
        "if $test:\n    $add\nelif $test:\n    $add",
        "if not ($test):\n    continue\n$add",
        "if not ($test):\n    continue\n$add\ntotal += 1",
        "x = costly(n, k)\nif x:\n    $add",
        "total += costly(n, k)\nif total % 2:\n    $add",
        "if $test:\n    $add\n    `break;log.append(n);other.append(n);total = n`",
        "for y in range(3):\n    if costly(n + y, k):\n        `break;continue`\nelse:\n    $add",
        "for y in range(3):\n    if costly(n + y, k):\n        $add\n        break",
        "for y in range(2):\n    if costly(n + y, k):\n        $add",
        "if n % 4 == 0:\n    kept = costly(n, k)\nif kept:\n    $add",
        "m = n if n % 3 else None\nif m is not None and costly(m, k):\n    out.append(m + 1)",
        "try:\n    x = checked(n, k)\nexcept ValueError:\n    continue\nif x % 5:\n    $add",
        "try:\n    checked(n, k)\n    $add\nexcept ValueError:\n    `pass;total += 1;break`",
        "log.append(n)\nif $test:\n    $add\nlog.pop()",
        "out.extend((n, y) for y in range(n % 4) if $test)",
        "out += `[$move for k in range(n % 3) for _ in 'ab'];listed(n, 3);($move, n + 70)`",
        "y = n\nwhile y % 5:\n    y += 1\n    out.append((n, y))",
        "seen = []\nfor y in range(`7;n % 9`):\n    if is_new(y * n, seen):"
        "\n        out.append((n, y))",
        "for y, seen in enumerate([[]] * 6):\n    if is_new(n, seen):\n        out.append((n, y))",
        "x = 0\nfor y in range(4):\n    x += y\n    out.append((n, x))",
        "for y in `generated(n);{n, 3, 9};itertools.product('ab', range(n % 3))`:\n    $add",
        "x = [n]\nout.append(x)\nx.append(k)",
        "x = iter(range(n, 99))\nfor y in range(3):\n    out.append((n, next(x)))",
    ],
    "add": ["`out;out;other`.append($move)"],
    "items": [
        "[$move for n in range(12) if $test]",
        "[$move for k in (1, 2) for n in range(k * 20, k * 20 + 7) if n % 3 if $test]",
        "`list;tuple`($move for n in range(self.a % 14) if $test)",
        "listed(self.a`;, 2;, count=self.b % 3`)",
        "list(generated(self.b))",
        "sorted((n, y) for n in {self.a % 7, 8, 30, 41} for y in {n, 17, 9} if (n + y) % 5)",
        "[(n, y) for n, y in itertools.product(range(self.a % 3 + 4), repeat=2) if $test]",
        "[(n, y, z) for n, y in enumerate('abcde') for z in range(n) if $test]",
        "list(filter(`is_odd;lambda n: costly(n, k)`, range(400, 420 + self.a)))",
        "[n + sum(log) for n in pushed(log) if $test]",
    ],
    "statement": [
        "for n in range(`12;self.a % 14`):\n    $body",
        "for k in (1, 2):\n    for n in range(k * 20, k * 20 + 7):\n        $body",
        "`out;other` += $items",
        "out.extend(`$items;generated(self.a);n + 50 for n in range(9) if costly(n, k)`)",
        "if `other;not out;len(other) > 0;len(out) > 2`:\n    `return other;k += 1;out += other`",
        "try:\n    out += [checked(k + 3, 0) and n for n in range(60, 70) if checked(n % 9 + 1, k)]"
        "\nexcept ValueError:\n    k += 1",
        "other = `list($items);out;log`",
        "for n in `pushed(log);[x for x in range(20) if x % 7];{3, 5, 8, 13, 21, 34}`:\n    $body",
        "for k in (1, 2):\n    total += 1\n    for n in range(k * 20, k * 20 + 7):\n        $body",
        "out.sort(key=lambda move: 0)",
    ],
    "result": [
        "out",
        "out + other",
        "other or out or [-1]",
        "[*out, `-2, ;`*($items)]",
        "list($items) or out",
        "out if self.a % 2 else list($items)",
        "out[`1:;::-1`] + [len(log) + total + 300]",
        "out + [len(log) + total + 300]",
    ],
}

_PROGRAM = """
class State{seed}(typing.NamedTuple):
    a: int
    b: int

    def moves(self):
        log, k, total = [], 1, 0
{body}

def main_{seed}(a, b):
    return draws(State{seed}(a, b), a * 31 + b, {size}, 40)
"""


def move_program(seed):
    rng = random.Random(seed)
    lines = ["out = []", "other = []", "$statement", "$statement", "return $result"]
    body = "\n".join(filled(line, HOLES, rng) for line in lines)
    return _PROGRAM.format(seed=seed, size=rng.choice([1, 1, 3]), body=indent(body, " " * 8))
