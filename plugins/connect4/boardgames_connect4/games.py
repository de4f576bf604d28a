"""The `Game` classes of Connect Four and Max-Connect4: options, notation and looks."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

from boardgames import (
    Bitboard,
    BoardView,
    Cell,
    Game,
    IllegalMoveError,
    InputError,
    InvalidMoveError,
    Piece,
    Square,
    option,
)
from boardgames_connect4.board_file import (
    discs_from_rows,
    player_by_count,
    player_to_move,
    rows_from_discs,
)
from boardgames_connect4.evaluators.formulas import Prospects, Threats
from boardgames_connect4.evaluators.learned import Learned, LearnedWithLead
from boardgames_connect4.grid import Grid, each_cell
from boardgames_connect4.moves import cell_of, move_to
from boardgames_connect4.states import Connect4State, DiscState, MaxConnect4State, discs_of

_State = TypeVar("_State", bound=DiscState)

_RANGES = {"rows": (4, 20), "cols": (4, 30), "connect": (3, 8)}


@dataclass(frozen=True)
class DiscGame(Game[_State, int]):
    rows: int = option(6, "Rows, from 4 to 20.")
    cols: int = option(7, "Columns, from 4 to 30.")
    connect: int = option(4, "Discs in a line, from 3 to 8.")

    player_names = ("Red", "Yellow")

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"{name} must be from {low} to {high}, not {getattr(self, name)}")
        if self.connect > max(self.rows, self.cols):
            raise InputError(
                f"a line of {self.connect} does not fit {self.rows} rows and {self.cols} columns"
            )

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.rows, self.cols, self.connect)

    @property
    def bitboard_bits(self) -> int:
        return self.grid.bits

    @abstractmethod
    def position(self, discs: tuple[Bitboard, Bitboard], player: int) -> _State:
        """The state with each player's discs and `player` to move."""

    def start(self) -> _State:
        return self.position((0, 0), 0)

    def format_move(self, state: _State, move: int) -> str:
        return str(cell_of(move) // self.grid.height + 1)

    def parse_move(self, state: _State, text: str) -> int:
        text = text.strip()
        if not (text.isdecimal() and len(text) < 10):
            raise InvalidMoveError(f"{text[:20]!r} is not a column number from 1 to {self.cols}")
        col = int(text)
        if not 1 <= col <= self.cols:
            raise IllegalMoveError(f"there is no column {col}; choose from 1 to {self.cols}")
        landing = self.grid.landing(state.filled) & self.grid.column(col - 1)
        if not landing:
            raise IllegalMoveError(f"column {col} is full")
        return move_to(landing)

    def split_moves(self, text: str) -> list[str]:
        words = super().split_moves(text)
        if self.cols <= 9 and len(words) == 1 and words[0].isdecimal():
            return list(words[0])
        # In a list with separators, `12` might be one column or two, so it is never split.
        for word in words:
            if word.isdecimal() and len(word.lstrip("0")) > 2:
                raise InvalidMoveError(
                    f"{word[:20]!r} is no column: separate all moves with spaces or commas, "
                    "or, on up to 9 columns, none of them"
                )
        return words

    def digit_rows(self, state: _State) -> list[str]:
        return rows_from_discs(self.grid, discs_of(state, 0), discs_of(state, 1))

    def format_position(self, state: _State) -> str:
        return "".join(self.digit_rows(state)) + str(state.player + 1)

    def parse_position(self, text: str) -> _State:
        digits = "".join(text.split())
        cells = self.grid.cells
        stray = next((char for char in digits if char not in "012"), None)
        if stray is not None:
            raise InputError(f"a position has only the digits 0, 1 and 2, not {stray!r}")
        if len(digits) not in (cells, cells + 1):
            raise InputError(
                f"a position on {self.rows} rows and {self.cols} columns has {cells} digits, "
                f"and may add one for the player to move; this one has {len(digits)}"
            )
        if digits[cells:] == "0":
            raise InputError("the player to move must be 1 or 2, not 0")
        rows = [digits[start : start + self.cols] for start in range(0, cells, self.cols)]
        discs = discs_from_rows(self.grid, rows)
        player = int(digits[cells]) - 1 if digits[cells:] else player_by_count(*discs)
        return self.position(discs, player)

    def parse_board(self, text: str) -> tuple[Self, _State]:
        from boardgames_connect4.pasted.reader import read_pasted  # Most commands read no file.

        rows, stated_player, connect, top = read_pasted(text, self.rows, self.cols)
        try:
            game = replace(self, rows=len(rows), cols=len(rows[0]), connect=connect or self.connect)
        except InputError as error:
            raise top.error(
                f"wrong number of cells: the board is {len(rows)}×{len(rows[0])}, but {error}"
            ) from None
        discs = discs_from_rows(game.grid, rows)
        return game, game.position(discs, player_to_move(stated_player, discs))

    def recognise(self, text: str) -> str | None:
        """A board shows its game only if it can be read, since any table has rows of marks."""
        try:
            _, state = self.parse_board(text)
        except InputError:
            return None
        return "a Connect Four board" if state.filled else None

    def view(self, state: _State) -> BoardView:
        lines = self.grid.cells_in_lines(discs_of(state, 0))
        lines |= self.grid.cells_in_lines(discs_of(state, 1))
        return BoardView(
            cells=tuple(
                tuple(Cell(state.owner(row, col)) for col in range(self.cols))
                for row in range(self.rows)
            ),
            column_labels=tuple(str(col + 1) for col in range(self.cols)),
            winning=frozenset(map(self._square, each_cell(lines))),
            gravity=True,
        )

    def move_path(self, state: _State, move: int) -> tuple[Square, ...]:
        return (self._square(cell_of(move)),)

    def set_up(self, pieces: Mapping[Square, Piece], player: int) -> _State:
        digits = [["0"] * self.cols for _ in range(self.rows)]
        for (row, col), piece in pieces.items():
            digits[row][col] = str(piece.owner + 1)
        return self.position(discs_from_rows(self.grid, list(map("".join, digits))), player)

    def _square(self, cell: int) -> Square:
        col, row = divmod(cell, self.grid.height)
        return self.rows - 1 - row, col


class Connect4(DiscGame[Connect4State]):
    """Drop discs; the first line of four wins."""

    name = "connect4"
    rules_version = (1, "b0f1c01baca72c73e05e08eb67cea12c")

    def position(self, discs: tuple[Bitboard, Bitboard], player: int) -> Connect4State:
        mine, theirs = discs[player], discs[1 - player]
        if self.grid.count_lines(mine):
            side = f"{self.player_names[player]}, player {player + 1},"
            raise InputError(f"{side} is to move, but already has a line")
        threats = self.grid.completions(mine), self.grid.completions(theirs)
        lost = self.grid.count_lines(theirs) > 0
        return Connect4State(self, mine, mine | theirs, *threats, player, lost)

    def book(self) -> Path | None:
        return Path(__file__).with_name("book-6x7.json") if self == Connect4() else None

    def evaluator(self) -> Learned[Connect4State] | Threats:
        return Learned(self) if self in (Connect4(), Connect4(rows=8, cols=7)) else Threats()

    def plies_to_end(self, state: Connect4State, score: int) -> int:
        if score == 0:
            return state.empty_cells()
        plies = state.empty_cells() + 2 - 2 * abs(score)
        return plies - (plies + (score > 0)) % 2  # The mover's discs fall on the odd plies.


class MaxConnect4(DiscGame[MaxConnect4State]):
    """Fill the board; every line of four is a point."""

    name = "maxconnect4"
    rules_version = (1, "7da60aca75b4b53f9ef400e760a79d1a")

    def position(self, discs: tuple[Bitboard, Bitboard], player: int) -> MaxConnect4State:
        return MaxConnect4State(self, discs[player], discs[0] | discs[1], player)

    def evaluator(self) -> LearnedWithLead | Prospects:
        return LearnedWithLead(self) if self == MaxConnect4() else Prospects()

    def tally(self, state: MaxConnect4State) -> tuple[int, int]:
        return self.grid.count_lines(discs_of(state, 0)), self.grid.count_lines(discs_of(state, 1))
