"""How one square looks, at any size and in any terminal."""

import enum
import functools
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from boardgames.core.view import Cell
from boardgames.ui import palette
from boardgames.ui.discs import disc
from boardgames.ui.palette import Paint, blend
from boardgames.ui.terminal import Looks

Ground = Literal["frame", "light", "dark", "tile", "other tile"]
Lines = tuple[tuple[Segment, ...], ...]


class Mark(enum.Flag):
    NONE = 0
    LAST = enum.auto()
    WINNING = enum.auto()
    TARGET = enum.auto()
    SELECTED = enum.auto()
    CURSOR = enum.auto()


class Brush(NamedTuple):
    """What all the squares of a board share."""

    looks: Looks
    paints: tuple[Paint, Paint]
    width: int = 3
    height: int = 1

    @property
    def draws_discs(self) -> bool:
        return self.looks.colour and self.looks.unicode and self.height > 1

    def piece(self, owner: int) -> str:
        if not self.looks.unicode:
            return "XO"[owner]
        return "●◆"[owner] if self.looks.colour else "●○"[owner]


_GROUNDS: dict[Ground, str] = {
    "frame": palette.FRAME,
    "light": palette.LIGHT_SQUARE,
    "dark": palette.DARK_SQUARE,
    "tile": palette.TILES[0],
    "other tile": palette.TILES[1],
}
_BRACKETS = {
    Mark.CURSOR: "[]",
    Mark.SELECTED: "<>",
    Mark.WINNING: "**",
    Mark.LAST: "()",
}
_DISC, _RING, _DOT = 0.86, 0.46, 0.26


@functools.lru_cache(4096)
def draw_cell(cell: Cell, ground: Ground, mark: Mark, brush: Brush) -> Lines:
    behind = _background(ground, mark, cell)
    if brush.draws_discs and not cell.text:
        return _draw_disc(cell, ground, mark, brush, behind)
    symbol, colour = _symbol(cell, ground, mark, brush)
    opening, closing = _brackets(cell, mark, brush)
    if brush.width - cell_len(symbol) < 2:
        opening, closing = "", opening[: max(0, brush.width - cell_len(symbol))]
    blank = plain = Style()
    if brush.looks.colour:
        blank = Style(bgcolor=behind, color=palette.HOLE if Mark.WINNING in mark else palette.TEXT)
        plain = blank + Style(color=colour, bold=True)
    elif Mark.CURSOR in mark:
        plain = Style(reverse=True)
    spare = max(0, brush.width - cell_len(opening + symbol + closing))
    middle = (
        Segment(" " * (spare // 2) + opening, blank),
        Segment(
            symbol if spare else set_cell_size(symbol, min(brush.width, cell_len(symbol))), plain
        ),
        Segment(closing + " " * (spare - spare // 2), blank),
    )
    empty = (Segment(" " * brush.width, blank),)
    return tuple(middle if row == (brush.height - 1) // 2 else empty for row in range(brush.height))


def _background(ground: Ground, mark: Mark, cell: Cell) -> str:
    base = _GROUNDS[ground]
    if Mark.CURSOR in mark:
        return blend(base, palette.CURSOR, 0.45 if ground == "frame" else 0.75)
    if Mark.SELECTED in mark:
        return blend(base, palette.SELECTED, 0.8)
    if Mark.WINNING in mark:
        return blend(base, palette.SELECTED, 0.9)
    if Mark.TARGET in mark and (cell.owner is not None or cell.text):
        return blend(base, palette.TARGET, 0.4)
    if Mark.LAST in mark:
        return blend(base, palette.LAST_ON_WOOD if ground == "dark" else palette.LAST, 0.5)
    return base


def _draw_disc(cell: Cell, ground: Ground, mark: Mark, brush: Brush, behind: str) -> Lines:
    """The first player's pieces are solid, and the second's are rings."""
    circles: dict[float, str] = {}
    if cell.owner is not None:
        paint = brush.paints[cell.owner]
        circles[_DISC] = paint.body
        if cell.owner == 1:
            circles[_RING] = paint.core
    elif ground == "frame":
        circles[_DISC] = palette.HOLE
    dotted = cell.owner is None and Mark.TARGET in mark
    if dotted and brush.height % 2 == 0:
        circles[_DOT] = palette.TARGET
    colours = [behind, *circles.values()]
    lines = [
        [
            Segment(glyph, Style(color=colours[ink], bgcolor=colours[paper]))
            for glyph, ink, paper in row
        ]
        for row in disc(brush.width, brush.height, tuple(circles))
    ]
    if dotted and brush.height % 2:
        dot = Segment("•", Style(color=palette.TARGET, bgcolor=colours[-1]))
        lines[brush.height // 2][brush.width // 2] = dot
    return tuple(tuple(Segment.simplify(line)) for line in lines)


def _symbol(cell: Cell, ground: Ground, mark: Mark, brush: Brush) -> tuple[str, str]:
    owned = palette.TEXT if cell.owner is None else brush.paints[cell.owner].body
    if cell.text:
        return cell.text, palette.HOLE if ground == "light" else owned
    if cell.owner is not None:
        return brush.piece(cell.owner), owned
    fancy = brush.looks.colour and brush.looks.unicode
    if Mark.TARGET in mark:
        return "•" if fancy else "+", palette.TARGET
    if ground == "light" or (brush.looks.colour and ground == "dark"):
        return " ", owned
    return "·" if brush.looks.unicode else ".", blend(_GROUNDS[ground], palette.TEXT, 0.45)


def _brackets(cell: Cell, mark: Mark, brush: Brush) -> tuple[str, str]:
    """Marks are spelled out too, wherever a tint alone could be missed."""
    if not brush.looks.colour or brush.height == 1:
        for kind, pair in _BRACKETS.items():
            if kind in mark:
                return pair[0], pair[1]
    if not brush.looks.colour and Mark.TARGET in mark and (cell.owner is not None or cell.text):
        return "", "+"
    return "", ""
