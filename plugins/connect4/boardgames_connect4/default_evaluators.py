"""The evaluators that the AI uses unless told otherwise."""

from boardgames import Bitboard, Evaluator
from boardgames_connect4.grid import Grid
from boardgames_connect4.states import Connect4State, MaxConnect4State


def potential(grid: Grid, own: Bitboard, other: Bitboard) -> int:
    """For each window that the other side has not spoiled, the pairs of own discs and the discs."""
    total = 0
    for step in grid.steps:
        unspoiled = grid.line_starts(grid.board ^ other, step, grid.connect)
        one = two = 0
        for offset in range(grid.connect):
            discs = own >> offset * step & unspoiled
            two |= one & discs
            one |= discs
        total += one.bit_count() + 2 * two.bit_count()
    return total


class Threats(Evaluator[Connect4State]):
    """Open windows, and threats by the parity of their row."""

    def evaluate(self, state: Connect4State, player: int) -> float:
        grid = state.game.grid
        theirs = state.mine ^ state.filled
        empty = grid.board ^ state.filled
        my_rows = grid.odd_rows if state.filled.bit_count() % 2 == 0 else ~grid.odd_rows
        mine, other = state.my_threats & empty, state.their_threats & empty
        value = potential(grid, state.mine, theirs) - potential(grid, theirs, state.mine)
        value += 6 * (mine.bit_count() - other.bit_count())
        value += 18 * ((mine & my_rows).bit_count() - (other & ~my_rows).bit_count())
        return value if player == state.player else -value


class Prospects(Evaluator[MaxConnect4State]):
    """Points, and the windows that may yet become points."""

    def evaluate(self, state: MaxConnect4State, player: int) -> float:
        grid = state.game.grid
        theirs = state.mine ^ state.filled
        empty = grid.board ^ state.filled
        value = potential(grid, state.mine, theirs) - potential(grid, theirs, state.mine)
        value += 16 * (grid.count_lines(state.mine) - grid.count_lines(theirs))
        value += 5 * (grid.completions(state.mine) & empty).bit_count()
        value -= 5 * (grid.completions(theirs) & empty).bit_count()
        return value if player == state.player else -value
