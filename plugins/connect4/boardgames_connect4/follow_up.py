"""An upper bound on the mover's score in Connect Four, from the opponent's follow-up strategy.

To follow up is to answer each disc with the cell on top of it (Victor Allis's "claimeven").
Columns with an odd number of empty cells are paired off, and the lowest cell of one is answered
with the lowest of another. With an even number of empty cells, that gets the opponent every other
cell from the top down. With an odd number, the opponent needs a threat on one of the other rows,
and answers on those rows in that column: the mover runs out of moves and must play up to it.
"""

from boardgames import Bitboard
from boardgames_connect4.grid import Grid


def follow_up_bound(
    grid: Grid, theirs: Bitboard, filled: Bitboard, their_threats: Bitboard, otherwise: int
) -> int:
    """The most that the mover can score, or `otherwise` if following up proves nothing."""
    later = grid.board & ~filled & ~grid.landing(filled)
    answers = later & grid.top_rows
    if (grid.cells - filled.bit_count()) % 2:
        threats = their_threats & later & ~grid.top_rows
        if not threats:
            return otherwise
        answers ^= later & grid.column_of[(threats & -threats).bit_length() - 1]

    # The game ends at the first threat that is answered, so nothing above one is ever played.
    wins = their_threats & answers
    unreached = ((grid.board + wins) ^ grid.board | wins) & grid.board
    theirs |= answers
    mine = grid.board & ~theirs & ~unreached
    my_lines = their_lines = 0
    for step in grid.steps:
        starts = grid.line_starts(theirs, step, grid.connect)
        their_lines |= starts
        # A line that lies right on top of one of the opponent's is completed too late.
        my_lines |= grid.line_starts(mine, step, grid.connect) & ~(starts << 1)
    if my_lines:
        return otherwise
    return -((unreached.bit_count() + 1) // 2) if wins else -(their_lines != 0)
