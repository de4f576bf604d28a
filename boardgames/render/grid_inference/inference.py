"""Finds the board in a game's states, and keeps it for the game's later positions."""

import contextlib
import time
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from boardgames.inspection.protocols import GameLike, StateLike, is_game
from boardgames.inspection.start import start_position
from boardgames.inspection.structure import parts_of
from boardgames.inspection.successor import successor
from boardgames.inspection.value_keys import data_key
from boardgames.render.grid_inference import layout, selection
from boardgames.render.grid_inference.caption import Captioner
from boardgames.render.grid_inference.coordinates import (
    Coordinates,
    Style,
    agreement,
    find_coordinates,
    numbers_in,
    square_names,
    uses_letters,
)
from boardgames.render.grid_inference.grid import Drawn, Grid, contents_of
from boardgames.render.grid_inference.layers import Form, Layer, find_layers
from boardgames.render.grid_inference.layout import Frame, Orientation
from boardgames.render.grid_inference.legend import Legend, Look
from boardgames.render.grid_inference.paths import Contents, PathRules, effect_of
from boardgames.render.grid_inference.perspective import in_fixed_colours
from boardgames.render.grid_inference.printout import Printout
from boardgames.render.grid_inference.sample import Ply, Sample, sample_games
from boardgames.render.grid_inference.widths import MIN_SIDE, Cut, find_cut, stated_shapes
from boardgames.render.view import BoardView, Square

_MAX_CACHED_BOARDS = 16
_MAX_LAYERS_TRIED = 8
_MIN_SHOWN_SHARE = 0.4
"""The share of moves that must change the board. In Quarto, every other move only picks a piece."""
_MAX_HIDDEN_SHARE = 0.15
_MAX_HIDDEN_MOVES = 6
_MAX_SECONDS_FOR_PATHS = 3


class InferredBoard(NamedTuple):
    grid: Grid
    captioner: Captioner

    def view(self, state: StateLike, position_text: str | None) -> BoardView | None:
        """`position_text` is the author's own, which replaces the list of the other fields."""
        view = self.grid.view(state)
        return view and replace(view, caption=self.captioner.caption(state, position_text))


_by_identity: dict[int, tuple[GameLike, InferredBoard | None]] = {}
_by_start: dict[Hashable, InferredBoard | None] = {}


def inferred_board(game: GameLike, options: Mapping[str, object]) -> InferredBoard | None:
    """The board of the game with these options, or None if its states hold no clear grid."""
    if (known := _by_identity.get(id(game))) is not None:
        return known[1]
    for cache in (_by_identity, _by_start):
        if len(cache) >= _MAX_CACHED_BOARDS:
            cache.clear()
    board = None
    # Rules that raise get no board. The code that plays them reports the fault, with its position.
    with contextlib.suppress(Exception):
        start = start_position(game)
        key = type(game), data_key(start), data_key(tuple(options.values()))
        if key not in _by_start:
            try:
                board = find_board(game, start)
            finally:
                _by_start[key] = board
        board = _by_start[key]
    _by_identity[id(game)] = game, board
    return board


def find_board(game: GameLike, start: StateLike) -> InferredBoard | None:
    if all(type(part) in (int, bool, float) or is_game(part) for part in parts_of(start)):
        return None  # A few numbers are no grid, so the rules need not be played to find that out.
    sample = sample_games(game, start)
    layers = in_fixed_colours(find_layers(sample))
    present = [layer for layer in layers if not selection.is_a_record(layer, layers)]
    drawn = [_with_legend(layer, game) for layer in present]
    candidates = sorted((each for each in drawn if each.legend.is_legible()), key=_rank)
    for main in [each for each in candidates if each.layer.changes][:_MAX_LAYERS_TRIED]:
        if board := _board_around(game, main, candidates):
            return board
    return None


def _with_legend(layer: Layer, game: GameLike) -> Drawn:
    legend = Legend(layer, game.player_names)
    sides = set(legend.owners.values())
    is_one_sided = len(sides) == 1 and len(legend.counts) <= 1 + layer.is_dense
    return Drawn(replace(layer, owner=sides.pop()) if is_one_sided else layer, legend)


def _rank(drawn: Drawn) -> tuple[object, ...]:
    layer = drawn.layer
    sides = len(set(drawn.legend.owners.values()))
    if layer.form is Form.STACKS and sides == 2:  # Its columns could also be read as cells.
        return ()
    return not sides, not layer.is_dense, layer.form is Form.NUMBERED, -sides, -len(layer.keys)


