"""Which windows are worth having.

A player who always answers in the same column gets every second row, so the empty cells of those
rows are as good as theirs: a window that needs no other is *claimable*.
"""

from boardgames import Bitboard
from boardgames_connect4.grid import Grid


def opener_rows(grid: Grid) -> Bitboard:
    """The cells that fall to whoever opened the game, in the last column to be filled."""
    other_columns = (grid.cols - 1) * grid.rows
    return grid.odd_rows if other_columns % 2 == 0 else grid.board ^ grid.odd_rows


def mover_rows(grid: Grid, filled: Bitboard) -> Bitboard:
    return opener_rows(grid) ^ (grid.board if filled.bit_count() % 2 else 0)


def started_windows(grid: Grid, own: Bitboard, step: int) -> tuple[Bitboard, Bitboard]:
    """The first cells of the windows with at least one of these discs, and with at least two."""
    one = two = 0
    for offset in range(grid.connect):
        discs = own >> offset * step
        two |= one & discs
        one |= discs
    return one, two


def promising(grid: Grid, own: Bitboard, room: Bitboard, rows: Bitboard) -> tuple[Bitboard, ...]:
    """For each slant: the open windows with two discs, and the claimable ones with a disc."""

    def along(step: int) -> tuple[Bitboard, Bitboard]:
        one, two = started_windows(grid, own, step)
        possible = grid.line_starts(own | room, step, grid.connect)
        return possible & two, grid.line_starts(own | room & rows, step, grid.connect) & one

    level, falling, rising = grid.slants
    return along(level) + along(falling) + along(rising)
