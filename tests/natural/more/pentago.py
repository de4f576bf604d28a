"""Pentago: place a marble, then twist a quadrant. Five in a row wins."""

from typing import NamedTuple

from boardgames import Evaluator, Game

MARKS = "XO"
CORNERS = {"nw": 0, "ne": 3, "sw": 18, "se": 21}


def lines(board: str) -> str:
    """Every row, column and long diagonal, with bars between them."""
    rows = [board[i : i + 6] for i in range(0, 36, 6)]
    columns = [board[i::6] for i in range(6)]
    falling = [board[::7], board[1:30:7], board[6::7]]
    rising = [board[5:31:5], board[4:25:5], board[11:32:5]]
    return "|".join(rows + columns + falling + rising)


def twist(board: str, quadrant: str, clockwise: bool) -> str:
    corner = CORNERS[quadrant]
    starts = range(corner, corner + 18, 6)
    block = "".join(board[i : i + 3] for i in starts)
    turned = block[6::-3] + block[7::-3] + block[8::-3]
    if not clockwise:
        turned = turned[::-1]
    for n, i in enumerate(starts):
        board = board[:i] + turned[3 * n : 3 * n + 3] + board[i + 3 :]
    return board


class Position(NamedTuple):
    board: str = "." * 36

    @property
    def player(self) -> int:
        return self.board.count("X") - self.board.count("O")

    def moves(self) -> list[str]:
        """Such as `c4ne+`: the square, the quadrant, and plus for clockwise."""
        squares = [f"{'abcdef'[i % 6]}{i // 6 + 1}" for i, ch in enumerate(self.board) if ch == "."]
        return [square + name + way for square in squares for name in CORNERS for way in "+-"]

    def play(self, move: str) -> "Position":
        i = ord(move[0]) - ord("a") + 6 * (int(move[1]) - 1)
        mark = MARKS[self.player]
        board = self.board[:i] + mark + self.board[i + 1 :]
        if mark * 5 in lines(board):  # a five made by placing wins before the twist
            return Position(board)
        return Position(twist(board, move[2:4], move.endswith("+")))

    def outcome(self) -> int | None:
        text = lines(self.board)
        x, o = "XXXXX" in text, "OOOOO" in text
        if x or o or "." not in self.board:
            return x - o
        return None


class Runs(Evaluator[Position]):
    """Counts runs of marbles that have room to grow."""

    def evaluate(self, state: Position, player: int) -> float:
        text = lines(state.board)
        score = 0.0
        for mark in MARKS:
            roomy = [line for line in text.split("|") if "....." in line.replace(mark, ".")]
            worth = sum(line.count(mark) ** 2 / 4 for line in roomy)
            score += worth if MARKS.index(mark) == player else -worth
        return score


class Pentago(Game[Position, str]):
    """Five in a row on a board that twists."""

    name = "pentago"

    def start(self) -> Position:
        return Position()

    def evaluator(self) -> Runs:
        return Runs()
