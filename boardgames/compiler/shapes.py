"""What a state's fields hold, read from their annotations, and how to pack one into words."""

import collections.abc
import enum
import inspect
import struct
import sys
import types
import typing
from dataclasses import dataclass
from typing import Any

from boardgames.compiler.obstacle import Obstacle, Place
from boardgames.compiler.primitives import symbol_word, wrap
from boardgames.core.game import AnyGame, Game
from boardgames.core.state import Bitboard

_SEQUENCES = (
    list,
    collections.abc.Iterator,
    collections.abc.Iterable,
    collections.abc.Generator,
    collections.abc.Sequence,
)
_UNFOLLOWED_METHODS = (
    *("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__bool__", "__len__"),
    *("__iter__", "__contains__", "__radd__", "__rmul__", "__iadd__", "__imul__"),
)
"""Compiled code would do what a plain tuple does instead of calling these."""
BITBOARD_ADVICE = "annotate fields that hold it as Bitboard, and set the game's bitboard_bits"


@dataclass(frozen=True)
class Shape:
    kind: str
    """int, bitboard, bool, float, symbol, game, optional, sequence, tuple or record."""
    parts: tuple["Shape", ...] = ()
    cls: Any = None

    def holds(self, kind: str) -> bool:
        return self.kind == kind or any(part.holds(kind) for part in self.parts)


