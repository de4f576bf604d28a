"""A picture's parts, as data."""

from collections.abc import Sequence
from typing import TypedDict

from boardgames.core.paints import paints
from boardgames.core.picture import ground, pieces
from boardgames.core.picture.geometry import PITCH, Geometry, Label
from boardgames.core.picture.markup import Point
from boardgames.core.picture.theme import LABEL
from boardgames.core.view import BoardView, Square

UNNAMED = ("", "")


class Parts(TypedDict):
    """A square is written `"row,column"`."""

    width: float
    height: float
    flippable: bool
    """False where pieces fall."""
    ground: str
    cover: str
    """Drawn over the pieces: the front of a frame. Like `ground`, it holds no text."""
    labels: list[Label]
    """The centre and plain text of each."""
    flipped_labels: list[Label]
    label_attributes: dict[str, str]
    """For a `<text>` element at a label's x and y."""
    spots: dict[str, Point]
    """The centre of each square of the board."""
    radius: float
    """A point means the nearest spot, if that is no further away than this."""
    pieces: dict[str, str]
    """A fragment for each square that has an owner. Pieces that look alike have equal ones."""
    men: list[str]
    """A plain piece of each player, to show where one would go."""
    texts: dict[str, str]
    """A fragment for each square that has text and no owner."""
    hands: list[tuple[float, float, str]]
    """The x, y and fragment of each player's pieces in hand."""
    marks: dict[str, pieces.Mark]
    """`last`, `selected`, `winning`, `target` for an empty square and `capture` for a full one."""
    winning: list[str]


def square_key(square: Square) -> str:
    return f"{square[0]},{square[1]}"


def parts(view: BoardView, names: Sequence[str] = UNNAMED) -> Parts | None:
    if not any(view.cells):
        return None
    geometry, sides = Geometry(view), paints(names)
    cells = {(row, col): view.cells[row][col] for row, col in geometry.squares}
    return Parts(
        width=geometry.width,
        height=geometry.height,
        flippable=not view.gravity,
        ground=ground.ground(geometry, sides),
        cover=ground.cover(geometry),
        labels=geometry.labels(flipped=False),
        flipped_labels=geometry.labels(flipped=True),
        label_attributes={
            "fill": LABEL,
            "font-size": "24",
            "font-family": "system-ui,sans-serif",
            "font-weight": "600",
            "text-anchor": "middle",
            "dy": ".35em",
        },
        spots={square_key(square): geometry.centre(square) for square in cells},
        radius=round(0.71 * PITCH),
        pieces={
            square_key(square): pieces.piece(
                cell.owner, sides[cell.owner], cell.text or view.kinds.get(square, "")
            )
            for square, cell in cells.items()
            if cell.owner is not None
        },
        men=[pieces.piece(player, sides[player]) for player in (0, 1)],
        texts={
            square_key(square): pieces.writing(cell.text, geometry)
            for square, cell in cells.items()
            if cell.owner is None and cell.text.strip()
        },
        hands=[
            (*geometry.tray(player), pieces.hand(player, sides[player], count, geometry.width))
            for player, count in enumerate(view.in_hand)
        ],
        marks=pieces.marks(geometry),
        winning=[square_key(square) for square in cells if square in view.winning],
    )
