"""What each optimisation must not change. `random_programs/board_writer.py` tries many more."""

import dataclasses
import itertools
from typing import NamedTuple

import pytest

from boardgames import Limits, MonteCarlo, SearchOptions
from boardgames.compiler.kernel import specialise
from both_ways import Starting, compare, exact_digest, run, with_state

INPUTS = list(itertools.product((-70, -1, 0, 1, 2, 5, 10**6), (-3, 0, 1, 2, 6)))


def speculated(a, b):
    """No load or check that a condition guards may fault or fail where that is false."""
    grid = tuple(tuple((r * c + b) % 3 for c in range(5)) for r in range(5))
    rows = [[1] * (n % 3) for n in range(b % 4)]
    maybe = grid if b > 1 else None
    hits = [n for n in range(3) if 0 <= a + n < 5 and 0 <= b < 5 and grid[a + n][b]]
    if maybe is not None and maybe[1][2] and maybe[2][1]:
        hits.append(7)
    if len(rows) > 2 and len(rows[2]) > 1 and rows[2][1]:
        hits.append(8)
    if b and a % b == 0 and 0 <= a < 60 and 1 << a > 3:
        hits.append(9)
    return hits


class Box:
    def __init__(self, value):
        self.value = value


def guarded_by_a_length(a, b):
    """A length that a test has shown holds only after that test."""
    words, boxes = tuple(str(n + 10) for n in range(a % 4)), [Box(n) for n in range(a % 4)]
    cells, hits = tuple(range(a % 4)), []
    if len(words) == 2 and words[1][0] == "1":
        hits.append(1)
    if len(boxes) == 3 and boxes[2].value > b:
        hits.append(2)
    if len(words) > 2 and words[:3][2][1] == "2":
        hits.append(3)
    if len(cells) > 1 and 0 <= a < len(cells) - 1 and cells[:-1][a]:
        hits.append(4)
    return hits


def on_board(is_wanted, row):
    if not is_wanted:
        return is_wanted
    assert row <= 3
    return is_wanted


def implied_elsewhere(a, b):
    """What a helper's result implies holds only where the helper was called."""
    is_wanted = a > 0
    if a == b and on_board(is_wanted, b):
        return -1
    return 10 if is_wanted and b > 3 else 0


def spliced(a, b):
    """The two sequences need not be the same one, and a short one may grow."""
    cells, text = [tuple(range(b, b + 6))], "abcdef"[: 3 + b % 3]

    def replace():
        cells[0] = (9, 8, 7, 6, 5, 4)
        return -1

    i, grown = a % 6, ()
    for n in range(a % 3):
        grown = grown[:n] + (n,) + grown[n + 1 :]  # noqa: RUF005
    both = cells[0][:i] + (replace(),) + cells[0][i + 1 :]  # noqa: RUF005
    return both, grown, text[:a] + "x" + text[a + 1 :]


def asked_for_other_keys(a, b):
    """A bit set has no bit for most of these, and some equal a key although their type differs."""
    numbers, squares = {a % 3, 1}, {(a % 3, b % 3)}
    flags = {b > 0}
    asked = a in numbers, None in numbers, (a, b) in squares, (a % 3, b % 3 + 3) in squares
    return asked, 1 in flags, 1.0 in {b % 2}


def either_kind_of_set(a, b):
    return {a % 3, (1, 2)} if a > b else frozenset({b > 0})


def emptied_and_refilled(a, b):
    """A dict that was large must not be rebuilt at that size again and again."""
    table = dict.fromkeys(range(3000))
    for key in range(3000):
        del table[key]
    for key in range(20_000 if a == 1 else 40):
        table[key % 7] = b
        table.pop(key * 3 % 7, None)
    return table


def in_a_join(a, b):
    """Two lists or sets are searched one after the other, but a text may span its two parts."""
    left, right = [a % 3, 7], [b]
    joined = 1 in left + right, (a, b) in {(1, 1)} | {(a % 2, 0)}, 1.0 in {a % 2} | {b}
    return joined, "bc" in "ab"[: a % 3] + "cd", 2 in dict.fromkeys(left) | {b: 0}


WORTH, SIGNS = {".": 0, "X": 3, "Z": None}, {-1: "down", 2: (1, 2), 5: "up"}


def in_constant_dicts(a, b):
    mark, name = ".XYZ~"[a % 5], ("X", "", "XX")[b % 3]
    return WORTH.get(mark, 9), mark in WORTH, WORTH.get(name), not name, SIGNS.get(a), b in SIGNS


@dataclasses.dataclass(frozen=True, order=True)
class Step:
    start: tuple
    far: bool


def sorted_by_ranks(a, b):
    """Equal keys keep their order, and a key that is too large for its bits is not cut short."""
    numbers = range((5, 9, 128, 129)[b % 4])
    steps = [Step((n * a % 7 - 3, n % 2), n > b) for n in numbers]
    by_key = sorted(numbers, key=lambda n: (n % 3, n * a % 4 * a, "xo"[n % 2]), reverse=a > 1)
    return sorted(steps), by_key, sorted(((n * 7 % 5) << 70) + n % 2 for n in numbers)


def zipped(a, b):
    row, rows = tuple(range(a % 5)), [tuple(range(n + b % 3)) for n in range(a % 4)]
    board = (b, 1, 2, 3, 4, 5)
    pairs = zip(board, board[2:], strict=False)
    triples = list(zip(row, row[1:], list(board)[::2], strict=False))
    return triples, list(zip(*rows, strict=False)), list(enumerate(pairs, b))


def scattered(a, b):
    """CPython's order for these is neither ascending nor that of their insertion."""
    return {(n * 37 + a) % 101 for n in range(4 + b % 3)}


def counted_in_order(a, b):
    count = 0
    return sorted((n, count := count + 1) for n in scattered(a, b))