def is_record(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def has_fickle_order(value: object) -> bool:
    """Whether this is a set that each Python process orders in its own way."""

    def hashes_vary(item: object) -> bool:
        parts = item if isinstance(item, tuple | set | frozenset) else None
        return not isinstance(item, int | float) if parts is None else any(map(hashes_vary, parts))

    return isinstance(value, set | frozenset) and hashes_vary(value)


def state_shape(state: object) -> Shape:
    if not is_record(type(state)):
        raise Obstacle(
            f"{type(state).__name__} is not a NamedTuple; make it one to have it compiled",
            _place_of(type(state), "class "),
        )
    return record_shape(type(state), state)


def record_shape(cls: Any, sample: Any = None, within: tuple[type, ...] = ()) -> Shape:
    if cls in within:
        raise Obstacle(f"a {cls.__name__} cannot hold another; keep only the present position")
    owner = next(base for base in cls.__mro__ if "_fields" in vars(base))
    for name in _UNFOLLOWED_METHODS:
        if getattr(cls, name, None) is not getattr(tuple, name, None):
            message = f"a NamedTuple's own {name} cannot be compiled; give it an ordinary name"
            raise Obstacle(message, _place_of(cls, f"def {name}"))
    namespace = vars(sys.modules[owner.__module__]) if owner.__module__ in sys.modules else {}
    parts = []
    for name in cls._fields:
        hint = inspect.get_annotations(owner).get(name, Any)
        try:
            value = getattr(sample, name, None)
            parts.append(shape_of(evaluated(hint, namespace), value, (*within, cls)))
        except Obstacle as obstacle:
            place = obstacle.place or _place_of(owner, f"{name}:")
            raise Obstacle(f"field {name}: {obstacle}", place) from None
    return Shape("record", tuple(parts), cls)


def evaluated(hint: object, namespace: dict[str, Any]) -> Any:
    """The annotation with its forward references resolved, or Any if they cannot be."""
    holder = types.SimpleNamespace(__annotations__={"it": hint})
    try:
        return typing.get_type_hints(holder, namespace, include_extras=True)["it"]
    except NameError:
        return Any


def shape_of(hint: Any, sample: Any = None, within: tuple[type, ...] = ()) -> Shape:
    """`sample`, a value of the field, settles what the annotation leaves open."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    first = sample[0] if isinstance(sample, tuple) and sample else None
    if hint == Bitboard:
        return Shape("bitboard")
    if isinstance(sample, Game) or (isinstance(hint, type) and issubclass(hint, Game)):
        return Shape("game")
    if alias := getattr(hint, "__supertype__", None) or getattr(hint, "__value__", None):
        return shape_of(alias, sample, within)
    if origin is typing.Annotated:
        return shape_of(arguments[0], sample, within)
    if origin is typing.Literal:
        return shape_of(typing.Union[*map(type, arguments)], sample, within)
    if origin in (typing.Union, types.UnionType):
        shapes = {shape_of(it, sample, within) for it in arguments if it is not types.NoneType}
        if len(shapes) == 1:
            return Shape("optional", (*shapes,)) if types.NoneType in arguments else shapes.pop()
    if origin is tuple and arguments and ... not in arguments:
        return Shape("tuple", tuple(shape_of(it, None, within) for it in arguments))
    if tuple in (origin, hint) or (origin in _SEQUENCES and not isinstance(sample, list)):
        return Shape("sequence", (shape_of(arguments[0] if arguments else Any, first, within),))
    if is_record(hint):
        return record_shape(hint, sample, within)
    if hint is Any and sample is not None:
        return shape_of(type(sample), sample, within)
    if isinstance(hint, type):
        for scalar in (bool, int, float):
            if issubclass(hint, scalar):
                return Shape(scalar.__name__)
        if issubclass(hint, str | enum.Enum):
            return Shape("symbol", cls=hint)
    raise Obstacle(
        f"{inspect.formatannotation(hint)} cannot be compiled; use int, Bitboard, bool, "
        "tuple[int, ...] or a NamedTuple of those"
    )


def _place_of(cls: type, start: str) -> Place | None:
    """The first line of a class's source that starts with `start`."""
    try:
        lines, first = inspect.getsourcelines(cls)
    except (OSError, TypeError):
        return None
    offset = next((at for at, line in enumerate(lines) if line.strip().startswith(start)), 0)
    return Place(inspect.getfile(cls), first + offset)


@dataclass(frozen=True)
class Layout:
    """How one game's states cross into compiled code."""

    game: AnyGame
    shape: Shape

    @property
    def bitboard_words(self) -> int:
        """Bitboards are signed, like every int, so they take one bit more than the game uses."""
        return self.game.bitboard_bits // 64 + 1 if self.shape.holds("bitboard") else 1

    def pack(self, state: Any) -> list[int]:
        words: list[int] = []
        if type(state) is not self.shape.cls:
            raise Obstacle(f"states are of two classes, {type(state)} and {self.shape.cls}")
        for name, shape in zip(state._fields, self.shape.parts, strict=True):
            try:
                self._pack(shape, getattr(state, name), words)
            except Obstacle as obstacle:
                raise Obstacle(f"field {name} {obstacle}") from None
            except (TypeError, ValueError, AttributeError, struct.error):
                advice = (
                    "; a tuple of any length is tuple[int, ...]" if shape.holds("tuple") else ""
                )
                raise Obstacle(f"field {name} does not match its annotation{advice}") from None
        return words

    def _pack(self, shape: Shape, value: Any, words: list[int]) -> None:
        match shape.kind:
            case "int" | "bool" | "bitboard":
                count = self.bitboard_words if shape.kind == "bitboard" else 1
                if value >> (64 * count - 1) not in (0, -1):
                    raise Obstacle(f"needs {value.bit_length()} bits; {BITBOARD_ADVICE}")
                words.extend(wrap(int(value) >> 64 * index) for index in range(count))
            case "float":
                words.extend(struct.unpack("q", struct.pack("d", value)))
            case "symbol":
                words.append(symbol_word(value))
            case "game":
                if type(value) is not type(self.game) or (
                    type(value).__eq__ is not object.__eq__ and value != self.game
                ):
                    raise Obstacle("holds another game than the searcher's")
            case "optional" | "sequence":
                items = value if shape.kind == "sequence" else [] if value is None else [value]
                words.append(len(items))
                for item in items:
                    self._pack(shape.parts[0], item, words)
            case _:
                if shape.kind == "record" and type(value) is not shape.cls:
                    raise TypeError
                for part, item in zip(shape.parts, value, strict=True):
                    self._pack(part, item, words)
