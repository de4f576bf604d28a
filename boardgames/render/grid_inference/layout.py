"""Where the stored squares go on the screen, and what the rows and columns are called."""

import itertools
from collections.abc import Callable, Iterable
from typing import NamedTuple

from boardgames.render.grid_inference.coordinates import Coordinates, Style
from boardgames.render.grid_inference.layers import Form, Layer, Reading
from boardgames.render.grid_inference.legend import Legend
from boardgames.render.grid_inference.printout import Printout
from boardgames.render.view import Square

_MIN_DROPS = 8
_MAX_LABEL_LENGTH = 3


class Orientation(NamedTuple):
    axis: int = 0
    """Which of a stored square's two indexes is the row."""
    sign: int = 1
    """It is -1 if that index counts from the bottom."""


class Frame(NamedTuple):
    """The stored indexes of the rows and of the columns, in the order of the screen."""

    axis: int
    rows: range
    columns: range

    @classmethod
    def around(cls, keys: Iterable[Square], orientation: Orientation) -> "Frame":
        spans = [range(min(along), max(along) + 1) for along in zip(*keys, strict=True)]
        axis, sign = orientation
        return cls(axis, spans[axis][::sign], spans[1 - axis])

    def key(self, row: int, column: int) -> Square:
        return (column, row) if self.axis else (row, column)

    def square(self, key: Square) -> Square | None:
        row, column = key[self.axis], key[1 - self.axis]
        if row in self.rows and column in self.columns:
            return self.rows.index(row), self.columns.index(column)
        return None


Labeller = Callable[[int], str]
"""Gives the label of a row or a column from its stored index."""


def find_gravity(layer: Layer, legend: Legend) -> Orientation | None:
    """Which way is up, if each move drops a piece and there is one such move in each column."""
    if layer.form is Form.STACKS:
        return Orientation(0, -1)

    def is_full(reading: Reading, key: Square) -> bool:
        return key in reading and not legend.is_blank(reading[key])

    singles = [(before, min(keys)) for _, before, _, keys in layer.changes if len(keys) == 1]
    drops = [(before, key) for before, key in singles if not is_full(before, key)]
    if len(drops) < max(_MIN_DROPS, 0.6 * len(layer.changes)):
        return None
    first_moves = len(layer.changes[0].ply.legal)
    for axis, sign in itertools.product((0, 1), (1, -1)):
        frame = Frame.around(layer.keys, Orientation(axis, sign))
        below = [(b, frame.key(key[axis] + sign, key[1 - axis])) for b, key in drops]
        stacked = [is_full(before, key) for before, key in below if frame.square(key)]
        if stacked and all(stacked) and first_moves == len(frame.columns):
            return Orientation(axis, sign)
    return None


def find_orientation(
    layer: Layer, coordinates: Coordinates | None, printout: Printout, pieces_move: bool
) -> Orientation | None:
    """As the author prints it, or else as the moves name it. None if it is printed as no grid."""
    if printout.height > 1:
        for axis in (0, 1):
            if sign := printout.direction(lambda key, axis=axis: key[axis]):  # type: ignore[misc]
                return Orientation(axis, sign)
        return None
    if layer.has_named_squares:
        return Orientation(0, -1)
    if coordinates and coordinates.style is Style.LETTERS:
        is_rank_one_below = pieces_move or coordinates.is_swapped
        return Orientation(
            int(coordinates.is_swapped), -coordinates.sign if is_rank_one_below else 1
        )
    return Orientation()


def labellers(
    coordinates: Coordinates | None, axis: int, is_strip: bool, capitals: bool
) -> tuple[Labeller, Labeller] | None:
    """How to label the rows and the columns, so that they read as the moves do."""
    if coordinates is None:
        return None
    style, is_swapped, sign, down, across, width, alphabet, _ = coordinates
    if style is Style.INDEX and is_strip:
        return lambda _: "", lambda j: str(j + down)
    if style is Style.INDEX:  # A square's number is the sum of its two labels.
        by_axis = (lambda i: str(i * width + down), lambda j: f"+{j}")
        return by_axis[axis], by_axis[1 - axis]

    def letter(index: int) -> str:
        text = alphabet[index + across] if 0 <= index + across < len(alphabet) else ""
        return text.upper() if capitals else text

    by_axis = (
        lambda index: str(sign * index + down),
        letter if style is Style.LETTERS else lambda index: str(index + across),
    )
    return by_axis[axis ^ is_swapped], by_axis[1 - (axis ^ is_swapped)]


def drop_labellers(layer: Layer, axis: int) -> tuple[Labeller, Labeller] | None:
    """Labels each column with the move that drops a piece into it, if that is always the same."""
    drops = {
        (key[1 - axis], change.ply.name)
        for change in layer.changes
        for key in change.keys
        if len(change.keys) == 1 and key in change.after
    }
    names = dict(drops)
    if len(names) < len(drops) or any(len(name) > _MAX_LABEL_LENGTH for name in names.values()):
        return None
    return lambda _: "", lambda column: names.get(column, "")
