"""How a game describes its board to the front ends."""

from dataclasses import dataclass
from typing import NamedTuple

Square = tuple[int, int]
"""A row, counted from the top, and a column, both from 0."""


class Cell(NamedTuple):
    """One square. It shows `text` if there is any, and else a piece of `owner`."""

    owner: int | None = None
    text: str = ""
    shaded: bool = False


@dataclass(frozen=True)
class BoardView:
    """A grid of cells, top row first. With no cells, the front ends show only `caption`."""

    cells: tuple[tuple[Cell, ...], ...] = ()
    column_labels: tuple[str, ...] = ()
    row_labels: tuple[str, ...] = ()
    winning: frozenset[Square] = frozenset()
    gravity: bool = False
    """Pieces fall from the top, so pointing anywhere in a column chooses it."""
    caption: str = ""
