"""How one board is written: its marks, what stands between them, and its width."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from boardgames_connect4.pasted.lines import Line
from boardgames_connect4.pasted.marks import (
    BLANK,
    DASHES,
    EMPTY,
    FEWEST,
    KNOWN,
    PAIRS,
    PLAYER_OF,
    described,
)

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Style:
    empty: str | None
    """None if no row shows an empty cell."""
    discs: str
    """Player 1's and player 2's. Empty if no row shows a disc."""
    delimiter: str
    width: int
    spaced: bool
    margins: tuple[int, int] | None
    """How many blank fields on each side are no cells. None if no cell is blank."""

    @classmethod
    def of(cls, lines: Sequence[Line], cols: int) -> Self | None:
        """Going by the lines that are most like rows. `cols` settles what a blank edge is."""
        rows = [line for line in lines if not line.is_ornament and _is_like_a_row(line)]
        sure = [len(line.cells) for line in rows if _is_all_cells(line)]
        if len(sure) >= FEWEST:  # a narrower table beside the board must not outvote it
            fewest = _commonest(sure) - 1
            rows = [line for line in rows if _is_all_cells(line) or len(line.cells) >= fewest]
        if all(map(_is_lone_first, rows)):
            rows += [line for line in lines if line.cells and set(line.cells) <= DASHES | {BLANK}]
        if not rows:
            return None
        delimiter = _commonest(line.delimiter for line in rows)
        rows = [line for line in rows if line.delimiter == delimiter]
        width = _commonest(len(line.marks) for line in [*filter(_has_marks, rows)] or rows)
        rows = [line for line in rows if delimiter or len(line.marks) == width]
        marks = Counter(mark for line in rows for mark in line.marks)
        if rows[-1].marks in (["1"], ["2"]) and sum(marks[disc] for disc in PLAYER_OF) > 1:
            marks.subtract(rows[-1].marks)  # it may be the turn line
        empty = next((mark for mark, _ in marks.most_common() if mark in EMPTY), None)
        discs = max(["", *PAIRS], key=lambda pair: sum(marks[disc] for disc in pair))
        spaced = any(len(line.words) > 1 for line in rows)
        if empty is not None or not delimiter or _is_full(rows, cols):
            return cls(empty, discs, delimiter, width, spaced, None)
        fields = _commonest(len(line.cells) for line in rows)
        margins = _frame(rows, fields, cols) if delimiter == "|" else (0, 0)
        width = fields - sum(margins)
        blank = any(len(line.marks) < width for line in rows if not _is_lone_first(line))
        empty = BLANK if blank or all(map(_is_lone_first, rows)) else None
        return cls(empty, discs, delimiter, width, spaced, margins)

    def cells(self, line: Line) -> list[str]:
        if self.margins is None or not line.delimiter:
            return line.marks
        left, right = self.margins if line.delimiter == self.delimiter else (0, 0)
        inside = line.cells[left : len(line.cells) - right]
        return inside if sum(map(bool, inside)) == len(line.marks) else line.cells

    def owns(self, mark: str) -> bool:
        """Whether the mark is one of this board's, or could be."""
        empties = EMPTY - DASHES if self.empty is None else {self.empty}
        return mark in empties or mark in (tuple(self.discs) or PLAYER_OF)

    def digits(self, rows: Sequence[Line], cols: int) -> list[str]:
        """The rows in 0, 1 and 2. One board has one mark for each, and rows of one length."""
        table = [self.cells(row) or [BLANK] * self.width for row in rows]
        empties = (cell for cells in table for cell in cells if cell in EMPTY | {BLANK})
        empty = next(empties, "0") if self.empty is None else self.empty
        digit_of = {empty: "0"} | dict(zip(self.discs, "12", strict=False))
        for row, cells in zip(rows, table, strict=True):
            if self.margins is None:
                self._check_no_blank(row, rows[-1], cols)
            for col, cell in enumerate(cells, 1):
                if cell not in digit_of and not (cell in PLAYER_OF and not self.discs):
                    raise row.refusal(f"column {col} {self._fault(cell, empty)}")
            if len(cells) != self.width or not set(cells) <= set(digit_of):
                raise row.refusal(
                    f"ragged row: its length is {len(cells)}, and others' {self.width}"
                )
        return ["".join(digit_of[cell] for cell in cells) for cells in table]

    def _check_no_blank(self, row: Line, bottom: Line, cols: int) -> None:
        """Blank fields may be a margin that all rows share, or come of doubled bars."""
        filled = [at for at, cell in enumerate(row.cells) if cell]
        if not (filled and row.delimiter):
            return
        step = 2 if row.delimiter in "|\t" and filled[1:2] == [filled[0] + 2] else 1
        gaps = (col for col, at in enumerate(filled, 1) if at != filled[0] + (col - 1) * step)
        col = next(gaps, 0)
        if not col and row.delimiter == bottom.delimiter != "|":
            margin = next((at for at, cell in enumerate(bottom.cells) if cell), filled[0])
            if filled[0] > margin or (filled[0] < margin and len(filled) == self.width):
                col = 1
            elif len(row.cells) == cols > self.width == len(filled):
                col = row.cells.index(BLANK) + 1
        if col:
            raise row.refusal(f"column {col} {self._fault(BLANK, self.empty or '0')}")

    def _fault(self, cell: str, empty: str) -> str:
        holds = f"holds {described(cell)}" if cell else "is blank"
        if cell in EMPTY or cell == BLANK:
            return f"{holds}, but the board's other empty cells are {described(empty)}"
        if cell in PLAYER_OF and self.discs:
            return f"{holds}, but the board's discs are {' and '.join(self.discs)}"
        return (
            f"{holds}, but a cell is 0, 1 or 2; or . - _ or ⚪ with X and O, R and Y, or 🔴 and 🟡"
        )


def _commonest(items: Iterable[_Item]) -> _Item:
    return Counter(items).most_common(1)[0][0]


def _has_marks(line: Line) -> bool:
    return len(line.marks) > 1


def _is_all_cells(line: Line) -> bool:
    return len(line.cells) > 1 and set(line.cells) <= KNOWN


def _is_like_a_row(line: Line) -> bool:
    """Rows of unknown marks count too, so that a refusal can name the mark."""
    return _is_all_cells(line) or (len(line.marks) >= FEWEST and len(set(line.marks)) <= 3)


def _is_lone_first(line: Line) -> bool:
    """How a spreadsheet saves the turn line."""
    return len(line.marks) == 1 and line.marks == line.cells[:1]


def _is_full(rows: Sequence[Line], cols: int) -> bool:
    """With `cols` discs in every row, a blank field beside them is a margin."""
    counts = [len(line.marks) for line in rows]
    counts = counts[:-1] if counts[-1] == 1 else counts
    return len(counts) >= FEWEST and set(counts) == {cols}


def _frame(rows: Sequence[Line], fields: int, cols: int) -> tuple[int, int]:
    """Which of the outer bars are a frame. Beyond any other bar stands a cell."""
    open_left = not _commonest(line.text.startswith("|") for line in rows)
    open_right = not _commonest(line.text.endswith("|") for line in rows)
    used_left = any(line.cells[0] for line in rows)
    used = used_left or any(line.cells[-1] for line in rows)
    if open_left and (used + open_right + (fields == cols)) >= 2:
        return 0, 0
    if fields - 1 == cols and open_left != open_right and (used_left or open_right):
        return int(open_right), int(open_left)
    return 1, 1