def _board_around(game: GameLike, main: Drawn, candidates: list[Drawn]) -> InferredBoard | None:
    """The board that has this layer on it, if that shows what the moves do."""
    layer, legend, _ = main
    sample, stated, cut = layer.sample, stated_shapes(game, layer), None
    if layer.is_flat:
        if (cut := find_cut(layer, legend, Printout(layer), stated)) is None:
            return None
        layer = layer.in_rows(cut.width, cut.first)
    stored = Frame.around(layer.keys, Orientation())
    gravity = layout.find_gravity(layer, legend)
    coordinates = _coordinates(layer, cut.width if cut else len(stored.columns))
    if not (gravity or _is_board(main.layer, layer, legend, coordinates)):
        return None

    def in_rows(other: Layer) -> Layer | None:
        if not other.is_flat:
            return other
        if cut:
            return other.in_rows(cut.width, cut.first)
        is_known = layer.is_dense or len(other.keys) == len(stored.rows) * len(stored.columns)
        return other.in_rows(len(stored.columns), 0) if is_known else None

    drawn, implied = selection.with_companions(
        Drawn(layer, legend), candidates, coordinates, in_rows, cut is not None
    )
    readings = zip(*(each.layer.readings for each in drawn), strict=True)
    contents = [contents_of(drawn, each) for each in readings]
    if _has_clashes(contents) or not _shows_the_moves(contents, drawn, candidates, coordinates):
        return None
    printout = Printout(layer)
    pieces_move = 2 * sum(len(change.keys) == 2 for change in layer.changes) > len(layer.changes)
    orientation = gravity or layout.find_orientation(layer, coordinates, printout, pieces_move)
    upright = orientation or Orientation()
    rules = PathRules(
        None if gravity else coordinates,
        sample.plies,
        contents,
        lambda ply, move: game.format_move(sample.states[ply.at], move),
    )
    listed = selection.board_squares_of(drawn)
    squares = listed or _corners(drawn, rules, stated, gravity)
    grid = Grid(
        drawn,
        squares,
        listed is not None,
        upright,
        _labellers(layer, coordinates, gravity, upright, squares),
        rules,
        gravity is not None,
        None if gravity else _shaded_parity(drawn, contents, Frame.around(squares, upright)),
        None if gravity else _bottom_player(contents[0], upright, coordinates),
        _is_slow(sample),
    )
    is_guess = orientation is None or (cut is not None and cut.is_guess)
    note = _shape_note(layer, cut) if is_guess else ""
    return InferredBoard(grid, Captioner(game, grid, implied, note, printout if is_guess else None))


def _coordinates(layer: Layer, width: int) -> Coordinates | None:
    if uses_letters(layer.sample.plies):
        return find_coordinates(layer.changes, Style.LETTERS)
    found = [find_coordinates(layer.changes, style, width) for style in Style]
    fitting = [coordinates for coordinates in found if coordinates]
    if len({key[0] for key in layer.keys}) == 1:
        fitting = [each for each in fitting if each.style is not Style.PAIR]
    return max(fitting, key=lambda each: agreement(each, layer.changes), default=None)


def _is_board(stored: Layer, layer: Layer, legend: Legend, coordinates: Coordinates | None) -> bool:
    if coordinates is None and uses_letters(layer.sample.plies):
        return False
    frame = Frame.around(layer.keys, Orientation())
    is_wide = min(len(frame.rows), len(frame.columns)) >= MIN_SIDE
    has_pairs = coordinates is not None and coordinates.style is not Style.INDEX
    if not layer.is_dense:
        is_named = coordinates is not None and layer.form in (Form.CELLS, Form.SET, Form.PIECES)
        is_pieces = selection.holds_pieces(layer, legend, coordinates, stored.is_flat)
        return (is_named and has_pairs) or (is_pieces and is_wide)
    if stored.is_flat:
        return True
    if layer.name.lower().endswith(("boards", "grids")) and layer.owner is None:
        return False  # Each of its rows is a small board.
    is_called_one = any(word in layer.name.lower() for word in ("board", "grid", "cell", "square"))
    if not is_wide:  # Two short rows of numbers are usually each player's counts.
        return has_pairs and (bool(legend.owners) or is_called_one or len(legend.counts) == 2)
    return coordinates is not None or bool(legend.owners) or is_called_one


def _has_clashes(contents: list[Contents]) -> bool:
    """Whether both players often seem to share a square, as on the levels of a cube."""

    def is_shared(looks: tuple[Look, ...]) -> bool:
        return len(looks) > 1 and {look.owner for look in looks} >= {0, 1}

    return sum(any(map(is_shared, each.values())) for each in contents) > 0.2 * len(contents)


