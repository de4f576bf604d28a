"""The default notation for moves."""

import contextlib
import enum
import functools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import is_dataclass
from typing import Any, NamedTuple, TypeVar

from boardgames.errors import AmbiguousMoveError, IllegalMoveError, quoted
from boardgames.inspection.frames import is_author_module
from boardgames.inspection.mutability import mutable_parts
from boardgames.inspection.protocols import GameLike, StateLike, is_game
from boardgames.inspection.structure import Kind, structure_of
from boardgames.inspection.value_keys import data_key, value_key
from boardgames.notation.names import Names
from boardgames.notation.state_json.forms import declared_fields, fields_of

_MoveT = TypeVar("_MoveT")
_MAX_MOVES_LISTED = 30
_MAX_NESTING = 8

ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_WORD = re.compile(r"[^\s,]+")
_QUOTED = re.compile(r"""(?<![^\s(\[,])(['"])(.*?)\1""")
_TOKEN = re.compile(r"(?<![\w)\]])-[0-9]+|[0-9]+|[^\W\d_]+|[^\s,()\[\]]")
_JOINERS = ("-", ":", "_")


class PartialMoveError(IllegalMoveError):
    """The text is only the first part of a move, as when a move list has cut `2,3` in two."""


class Naming(NamedTuple):
    """How the default notation names a move."""

    name: Callable[[Any, type], str]
    """It is given the move and the class of the state."""
    unique: bool = True
    """Whether moves that would share a name get more added to it."""


def move_name(move: object, state: StateLike | None = None) -> str:
    """Writes a move as `3`, a pair as `2-5`, a pair of pairs as `0:1-2:3`, or by its `__str__`.

    Given the state, it tells the move from any other legal move that would have the same name.
    """
    naming = _naming.get()
    name = naming.name(move, type(state))
    if state is None or not naming.unique or _is_plain(move):
        return name
    return _told_apart(name, move, _moves_by_name(state, naming, name), state)


@contextlib.contextmanager
def default_names(naming: Naming) -> Iterator[None]:
    """Changes the default notation in this thread, also where a game's own builds on it."""
    token = _naming.set(naming)
    try:
        yield
    finally:
        _naming.reset(token)


def is_one_word(name: str) -> bool:
    """Whether the name can stand in a move list."""
    return name.isprintable() and _WORD.fullmatch(name) is not None


def name_from_data(move: object, state_class: type) -> str:
    """The name that the move would have if no class had a `__str__`."""
    return _as_word(_Speller(state_class, uses_str=False).spell(move, 0))


def move_named(text: str, legal: Mapping[str, _MoveT]) -> _MoveT:
    """Looks a move up by its name. Case and separators count only if they tell two moves apart."""
    text = text.strip()
    if text in legal:
        return legal[text]
    typed = _tokens(text)
    tokens = {name: _tokens(name) for name in legal}
    is_whole = text.count("(") + text.count("[") == text.count(")") + text.count("]")
    matches = [name for name in legal if name.casefold() == text.casefold()]
    matches = matches or [name for name in legal if typed and is_whole and tokens[name] == typed]
    if len(matches) == 1:
        return legal[matches[0]]
    if choices := [name for name in legal if name.casefold().startswith(f"{text.casefold()}(")]:
        raise AmbiguousMoveError(f"{quoted(text)} may be any of {' '.join(choices)}", choices)
    begun = _tokens(text.rstrip("".join(_JOINERS)))
    is_partial = any(whole[: len(begun)] == begun for whole in tokens.values())
    error = PartialMoveError if is_partial else IllegalMoveError
    raise error(f"{quoted(text)} is not a legal move; choose from {' '.join(legal)}")


def describe_legal_moves(game: GameLike, state: StateLike) -> str:
    """Lists the legal moves for a programmer: as values, with their notation where that differs."""
    if state.outcome() is not None:
        return "the game is over"
    moves = list(state.moves())
    named = ((repr(move), game.format_move(state, move)) for move in moves[:_MAX_MOVES_LISTED])
    words = [
        name if value == name or ADDRESS.search(value) else f"{value} (written {name})"
        for value, name in named
    ]
    more = f" and {len(moves) - len(words):,} more" if len(moves) > len(words) else ""
    return f"the legal moves are {', '.join(words)}{more}"


def _tokens(text: str) -> list[str]:
    """The numbers, words and signs of a name, without whatever only separates them."""
    tokens = _TOKEN.findall(_QUOTED.sub(r"\2", text.casefold()))
    ends = (0, len(tokens) - 1)
    return [token for index, token in enumerate(tokens) if token not in _JOINERS or index in ends]


def _is_plain(move: object) -> bool:
    """Whether the move keeps its name in any company, which saves listing the other moves."""
    if type(move) is tuple:
        return all(map(_is_plain, move))
    return type(move) is int or (type(move) is str and is_one_word(move))


def _as_word(text: str) -> str:
    if is_one_word(text):
        return text
    text = "".join(char if char.isprintable() else " " for char in text).strip()
    return re.sub(r"\s+", "_", re.sub(r"\s*,\s*", "-", text)) or "_"


