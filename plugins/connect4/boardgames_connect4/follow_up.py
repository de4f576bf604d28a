"""What the player who is not to move can force in Connect Four by only ever answering.

The answer to a disc is the cell on top of it. Columns with an odd number of empty cells are
paired off, and the lowest cell of one is answered with the lowest cell of another. With an even
number of empty cells, that wins the answerer every other cell from the top down.

With an odd number it takes a threat on one of the remaining rows. That column is then answered
on those rows instead; the mover runs out of other moves and has to play up to the threat.
"""

from boardgames import Bitboard
from boardgames_connect4.grid import Grid


def most_against_follow_up(
    grid: Grid, theirs: Bitboard, filled: Bitboard, their_threats: Bitboard, otherwise: int
) -> int:
    """The most that the mover can score, or `otherwise` if answering proves nothing."""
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
    my_lines = grid.line_starts(mine, 1, grid.connect)
    their_lines = 0
    for step in grid.slants:
        starts = grid.line_starts(theirs, step, grid.connect)
        their_lines |= starts
        # A line that lies right on top of one of theirs comes too late.
        my_lines |= grid.line_starts(mine, step, grid.connect) & ~(starts << 1)
    if my_lines:
        return otherwise
    return -((unreached.bit_count() + 1) // 2) if wins else -(their_lines != 0)