def _shows_the_moves(
    contents: list[Contents],
    drawn: list[Drawn],
    candidates: list[Drawn],
    coordinates: Coordinates | None,
) -> bool:
    """It is false where much of the play is on other squares, such as the lines between boxes."""

    def is_hidden(ply: Ply) -> bool:
        effect = effect_of(contents[ply.at], contents[ply.at + 1], ply.player)
        if coordinates is None or effect.left or effect.filled:
            return not effect.changed
        named = coordinates.squares(ply.move, ply.name)
        return not effect.changed or (
            len(effect.changed) == 1 and bool(named) and effect.changed[0] not in named
        )

    sample = drawn[0].layer.sample
    hidden = list(filter(is_hidden, sample.plies))
    if len(hidden) > (1 - _MIN_SHOWN_SHARE) * len(sample.plies):
        return False
    hidden_at = {ply.at for ply in hidden}
    shown_players = {ply.player for ply in sample.plies if ply.at not in hidden_at}
    if any(ply.player not in shown_players for ply in hidden):
        return False
    addresses = {address for each in drawn for address in each.layer.addresses}
    elsewhere = {
        change.ply.at
        for layer, _, _ in candidates
        if layer.is_dense and not layer.is_flat and layer.addresses[0] not in addresses
        for change in layer.changes
    }
    on_squares = [
        ply
        for ply in hidden
        if ply.at in elsewhere or len(numbers_in(ply.move)) > 1 or square_names(ply.name)
    ]
    # Moves of another kind may be few but varied, as walls that soon run out are.
    is_varied = len({ply.name for ply in on_squares}) > _MAX_HIDDEN_MOVES
    return len(on_squares) <= (0.03 if is_varied else _MAX_HIDDEN_SHARE) * len(sample.plies)


def _corners(
    drawn: list[Drawn], rules: PathRules, stated: list[tuple[int, int]], gravity: Orientation | None
) -> frozenset[Square]:
    """The bounds of a board that stores only its pieces."""
    keys = set[Square]().union(*(each.layer.keys for each in drawn))
    sample = drawn[0].layer.sample
    for ply in () if rules.needs_names else sample.plies[::10]:
        keys.update(key for move in ply.legal[:300] for key in rules.named_path(move, ""))
    lows, highs = ([edge(along) for along in zip(*keys, strict=True)] for edge in (min, max))
    first = 1 if lows == [1, 1] else 0
    lows = [min(low, first) for low in lows]
    shapes = [shape[::order] for shape in stated for order in (1, -1)]
    for shape in shapes if lows == [first, first] else ():
        lasts = [first + size - 1 for size in shape]
        spare = [last - high for last, high in zip(lasts, highs, strict=True)]
        if 0 <= min(spare) <= max(spare) <= 2:
            return frozenset({(first, first), (lasts[0], lasts[1])})
    if gravity and drawn[0].layer.form is Form.STACKS:
        highs[1] = max(highs[1], len(sample.plies[0].legal) - 1)
    return frozenset({(lows[0], lows[1]), (highs[0], highs[1])})


def _labellers(
    layer: Layer,
    coordinates: Coordinates | None,
    gravity: Orientation | None,
    orientation: Orientation,
    squares: frozenset[Square],
) -> tuple[layout.Labeller, layout.Labeller] | None:
    if gravity and (labellers := layout.drop_labellers(layer, gravity.axis)):
        return labellers
    if coordinates is None and layer.has_named_squares:
        coordinates = Coordinates(Style.LETTERS, down=1)
    is_strip = len({key[0] for key in squares}) == 1
    capitals = all(ply.name.isupper() for ply in layer.sample.plies if square_names(ply.name))
    return layout.labellers(
        coordinates, orientation.axis, is_strip, capitals and uses_letters(layer.sample.plies)
    )


def _shaded_parity(drawn: Sequence[Drawn], contents: list[Contents], frame: Frame) -> int | None:
    """Chequers the board if all the play is on one colour, or if it has as many kinds as chess."""
    keys = {key for each in contents for key in each}
    parities = {sum(key) % 2 for key in keys}
    if len(parities) == 1 and len(keys) > 8:
        return parities.pop()
    if len(drawn[0].legend.owners) < 6 or len(contents[0]) < 10:
        return None
    return (frame.rows[-1] + frame.columns[0]) % 2


def _bottom_player(
    start: Contents,
    orientation: Orientation,
    coordinates: Coordinates | None,
) -> int | None:
    """0 if the first player's army starts below the second's, on a board whose labels turn too."""
    rows: list[list[int]] = [[], []]
    for key, looks in start.items():
        for owner in {look.owner for look in looks if look.owner is not None}:
            rows[owner].append(key[orientation.axis] * orientation.sign)
    has_sides = min(map(len, rows)) > 2 and min(rows[0]) > max(rows[1]) + 1
    return 0 if has_sides and coordinates and coordinates.style is Style.LETTERS else None


def _is_slow(sample: Sample) -> bool:
    times = []
    for ply in sample.plies[:5]:
        began = time.perf_counter()
        successor(sample.states[ply.at], ply.move)
        times.append(time.perf_counter() - began)
    return min(times) * max(len(ply.legal) for ply in sample.plies) > _MAX_SECONDS_FOR_PATHS


def _shape_note(layer: Layer, cut: Cut | None) -> str:
    if cut is None:
        return f"{layer.name}, as it is stored"
    is_strip = len({key[0] for key in layer.keys}) == 1
    return "" if is_strip else f"{layer.name}, in rows of {cut.width}"
