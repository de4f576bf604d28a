"""A kernel falls back to Python when it cannot compile or bails out, and says where and why."""

import random
import re
from typing import NamedTuple

import pytest

from boardgames import IterativeDeepening, Limits, MonteCarlo, SearchOptions, load_game, perft
from boardgames.compiler.kernel import PRINT_IR, fallback_reason, specialise
from boardgames.runtime.context import SearchContext
from both_ways import Starting, run

MEMO = {}


class Count(NamedTuple):
    left: int = 5
    player: int = 0

    def moves(self):
        return [take for take in (1, 2) if take <= self.left]

    def play(self, move):
        return Count(self.left - move, 1 - self.player)

    def outcome(self):
        return None if self.left else 2 * self.player - 1


def with_randomness(n):
    return n + random.randrange(1)


def with_a_pattern(n):
    return len(re.findall("x", "x" * n))


def with_a_memo(n):
    MEMO[n] = n
    return n


def with_percent(n):
    return len("%.1f" % n)  # noqa: UP031


def with_a_local_class(n):
    class Local: ...

    return n


def with_three(n):
    total = with_randomness(n) + with_a_memo(n)
    return total + with_percent(n)


def apply(state, function, work: SearchContext, n):
    return function(n)


def kernel_of(function):
    return specialise(apply, Starting(Count()), function)


@pytest.mark.parametrize(
    ("function", "advice", "line"),
    [
        (with_randomness, "the same answer each time", "return n + random.randrange(1)"),
        (with_a_pattern, "use find", 'return len(re.findall("x", "x" * n))'),
        (with_a_memo, "use functools.cache", "MEMO[n] = n"),
        (with_percent, "use an f-string", 'return len("%.1f" % n)  # noqa: UP031'),
        (with_a_local_class, "move it to the top", "class Local: ..."),
    ],
)
def test_an_obstacle_names_the_line_and_the_remedy(function, advice, line):
    kernel = kernel_of(function)
    where, code = kernel.obstacle.splitlines()
    assert where.startswith(__file__) and advice in where
    assert code.strip() == line
    assert not kernel.compiled
    assert run(kernel, Count(), 3) == function(3)


def test_all_obstacles_are_reported_at_once():
    alone = [kernel_of(part).obstacle for part in (with_randomness, with_a_memo, with_percent)]
    assert sorted(kernel_of(with_three).obstacles) == sorted(alone)


class Written(Count):
    def moves(self):
        return eval("[1, 2]")[: self.left]

    def play(self, move):
        return Written(*super().play(move))


def test_rules_that_are_refused_play_interpreted(caplog):
    game = Starting(Written())
    searcher = IterativeDeepening(game, options=SearchOptions(table_mb=1))
    result = searcher.search(game.start(), Limits())
    assert (result.pv[0], result.proven, result.compiled) == (2, True, False)
    warning = next(filter(fallback_reason, caplog.records))
    assert warning.getMessage().endswith(f" runs interpreted: {fallback_reason(warning)}")


def test_a_build_that_grows_too_large_gives_up(monkeypatch, tmp_path):
    def count_moves(state, context: SearchContext):
        return len(list(state.moves()))

    monkeypatch.setenv("BOARDGAMES_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("boardgames.compiler.infer.program._MAX_BLOCKS", 3)
    kernel = specialise(count_moves, load_game("connect4", rows=5))
    assert "cannot handle this code" in kernel.obstacles[0]
    assert not kernel.compiled and run(kernel, kernel.game.start()) == 7


def powered(n):
    product = 1
    for _ in range(n):
        product *= 3
    return product % 1000


def test_a_number_that_outgrows_its_words_is_redone_in_python():
    kernel = kernel_of(powered)
    assert (run(kernel, Count(), 30), kernel.compiled) == (3**30 % 1000, True)
    assert (run(kernel, Count(), 5000), kernel.compiled) == (3**5000 % 1000, False)
    assert kernel.obstacle.startswith(__file__) and "outgrew" in kernel.obstacle


def indexed(n):
    return (1, 2, 3)[n] // n


@pytest.mark.parametrize(
    ("n", "error"), [(3, IndexError), (-4, IndexError), (0, ZeroDivisionError)]
)
def test_an_exception_in_compiled_code_is_raised_by_python(n, error):
    kernel = kernel_of(indexed)
    assert (run(kernel, Count(), -1), kernel.compiled) == (-3, True)
    with pytest.raises(error):
        run(kernel, Count(), n)


def bottomless(n):
    return 0 if n == 0 else bottomless(n - 2) // 2 + 1


def test_endless_recursion_is_an_exception_and_no_crash():
    kernel = kernel_of(bottomless)
    assert (run(kernel, Count(), 2), kernel.compiled) == (1, True)
    with pytest.raises(RecursionError):
        run(kernel, Count(), 1)


@pytest.mark.parametrize(("left", "nodes"), [(1000, 4), (1 << 80, 4), (2.5, 1)])
def test_a_position_unlike_any_in_play_is_compiled_for(left, nodes):
    counted = perft(Starting(Count()), Count(left), 2)
    assert (counted.nodes, counted.compiled) == (nodes, True)


class Long(NamedTuple):
    cells: str = "."
    ply: int = 0
    player: int = 0

    def moves(self):
        return "xo"

    def play(self, move):
        return Long(self.cells[1:] + move, self.ply + 1, 1 - self.player)

    def outcome(self):
        return 0 if self.ply == 1000 else None


def test_a_playout_does_not_keep_its_states():
    """Together they would take 400 MB, and the arena has 256."""
    searcher = MonteCarlo(Starting(Long()), options=SearchOptions(table_mb=1))
    assert searcher.search(Long("." * 100_000), Limits(nodes=2)).compiled


class Scribbling:
    """Its `moves` stores a large new list in the state, and then puts the old one back."""

    def __init__(self):
        self.notes, self.player = [], 0

    def moves(self):
        old, self.notes = self.notes, [0.5 + self.player] * 50_000
        self.notes = old
        return [0, 1]

    def play(self, move):
        self.player = 1 - self.player

    def outcome(self):
        return None


def test_a_search_frees_what_the_rules_store_in_a_state_for_a_moment():
    """The lists of all nodes would take 400 MB."""
    result = perft(Starting(Scribbling()), Scribbling(), 10)
    assert (result.nodes, result.compiled) == (2**10, True)


def first_of_a_set(n):
    return ord(next(iter({"a", "b", "ab"[n]})))


def test_an_order_that_changes_from_run_to_run_is_pythons_and_is_noted():
    kernel = kernel_of(first_of_a_set)
    assert (run(kernel, Count(), 1), kernel.compiled) == (first_of_a_set(1), True)
    (note,) = kernel.notes
    assert note.startswith(__file__) and "sorted" in note


def test_the_ir_of_one_function_can_be_printed(monkeypatch, capsys):
    monkeypatch.setenv(PRINT_IR, "bottomless")
    kernel_of(bottomless)
    printed = capsys.readouterr().err
    assert "bottomless" in printed and "call" in printed and "apply" not in printed
