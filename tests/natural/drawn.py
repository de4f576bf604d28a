"""Boards that are no square grid, for games whose rules are in `games`.

boardgames --plugin tests/natural/drawn.py play morris
"""

from dataclasses import replace

from games import hex as plain_hex
from games import morris

from boardgames import BoardView, Cell


class Hex(plain_hex.Hex):
    """Join your two sides."""

    def view(self, state):
        return replace(super().view(state), hexagonal=True, edges=(0, 1, 0, 1))


class Morris(morris.Morris):
    """Make mills to take men."""

    def view(self, state):
        owners = {morris.square(point): owner for point, owner in enumerate(state.board)}
        mills = [[morris.INDEX[name] for name in mill] for mill in morris.MILLS]
        return BoardView(
            cells=tuple(tuple(Cell(owners.get((r, c))) for c in range(7)) for r in range(7)),
            column_labels=tuple("abcdefg"),
            row_labels=tuple("7654321"),
            lines=tuple(tuple(map(morris.square, mill)) for mill in mills),
            in_hand=state.hand,
        )
