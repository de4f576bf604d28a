"""Chooses the layers that are drawn together, and leaves out caches, histories and scores."""

import re
from collections.abc import Callable, Sequence

from boardgames.render.grid_inference.coordinates import Coordinates, agreement
from boardgames.render.grid_inference.grid import Drawn
from boardgames.render.grid_inference.layers import Address, Form, Layer
from boardgames.render.grid_inference.legend import Legend
from boardgames.render.view import Square

_MIN_AGREEMENT = 0.9
_MAX_TERRAIN_VALUES = 10
_MAX_TERRAIN_CHANGES = 3
_PLACE_NAME = re.compile("pos|loc|pawn|piece|head|king|queen|knight|worker|token|square|cell")
_NEUTRAL_NAME = re.compile("ball|puck|neutr")
_OBSTACLE_NAME = re.compile("wall|block|hole|burn|remov|obst|arrow|trail|visit")
_STEPS_NAME = re.compile("dir|step|delta|offset|line")
_RECORD_NAME = re.compile("last|prev|hist|legal|valid|cache|moves|undo|^ko$|score|^ep$|passant")
_SQUARES_ALONE = (Form.SET, Form.LIST, Form.SQUARE)


def is_a_record(layer: Layer, others: Sequence[Layer]) -> bool:
    """Whether it holds earlier moves or positions, and not the present one."""
    if any(_RECORD_NAME.search(str(step).lower()) for step in layer.addresses[0]):
        return True
    indexes = [change.ply.at for change in layer.changes]
    return bool(indexes) and any(
        all(layer.readings[at + 1] == other.readings[at] for at in indexes)
        for other in others
        if other.form is layer.form and other.addresses != layer.addresses
    )


def holds_pieces(
    layer: Layer, legend: Legend, coordinates: Coordinates | None, was_flat: bool
) -> bool:
    """Whether a layer that lists only some squares is where pieces stand, and no pair of counts."""
    if not legend.owners:
        return False
    if coordinates and agreement(coordinates, layer.changes) >= _MIN_AGREEMENT:
        return True
    if layer.form in (Form.CELLS, Form.STACKS, Form.SET) and not was_flat:
        return True
    if coordinates or (was_flat and layer.form is not Form.SQUARE):
        return False
    return any(_PLACE_NAME.search(str(step).lower()) for step in layer.addresses[0])


def _moves_alone(layer: Layer, chosen: Sequence[Drawn]) -> bool:
    """Whether it changes in moves that the chosen layers do not show, unlike a stock or a score."""
    shown = {change.ply.at for each in chosen for change in each.layer.changes}
    return 2 * sum(change.ply.at in shown for change in layer.changes) < len(layer.changes)


def _is_neutral_piece(layer: Layer, coordinates: Coordinates | None) -> bool:
    """Whether it is one square that both players move, by naming where it is and where it goes."""
    if layer.form is not Form.SQUARE or not layer.changes:
        return False
    return bool(_NEUTRAL_NAME.search(layer.name.lower())) or (
        coordinates is not None
        and all(
            keys <= {*coordinates.squares(ply.move, ply.name)} for ply, _, _, keys in layer.changes
        )
    )


def with_companions(
    main: Drawn,
    candidates: Sequence[Drawn],
    coordinates: Coordinates | None,
    in_rows: Callable[[Layer], Layer | None],
    main_is_flat: bool,
) -> tuple[list[Drawn], list[Address]]:
    """The main layer and the others on its squares, and the parts that only repeat them."""
    chosen, implied = [main], list[Address]()
    for stored, legend, _ in candidates:
        is_taken = any(_overlaps(stored, each.layer) for each in chosen)
        if is_taken or (layer := in_rows(stored)) is None or not _fits(layer, chosen):
            continue
        if _is_implied(layer, chosen):
            implied += layer.addresses if layer.changes else ()
        elif (
            holds_pieces(layer, legend, coordinates, stored.is_flat)
            or (not stored.is_flat and legend.owners and _moves_alone(layer, chosen))
            or _is_neutral_piece(layer, coordinates)
            or _is_terrain(layer, legend, stored.is_flat and not main_is_flat)
        ):
            chosen.append(Drawn(layer, legend))
    return _with_marks(chosen), implied


def board_squares_of(drawn: Sequence[Drawn]) -> frozenset[Square] | None:
    """All the squares of the board, if a layer lists them."""
    return next((each.layer.keys for each in drawn if each.layer.is_dense), None)


def _overlaps(one: Layer, other: Layer) -> bool:
    def is_within(inner: Address, outer: Address) -> bool:
        return inner[: len(outer)] == outer and (bool(outer) or not inner)

    ours, theirs = one.addresses[0], other.addresses[0]
    return is_within(ours, theirs) or is_within(theirs, ours)


def _fits(layer: Layer, chosen: Sequence[Drawn]) -> bool:
    if (squares := board_squares_of(chosen)) is not None:
        return layer.keys == squares if layer.is_dense else layer.keys <= squares
    return not layer.is_dense or all(each.layer.keys <= layer.keys for each in chosen)


def _is_terrain(layer: Layer, legend: Legend, is_keyed_otherwise: bool) -> bool:
    if is_keyed_otherwise and not layer.is_dense:  # A set of numbers, such as the cards in a hand.
        return False
    if legend.owners or layer.form not in (Form.CELLS, Form.SET, Form.LIST):
        return False
    if layer.form is Form.LIST:  # A list that grows may be the moves so far.
        name = layer.name.lower()
        if not (_OBSTACLE_NAME.search(name) if layer.changes else not _STEPS_NAME.search(name)):
            return False
    changed = sum(len(change.keys) for change in layer.changes)
    is_calm = changed <= _MAX_TERRAIN_CHANGES * len(layer.sample.plies)
    return is_calm and len(legend.counts) <= _MAX_TERRAIN_VALUES


def _is_implied(layer: Layer, chosen: Sequence[Drawn]) -> bool:
    """Whether the chosen layers always tell what this one has on a square."""
    if not layer.keys or (layer.is_dense and board_squares_of(chosen) is None):
        return False
    keys = layer.keys.union(*(each.layer.keys for each in chosen))
    implied: dict[object, object] = {}
    for at in range(0, len(layer.readings), 3):
        for key in keys:
            others = tuple(each.layer.readings[at].get(key, ...) for each in chosen)
            token = layer.readings[at].get(key, ...)
            if implied.setdefault(others, token) != token:
                return False
    return True


def _with_marks(chosen: list[Drawn]) -> list[Drawn]:
    """Marks the squares of a layer with its initial, unless it has all of one player's pieces."""
    marked, used, owners = list[Drawn](), set[str](), set[int]()
    for layer, legend, _ in chosen:
        sides = set(legend.owners.values())
        mark = ""
        is_on_or_off = layer.form in _SQUARES_ALONE or {*map(type, legend.counts)} == {bool}
        if not sides and is_on_or_off:
            mark = "#" if "#" not in used else layer.name[:1].upper()
        elif sides & owners and layer.name not in {each.layer.name for each in marked}:
            mark = layer.name.split("_")[-1][:1].upper()
        used.add(mark)
        owners |= sides
        marked.append(Drawn(layer, legend, mark))
    return marked
