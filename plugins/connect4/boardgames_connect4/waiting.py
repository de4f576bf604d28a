"""An upper bound on the mover's score in Connect Four, when all their lines depend on one column.

Suppose that each window that the mover can still fill needs an empty cell of that column. The
opponent *guards* those cells: never plays right below one, and takes it as soon as the mover does.
The mover's other discs are answered on top where possible, which stops every vertical line. So the
mover gets a guarded cell only when the other columns are full and the opponent has to play below
it. That is a late win at best, and on every second row it is the mover who has to play below.
"""

from boardgames import Bitboard
from boardgames_connect4.grid import Grid


def waiting_bound(grid: Grid, mine: Bitboard, filled: Bitboard, otherwise: int) -> int:
    """The most that the mover can score, or `otherwise` if waiting proves no less."""
    needed = _slanted_window_cells(grid, grid.board ^ filled ^ mine)
    landing = grid.landing(filled)
    # A disc on one of these makes a vertical threat, and blocking that gives away the next cell.
    stack_tops = grid.line_starts(mine, 1, grid.connect - 2) << grid.connect - 2 & landing
    unguardable = needed & (filled | landing | stack_tops << 2 | needed << 1)

    # A column is marked by its spare bit, which the sum sets if the column has an unguardable cell.
    marks = grid.spare_bits & ~(unguardable + grid.board)
    # Every window crosses a column if the outermost cells on both sides are within a line of it.
    marks &= ((needed & -needed) << grid.connect * grid.height) - 1
    too_far_left = needed >> (grid.connect - 1) * grid.height

    most = otherwise
    while marks > too_far_left:
        mark = marks.bit_length() - 1
        marks ^= 1 << mark
        column = grid.column_of[mark]
        mover_is_last = (grid.cells - filled.bit_count()) % 2
        conceded = needed & column & (grid.top_rows if mover_is_last else ~grid.top_rows)
        last_cells = column & -(conceded & -conceded)
        most = min(most, (last_cells.bit_count() + 1) // 2)
    return most


def _slanted_window_cells(grid: Grid, room: Bitboard) -> Bitboard:
    """The cells of the level and diagonal windows that lie within `room`."""
    cells = 0
    for step in grid.steps:
        # Shifting the room out for vertical windows leaves the same steps for all four directions,
        # which can then share vector instructions.
        starts = grid.line_starts(room >> (grid.bits if step == 1 else 0), step, grid.connect)
        cells |= grid.line_cells(starts, step)
    return cells
