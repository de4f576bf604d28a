"""Where the rows of a flat sequence end."""

import math
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from boardgames.inspection.protocols import GameLike
from boardgames.render.grid_inference.coordinates import (
    Style,
    agreement,
    find_coordinates,
    uses_letters,
)
from boardgames.render.grid_inference.layers import MAX_SIDE, Layer, part_at
from boardgames.render.grid_inference.layout import find_gravity
from boardgames.render.grid_inference.legend import Legend
from boardgames.render.grid_inference.printout import Printout
from boardgames.render.grid_inference.values import fields_of, plain

MIN_SIDE = 3
"""Two rows are more often one for each player, and two columns a list of coordinates."""
_MAX_STRIP = 31
_MAX_SPARSE_WIDTH = 20
_SIZE_NAMES = (
    *("rows cols", "rows columns", "height width", "h w", "nrows ncols", "n_rows n_cols"),
    *("num_rows num_cols", "row_count column_count", "board_height board_width"),
    *("size size", "board_size board_size", "side side", "n n"),
)
"""Pairs of names under which a game may state its numbers of rows and columns."""


class Cut(NamedTuple):
    width: int
    first: int
    """The index of the first square."""
    is_guess: bool = False


def stated_shapes(game: GameLike, layer: Layer) -> list[tuple[int, int]]:
    """The rows and columns in the attributes around the layer, or else in its module."""
    address, start = layer.addresses[0], layer.sample.states[0]
    holders = [game, *(part_at(start, address[:end]) for end in range(len(address)))]
    attributes = [names for one in holders for names in (vars(type(one)), fields_of(one))]
    modules = [getattr(sys.modules.get(type(one).__module__), "__dict__", {}) for one in holders]
    for scopes in (attributes, modules):
        sizes = {name.lower(): value for scope in scopes for name, value in scope.items()}
        pairs = ([plain(sizes.get(name)) for name in names.split()] for names in _SIZE_NAMES)
        if shapes := [(rows, cols) for rows, cols in pairs if type(rows) is type(cols) is int]:
            return shapes
    return []


def find_cut(
    layer: Layer, legend: Legend, printout: Printout, stated: list[tuple[int, int]]
) -> Cut | None:
    """Tries each kind of evidence in turn, the strongest first."""
    first, count = _span(layer)
    widths = [n for n in range(2, min(count // 2, MAX_SIDE) + 1) if count % n == 0]
    if not layer.is_dense:  # The last squares may have stayed empty.
        widths = list(range(MIN_SIDE, _MAX_SPARSE_WIDTH + 1))
    in_rows = {width: layer.in_rows(width, first) for width in widths}

    def fit(style: Style, width: int) -> float:
        changes = in_rows[width].changes
        coordinates = find_coordinates(changes, style)
        return agreement(coordinates, changes) if coordinates else 0

    if uses_letters(layer.sample.plies):
        width = _best(widths, lambda width: fit(Style.LETTERS, width))
        return Cut(width, first) if width else None
    strip = layer.in_rows(count, first)
    has_indexes = find_coordinates(strip.changes, Style.INDEX, count) is not None
    if width := (
        (not has_indexes and _best(widths, lambda width: fit(Style.PAIR, width)))
        or _best(widths, lambda width: bool(find_gravity(in_rows[width], legend)))
    ):
        return Cut(width, first)
    printed = _best(widths, lambda n: bool(printout.direction(lambda key: (key - first) // n)))
    pairs = [sorted(change.keys) for change in layer.changes if len(change.keys) == 2]
    steps = [[a - first, b - first] for a, b in pairs if 2 * len(pairs) > len(layer.changes)]
    unbroken = [n for n in widths if not any(b == a + 1 and b % n == 0 for a, b in steps)]
    if printout.height > 1:
        unbroken = [n for n in unbroken if n == printed]
    for rows, cols in stated:
        if cols in unbroken and count <= rows * cols <= count + (0 if layer.is_dense else cols):
            return Cut(cols, first)
    if printed:
        return Cut(printed, first, is_guess=printed**2 != count)
    if not (legend.owners or (has_indexes and _is_marked(legend))):
        return None
    if width := _best(unbroken, lambda width: _straightness(steps, width)):
        return Cut(width, first, is_guess=width**2 != count)
    side = math.isqrt(count)
    is_strip = len(pairs) > 2 and all(b - a < side for a, b in pairs)
    is_stated_strip = any(count in shape for shape in stated)
    is_square = side**2 == count and side >= MIN_SIDE and side in unbroken
    if is_square and not (is_strip or is_stated_strip):
        return Cut(side, first, is_guess=True)
    if layer.is_dense and count <= _MAX_STRIP and printout.height <= 1:
        return Cut(count, first, is_guess=not (is_strip or is_stated_strip))
    return None


def _span(layer: Layer) -> tuple[int, int]:
    """The first index and the number of squares. A list may leave its index 0 unused."""
    first, count = min(layer.keys), max(layer.keys) + 1
    if not layer.is_dense:
        first = 1 if first > 0 and math.isqrt(count - 1) ** 2 == count - 1 else min(first, 0)
    elif first == 0 and math.isqrt(count - 1) ** 2 == count - 1:
        changed = frozenset().union(*(change.keys for change in layer.changes))
        first = 1 if changed == layer.keys - {0} else 0
    return first, count - first


def _is_marked(legend: Legend) -> bool:
    """Whether each cell is just on or off, as pins and coins are."""
    return len(legend.counts) == 2


def _straightness(steps: list[list[int]], width: int) -> float:
    """Is highest for the width that makes steps short and straight, and 0 if any is crooked."""
    spans = [(b // width - a // width, abs(b % width - a % width)) for a, b in steps]
    straight = sum(down == across or not down or not across for down, across in spans)
    leaps = sum({down, across} == {1, 2} for down, across in spans)
    is_square_enough = any(b - a >= width - 1 > 1 for a, b in steps) and any(
        b - a > MIN_SIDE for a, b in steps
    )
    if not is_square_enough or straight + leaps < len(spans):
        return 0
    return len(spans) / sum(map(max, spans))


def _best(widths: Iterable[int], score: Callable[[int], float]) -> int | None:
    """The one width with the highest score above 0."""
    scores = {width: score(width) for width in widths}
    top = max(scores.values(), default=0)
    best = [width for width, each in scores.items() if each == top]
    return best[0] if top and len(best) == 1 else None
