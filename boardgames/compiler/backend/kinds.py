"""The numba types of the values that numba itself does not model."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

INT = types.int64
FLOAT = types.float64
BOOL = types.boolean
POINTER = types.CPointer(INT)

TUPLE, LIST, FRESH = "tuple", "list", "iterator"
"""A sequence's flavours. A fresh one has no other owner, so it can be kept without a copy."""


class Kind(types.Type):
    def __init__(self, name: str, *identity: object) -> None:
        self._identity = identity
        super().__init__(name)

    @property
    def key(self) -> tuple[object, ...]:
        return self._identity

    def unify(self, context: Any, other: Any) -> Any:
        return None


class Wide(Kind):
    """A signed integer of more than 64 bits."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__("Bitboard", bits)

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer | types.Boolean) else None


class Nothing(Kind):
    """The items of an empty sequence, and the result of `raise`: it gives way to any type."""

    def unify(self, context: Any, other: Any) -> Any:
        return types.Optional(self) if other == types.none else types.unliteral(other)


class Symbol(Kind):
    """A string or an enum member, as a number that can be compared and looked up."""

    def __init__(self, cls: type = str) -> None:
        self.cls = cls
        super().__init__(cls.__name__, cls)

    def unify(self, context: Any, other: Any) -> Any:
        return Symbol() if isinstance(other, Symbol) else None


class Constant(Kind):
    """A Python object that is known while compiling, and so takes no space."""

    def __init__(self, value: object) -> None:
        self.value = value
        super().__init__(getattr(value, "__name__", type(value).__name__), id(value))


class Struct(Kind):
    """A pointer to a `shared_struct`."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(cls.__name__, cls)


class Record(Kind):
    """A NamedTuple."""

    def __init__(self, cls: Any, parts: tuple[Any, ...]) -> None:
        self.cls = cls
        self.parts = parts
        super().__init__(cls.__name__, cls, parts)


class Bundle(Kind):
    """A `Source` and the values it captured, or `range`, `enumerate` or `zip` and its arguments."""

    def __init__(self, tag: object, parts: tuple[Any, ...]) -> None:
        self.tag = tag
        self.parts = parts
        super().__init__(getattr(tag, "__name__", "function"), tag, parts)

    def unify(self, context: Any, other: Any) -> Any:
        if not (isinstance(other, Bundle) and other.tag is self.tag):
            return None
        parts = context.unify_pairs(types.Tuple(self.parts), types.Tuple(other.parts))
        return None if parts is None else Bundle(self.tag, tuple(parts))


class Sequence(Kind):
    """Items in the arena or in constant memory, with a length known only at run time."""

    def __init__(self, item: Any, flavour: str) -> None:
        self.item = item
        self.flavour = flavour
        super().__init__(f"{flavour} of {describe(item)}", item, flavour)

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Sequence):
            items, flavours = [other.item], {self.flavour, other.flavour}
        elif isinstance(other, types.BaseTuple):
            items, flavours = list(other), {TUPLE}
        elif is_view(other) and other.tag is range:
            items, flavours = [INT], {TUPLE}
        else:
            return None
        item = context.unify_types(self.item, *map(types.unliteral, items))
        flavour = next(it for it in (TUPLE, LIST, FRESH) if it in flavours)
        return None if item is None else Sequence(item, flavour)


NOTHING = Nothing("nothing")


@register_model(Wide)
class _WideModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Wide) -> None:
        super().__init__(manager, kind, ir.IntType(kind.bits))


@register_model(Nothing)
@register_model(Symbol)
class _WordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Kind) -> None:
        super().__init__(manager, kind, ir.IntType(64))


register_model(Struct)(models.OpaqueModel)


@register_model(Constant)
@register_model(Record)
@register_model(Bundle)
class _RecordModel(models.StructModel):
    def __init__(self, manager: Any, kind: Kind) -> None:
        members = [(f"part{index}", part) for index, part in enumerate(getattr(kind, "parts", ()))]
        super().__init__(manager, kind, members)


@register_model(Sequence)
class _SequenceModel(models.StructModel):
    def __init__(self, manager: Any, kind: Sequence) -> None:
        super().__init__(manager, kind, [("data", types.voidptr), ("length", INT), ("room", INT)])


def is_view(kind: Any) -> bool:
    return isinstance(kind, Bundle) and kind.tag in (range, enumerate, zip)


def is_integer(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean | Wide)


def is_number(kind: Any) -> bool:
    return is_integer(kind) or isinstance(kind, types.Float)


def parts_of(kind: Any) -> tuple[Any, ...] | None:
    """The types in a tuple of known length or a record."""
    if isinstance(kind, Record):
        return kind.parts
    return tuple(kind) if isinstance(kind, types.BaseTuple) else None


def members_of(kind: Any) -> tuple[Any, ...]:
    """The types directly within any compound value."""
    if isinstance(kind, types.Optional):
        return (kind.type,)
    return kind.parts if isinstance(kind, Bundle) else parts_of(kind) or ()


def uses_arena(kind: Any) -> bool:
    return isinstance(kind, Sequence) or any(map(uses_arena, members_of(kind)))


def describe(kind: Any) -> str:
    """A type in Python's words."""
    if isinstance(kind, types.Optional):
        return f"{describe(kind.type)} or None"
    if isinstance(kind, types.BaseTuple):
        return f"({', '.join(map(describe, kind))})"
    names = {INT: "int", FLOAT: "float", BOOL: "bool", types.none: "None"}
    return names.get(types.unliteral(kind), str(kind))
