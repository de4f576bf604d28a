"""An inferred board, which draws any state of its game and gives the squares of its moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from boardgames.inspection.protocols import GameLike, StateLike
from boardgames.inspection.successor import successor
from boardgames.render.grid_inference.layers import MAX_SIDE, Address, Layer, Reading
from boardgames.render.grid_inference.layout import Frame, Labeller, Orientation
from boardgames.render.grid_inference.legend import Legend, Look
from boardgames.render.grid_inference.paths import (
    Contents,
    Path,
    PathRules,
    effect_of,
    path_of_effect,
)
from boardgames.render.grid_inference.values import UnreadableError
from boardgames.render.view import BoardView, Cell, Square


class Drawn(NamedTuple):
    """A layer that is part of the board."""

    layer: Layer
    legend: Legend
    mark: str = ""
    """The text for a square whose value has none, where that would not tell it from others."""


def contents_of(drawn: Sequence[Drawn], readings: Iterable[Reading]) -> Contents:
    contents: Contents = {}
    for (_, legend, mark), reading in zip(drawn, readings, strict=True):
        for key, token in reading.items():
            if look := legend.look(token):
                if mark and look.text in ("", "#"):
                    look = look._replace(text=mark)
                contents[key] = (*contents.get(key, ()), look)
    return contents


@dataclass(frozen=True)
class Grid:
    drawn: Sequence[Drawn]
    squares: frozenset[Square]
    """The stored squares of the board. If it is not `is_bounded`, they are only two corners."""
    is_bounded: bool
    """Whether a layer lists every square. If none does, the board grows to hold all the pieces."""
    orientation: Orientation
    labellers: tuple[Labeller, Labeller] | None
    rules: PathRules
    gravity: bool
    shaded_parity: int | None
    bottom_player: int | None
    is_slow: bool
    """Whether playing every legal move, to find its squares, would keep the player waiting."""

    @property
    def addresses(self) -> list[Address]:
        return [address for each in self.drawn for address in each.layer.addresses]

    def view(self, state: StateLike) -> BoardView | None:
        """The board, or None if the state does not fit what the sample showed."""
        if (placed := self._place(state)) is None:
            return None
        contents, frame = placed
        rows, kinds, missing = [], {}, set()
        for row, down in enumerate(frame.rows):
            cells = []
            for column, across in enumerate(frame.columns):
                key = frame.key(down, across)
                cell, kind = _cell(contents.get(key, ()))
                cells.append(cell._replace(shaded=sum(key) % 2 == self.shaded_parity))
                if kind:
                    kinds[row, column] = kind
                if self.is_bounded and key not in self.squares:
                    missing.add((row, column))
            rows.append(tuple(cells))
        view = BoardView(
            tuple(rows),
            gravity=self.gravity,
            kinds=kinds,
            bottom_player=self.bottom_player,
            missing=frozenset(missing),
        )
        if self.labellers is None:
            return view
        row_labels, column_labels = (
            labels if any(labels := tuple(map(label, along))) else ()
            for label, along in zip(self.labellers, (frame.rows, frame.columns), strict=True)
        )
        return replace(view, row_labels=row_labels, column_labels=column_labels)

    def paths(self, game: GameLike, state: StateLike, moves: Sequence[object]) -> list[Path]:
        """The squares of the view for each legal move. A move that has none gets an empty path."""
        if state.player not in (0, 1) or (placed := self._place(state)) is None:
            return [()] * len(moves)
        contents, frame = placed

        def on_screen(keys: Path) -> Path:
            on_board = (key for key in keys if key in self.squares or not self.is_bounded)
            path = tuple(square for key in on_board if (square := frame.square(key)))
            return path if len(path) == len(keys) else ()

        def path(move: object) -> Path:
            name = game.format_move(state, move) if self.rules.needs_names else ""
            named = on_screen(self.rules.named_path(move, name))
            return named or on_screen(self._played_path(state, move, contents))

        return list(map(path, moves))

    def _played_path(self, state: StateLike, move: object, before: Contents) -> Path:
        if self.is_slow:
            return ()
        try:
            after = self._contents(successor(state, move))
        except Exception:  # A fault in the rules is reported when the move is made.
            return ()
        effect = effect_of(before, after, state.player)
        if self.gravity:
            is_drop = len(effect.filled) == 1 and not effect.left
            return tuple(effect.filled) if is_drop else ()
        return path_of_effect(effect, before, after, self.rules.has_third)

    def _contents(self, state: StateLike) -> Contents:
        readings = [each.layer.read(state) for each in self.drawn]
        for (layer, _, _), reading in zip(self.drawn, readings, strict=True):
            if layer.is_dense and reading.keys() != layer.keys:
                raise UnreadableError
        contents = contents_of(self.drawn, readings)
        if not all(isinstance(key, tuple) for key in contents):
            raise UnreadableError
        return contents

    def _place(self, state: StateLike) -> tuple[Contents, Frame] | None:
        try:
            contents = self._contents(state)
        except Exception:  # A state that is set up by hand may hold anything.
            return None
        if self.is_bounded and not contents.keys() <= self.squares:
            return None
        frame = Frame.around([*self.squares, *contents], self.orientation)
        return (contents, frame) if max(len(frame.rows), len(frame.columns)) <= MAX_SIDE else None


def _cell(looks: tuple[Look, ...]) -> tuple[Cell, str]:
    """The cell and the kind of piece. A piece on a terrain carries the terrain's text."""
    owners = {look.owner for look in looks} - {None}
    if len(owners) > 1:
        texts = (look.text or str((look.owner or 0) + 1) for look in looks)
        return Cell(text="&".join(texts)), ""
    owner = owners.pop() if owners else None
    if owner is not None:  # A piece's square is plainly taken, and needs no mark to say so.
        looks = tuple(look for look in looks if look != Look(None, "#"))
    text = "".join(look.text for look in sorted(looks, key=lambda look: look.owner is None))
    if owner is None or len(text) > 2 or any(look.tells_side for look in looks):
        return Cell(owner, text), ""
    return Cell(owner), text
