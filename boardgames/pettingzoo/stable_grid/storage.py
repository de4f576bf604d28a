"""The ways in which a state's fields may hold a grid: as rows, flat, or as two sets of squares."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from boardgames.inspection.protocols import StateLike
from boardgames.inspection.structure import named_fields

Shape = tuple[int, int]
"""The numbers of rows and of columns."""

MIN_SIDE = 3
"""Two rows are more often one for each player, and two columns a list of coordinates."""
_MAX_SIDE = 40


class Ply(NamedTuple):
    before: StateLike
    move_name: str
    after: StateLike


class Change(NamedTuple):
    """What one move did to the stored cells. `indexes` are those of the cells that changed."""

    player: int
    move_name: str
    before: tuple[object, ...]
    after: tuple[object, ...]
    indexes: frozenset[int]


class Storage(NamedTuple):
    names: tuple[str, ...]
    """The fields that hold the grid."""
    read: Callable[[StateLike], tuple[object, ...] | None]
    """Gives a state's cells, row by row, or None if the state does not fit."""
    shape: Shape | None
    """This is None for a flat sequence, which does not show where its rows end."""


def fields_of(state: StateLike) -> dict[str, Any]:
    return named_fields(state) or {}


def sequence_storages(start: StateLike) -> Iterator[Storage]:
    """Yields each field that is a sequence of rows, or long enough to be cut into rows."""
    for name, value in fields_of(start).items():
        if shape := _shape_of(value):
            yield Storage((name,), partial(_read_rows, name, shape), shape)
        elif _is_sequence(value) and MIN_SIDE**2 <= len(value) <= _MAX_SIDE**2:
            yield Storage((name,), partial(_read_flat, name, len(value)), None)


def set_fields(state: StateLike) -> list[tuple[str, frozenset[Any]]]:
    """Each frozenset in a field, or in a tuple in a field, with the field's name."""
    return [
        (name, part)
        for name, value in fields_of(state).items()
        for part in (value if type(value) is tuple else (value,))
        if isinstance(part, frozenset)
    ]


def set_storage(plies: list[Ply]) -> Storage | None:
    """Reads two sets of (row, column). A cell is 0 or 1 for the player who has it, or None."""
    states = [state for ply in plies for state in (ply.before, ply.after)]
    used = {square for state in states for _, squares in set_fields(state) for square in squares}
    if not used or not all(map(_is_square, used)):
        return None
    rows, cols = (max(along) + 1 for along in zip(*used, strict=True))
    if not MIN_SIDE <= min(rows, cols) <= max(rows, cols) <= _MAX_SIDE:
        return None
    grid = list(itertools.product(range(rows), range(cols)))
    # Sets that mean "mine" and "theirs" change places at each move. Count how often the squares
    # of the first set are found in each set afterwards.
    stayed, swapped = (
        sum(len(set_fields(ply.before)[0][1] & set_fields(ply.after)[index][1]) for ply in plies)
        for index in (0, 1)
    )

    def read(state: StateLike) -> tuple[int | None, ...] | None:
        first, second = (squares for _, squares in set_fields(state))
        if swapped > stayed and state.player == 1:
            first, second = second, first
        if first & second or not (first | second) <= set(grid):
            return None
        return tuple(0 if square in first else 1 if square in second else None for square in grid)

    return Storage(tuple(name for name, _ in set_fields(states[0])), read, (rows, cols))


def _read_rows(name: str, shape: Shape, state: StateLike) -> tuple[object, ...] | None:
    rows = fields_of(state)[name]
    return tuple(itertools.chain(*rows)) if _shape_of(rows) == shape else None


def _read_flat(name: str, length: int, state: StateLike) -> tuple[object, ...] | None:
    cells = fields_of(state)[name]
    return tuple(cells) if _is_sequence(cells) and len(cells) == length else None


def _is_sequence(value: object) -> bool:
    return isinstance(value, str | bytes) or type(value) is tuple


def _shape_of(value: object) -> Shape | None:
    if type(value) is not tuple or not all(map(_is_sequence, value)):
        return None
    widths = set(map(len, value))
    sides = len(value), *widths
    fits = len(widths) == 1 and MIN_SIDE <= min(sides) <= max(sides) <= _MAX_SIDE
    return (len(value), widths.pop()) if fits else None


def _is_square(value: object) -> bool:
    if not isinstance(value, tuple) or len(value) != 2:
        return False
    return all(type(coordinate) is int and coordinate >= 0 for coordinate in value)
