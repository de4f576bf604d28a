"""Encodes a position as an array: planes of the board, or a row of the state's fields."""

import copy
import dataclasses
import itertools
import warnings
from typing import Any

import numpy as np

from boardgames.core.game import AnyGame, overrides
from boardgames.core.history import PositionHistory, repetitions_of
from boardgames.core.state import AnyState
from boardgames.errors import InputError
from boardgames.inspection.start import start_position
from boardgames.inspection.structure import is_record
from boardgames.inspection.value_keys import same_value, value_key
from boardgames.pettingzoo.layout import Layout, Numbers, fields_of
from boardgames.pettingzoo.sample import GameSample
from boardgames.render.view import BoardView, Square

_MAX_PLANES_PER_FIELD = 32
_MAX_VIEWS = 300
_MAX_PAIRS = 40
_ADVICE = '; observation="fields" shows the whole state'


def _status(history: PositionHistory[Any], player: int, repetitions: int) -> list[int]:
    """Returns the observer's seat, whether it moves, and how often the position came before."""
    before = []
    if repetitions:
        key = value_key(history.state)
        before.append(sum(value_key(state) == key for state in history.earlier))
    return [player, history.state.player == player, *before]


def _status_ranges(repetitions: int) -> list[tuple[int, int]]:
    return [(0, 1), (0, 1), (0, repetitions - 1)] if repetitions else [(0, 1), (0, 1)]


def _warn(game: AnyGame, what: str) -> None:
    warnings.warn(f"{game.name}: the observation leaves out {what}", stacklevel=2)


class FieldObserver:
    """Gives one row with all the fields of the state."""

    def __init__(self, game: AnyGame, sample: GameSample) -> None:
        self._game, self._repetitions = game, repetitions_of(game)
        self._layout = Layout(state for step in sample.steps for state in step)
        self.ranges = _status_ranges(self._repetitions) + self._layout.ranges
        self.shape: tuple[int, ...] = (len(self.ranges),)

    def observe(self, history: PositionHistory[Any], player: int) -> Numbers:
        row = np.zeros(self.shape, np.float32)
        status = _status(history, player, self._repetitions)
        row[: len(status)] = status
        if not self._layout.write(history.state, row, len(status)):
            _warn(self._game, "a value of the state that no sample game showed")
        return row


class BoardObserver:
    """Gives planes of the view's cells, and a constant plane for each number that it hides."""

    def __init__(self, game: AnyGame, sample: GameSample, views: list[BoardView]) -> None:
        self._game, self._repetitions = game, repetitions_of(game)
        self._size = _size(views[0])
        self._marks = Layout(mark for view in views for mark in _marks(view).values())
        self.ranges = [(0, 1), (0, 1), *_status_ranges(self._repetitions)]
        self._first_mark = len(self.ranges)
        self.ranges += self._marks.ranges
        self._hidden: dict[str, tuple[int, Layout]] = {}
        self._constants: dict[str, Any] = {}
        self._too_large: list[str] = []
        states = [state for step in sample.steps for state in step]
        start = start_position(game)
        is_mutable = not is_record(start)
        for name, value in (fields_of(start) or {}).items():
            pairs = _pairs_differing_in(sample, name)
            if not pairs:
                self._constants[name] = value
            elif any(_view_hides(game, name, *pair) for pair in pairs):
                values = (getattr(state, name, None) for state in states)
                layout = Layout(values, frozenset({type(start)} if is_mutable else ()))
                if len(layout.ranges) > _MAX_PLANES_PER_FIELD:
                    self._too_large.append(name)
                else:
                    self._hidden[name] = len(self.ranges), layout
                    self.ranges += layout.ranges
        self.shape: tuple[int, ...] = (*self._size, len(self.ranges))

    def observe(self, history: PositionHistory[Any], player: int) -> Numbers:
        state = history.state
        view = self._game.view(state)
        if _size(view) != self._size:
            raise InputError(f"{self._game.name}: the board has changed its size{_ADVICE}")
        constant_planes = np.zeros(len(self.ranges), np.float32)
        constant_planes[2 : self._first_mark] = _status(history, player, self._repetitions)
        missed = [
            name
            for name, value in self._constants.items()
            if not same_value(getattr(state, name, None), value)
        ]
        for name, (offset, layout) in self._hidden.items():
            if not layout.write(getattr(state, name, None), constant_planes, offset):
                missed.append(name)
        for name in self._too_large + missed:
            _warn(self._game, f"the field {name!r}{_ADVICE if name in self._too_large else ''}")
        planes = np.tile(constant_planes, (*self._size, 1))
        for row, cells in enumerate(view.cells):
            for column, cell in enumerate(cells):
                if cell.owner is not None:
                    planes[row, column, int(cell.owner != player)] = 1
        for square, mark in _marks(view).items():
            if not self._marks.write(mark, planes[square], self._first_mark):
                _warn(self._game, "a mark on the board that no sample game showed")
        return planes


