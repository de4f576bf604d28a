"""Conversions between types, where an operation or a variable needs a wider one."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import lower_cast

from boardgames.compiler.backend.emitter import WORD, Emitter, Value, derive
from boardgames.compiler.backend.kinds import (
    FLOAT,
    INT,
    NOTHING,
    Bundle,
    Nothing,
    Record,
    Sequence,
    Symbol,
    Wide,
    describe,
    is_integer,
    parts_of,
)
from boardgames.compiler.obstacle import Obstacle
from boardgames.compiler.shapes import BITBOARD_ADVICE

FIRST_ROOM = 16
"""The items that an empty list has room for."""
OVERFLOW = f"a number outgrew its bits; {BITBOARD_ADVICE}"


def convert(value: Value, kind: Any) -> Value:
    if value.kind == kind:
        return value
    if not convertible(value.kind, kind):
        raise Obstacle(f"{describe(value.kind)} is used where {describe(kind)} is expected")
    return derive(kind, lambda e, it: cast(e, it, value.kind, kind), value)


def convertible(source: Any, target: Any) -> bool:
    if source in (target, NOTHING):
        return True
    if isinstance(source, types.Optional):
        return convertible(source.type, target)
    if isinstance(target, types.Optional):
        return source == types.none or convertible(source, target.type)
    if isinstance(source, Symbol):
        return isinstance(target, Symbol)
    if is_integer(source):
        return is_integer(target) or bool(target == FLOAT)
    sources, targets = parts_of(source), parts_of(target)
    if sources is not None and targets is not None:
        alike = len(sources) == len(targets) and not isinstance(target, Record)
        return alike and all(map(convertible, sources, targets))
    if isinstance(target, Sequence):
        items = (source.item,) if isinstance(source, Sequence) else sources
        return items is not None and all(convertible(item, target.item) for item in items)
    if isinstance(source, Sequence) and isinstance(target, types.BaseTuple):
        return all(convertible(source.item, part) for part in target)
    return False


def cast(e: Emitter, value: Any, source: Any, target: Any) -> Any:
    builder = e.builder
    source = types.unliteral(source)
    sources, targets = parts_of(source), parts_of(target)
    if source == target or (isinstance(source, Symbol) and isinstance(target, Symbol)):
        return value
    if source == NOTHING:
        return e.zero(target)
    if isinstance(source, types.Optional) and not isinstance(target, types.Optional):
        optional = e.context.make_helper(builder, source, value)
        e.fail_if(builder.not_(cgutils.as_bool_bit(builder, optional.valid)), "a value was None")
        return cast(e, optional.data, source.type, target)
    if is_integer(source) and (is_integer(target) or target == FLOAT):
        return _cast_integer(e, value, target)
    if isinstance(source, Bundle) and not isinstance(target, types.Optional):
        if isinstance(target, Sequence):
            return _from_range(e, value, target)
        sources, targets = source.parts, target.parts
    if sources is not None and (targets is not None or isinstance(target, Sequence)):
        kinds = targets if targets is not None else [target.item] * len(sources)
        parts = [
            cast(e, builder.extract_value(value, index), part, kinds[index])
            for index, part in enumerate(sources)
        ]
        return e.gather(target, parts) if targets is not None else sequence_of(e, target, parts)
    if isinstance(source, Sequence) and targets is not None:
        e.fail_if(e.compare(e.length(value), "!=", len(targets)), f"expected {len(targets)} items")
        items = [e.load_item(source, value, WORD(index)) for index in range(len(targets))]
        parts = [cast(e, it, source.item, kind) for it, kind in zip(items, targets, strict=True)]
        return e.gather(target, parts)
    if isinstance(source, Sequence) and isinstance(target, Sequence):
        return _cast_sequence(e, value, source, target)
    return e.context.cast(builder, value, source, target)


def sequence_of(e: Emitter, kind: Sequence, items: list[Any]) -> Any:
    sequence = e.allocate(kind, WORD(len(items)))
    for index, item in enumerate(items):
        e.store_item(kind, sequence, WORD(index), item)
    return sequence


def _cast_integer(e: Emitter, value: Any, target: Any) -> Any:
    builder = e.builder
    wanted = e.context.get_value_type(target)
    if value.type.width == 1:
        value = builder.zext(value, WORD)
    if target == FLOAT:
        return builder.sitofp(_cast_integer(e, value, INT), wanted)
    if wanted.width == 1:
        return e.compare(value, "!=", 0)
    if wanted.width >= value.type.width:
        return builder.sext(value, wanted)
    narrowed = builder.trunc(value, wanted)
    e.fail_if(e.compare(builder.sext(narrowed, value.type), "!=", value), OVERFLOW)
    return narrowed


def _from_range(e: Emitter, value: Any, target: Sequence) -> Any:
    builder = e.builder
    start, step, length = cgutils.unpack_tuple(builder, value, 3)
    sequence = e.allocate(target, length)
    with cgutils.for_range(builder, length) as loop:
        item = builder.add(start, builder.mul(loop.index, step))
        e.store_item(target, sequence, loop.index, cast(e, item, INT, target.item))
    return sequence


def _cast_sequence(e: Emitter, value: Any, source: Sequence, target: Sequence) -> Any:
    if source.item == target.item:
        return value
    if source.item == NOTHING:
        return e.allocate(target, WORD(0), WORD(FIRST_ROOM))
    converted = e.allocate(target, e.length(value))
    with cgutils.for_range(e.builder, e.length(value)) as loop:
        item = cast(e, e.load_item(source, value, loop.index), source.item, target.item)
        e.store_item(target, converted, loop.index, item)
    return converted


@lower_cast(Nothing, types.Any)
@lower_cast(Nothing, types.Optional)
@lower_cast(types.Integer, Wide)
@lower_cast(types.IntegerLiteral, Wide)
@lower_cast(types.Boolean, Wide)
@lower_cast(types.BooleanLiteral, Wide)
@lower_cast(types.BaseTuple, Sequence)
@lower_cast(Symbol, Symbol)
@lower_cast(Bundle, Bundle)
@lower_cast(Bundle, Sequence)
@lower_cast(Sequence, Sequence)
def _widen_variable(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return cast(Emitter(context, builder), value, source, target)