def listed_in_order(a, b):
    seen = []
    return sum(seen.append(n) or n % 2 for n in scattered(a, b)), seen


def drawn_in_order(a, b):
    numbers = iter(range(9))
    return {(n, next(numbers)) for n in scattered(a, b)}


def numbered_in_order(a, b):
    return sorted(pair for pair in enumerate(scattered(a, b)))


def added_in_order(a, b):
    return sum((1e16, 0.7, -1e16)[n % 3] for n in scattered(a, b))


def tied_in_order(a, b):
    return min(True if n % 2 else 1 for n in scattered(a, b))


def failing_in_order(a, b):
    cells = (0, 0, 0, 0)
    return all(cells[n] for n in {a % 16, 8})


def changed_before_the_loop(a, b):
    numbers = {1, 8}
    doubles = (2 * n for n in numbers)
    numbers.add(a % 16)
    return sorted(doubles)


def gathered_in_order(a, b):
    return list({n * 8 for n in scattered(a, b)})


def joined_over_directions(a, b):
    """The bits that a vector's lanes drop must be those that Python's answer does not have."""
    discs, runs, spread, early = (a * 0x9E3779B97F4A7C1 + b) & (1 << 62) - 1, 0, 0, 0
    for step in (1, 7, 6, 8):
        runs |= discs << step & discs << 2 * step | discs >> 9 * step
    for step in (1, 2, 3, 5, 7, 9, 11, 13):
        spread |= discs << step
    for step in range(4):
        if step == b:
            break
        early |= a >> step
    return runs & (1 << 49) - 1, spread, early


@pytest.mark.parametrize(
    "function",
    [
        joined_over_directions,
        in_a_join,
        in_constant_dicts,
        sorted_by_ranks,
        zipped,
        counted_in_order,
        listed_in_order,
        drawn_in_order,
        numbered_in_order,
        added_in_order,
        tied_in_order,
        failing_in_order,
        changed_before_the_loop,
        gathered_in_order,
        speculated,
        guarded_by_a_length,
        implied_elsewhere,
        spliced,
        asked_for_other_keys,
        either_kind_of_set,
        emptied_and_refilled,
    ],
)
def test_it_agrees_with_python(function):
    assert compare(function, INPUTS) == ([], None, [])


def test_a_set_that_is_only_sorted_or_summed_may_have_any_order():
    def summarise(a, b):
        names = {f"{n}{a % 3}" for n in range(b % 5)}  # Compiled code cannot hash these as Python.
        lengths = {len(name) for name in names}
        return sorted(name[::-1] for name in names), sum(ord(name[0]) for name in names), lengths

    assert compare(summarise, INPUTS) == ([], None, [])


def test_a_sort_that_may_fail_in_python_fails_compiled():
    def sort(a, b):
        return sorted([(a % 2, None), (1, b), (2, 0), (b % 3, None)])

    assert compare(sort, INPUTS) == ([], None, [])


def test_replacing_an_item_that_is_not_there_is_left_to_python():
    def replaced(a, b):
        cells = (b,) * 6
        return cells[:a] + (0,) + cells[a + 1 :]  # noqa: RUF005

    differences, _, deopts = compare(replaced, [(0, 1), (5, 1), (6, 1), (-1, 1)])
    assert not differences and len(deopts) == 2


class Parts(NamedTuple):
    cells: tuple = (0,) * 6
    row: str = "......"
    taken: frozenset = frozenset({(0, 1), (1, 0)})
    player: int = 0


def test_a_position_with_other_lengths_or_keys_gets_code_of_its_own():
    def read(state, a, b):
        return state.cells[-1], state.cells.count(0), state.row[-1], (a, b) in state.taken

    kernel = specialise(with_state, Starting(Parts()), read)
    for state in Parts(), Parts((0, 0, 3)), Parts(row="ab"), Parts(taken=frozenset({(1, 2)})):
        assert run(kernel, state, 1, 2) == exact_digest(0, read(state, 1, 2))
        assert kernel.compiled


def test_positions_that_differ_in_many_ways_stay_compiled():
    def read(state, a, b):
        return len(state.cells), state.cells[0], state.row

    kernel = specialise(with_state, Starting(Parts(tuple("......"))), read)
    for length, mark in enumerate("1BPbpx~", 5):
        state = Parts((mark,) * length)
        assert run(kernel, state, 0, 0) == exact_digest(0, read(state, 0, 0))
    assert kernel.compiled


class Heap(NamedTuple):
    size: int = 9
    player: int = 0

    def moves(self):
        return [n for n in (1, 2, 3) if n <= self.size]

    def play(self, move):
        return Heap(self.size - move, 1 - self.player)

    def outcome(self):
        moves = self.moves()
        if moves and moves.pop():
            return None
        return 1 if self.player else -1


class HeapWithLists(Heap):
    def moves(self):
        return [[n] for n in (1, 2, 3) if n <= self.size]

    def play(self, move):
        return HeapWithLists(self.size - move[0], 1 - self.player)

    def outcome(self):
        for move in self.moves():
            move[0] = 1
        return None if self.size else 1 if self.player else -1


@pytest.mark.parametrize("state_class", [Heap, HeapWithLists])
def test_a_playout_gets_the_true_moves_although_outcome_changed_its_own(state_class):
    @dataclasses.dataclass(frozen=True)
    class Nim(Starting):
        def start(self):
            return state_class(40)

    game = Nim()
    fast, slow = (
        MonteCarlo(game, options=SearchOptions(seed=1, compiled=compiled)).score_moves(
            game.start(), Limits(nodes=200)
        )
        for compiled in (True, False)
    )
    assert fast.compiled
    assert [move.value for move in fast.alternatives] == [move.value for move in slow.alternatives]
