"""The rules of both games, with the hooks that speed up a search.

The fields and their order are fixed: the opening book and the trained models depend on them.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol, Self, cast

import boardgames
from boardgames import Bitboard
from boardgames_connect4.follow_up import follow_up_bound
from boardgames_connect4.grid import Grid
from boardgames_connect4.margins import live_key, margin_bounds, useful_cells
from boardgames_connect4.moves import cell_of, moves_to
from boardgames_connect4.waiting import waiting_bound
from boardgames_connect4.windows import mover_rows, promising_windows

_WAITING_CELLS = 17
"""With more empty cells than this, `waiting_bound` proves too little to pay for its time."""
_WAITING_BITS = 128
"""On a larger board, `waiting_bound` is slow to compile and few searches get near the end."""


class HasGrid(Protocol):
    @property
    def grid(self) -> Grid: ...


class Connect4State(NamedTuple):
    game: HasGrid
    mine: Bitboard
    """The discs of the player to move."""
    filled: Bitboard
    my_threats: Bitboard
    """The cells, filled or not, that would complete a line for the player to move."""
    their_threats: Bitboard
    player: int
    lost: bool
    """The last move completed a line."""

    @property
    def rows(self) -> int:
        return self.game.grid.rows

    @property
    def cols(self) -> int:
        return self.game.grid.cols

    def owner(self, row: int, column: int) -> int | None:
        """Whose disc is there: 0, 1 or None. Row 0 is the top, and column 0 the left."""
        return owner_at(self, row, column)

    def __str__(self) -> str:
        return str(boardgames.draw(cast(Any, self.game), self))

    def _repr_svg_(self) -> str:
        return boardgames.draw(cast(Any, self.game), self).svg

    def moves(self) -> Iterator[int]:
        return moves_to(self.game.grid.landing(self.filled))

    def play(self, move: int) -> "Connect4State":
        disc = 1 << cell_of(move)
        return Connect4State(
            self.game,
            self.mine ^ self.filled,
            self.filled | disc,
            self.their_threats,
            self.game.grid.completions(self.mine | disc),
            1 - self.player,
            self.my_threats & disc != 0,
        )

    def outcome(self) -> int | None:
        if self.lost:
            score = (self.empty_cells() + 2) // 2  # An earlier win scores more.
            return score if self.player == 1 else -score
        return 0 if self.filled == self.game.grid.board else None

    def empty_cells(self) -> int:
        return self.game.grid.cells - self.filled.bit_count()

    def key(self) -> Bitboard:
        return position_key(self.mine, self.filled, self.player)

    def canonical_key(self) -> Bitboard:
        """The mover's score depends neither on left and right nor on the colour."""
        return min(self.mine + self.filled, self.game.grid.mirror(self.mine + self.filled))

    def priority(self, move: int) -> int:
        """Orders wins first, then blocks, then moves that make threats without wasting one."""
        grid = self.game.grid
        disc = 1 << cell_of(move)
        urgency = 2 * (self.my_threats & disc != 0) + (self.their_threats & disc != 0)
        threats = grid.completions(self.mine | disc) & ~self.filled & ~(self.their_threats << 1)
        my_rows = grid.top_rows if self.empty_cells() % 2 else ~grid.top_rows
        merit = 3 * threats.bit_count() + 2 * (threats & my_rows).bit_count()
        merit -= 8 * (self.my_threats >> 1 & disc != 0)
        return (urgency * 4096 + merit) * 32 + grid.centrality[cell_of(move)]

    def safe_cells(self) -> Bitboard:
        """The moves after which the opponent cannot win at once."""
        landing = self.game.grid.landing(self.filled)
        blocks = landing & self.their_threats
        if blocks:
            landing = 0 if blocks & (blocks - 1) else blocks
        return landing & ~(self.their_threats >> 1)

    def candidates(self) -> Iterator[int]:
        landing = self.game.grid.landing(self.filled)
        return moves_to(landing & self.my_threats or self.safe_cells() or landing)

    def score_bounds(self) -> tuple[int, int]:
        empty = self.empty_cells()
        if self.game.grid.landing(self.filled) & self.my_threats:
            return (empty + 1) // 2, (empty + 1) // 2
        if not self.safe_cells():
            return -(empty // 2), -(empty // 2)
        theirs = self.mine ^ self.filled
        most = follow_up_bound(
            self.game.grid, theirs, self.filled, self.their_threats, (empty - 1) // 2
        )
        if self.game.grid.bits <= _WAITING_BITS and most > 0 and empty <= _WAITING_CELLS:
            most = waiting_bound(self.game.grid, self.mine, self.filled, most)
        return -(max(empty - 2, 0) // 2), most

    def extra_features(self) -> tuple[Bitboard, ...]:
        # The cell above an enemy threat is of no use: the enemy wins on the way there.
        empty = self.game.grid.board ^ self.filled
        my_room, their_room = empty & ~(self.their_threats << 1), empty & ~(self.my_threats << 1)
        live = self.my_threats & my_room, self.their_threats & their_room
        return live + window_features(self, my_room, their_room)

    def equivalents(self) -> tuple["Connect4State"]:
        mirror = self.game.grid.mirror
        return (
            self._replace(
                mine=mirror(self.mine),
                filled=mirror(self.filled),
                my_threats=mirror(self.my_threats),
                their_threats=mirror(self.their_threats),
            ),
        )


class MaxConnect4State(NamedTuple):
    game: HasGrid
    mine: Bitboard
    """The discs of the player to move."""
    filled: Bitboard
    player: int

    @property
    def rows(self) -> int:
        return self.game.grid.rows

    @property
    def cols(self) -> int:
        return self.game.grid.cols

    def owner(self, row: int, column: int) -> int | None:
        """Whose disc is there: 0, 1 or None. Row 0 is the top, and column 0 the left."""
        return owner_at(self, row, column)

    def __str__(self) -> str:
        return str(boardgames.draw(cast(Any, self.game), self))

    def _repr_svg_(self) -> str:
        return boardgames.draw(cast(Any, self.game), self).svg

    def moves(self) -> Iterator[int]:
        return moves_to(self.game.grid.landing(self.filled))

    def play(self, move: int) -> Self:
        return self._replace(
            mine=self.mine ^ self.filled,
            filled=self.filled | 1 << cell_of(move),
            player=1 - self.player,
        )

    def outcome(self) -> int | None:
        grid = self.game.grid
        if self.filled != grid.board:
            return None
        lead = grid.count_lines(self.mine) - grid.count_lines(self.mine ^ self.filled)
        return lead if self.player == 0 else -lead

    def key(self) -> Bitboard:
        return position_key(self.mine, self.filled, self.player)

    def canonical_key(self) -> tuple[Bitboard, int]:
        return live_key(self.game.grid, self.mine, self.filled)

    def candidates(self) -> Iterator[int]:
        return moves_to(useful_cells(self.game.grid, self.mine, self.filled))

    def priority(self, move: int) -> int:
        grid = self.game.grid
        disc = 1 << cell_of(move)
        mine, theirs = grid.completions(self.mine), grid.completions(self.mine ^ self.filled)
        gain = (mine & disc != 0) + (theirs & disc != 0) - ((mine | theirs) >> 1 & disc != 0)
        return gain * (grid.cols + 1) + grid.centrality[cell_of(move)]

    def score_bounds(self) -> tuple[int, int]:
        return margin_bounds(self.game.grid, self.mine, self.filled)

    def extra_features(self) -> tuple[object, ...]:
        grid = self.game.grid
        theirs, empty = self.mine ^ self.filled, grid.board ^ self.filled
        gains = grid.completions(self.mine) & empty, grid.completions(theirs) & empty
        lead = grid.count_lines(self.mine) - grid.count_lines(theirs)
        return gains + window_features(self, empty, empty), lead

    def equivalents(self) -> tuple[Self]:
        mirror = self.game.grid.mirror
        return (self._replace(mine=mirror(self.mine), filled=mirror(self.filled)),)


DiscState = Connect4State | MaxConnect4State


def window_features(
    state: DiscState, my_room: Bitboard, their_room: Bitboard
) -> tuple[Bitboard, ...]:
    """The features that a model would take long to work out from the discs alone."""
    grid, theirs = state.game.grid, state.mine ^ state.filled
    rows = mover_rows(grid, state.filled)
    windows = promising_windows(grid, state.mine, my_room, rows)
    windows += promising_windows(grid, theirs, their_room, grid.board ^ rows)
    return (*windows, grid.landing(state.filled), theirs)


def position_key(mine: Bitboard, filled: Bitboard, player: int) -> Bitboard:
    """The sum encodes each column's height and colours, and the sign says who moves."""
    return mine + filled if player == 0 else ~(mine + filled)


def discs_of(state: DiscState, player: int) -> Bitboard:
    return state.mine if player == state.player else state.mine ^ state.filled


def owner_at(state: DiscState, row: int, column: int) -> int | None:
    grid = state.game.grid
    if not (0 <= row < grid.rows and 0 <= column < grid.cols):
        raise IndexError(
            f"owner({row}, {column}) is off the board: "
            f"rows are 0 to {grid.rows - 1}, and columns 0 to {grid.cols - 1}"
        )
    cell = grid.cell(column, grid.rows - 1 - row)
    if not state.filled >> cell & 1:
        return None
    return state.player if state.mine >> cell & 1 else 1 - state.player
