"""The board's geometry as bitboards, in the layout that Connect Four solvers usually use.

Cell `column * (rows + 1) + row` is one bit, with row 0 at the bottom. The spare bit above each
column stops lines from wrapping. A *window* is `connect` cells in a line.
"""

from collections.abc import Iterator

from boardgames import Bitboard


class Grid:
    def __init__(self, rows: int, cols: int, connect: int) -> None:
        self.rows = rows
        self.cols = cols
        self.connect = connect
        self.cells = rows * cols
        self.height = rows + 1
        self.bits = self.height * cols
        self.slants = (self.height, self.height - 1, self.height + 1)
        """The shift from a cell to its neighbour in a row, and on each diagonal."""
        self.steps = (1, *self.slants)
        self.bottom = sum(1 << self.cell(col, 0) for col in range(cols))
        self.board = self.bottom * ((1 << rows) - 1)
        self.spare_bits = self.bottom << rows
        self.odd_rows = sum(self.bottom << row for row in range(0, rows, 2))
        """The first, third, fifth... rows from the bottom."""
        self.top_rows = sum(self.bottom << row for row in range(rows - 1, -1, -2))
        """The first, third, fifth... rows from the top."""
        self.column_of = tuple(self.column(cell // self.height) for cell in range(self.bits))
        self.centrality = tuple(
            cols - abs(2 * (cell // self.height) + 1 - cols) for cell in range(self.bits)
        )
        self.mirror_swaps = tuple(self._mirror_swaps())

    def _mirror_swaps(self) -> Iterator[tuple[Bitboard, int]]:
        """To mirror the board, swap its halves, then the halves of each half, and so on.

        For each such swap, this gives the cells of the left halves, and how far they move.
        """
        starts, width = [0], self.cols
        while width > 1:
            half, distance = width // 2, (width + 1) // 2
            left = sum(((1 << half * self.height) - 1) << self.cell(col, 0) for col in starts)
            yield left, distance * self.height
            starts, width = starts + [col + distance for col in starts], half

    def cell(self, col: int, row: int) -> int:
        return col * self.height + row

    def column(self, col: int) -> Bitboard:
        return ((1 << self.rows) - 1) << self.cell(col, 0)

    def landing(self, filled: Bitboard) -> Bitboard:
        """The lowest empty cell of each column."""
        return (filled + self.bottom) & self.board

    def line_starts(self, discs: Bitboard, step: int, length: int) -> Bitboard:
        """The first cell of every run of `length` discs, found by doubling the length covered."""
        starts = discs
        for doubling in range((length - 1).bit_length()):
            covered = 1 << doubling
            starts &= starts >> min(covered, length - covered) * step
        return starts

    def line_cells(self, starts: Bitboard, step: int) -> Bitboard:
        """All cells of the windows that start at `starts`."""
        cells = starts
        for doubling in range((self.connect - 1).bit_length()):
            covered = 1 << doubling
            cells |= cells << min(covered, self.connect - covered) * step & self.board
        return cells

    def count_lines(self, discs: Bitboard) -> int:
        total = 0
        for step in self.steps:
            total += self.line_starts(discs, step, self.connect).bit_count()
        return total

    def cells_in_lines(self, discs: Bitboard) -> Bitboard:
        cells = 0
        for step in self.steps:
            cells |= self.line_cells(self.line_starts(discs, step, self.connect), step)
        return cells

    def completions(self, discs: Bitboard) -> Bitboard:
        """The threats of `discs`: the cells, filled or not, where one more completes a line."""
        threats = 0
        for step in self.steps:
            # In a column only the discs below count. Shifting the others out leaves the same steps
            # for all four directions, which can then share vector instructions.
            after = discs >> (self.bits if step == 1 else 0)
            before = completes = -1
            for offset in range(1, self.connect):
                # A line needs `offset` discs before the cell, or else reaches this far after it.
                before &= discs << offset * step
                completes &= before | after >> (self.connect - offset) * step
            threats |= completes
        return threats & self.board

    def mirror(self, cells: Bitboard) -> Bitboard:
        """The left-right mirror image, spare bits included."""
        for left, distance in self.mirror_swaps:
            differences = (cells >> distance ^ cells) & left
            cells ^= differences | differences << distance
        return cells


def each_cell(cells: Bitboard) -> Iterator[int]:
    while cells:
        yield (cells & -cells).bit_length() - 1
        cells &= cells - 1