def _usual_name(move: object, state_class: type) -> str:
    if type(move) is int:
        return str(move)
    return _as_word(_Speller(state_class, uses_str=True).spell(move, 0))


_naming = ContextVar("naming", default=Naming(_usual_name))  # noqa: B039, a tuple cannot change


class _Speller:
    def __init__(self, state_class: type, uses_str: bool) -> None:
        self._state_class, self._uses_str = state_class, uses_str
        self._open: list[int] = []

    def spell(self, move: Any, nesting: int) -> str:
        cls: type = type(move)
        if cls in (int, str):
            return str(move)
        if self._uses_str and (text := _own_text(move)):
            return text
        if isinstance(move, enum.Enum):
            return str(move.value if isinstance(move, enum.StrEnum) else move.name or move.value)
        if isinstance(name := getattr(move, "__name__", None), str) and callable(move):
            return name
        kind, items, _ = structure_of(move)
        if kind is Kind.SCALAR and not isinstance(move, bytes):
            return str(items[0])
        is_object = kind in (Kind.OBJECT, Kind.OPAQUE, Kind.DEFINITION)
        if is_object and _has_standard_text(cls):
            return str(move)  # such as a fraction
        if id(move) in self._open or nesting > _MAX_NESTING or cls is self._state_class:
            return cls.__name__
        parts = list(fields_of(move).values() if kind is Kind.OBJECT else items)
        if kind is Kind.OBJECT and declared_fields(cls):
            del parts[len(declared_fields(cls)) :]
        elif kind is Kind.OBJECT and not parts:  # such as a range
            parts = [item for item in items if not callable(item)]
        elif isinstance(move, bytes):
            parts = list(move)
        if is_object and not parts:
            return _names_of(self._state_class).name_of(move) or cls.__name__
        if kind is Kind.OBJECT:  # A piece is not named by the board that it lies on.
            parts = [part for part in parts if id(move) not in mutable_parts(part)] or parts
        self._open.append(id(move))
        if kind is Kind.SET:
            parts.sort(key=lambda part: self.spell(part, 0))
        names = [self.spell(part, nesting + 1) for part in parts if not is_game(part)]
        self._open.pop()
        text = (":" if nesting else "-").join(names)
        # Add brackets wherever the separators alone would give two moves one name.
        return f"({text})" if nesting > 1 or len(names) < 1 + nesting else text


def _own_text(move: object) -> str:
    """What the author's `__str__` gives, or a `__repr__` that is one word. Else it is empty."""
    cls: type = type(move)
    if _is_written(cls, "__str__"):
        return "" if ADDRESS.search(text := str(move)) else text.strip()
    if _is_written(cls, "__repr__") and not (is_dataclass(move) or isinstance(move, tuple)):
        return text if is_one_word(text := str(move)) and not isinstance(move, enum.Enum) else ""
    return ""


def _has_standard_text(cls: Any) -> bool:
    return cls.__str__ is not object.__str__ and not _is_written(cls, "__str__")


@functools.lru_cache(1024)
def _is_written(cls: type, method: str) -> bool:
    function = getattr(cls, method)
    return hasattr(function, "__code__") and is_author_module(str(function.__module__))


@functools.lru_cache(64)
def _names_of(state_class: type) -> Names:
    return Names([("", state_class)], state_class)


_latest: list[tuple[object, Naming, dict[str, list[Any]]]] = []
"""The latest result of `_moves_by_name`, since a state's moves are usually named in a row."""


def _moves_by_name(state: StateLike, naming: Naming, wanted: str) -> list[Any]:
    """The legal moves that would have the wanted name."""
    for latest_state, latest_naming, by_name in _latest[:]:
        if latest_state is state and latest_naming is naming and wanted in by_name:
            return by_name[wanted]
    by_name = {}
    for move in state.moves():
        by_name.setdefault(naming.name(move, type(state)), []).append(move)
    _latest[:] = [(state, naming, by_name)]
    return by_name.get(wanted, [])


def _told_apart(name: str, move: object, namesakes: list[Any], state: StateLike) -> str:
    """Adds the move's class or its data to the name, or as a last resort its number."""
    if len(namesakes) < 2:
        return name
    state_class, key_of = type(state), value_key
    if len(set(map(value_key, namesakes))) < len(namesakes):
        # Two moves that look the same may each hold another of two like pieces of the state.
        key_of = lambda value: data_key((state, value))  # noqa: E731
    rivals, key = {key_of(other): other for other in namesakes}, key_of(move)
    if len(rivals) < 2 or key not in rivals:
        return name
    details: list[Callable[[Any], str]] = [
        lambda other: type(other).__name__,
        lambda other: name_from_data(other, state_class),
        lambda other: f"{type(other).__name__}:{name_from_data(other, state_class)}",
    ]
    for detail in details:
        if max(Counter(map(detail, rivals.values())).values()) == 1:
            return f"{name}({detail(move)})"
    return f"{name}({list(rivals).index(key) + 1})"
