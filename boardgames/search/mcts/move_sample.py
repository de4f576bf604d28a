"""Draws a playout's random move by rejection sampling, so that most moves are never generated.

`compiler.sampling` turns each loop nest of `moves` into a function that can run one iteration.
A *slot* is an index for each level of the nest, and a rank among the moves of that iteration. Each
move has one slot, so the first random slot that holds a move gives a uniformly random move. Where
moves are few, or after too many empty slots, a *scan* runs the whole nest. The scans also show how
many slots there must be; see `nest_table`.

Compiled code runs single iterations only of a nest that has no side effects. Otherwise, and in
Python, the nest runs once, and the same slots are looked up in its result.
"""

import bisect
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from boardgames.compiler.primitives import (
    Words,
    class_query,
    gives_immutable,
    is_flat,
    is_pure,
    wrap,
)
from boardgames.compiler.sampling.iterables import as_sequence, is_indexable
from boardgames.compiler.sampling.versions import call_sampling, loop_nests
from boardgames.core.state import AnyState, MoveT, State
from boardgames.search.mcts import nest_table
from boardgames.search.mcts.move_lists import nonempty_list
from boardgames.search.mcts.nest_table import RNG_STATE, Path, Scan

Found = list[tuple[Path, Any]]
Loops = Callable[[Iterable[tuple[int, Any]], Path | None], Scan]
"""It takes the outermost items with their indexes, and the one path that is needed or None."""
Shape = tuple[int, int, int, bool]
"""A number that tells the nest from others, its levels, `grid_depth` and `has_costly_test`."""

_FEWEST_MOVES = 12
"""With fewer moves at the start, and no costly test, drawing one move does not pay."""
_MOVE_COST, _TRY_COST, _TEST_COST = 2, 2, 8
"""The time to make a move, to try a slot, and for a costly test, if a plain iteration takes 1."""
_PATIENCE = 2
"""The tries end once they may have taken as long as this many scans."""
_MAX_SLOTS = 1 << 24
"""With more, 32 random bits would not make them all equally likely."""
_PATH_OF = operator.itemgetter(0)
_LOW_HALF = (1 << 32) - 1
_MULTIPLIER = 6364136223846793005
"""That of Knuth's linear congruential generator, whose high bits are good and quick to get."""


class Drawn(NamedTuple):
    """A random move of one part of the moves, and what it took to find it."""

    move: Any
    misses: int
    """How many empty slots were tried first."""
    slots: int
    hits: int
    """How many moves a scan has found, or `slots` if a try found this one."""


def sampling_pays(start: AnyState, size: int) -> bool:
    """Whether a `Sample` of this size is likely to be quicker than generating all the moves."""
    nests = list(loop_nests(getattr(type(start), "moves", None)))
    if any(nest.has_costly_test for nest in nests):
        return True
    fewest = _FEWEST_MOVES if size == 1 else 2 * _FEWEST_MOVES * size
    return bool(nests) and start.outcome() is None and len(list(start.moves())) >= fewest