def observer_for(
    game: AnyGame, sample: GameSample, kind: str | None
) -> BoardObserver | FieldObserver:
    if kind == "fields":
        return FieldObserver(game, sample)
    states = [start_position(game), *(after for _, after in sample.steps[:_MAX_VIEWS])]
    views = [game.view(state) for state in states]
    if views[0].cells and len(set(map(_size, views))) == 1 and fields_of(states[0]):
        return BoardObserver(game, sample, views)
    if kind == "board":
        raise InputError(f"{game.name} has no board of one size to observe{_ADVICE}")
    return FieldObserver(game, sample)


def _size(view: BoardView) -> tuple[int, int]:
    return len(view.cells), len(view.cells[0]) if view.cells else 0


def _marks(view: BoardView) -> dict[Square, int | frozenset[str]]:
    """Returns what squares show besides an owner: a count, or their text and kind of piece."""
    marks: dict[Square, int | frozenset[str]] = {}
    for row, cells in enumerate(view.cells):
        for column, cell in enumerate(cells):
            texts = [text for text in (cell.text.strip(), view.kinds.get((row, column))) if text]
            if texts:
                is_count = len(texts) == 1 and texts[0].isdecimal()
                marks[row, column] = int(texts[0]) if is_count else frozenset(texts)
    return marks


def _pairs_differing_in(sample: GameSample, name: str) -> list[tuple[AnyState, AnyState]]:
    """Returns pairs of positions that differ in the field, both consecutive and unrelated.

    Consecutive ones alone would miss a counter or a die, since each change of one passes the turn.
    """

    def differs(pair: tuple[AnyState, AnyState]) -> bool:
        return not same_value(*(getattr(state, name, None) for state in pair))

    differing: list[tuple[AnyState, AnyState]] = []
    for pairs in (sample.steps, itertools.pairwise(after for _, after in sample.steps)):
        differing += itertools.islice(filter(differs, pairs), _MAX_PAIRS)
    return differing


def _view_hides(game: AnyGame, name: str, other: AnyState, position: AnyState) -> bool:
    """Whether the field's value in `other` makes another position that looks the same.

    A field that the game's own `format_position` ignores only caches what the others say.
    """

    def appearance(state: AnyState) -> object:
        view = game.view(state)
        return state.player, [[cell.owner for cell in row] for row in view.cells], _marks(view)

    try:
        mixed = _with_field(position, name, getattr(other, name))
        if appearance(mixed) != appearance(position):
            return False
        text = game.format_position(mixed)
        return text != game.format_position(position) and _is_possible(game, text)
    except Exception:  # the rules may fail on an impossible position; then show the field
        return True


def _is_possible(game: AnyGame, text: str) -> bool:
    """Whether the position is possible. Only a game's own parser can say that it is not."""
    try:
        if overrides(game, "parse_position"):
            game.parse_position(text)
    except InputError:
        return False
    return True


def _with_field(state: Any, name: str, value: Any) -> Any:
    if hasattr(state, "_replace"):
        return state._replace(**{name: value})
    if dataclasses.is_dataclass(state) and not isinstance(state, type):
        return dataclasses.replace(state, **{name: value})
    changed = copy.copy(state)
    object.__setattr__(changed, name, value)
    return changed
