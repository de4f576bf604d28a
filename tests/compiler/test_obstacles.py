"""Code outside the subset still runs, and the author learns where and why."""

from dataclasses import dataclass
from typing import NamedTuple

import pytest

from boardgames import Game, IterativeDeepening, Limits, SearchOptions, perft
from boardgames.compiler.kernel import specialise
from boardgames.search.work import Work, new_work


class Count(NamedTuple):
    left: int = 5
    player: int = 0

    def moves(self):
        return [take for take in (1, 2) if take <= self.left]

    def play(self, move):
        return Count(self.left - move, 1 - self.player)

    def outcome(self):
        return None if self.left else 2 * self.player - 1


@dataclass(frozen=True)
class Starting(Game):
    state: object
    name = "count"

    def start(self):
        return self.state


def with_a_set(n):
    return len({n, 1})


def with_text(n):
    return bin(n).count("1")


def with_try(n):
    try:
        return 6 // n
    except ZeroDivisionError:
        return 0


def with_two_types(n):
    found = (n, n) if n else 0
    return 0 if found == 0 else 1


def grow(items):
    items.append(1)


def with_a_borrowed_list(n):
    items = [n]
    grow(items)
    return len(items)


def with_a_large_mask(n):
    return n & 0xFFFFFFFFFFFFFFFF


def with_untyped_recursion(n):
    return n and with_untyped_recursion(n - 1)


def with_a_generator_as_a_test(n):
    return 1 if (it for it in range(n)) else 0


def with_a_leaking_walrus(n):
    any((last := it) > 1 for it in range(n))
    return last


def apply(state, function, work: Work, n):
    return function(n)


@pytest.mark.parametrize(
    ("function", "advice", "line"),
    [
        (with_a_set, "use a bit mask", "return len({n, 1})"),
        (with_text, "int.bit_count", 'return bin(n).count("1")'),
        (with_a_generator_as_a_test, "always true", "return 1 if (it for it in range(n)) else 0"),
        (with_a_leaking_walrus, "use a for loop", "any((last := it) > 1 for it in range(n))"),
        (with_try, "test with if", "try:"),
        (with_two_types, "different types", "found = (n, n) if n else 0"),
        (with_a_borrowed_list, "yield or return the items", "items.append(1)"),
        (with_a_large_mask, "Bitboard", "return n & 0xFFFFFFFFFFFFFFFF"),
        (with_untyped_recursion, "annotate what it returns", "def with_untyped_recursion(n):"),
    ],
)
def test_an_obstacle_names_the_line_and_the_cure(function, advice, line):
    kernel = specialise(apply, Starting(Count()), function)
    where, code = kernel.obstacle.splitlines()
    assert where.startswith(__file__) and advice in where
    assert code.strip() == line
    assert not kernel.compiled
    assert kernel(Count(), new_work(), 3) == function(3)


@dataclass(frozen=True)
class Heap:
    stones: frozenset = frozenset(range(4))
    player: int = 0

    def moves(self):
        return sorted(self.stones)

    def play(self, move):
        return Heap(self.stones - {move, move + 1}, 1 - self.player)

    def outcome(self):
        return None if self.stones else 2 * self.player - 1


def test_any_other_state_plays_interpreted(caplog):
    game = Starting(Heap())
    searcher = IterativeDeepening(game, options=SearchOptions(table_mb=1))
    result = searcher.search(game.start(), Limits())
    assert (result.value, result.proven, result.compiled) == (1, True, False)
    assert perft(game, game.start(), 1).nodes == 4
    assert "Heap is not a NamedTuple" in specialise(apply, game, abs).obstacle


def shifted(n):
    return (1 << n) >> 60


def test_a_number_that_outgrows_64_bits_is_redone_in_python():
    kernel = specialise(apply, Starting(Count()), shifted)
    assert (kernel(Count(), new_work(), 62), kernel.compiled) == (4, True)
    assert (kernel(Count(), new_work(), 70), kernel.compiled) == (1024, False)
    assert "Bitboard" in kernel.obstacle


def indexed(n):
    return (1, 2, 3)[n] // n


@pytest.mark.parametrize(
    ("n", "error"), [(3, IndexError), (-4, IndexError), (0, ZeroDivisionError)]
)
def test_a_fault_in_compiled_code_raises_what_python_raises(n, error):
    kernel = specialise(apply, Starting(Count()), indexed)
    assert (kernel(Count(), new_work(), -1), kernel.compiled) == (-3, True)
    with pytest.raises(error):
        kernel(Count(), new_work(), n)


def bottomless(n: int) -> int:
    return 0 if n == 0 else bottomless(n - 2) // 2 + 1


def test_endless_recursion_is_an_exception_and_no_crash():
    kernel = specialise(apply, Starting(Count()), bottomless)
    assert (kernel(Count(), new_work(), 2), kernel.compiled) == (1, True)
    with pytest.raises(RecursionError):
        kernel(Count(), new_work(), 1)
