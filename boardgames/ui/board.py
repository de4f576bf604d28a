"""A whole board as lines of styled text, with its labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from boardgames.core.state import CHANCE
from boardgames.core.view import BoardView, Cell, Square
from boardgames.play.session import Session
from boardgames.ui import palette
from boardgames.ui.cells import Brush, Ground, Mark, draw_cell

Marks = Mapping[Square, Mark]

_Sizes = tuple[tuple[int, int], ...]
_DISC_SIZES: _Sizes = ((13, 6), (11, 5), (9, 4), (7, 3), (6, 2), (4, 2))
_PIT_SIZES = ((11, 5), (7, 3), (6, 3), (5, 3))
_LETTER_SIZES = ((7, 3), (5, 2))
_SMALL_SIZES = ((3, 1), (2, 1))


def merge_marks(*groups: tuple[Mark, Iterable[Square]]) -> Marks:
    marks: dict[Square, Mark] = defaultdict(lambda: Mark.NONE)
    for mark, squares in groups:
        for square in squares:
            marks[square] |= mark
    return dict(marks)


def last_move(session: Session) -> tuple[Square, ...]:
    ply = next((it for it in reversed(session.plies) if it.before.player != CHANCE), None)
    return () if ply is None else session.game.move_path(ply.before, ply.move)


@dataclass(frozen=True)
class BoardPicture:
    """A view with cells, at the size of the brush."""

    view: BoardView
    brush: Brush

    @classmethod
    def fitting(
        cls, view: BoardView, brush: Brush, width: int, height: int | None = None
    ) -> "BoardPicture":
        """The largest picture that fits, or else the smallest. With no height, a line a row."""
        large = _DISC_SIZES if brush.looks.colour and brush.looks.unicode else _LETTER_SIZES
        text = max((cell_len(cell.text) for row in view.cells for cell in row), default=0)
        if text and large is _DISC_SIZES:
            large = _PIT_SIZES
        for across, down in (*(large if height else ()), *_SMALL_SIZES):
            across = max(across, text + min(across - 1, 2))
            picture = cls(view, brush._replace(width=across, height=down))
            if picture.width <= width and picture.height <= (height or picture.height):
                break
        return picture

    @cached_property
    def columns(self) -> int:
        return max(map(len, self.view.cells))

    @cached_property
    def left(self) -> int:
        """How far the row labels push the squares to the right."""
        return max((cell_len(label) + 1 for label in self.view.row_labels), default=0)

    @property
    def top(self) -> int:
        """Room for a piece to wait over its column."""
        return int(self.view.gravity and self.brush.height > 1)

    @property
    def width(self) -> int:
        return self.left + self.columns * self.brush.width

    @property
    def height(self) -> int:
        return self.top + len(self.view.cells) * self.brush.height + len(self._label_rows)

    def corner(self, square: Square) -> tuple[int, int]:
        """The x and y of a square's top left character."""
        return self.left + square[1] * self.brush.width, self.top + square[0] * self.brush.height

    def square_at(self, x: int, y: int) -> Square | None:
        row, col = (y - self.top) // self.brush.height, (x - self.left) // self.brush.width
        if self.view.gravity:
            row = min(max(row, 0), len(self.view.cells) - 1)
        inside = 0 <= row < len(self.view.cells) and 0 <= col < self.columns
        return (row, col) if inside else None

    def lines(self, marks: Marks, waiting: tuple[int, int] | None = None) -> list[list[Segment]]:
        """`waiting` is a player and the column over which their piece is held."""
        label_style = Style(color=palette.LABEL) if self.brush.looks.colour else Style()
        lines = [self._waiting_line(waiting)] if self.top else []
        for row, cells in enumerate(self.view.cells):
            drawn = [self._draw((row, col), cell, marks) for col, cell in enumerate(cells)]
            name = self.view.row_labels[row] if row < len(self.view.row_labels) else ""
            for y in range(self.brush.height):
                label = f"{name} " if name and y == (self.brush.height - 1) // 2 else ""
                margin = Segment(" " * (self.left - cell_len(label)) + label, label_style)
                lines.append([margin, *(segment for cell in drawn for segment in cell[y])])
        return lines + [[Segment(" " * self.left + row, label_style)] for row in self._label_rows]

    def _draw(self, square: Square, cell: Cell, marks: Marks) -> tuple[tuple[Segment, ...], ...]:
        return draw_cell(cell, self._ground(square, cell), marks.get(square, Mark.NONE), self.brush)

    def _waiting_line(self, waiting: tuple[int, int] | None) -> list[Segment]:
        if waiting is None:
            return []
        player, col = waiting
        colour = self.brush.paints[player].body if self.brush.looks.colour else None
        arrow = "▼" if self.brush.looks.unicode else "v"
        indent = self.corner((0, col))[0] + (self.brush.width - 1) // 2
        return [Segment(" " * indent + arrow, Style(color=colour, bold=True))]

    @cached_property
    def _chequered(self) -> bool:
        cells = [cell for row in self.view.cells for cell in row]
        return any(cell.shaded for cell in cells) and not any(cell.text for cell in cells)

    def _ground(self, square: Square, cell: Cell) -> Ground:
        if self.view.gravity:
            return "frame"
        if cell.shaded:
            return "dark"
        if self._chequered:
            return "light"
        return "other tile" if sum(square) % 2 else "tile"

    @cached_property
    def _label_rows(self) -> list[str]:
        """Labels too long to stand side by side are written downwards."""
        labels, width = self.view.column_labels, self.brush.width
        longest = max(map(cell_len, labels), default=0)
        if longest < width:
            return ["".join(f"{label:^{width}}" for label in labels)] if longest else []
        stacked = [label.rjust(longest) for label in labels]
        return ["".join(f"{label[y]:^{width}}" for label in stacked) for y in range(longest)]