class Sample(NamedTuple):
    """The draws for one position: `size` moves, each independent of the others."""

    table: Words
    seed: int
    size: int
    side: int
    """Each player has rows of the table, since one may have many more moves than the other."""

    def chosen(self, state: State[MoveT], drawn: list[Any] | None) -> tuple[list[MoveT], int]:
        """The random moves, and how many there are in all, or more than that if there are many.

        `drawn` is None, or what `moves` has already given.
        """
        drawn = drawn or nonempty_list(self.moves(state))
        nest_table.apply_journal(self.table)
        size = self.size
        if len(drawn) == size:
            return [drawn[number].move for number in range(size)], drawn[0].hits
        count = sum(drawn[first].hits for first in range(0, len(drawn), size))
        if size == 1:
            return [self._first_found(drawn)], count
        return [self._first_found(drawn[number::size]) for number in range(size)], count

    def moves(self, state: AnyState) -> Any:
        """`size` of `Drawn` for each part of the moves that has any. A repeat gives the same."""
        self.table[RNG_STATE] = self.seed
        nest_table.clear_journal(self.table)
        return call_sampling(state.moves, self)

    def among(self, moves: Any) -> Any:
        """Draws from moves that are all generated. The result is false only if they are."""
        if moves is None or (isinstance(moves, int) and not moves):  # as in `forced() or others`
            return moves
        is_iterator = isinstance(moves, Iterator)
        drawn: list[Drawn] = []
        self._fill(drawn, as_sequence(moves), 0, 0)
        return iter(drawn) if is_iterator else drawn

    def draw(self, items: Any, loops: Loops, shape: Shape) -> list[Drawn]:
        """Draws from the nest that `loops` runs over `items`."""
        # A generator may yield one object again and again, and change it in between.
        can_wait = class_query(is_indexable, items) or gives_immutable(_collected, items)
        if can_wait and is_pure(_scan, loops, items):
            sequence = as_sequence(items)
            return self._draw(loops, shape, len(sequence), sequence, None)
        seen: list[None] = []
        found = _scan(loops, _counted(items, seen))
        return self._draw(loops, shape, len(seen), None, found)

    def _draw(
        self, loops: Loops, shape: Shape, firsts: int, items: Any, found: Found | None
    ) -> list[Drawn]:
        """It is given the `firsts` outermost items, or else what a scan of them has `found`."""
        key, depth, grid_depth, has_costly_test = shape
        row = nest_table.row_of(key, self.side)
        seconds, thirds, fourths, ranks = nest_table.sizes(self.table, row, depth)
        slots = firsts * seconds * thirds * fourths * ranks
        cells = firsts * (seconds if grid_depth > 1 else 1) * (thirds if grid_depth > 2 else 1)
        cells *= fourths if grid_depth > 3 else 1
        # A try does at most the work of one cell of the grid, and a scan that of all. The least
        # that this work can be then tells how many tries take as long as a scan.
        count = nest_table.last_count(self.table, row)
        scan_cost = 1.0 * cells + (_TEST_COST if has_costly_test else _MOVE_COST) * count
        even_tries = cells * scan_cost / (scan_cost + _TRY_COST * cells + 1)
        if depth > grid_depth:
            even_tries *= 1.5  # A try nearly always does only a part of its cell's work.
        drawn: list[Drawn] = []
        misses = 0
        pays = even_tries * count > 1.0 * slots * self.size
        if (
            pays
            and slots < _MAX_SLOTS
            and self._random_below(nest_table.scan_period(self.table, row))
        ):
            for _ in range(min(wrap(int(_PATIENCE * even_tries)), _MAX_SLOTS)):
                # Each product holds an index in its high half, and random bits in its low half.
                first = self._random_bits() * firsts
                second = (first & _LOW_HALF) * seconds
                third = (second & _LOW_HALF) * thirds
                fourth = (third & _LOW_HALF) * fourths
                rank = (fourth & _LOW_HALF) * ranks >> 32
                chosen, is_hit = (first >> 32, second >> 32, third >> 32, fourth >> 32), False
                for path, move in (
                    loops(((chosen[0], items[chosen[0]]),), chosen)
                    if found is None
                    else _at(found, chosen)
                ):
                    if path == chosen and (rank := rank - 1) == -1:
                        # The rest of the iteration could still change a move that is not flat.
                        if self.size == 1 and is_flat(move):
                            return [Drawn(move, misses, slots, slots)]
                        drawn.append(Drawn(move, misses, slots, slots))
                        is_hit = True
                misses = 0 if is_hit else misses + 1
                if len(drawn) == self.size:
                    return drawn
        scan = loops(enumerate(items), None) if found is None else found
        self._fill(drawn, nest_table.note_scan(self.table, row, scan), misses, slots)
        return drawn

    def _fill(self, drawn: list[Drawn], moves: Any, misses: int, slots: int) -> None:
        while len(moves) and len(drawn) < self.size:
            drawn.append(Drawn(moves[self._random_below(len(moves))], misses, slots, len(moves)))
            misses = 0

    def _first_found(self, parts: list[Drawn]) -> Any:
        """The move that is found first if the tries of all parts are shuffled into one sequence.

        A part gets its turns in proportion to its slots, or after its misses to its hits. That is
        one rejection sampling over the slots of all parts, so all moves are equally likely.
        """
        misses = [part.misses for part in parts]
        while True:
            total = turn = 0
            for number, part in enumerate(parts):
                total = wrap(total + (part.slots if misses[number] else part.hits))
            ticket = self._random_below(total)
            for number, part in enumerate(parts):
                ticket = wrap(ticket - (part.slots if misses[number] else part.hits))
                turn += ticket >= 0
            if misses[turn] == 0:
                return parts[turn].move
            misses[turn] -= 1

    def _random_bits(self) -> int:
        self.table[RNG_STATE] = state = wrap(self.table[RNG_STATE] * _MULTIPLIER + 1)
        return state >> 32 & _LOW_HALF

    def _random_below(self, bound: int) -> int:
        return self._random_bits() * bound >> 32


def _at(found: Found, path: Path) -> Scan:
    """The moves with this path. A scan finds the paths in ascending order."""
    start = end = bisect.bisect_left(found, path, key=_PATH_OF)
    while end < len(found) and found[end][0] == path:
        end += 1
    return found[start:end]


def _collected(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(items)


def _scan(loops: Loops, items: Iterable[Any]) -> Found:
    return list(loops(enumerate(items), None))


def _counted(items: Iterable[Any], seen: list[None]) -> Iterator[Any]:
    for item in items:
        seen.append(None)
        yield item
