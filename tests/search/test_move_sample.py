"""Playouts that draw a move without generating all. `random_programs/move_writer.py` tries more."""

import collections
import dataclasses
import itertools
from typing import NamedTuple

import pytest

from boardgames import CHANCE, Limits, MonteCarlo, SearchOptions, load_game
from boardgames.compiler.kernel import specialise
from boardgames.compiler.primitives import mix
from boardgames.compiler.sampling.versions import loop_nests
from boardgames.errors import RulesError
from boardgames.runtime.context import SearchContext
from boardgames.search.mcts.move_sample import Sample, sampling_pays
from boardgames.search.mcts.rave import Rave
from both_ways import Starting, load_module, run
from drawing import draws, new_nest_table
from random_programs import move_writer

CELLS = range(60)


def is_open(taken, cell):
    """A cell is open unless it has a taken one two, four or six to its left."""
    other = cell
    while other >= max(cell - 6, 0):
        if other in taken:
            return False
        other -= 2
    return True


def is_new(cell, seen):
    seen.append(cell // 2)
    return seen.count(cell // 2) == 1


class Strip(NamedTuple):
    taken: frozenset = frozenset({20})
    player: int = 0

    def moves(self):
        return [cell for cell in CELLS if is_open(self.taken, cell)]

    def play(self, move):
        return type(self)(self.taken | {move or 0}, 1 - self.player)

    def outcome(self):
        moves = self.moves()
        return (1 if self.player else -1) if len(moves) == 0 else None


class Triangle(Strip):
    """Its rows differ in length, and some iterations add two moves."""

    def moves(self):
        legal = []
        for row, length in enumerate((1, 3, 9, 12)):
            for column in range(length):
                if is_open(self.taken, cell := row * 12 + column):
                    legal.append(cell)
                    if column == 2:
                        legal.append(cell + 100)
        return tuple(legal)


class ThreeParts(Strip):
    """One part is dense, one so sparse that its tries often all miss, and one a single move."""

    def __sparse(self, step=41):
        for row, column in itertools.product(range(13), repeat=2):
            if (row * 13 + column) % step == 0:
                yield 100 + row * 13 + column

    def moves(self):
        dense = [cell for cell in range(12) if is_open(self.taken, cell)]
        return [*dense, 99, *self.__sparse()]


class Extending(Strip):
    def moves(self):
        return super().moves()

    def outcome(self):
        return None if self.moves() else super().outcome()


class Filtering(Strip):
    def moves(self):
        return tuple(filter(lambda cell: is_open(self.taken, cell), CELLS)) or (0,)


class OverSet(Strip):
    def moves(self):
        free = set(range(0, 60, 3)) - self.taken
        return [cell + step for cell in sorted(free) for step in {0, 1}]


class SharedByAll(Strip):
    def moves(self):
        seen = []
        return [cell for cell in range(40) if is_new(cell, seen)]


class SharedByRow(Strip):
    """The nest as a whole has no side effects, but a row's iterations depend on each other."""

    def moves(self):
        for row in range(4):
            seen = []
            for column in range(10):
                if is_new(column, seen):
                    yield row * 10 + column


STYLES = [Strip, Triangle, ThreeParts, Extending, Filtering, OverSet, SharedByAll, SharedByRow]


def count_draws(state, context: SearchContext, move, size, rounds):
    return draws(state, 1, size, rounds).count(move)


@pytest.mark.parametrize("style", STYLES)
def test_each_move_is_equally_likely_and_python_draws_the_same(style):
    state = style()
    kernel, moves = specialise(count_draws, Starting(state)), list(state.moves())
    expected = 9000 / len(moves)
    for size in (1, 3):
        counts = [run(kernel, state, move, size, 9000 // size) for move in moves]
        assert sum(counts) == 9000
        chi_squared = sum((count - expected) ** 2 / expected for count in counts)
        assert chi_squared < len(moves) + 4 * (2 * len(moves)) ** 0.5  # four standard deviations
        in_python = collections.Counter(draws(state, 1, size, 100))
        assert in_python == {move: run(kernel, state, move, size, 100) for move in in_python}
    assert kernel.compiled


def test_a_nest_gets_more_slots_when_a_position_needs_them():
    class Rows(NamedTuple):
        width: int

        def moves(self):
            return [(row, column) for row in range(5) for column in range(self.width)]

    table, picks = new_nest_table(), collections.Counter()
    for number in range(3000):
        state = Rows(2 if number < 1000 else 4)
        picks.update(Sample(table, mix(number), 1, 0).chosen(state, None)[0] * (number >= 2000))
    assert picks.keys() == set(Rows(4).moves())
    assert min(picks.values()) > 25


def test_few_moves_are_counted_exactly():
    """RAVE compares fewer moves where there are few, or its playouts would all be alike."""
    state, table = Strip(frozenset(range(0, 50))), new_nest_table()
    counts = {Sample(table, mix(number), 6, 0).chosen(state, None)[1] for number in range(50)}
    assert counts == {len(state.moves())}


class Failing(NamedTuple):
    """Compiled code bails out if it tests the cell that is `broken`."""

    broken: int = -1
    player: int = 0

    def moves(self):
        return [cell for cell in range(1000) if 1000 // (cell - self.broken) < 2000]


def draw_after_learning(state, context: SearchContext, broken):
    table = new_nest_table()
    for number in range(10_000):
        Sample(table, mix(number), 1, 0).chosen(Failing(-1), None)
    return Sample(table, mix(-1), 1, 0).chosen(Failing(broken), None)[0][0]


def test_compiled_code_does_not_run_the_other_iterations():
    kernel = specialise(draw_after_learning, Starting(Failing()))
    assert run(kernel, Failing(), 500) in range(1000)
    assert kernel.compiled


def test_a_position_with_no_moves_is_an_error():
    with pytest.raises(RulesError, match="has no moves"):
        draws(Strip(frozenset(CELLS)), 1, 1, 1)


def test_random_programs_draw_all_their_moves_and_no_others(tmp_path):
    seeds, path = range(120), tmp_path / "programs.py"
    path.write_text(move_writer.PRELUDE + "".join(map(move_writer.move_program, seeds)))
    module, sampled = load_module(path), 0
    for seed in seeds:
        state = getattr(module, f"State{seed}")(5, 7)
        sampled += any(loop_nests(type(state).moves))
        if moves := list(state.moves()):
            drawn = draws(state, seed, len(moves), 20)
            assert set(map(repr, drawn)) == set(map(repr, moves)), seed
    assert sampled > len(seeds) / 2


class Narrow(Strip):
    def moves(self):
        return [cell for cell in range(7) if cell not in self.taken]


class Wide(Strip):
    def moves(self):
        return [cell for cell in CELLS if cell not in self.taken]


class FirstFive(Strip):
    def moves(self):
        legal = []
        for cell in CELLS:
            if is_open(self.taken, cell):
                legal.append(cell)
            if len(legal) == 5:
                break
        return legal


def test_sampling_needs_independent_iterations_that_are_many_or_costly():
    crowded = frozenset(range(55))
    assert all(sampling_pays(state, 1) for state in (Strip(crowded), Extending(), Wide()))
    assert not any(sampling_pays(state, 1) for state in (Narrow(), Wide(crowded), FirstFive()))
    assert sampling_pays(Strip(crowded), 6)
    assert not sampling_pays(Wide(), 6)


class Passing(Strip):
    """Its `outcome` takes the move None for the lack of any."""

    def moves(self):
        yield from [cell for cell in CELLS if is_open(self.taken, cell)] or [None]

    def outcome(self):
        return self.player * 2 - 1 if next(self.moves(), None) is None else None


class Counted(Strip):
    def outcome(self):
        return self.player * 2 - 1 if len(self.moves()) < 3 else None


class Rolling(Strip):
    """A die decides who moves next."""

    def moves(self):
        if self.player == CHANCE:
            return [0, 1]
        return [cell for cell in CELLS if is_open(self.taken, cell)]

    def play(self, move):
        if self.player == CHANCE:
            return Rolling(self.taken, move)
        return Rolling(self.taken | {move}, CHANCE)


@dataclasses.dataclass
class InPlace:
    taken: frozenset
    player: int = 0
    moves = Strip.moves
    outcome = Strip.outcome

    def play(self, move):
        self.taken |= {move}
        self.player = 1 - self.player


@pytest.mark.parametrize(
    ("searcher", "style"),
    [(MonteCarlo, style) for style in (Extending, Passing, Counted, Rolling, InPlace)]
    + [(Rave, Strip)],
)
def test_a_seed_gives_the_same_search_compiled_or_not(searcher, style):
    game = Starting(style(frozenset(range(0, 30))))
    fast, slow = (
        searcher(game, options=SearchOptions(seed=1, compiled=compiled)).score_moves(
            game.start(), Limits(nodes=150)
        )
        for compiled in (True, False)
    )
    assert fast.compiled
    assert [move.value for move in fast.alternatives] == [move.value for move in slow.alternatives]


@pytest.mark.parametrize("name", ["connect4", "checkers", "english_draughts"])
def test_a_narrow_game_with_no_costly_test_generates_all_its_moves(name):
    assert not sampling_pays(load_game(name).start(), 1)
