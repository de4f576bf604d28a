from typing import NamedTuple

from boardgames import BoardView, Cell, Game, Square

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Board(NamedTuple):
    cells: tuple[int, ...] = (0,) * 9  # 1 is X, -1 is O
    player: int = 0

    def moves(self) -> list[int]:
        return [square for square, mark in enumerate(self.cells, 1) if mark == 0]

    def play(self, square: int) -> "Board":
        cells = (*self.cells[: square - 1], 1 - 2 * self.player, *self.cells[square:])
        return Board(cells, 1 - self.player)

    def outcome(self) -> int | None:
        for a, b, c in LINES:
            if self.cells[a] == self.cells[b] == self.cells[c] != 0:
                return self.cells[a]
        return None if 0 in self.cells else 0


class TicTacToe(Game[Board, int]):
    """Three in a row wins. Squares are numbered 1 to 9."""

    name = "tictactoe"
    player_names = ("X", "O")

    def start(self) -> Board:
        return Board()

    def view(self, state: Board) -> BoardView:
        cells = [Cell({1: 0, -1: 1}.get(c), f"{n}XO"[c]) for n, c in enumerate(state.cells, 1)]
        return BoardView(tuple(tuple(cells[row : row + 3]) for row in (0, 3, 6)))

    def move_path(self, state: Board, square: int) -> tuple[Square]:
        return (divmod(square - 1, 3),)
