"""Othello: passes, bitboards that use all 64 bits, and a size option.

The plugin also offers an evaluator for another plugin's game, and a searcher for every game.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from boardgames import (
    Bitboard,
    BoardView,
    Cell,
    Evaluator,
    Game,
    InputError,
    Limits,
    Searcher,
    SearchResult,
    Square,
    State,
    hookimpl,
    option,
    successor,
)

PASS = -1
"""Any other move is the number of a square: `row * size + column`, from the top left."""


def shift(discs: Bitboard, step: int) -> Bitboard:
    return discs << step if step > 0 else discs >> -step


class Board(NamedTuple):
    game: "Othello"
    mine: Bitboard
    """The discs of the player to move."""
    theirs: Bitboard
    player: int

    def targets(self, own: Bitboard, other: Bitboard) -> Bitboard:
        """The empty squares that close a line of `other` discs."""
        ends = 0
        for step, inner in self.game.directions:
            line = shift(own, step) & other & inner
            for _ in range(self.game.size - 3):
                line |= shift(line, step) & other & inner
            ends |= shift(line, step)
        return ends & self.game.squares & ~(own | other)

    def moves(self) -> Iterator[int]:
        targets = self.targets(self.mine, self.theirs)
        if not targets:
            yield PASS
        while targets:
            yield (targets & -targets).bit_length() - 1
            targets &= targets - 1

    def play(self, move: int) -> "Board":
        if move == PASS:
            return Board(self.game, self.theirs, self.mine, 1 - self.player)
        disc = 1 << move
        flipped = 0
        for step, inner in self.game.directions:
            line = 0
            square = shift(disc, step)
            while square & self.theirs & inner:
                line |= square
                square = shift(square, step)
            if square & self.mine:
                flipped |= line
        return Board(self.game, self.theirs ^ flipped, self.mine | flipped | disc, 1 - self.player)

    def outcome(self) -> int | None:
        if self.targets(self.mine, self.theirs) or self.targets(self.theirs, self.mine):
            return None
        return self.discs(0).bit_count() - self.discs(1).bit_count()

    def discs(self, player: int) -> Bitboard:
        return self.mine if player == self.player else self.theirs

    def priority(self, move: int) -> int:
        """Move ordering: corners are searched first."""
        return 1 if move != PASS and self.game.corners >> move & 1 else 0


class Corners(Evaluator[Board]):
    """Corners and mobility."""

    def evaluate(self, state: Board, player: int) -> float:
        own, other = state.discs(player), state.discs(1 - player)
        corners = (own & state.game.corners).bit_count() - (other & state.game.corners).bit_count()
        moves = state.targets(own, other).bit_count() - state.targets(other, own).bit_count()
        return 10 * corners + moves


@dataclass(frozen=True)
class Othello(Game[Board, int]):
    """Outflank discs to turn them; most discs at the end wins."""

    size: int = option(8, "Squares along a side: 4, 6, 8 or 10.")

    name = "othello"
    player_names = ("Black", "White")

    def __post_init__(self) -> None:
        if self.size not in (4, 6, 8, 10):
            raise InputError(f"size must be 4, 6, 8 or 10, not {self.size}")

    @property
    def bitboard_bits(self) -> int:
        return self.size * self.size

    @cached_property
    def squares(self) -> Bitboard:
        return (1 << self.size * self.size) - 1

    @cached_property
    def corners(self) -> Bitboard:
        ends = (0, self.size - 1)
        return sum(self.bit(row, col) for row in ends for col in ends)

    @cached_property
    def directions(self) -> tuple[tuple[int, Bitboard], ...]:
        """Each step, with the squares that a line may cross without wrapping round the side."""
        size = self.size
        inner = sum(self.bit(row, col) for row in range(size) for col in range(1, size - 1))
        forward = ((1, inner), (size - 1, inner), (size, self.squares), (size + 1, inner))
        return forward + tuple((-step, squares) for step, squares in forward)

    def bit(self, row: int, col: int) -> Bitboard:
        return 1 << row * self.size + col

    def start(self) -> Board:
        low, high = self.size // 2 - 1, self.size // 2
        black = self.bit(low, high) | self.bit(high, low)
        white = self.bit(low, low) | self.bit(high, high)
        return Board(self, black, white, 0)

    def evaluator(self) -> Corners:
        return Corners()

    def format_move(self, state: Board, move: int) -> str:
        row, col = divmod(move, self.size)
        return "pass" if move == PASS else f"{'abcdefghij'[col]}{row + 1}"

    def format_position(self, state: Board) -> str:
        """X, O or - for each square, then X or O for the player to move."""
        marks = {0: "X", 1: "O", None: "-"}
        cells = [cell for row in self.view(state).cells for cell in row]
        return "".join(marks[cell.owner] for cell in cells) + marks[state.player]

    def parse_position(self, text: str) -> Board:
        marks = "".join(text.upper().split())
        if len(marks) != self.size**2 + 1 or set(marks) - set("XO-") or marks[-1] == "-":
            raise InputError(f"a position is {self.size**2} of X, O and -, then X or O to move")
        player = "XO".index(marks[-1])
        discs = [sum(1 << n for n, mark in enumerate(marks[:-1]) if mark == side) for side in "XO"]
        return Board(self, discs[player], discs[1 - player], player)

    def view(self, state: Board) -> BoardView:
        def cell(square: Bitboard) -> Cell:
            return Cell(next((player for player in (0, 1) if state.discs(player) & square), None))

        lines = range(self.size)
        return BoardView(
            cells=tuple(tuple(cell(self.bit(row, col)) for col in lines) for row in lines),
            column_labels=tuple("abcdefghij"[: self.size]),
            row_labels=tuple(str(row + 1) for row in lines),
        )

    def move_path(self, state: Board, move: int) -> tuple[Square, ...]:
        return () if move == PASS else (divmod(move, self.size),)

    def tally(self, state: Board) -> tuple[int, int]:
        return state.discs(0).bit_count(), state.discs(1).bit_count()


class Mobility(Evaluator[State[Any]]):
    """The number of moves that the mover has."""

    name = "mobility"

    def evaluate(self, state: State[Any], player: int) -> float:
        count = len(list(state.moves()))
        return count if player == state.player else -count


class Greedy(Searcher[Any, Any]):
    """Plays the move that looks best at once."""

    name = "greedy"

    def search(self, state: State[Any], limits: Limits, **unused: Any) -> SearchResult[Any]:
        def merit(after: State[Any]) -> tuple[int, float]:
            outcome = after.outcome()
            if outcome is None:
                return 0, self.evaluator.evaluate(after, state.player)
            score = outcome if state.player == 0 else -outcome
            return score, score

        if state.outcome() is not None:
            return SearchResult(pv=(), value=merit(state)[1], decided=True, proven=True)
        merits = {move: merit(successor(state, move)) for move in state.moves()}
        best = max(merits, key=lambda move: merits[move])
        return SearchResult(pv=(best,), value=merits[best][1], depth=1, nodes=len(merits))


@hookimpl
def boardgames_evaluators(game: type[Game[Any, Any]]) -> list[type[Evaluator[Any]]]:
    return [Mobility] if game.name in ("checkers", "minicheckers") else []


@hookimpl
def boardgames_searchers() -> list[type[Searcher[Any, Any]]]:
    return [Greedy]
