"""What Monte Carlo tree search proves in random game trees, against plain minimax."""

import functools
from typing import NamedTuple

import pytest

from boardgames import Limits, MonteCarlo, SearchOptions
from boardgames.compiler.kernel import specialise
from boardgames.compiler.primitives import memory_mark, mix
from boardgames.runtime.context import SearchContext
from boardgames.search.mcts.move_cache import move_to, new_move_cache
from boardgames.search.mcts.tree import NODE_WORDS
from both_ways import Starting, run


class Node(NamedTuple):
    """It has extra turns, and bounds that sometimes give its value away."""

    number: int = 0
    plies_left: int = 6
    player: int = 0

    def moves(self):
        return list(range(2 + self.number % 2))

    def play(self, move):
        number = mix(self.number * 3 + move + 1) % 1_000_003
        return Node(number, self.plies_left - 1, self.player ^ (number % 5 != 0))

    def outcome(self):
        return self.number % 7 - 3 if self.plies_left == 0 else None

    def score_bounds(self):
        if self.plies_left > 3:
            return -3, 3
        value = minimax(self) * (1 - 2 * self.player)
        return max(value - self.number % 3, -3), min(value + self.number // 3 % 2, 3)


@functools.cache
def minimax(node):
    if node.plies_left == 0:
        return node.outcome()
    return (min if node.player else max)(minimax(node.play(move)) for move in node.moves())


class OnePlyAtATime(MonteCarlo):
    """It starts as `puct` does, and so may take over a tree without expanding its root again."""

    _expands_children = False


@pytest.mark.parametrize("searcher_class", [MonteCarlo, OnePlyAtATime])
def test_each_position_of_a_game_is_proven_with_a_line_that_keeps_its_value(searcher_class):
    options = SearchOptions(compiled=False, seed=1, table_mb=1)
    searcher = searcher_class(Starting(Node()), options=options)
    for number in range(40):
        state = Node(number)
        while state.plies_left:
            result, value = searcher.search(state, Limits(nodes=20_000)), minimax(state)
            assert result.proven
            assert result.value == value * (1 - 2 * state.player)
            later = state
            for move in result.pv:
                later = later.play(move)
                assert minimax(later) == value
            state = state.play(number % 2)


class PathsOrPass(NamedTuple):
    length: int = 2
    player: int = 0

    def moves(self):
        return [*(tuple(range(n * self.length)) for n in range(50)), None]


def bytes_left_in_use(state, context: SearchContext):
    cache, start = new_move_cache(), memory_mark()
    for child in range(100):
        move_to(state, cache, child, child + 50 * NODE_WORDS)
    return memory_mark() - start


def test_the_move_cache_keeps_no_memory_in_use():
    kernel = specialise(bytes_left_in_use, Starting(PathsOrPass()))
    assert run(kernel, PathsOrPass()) == 0
    assert kernel.compiled
