"""Attributes and methods of records, constants, shared structures, numbers and lists."""

import ctypes
import enum
import inspect
from typing import TYPE_CHECKING, Any

from numba import types

from boardgames.compiler.backend import numbers, prelude, sequences
from boardgames.compiler.backend.conversions import convert
from boardgames.compiler.backend.emitter import WORD, Emitter, Value, derive
from boardgames.compiler.backend.kinds import (
    BOOL,
    INT,
    LIST,
    POINTER,
    Constant,
    Record,
    Struct,
    Symbol,
    describe,
    is_integer,
)
from boardgames.compiler.backend.sequences import as_sequence, is_sequence, present, split
from boardgames.compiler.obstacle import Obstacle

if TYPE_CHECKING:
    from boardgames.compiler.backend.site import Site

_MISSING = object()
_LIST_CHANGES = {
    "sort": prelude.sorted_,
    "reverse": prelude.reversed_,
    "insert": prelude.insert,
    "remove": prelude.remove,
}
LIST_CHANGERS = frozenset({"append", "extend", "pop", *_LIST_CHANGES})
NOT_OWNED = "a list can grow or shrink only in the function that made it; yield or return the items"


def make_record(kind: Record, parts: list[Value]) -> Value:
    converted = []
    for name, value, wanted in zip(kind.cls._fields, parts, kind.parts, strict=True):
        try:
            converted.append(convert(value, wanted))
        except Obstacle as obstacle:
            raise Obstacle(f"field {name}: {obstacle}; mend it or its annotation") from None
    return derive(kind, lambda e, *values: e.gather(kind, values), *converted)


def _struct_field(owner: Value, name: str) -> tuple[Any, Value] | None:
    """A shared structure's field: its type and its address."""
    classes = owner.kind.cls.__mro__
    declared = dict(field for cls in classes for field in vars(cls).get("_fields_", ())).get(name)
    if declared is None:
        return None
    kind = {ctypes.c_int64: INT, ctypes.c_bool: BOOL}.get(declared, POINTER)

    def address(e: Emitter, base: Any) -> Any:
        field = e.builder.gep(base, [WORD(getattr(owner.kind.cls, name).offset)], inbounds=True)
        return e.builder.bitcast(field, e.context.get_data_type(kind).as_pointer())

    return kind, derive(None, address, owner)


def _load_field(e: Emitter, kind: Any, address: Any) -> Any:
    if kind == BOOL:
        return e.compare(e.builder.load_atomic(address, "monotonic", 1), "!=", 0)
    return e.builder.load(address)


def attribute(site: "Site", name: str, owner: Value) -> Value:
    owner = present(owner)
    kind = owner.kind
    if isinstance(kind, Constant):
        try:
            return site.constant(getattr(kind.value, name))
        except AttributeError as error:
            raise Obstacle(str(error)) from None
    if isinstance(kind, Struct) and (field := _struct_field(owner, name)):
        return derive(field[0], lambda e, address: _load_field(e, field[0], address), field[1])
    if isinstance(kind, Record) and name in kind.cls._fields:
        return sequences.part(owner, kind.cls._fields.index(name))
    if isinstance(kind, Symbol) and issubclass(kind.cls, enum.Enum):
        members = tuple(kind.cls)
        values = tuple(getattr(it, name, None) for it in members)
        if hasattr(members[0], name) and not callable(values[0]):
            return site.call(prelude.look_up, site.constant(members), site.constant(values), owner)
    if is_integer(kind) and name == "value":  # of an IntEnum
        return owner
    member = inspect.getattr_static(getattr(kind, "cls", None), name, _MISSING)
    if isinstance(member, property):
        return site.call(member.fget, owner)
    if inspect.isfunction(member):
        return site.closure(site.program.source(member), owner)
    if member is not _MISSING and not isinstance(kind, Symbol):
        return site.constant(getattr(kind.cls, name))
    if name == "__class__" and isinstance(kind, Record):
        return site.constant(kind.cls)
    raise Obstacle(f"{describe(kind)} has no .{name} in compiled code")


def set_attribute(site: "Site", name: str, owner: Value, value: Value) -> Value:
    field = _struct_field(owner, name) if isinstance(owner.kind, Struct) else None
    if field is None:
        raise Obstacle("states, games and evaluators cannot change; return a new state instead")
    kind, address = field

    def build(e: Emitter, target: Any, new: Any) -> Any:
        e.context.pack_value(e.builder, kind, new, target)
        return e.zero(types.none)

    return derive(types.none, build, address, convert(value, kind))


def method(
    site: "Site", name: str, owner: Value, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    owner = present(owner)
    kind = owner.kind
    if is_integer(kind) and name in ("bit_count", "bit_length"):
        return numbers.bit_method(name, owner)
    if isinstance(kind, Record) and name == "_replace":
        fields = dict(zip(kind.cls._fields, split(owner), strict=True))
        if unknown := keywords.keys() - fields.keys():
            raise Obstacle(f"{kind} has no field {unknown.pop()}")
        return make_record(kind, list((fields | keywords).values()))
    if isinstance(kind, Constant) and isinstance(table := kind.value, dict):
        keys, values = site.constant(tuple(table)), site.constant(tuple(table.values()))
        if name == "get":
            return site.call(prelude.look_up_or, keys, values, *arguments)
        if name in ("keys", "values", "items"):
            return site.constant(tuple(getattr(table, name)()))
    if is_sequence(kind) and not isinstance(kind, Record):
        if name in ("count", "index"):
            return site.call(getattr(prelude, name), as_sequence(site, owner), *arguments)
        if name == "copy":
            return sequences.copy(site, LIST, owner)
        if name in LIST_CHANGERS:
            raise Obstacle(NOT_OWNED)
    return site.call_value(attribute(site, name, owner), arguments, keywords)


def changing_method(
    site: "Site", name: str, owner: Value, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """A method that may resize a list in a local variable: the variable's new value, the result."""
    result = site.constant(None)
    if getattr(owner.kind, "flavour", None) != LIST:
        result = method(site, name, owner, arguments, keywords)
    elif name == "append":
        owner = sequences.append(site, owner, *arguments)
    elif name == "extend":
        owner = sequences.join(site, LIST, owner, *arguments)
    elif name == "pop":
        index = arguments[0] if arguments else site.constant(-1)
        result = sequences.item_at(site, owner, index)
        owner = site.call(prelude.without, owner, index)
    else:
        owner = site.call(_LIST_CHANGES[name], owner, *arguments, **keywords)
    return sequences.tuple_of(owner, result)
