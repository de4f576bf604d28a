"""Where the stored cells go on the board, and what its rows and columns are called."""

import itertools
import math
import re
import string
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from boardgames.pettingzoo.stable_grid.storage import MIN_SIDE, Change, Shape

_SQUARE_NAME = re.compile(r"[a-z][0-9]{1,2}", re.IGNORECASE)
_ALPHABETS = (string.ascii_lowercase, string.ascii_lowercase.replace("i", ""))
_MIN_AGREEMENT = 0.7
"""The share of moves that must fit a layout. Some do not, as when a piece is taken at once."""
_SIZE_NAMES = ("rows cols", "rows columns", "height width", "size size", "n n")
"""Pairs of attributes in which a game may state its numbers of rows and columns."""


class Layout(NamedTuple):
    indexes: tuple[tuple[int, ...], ...]
    """For each square of the board, its index among the stored cells."""
    column_labels: tuple[str, ...]
    row_labels: tuple[str, ...]
    is_guess: bool = False
    """The cells were cut into rows only because their number is a square."""


def find_layout(
    count: int, shape: Shape | None, changes: list[Change], sizes: Mapping[str, object]
) -> Layout | None:
    """Lays out `count` cells. `sizes` are the attributes that may state the board's size."""
    squares_in = _SQUARE_NAME.findall
    named = [(names, move.indexes) for move in changes if (names := squares_in(move.move_name))]
    if named and 2 * len(named) >= len(changes):
        capitals = all(name.isupper() for squares, _ in named for name in squares)
        return _only_agreeing_layout(_lettered_layouts(count, shape, capitals), named)
    if shape is not None:
        return _numbered_layout(shape, False, changes)
    pairs = (tuple(map(sizes.get, names.split())) for names in _SIZE_NAMES)
    stated = [(rows, cols) for rows, cols in pairs if type(rows) is int and type(cols) is int]
    side = math.isqrt(count)
    if side * side == count and all(shape == (side, side) for shape in stated):
        return _numbered_layout((side, side), True, changes)._replace(is_guess=not stated)
    return None


def _indexes(shape: Shape) -> tuple[tuple[int, ...], ...]:
    rows, cols = shape
    return tuple(tuple(range(row * cols, (row + 1) * cols)) for row in range(rows))


def _numbered_layout(shape: Shape, flat: bool, changes: list[Change]) -> Layout:
    """Labels the stored order with the numbers that the moves use, or not at all if none fit.

    If the cells are `flat`, a cell's number is the sum of its row's label and its column's.
    """
    rows, cols = shape

    def names_a_change(change: Change, first: int) -> bool:
        numbers = [int(digits) - first for digits in re.findall("[0-9]{1,4}", change.move_name)]
        if flat:
            return bool(numbers) and change.indexes.issuperset(numbers)
        places = [divmod(index, cols) for index in change.indexes]
        pairs = list(zip(numbers[::2], numbers[1::2], strict=False))
        if len(numbers) == 1:  # Take it for the column that a piece is dropped in.
            return any(col == numbers[0] for _, col in places)
        return bool(pairs) and set(pairs) <= set(places)

    for first in (0, 1):
        agreeing = sum(names_a_change(change, first) for change in changes)
        if agreeing >= _MIN_AGREEMENT * len(changes):
            return Layout(
                _indexes(shape),
                tuple(f"+{col}" if flat else str(first + col) for col in range(cols)),
                tuple(str(first + row * (cols if flat else 1)) for row in range(rows)),
            )
    return Layout(_indexes(shape), (), ())


def _lettered_layouts(count: int, shape: Shape | None, capitals: bool) -> Iterator[Layout]:
    """Every way to name the cells with a letter for the column and a number for the row."""
    sides = range(MIN_SIDE, count // MIN_SIDE + 1)
    for stored in [shape] if shape else [(n, count // n) for n in sides if count % n == 0]:
        by_rows = _indexes(stored)
        by_columns = tuple(zip(*by_rows, strict=True))[::-1]  # Columns are stored bottom first.
        for indexes, alphabet, first, direction in itertools.product(
            (by_rows, by_columns), _ALPHABETS, (1, 0), (1, -1)
        ):
            letters = (alphabet.upper() if capitals else alphabet)[: len(indexes[0])]
            numbers = range(first, first + len(indexes))[::direction]
            if len(letters) == len(indexes[0]):
                yield Layout(indexes, tuple(letters), tuple(map(str, numbers)))


def _only_agreeing_layout(
    layouts: Iterator[Layout], named: list[tuple[list[str], frozenset[int]]]
) -> Layout | None:
    """The layout in which moves change the squares that they name, if there is just one."""

    def agreement(layout: Layout) -> float:
        index = {
            letter.lower() + number: layout.indexes[row][col]
            for row, number in enumerate(layout.row_labels)
            for col, letter in enumerate(layout.column_labels)
        }
        pairs = [({index.get(name.lower()) for name in names}, changed) for names, changed in named]
        if any(None in meant for meant, _ in pairs):
            return 0
        return sum(meant <= changed for meant, changed in pairs) / len(named)

    passing = {layout for layout in layouts if agreement(layout) >= _MIN_AGREEMENT}
    return passing.pop() if len(passing) == 1 else None
