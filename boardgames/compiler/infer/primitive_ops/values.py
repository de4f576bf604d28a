"""Primitive operations on records, sequences and strings."""

from boardgames.compiler import intrinsics as op
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.primitive_ops.registry import primitive
from boardgames.compiler.infer.semantics import sequences as seq
from boardgames.compiler.infer.semantics.attributes import as_int, plain_value
from boardgames.compiler.infer.semantics.identity import parts_equal
from boardgames.compiler.infer.semantics.integers import interval
from boardgames.compiler.infer.semantics.lengths import static_length
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Const, Int, Value, known
from boardgames.compiler.ir import DOUBLE
from boardgames.compiler.library import syntax

primitive(op.make_builtin)(lambda b, cls, *fields: b.pack(cls.constant, list(fields)))
primitive(op.item_at, dispatch=1)(seq.item_at)
primitive(op.length_of, dispatch=1)(seq.length)
primitive(op.static_length)(lambda b, items: known(static_length(b.lattice, items.type)))
primitive(op.checked_index)(lambda b, index, size: seq.checked_index(b, as_int(b, index), size))
primitive(op.view, dispatch=2)(lambda b, cls, *rest: seq.view(b, cls.constant, *rest))
primitive(op.as_stored)(seq.as_stored)
primitive(op.copy_into, dispatch=3)(seq.copy_into)


@primitive(op.same_scalars)
def _same_scalars(b: Builder, one: Value, other: Value) -> Value:
    if one.type is not other.type or any(slot.type == DOUBLE for slot in one.type.slots):
        return ty.FALSE
    return ty.TRUE if one.parts == other.parts else parts_equal(b, one, other, one.type)


@primitive(op.pack)
def _pack(b: Builder, *items: Value) -> Value:
    """Makes a tuple. A long one of constants is itself a constant, and so becomes a table."""
    if len(items) > 4 and all(ty.is_known(item.type) for item in items):
        table = tuple(item.constant for item in items)
        return known(b.program.folded.setdefault((op.pack, *(item.type for item in items)), table))
    return b.pack(tuple, list(items))


@primitive(op.unpack, dispatch=1)
def _unpack(b: Builder, items: Value, count: Value) -> Value:
    plain = items.cls is tuple and seq.is_fixed(items.type)
    if plain and seq.length(b, items).type is count.type:
        return items
    return b.apply(syntax.unpack, items, count)


@primitive(op.map_fields, dispatch=2)
def _map_fields(b: Builder, function: Value, record: Value) -> Value:
    record = b.materialise(record)
    fields = [record.item(i) for i in range(len(record.type.items))]
    return b.pack(record.type.cls, [b.call(function, [field], {}) for field in fields])


@primitive(op.scalars_of)
def _scalars_of(b: Builder, value: Value) -> Value:
    def scalars(part: Value) -> list[Value]:
        if not part.parts:
            return []
        if isinstance(part.type, ty.Record):
            return [x for field in seq.fields_of(b, part) for x in scalars(field)]
        return [b.apply(ord, part) if isinstance(part.type, ty.Char) else as_int(b, part)]

    return ty.record(tuple, scalars(value))


@primitive(op.pick, dispatch=1)
def _pick(b: Builder, items: Value, indexes: Value) -> Value:
    fields = seq.fields_of(b, items)
    return _pack(b, *(fields[i] for i in indexes.constant))


@primitive(op.character)
def _character(b: Builder, code: Value) -> Value:
    if not code.parts:
        return known(chr(code.constant))
    codes = interval(code)
    return Value(ty.Char(max(codes.low, 0), min(codes.high, ty.CHAR.high)), (b.word(code),))


@primitive(op.characters, dispatch=1)
def _characters(b: Builder, text: Value) -> Value:
    return _as_tuple_of(b, ty.CHAR, text)


def _as_tuple_of(b: Builder, item: ty.Type, text: Value) -> Value:
    typ = ty.text_like(text.type)
    return Value(ty.Seq(tuple, item, typ.length), b.convert(text, typ).parts)


@primitive(op.holds_characters)
def _holds_characters(b: Builder, items: Value) -> Value:
    return known(isinstance(items.type, ty.Seq) and ty.is_character(items.type.item))


@primitive(op.code_points, dispatch=1)
def _code_points(b: Builder, text: Value) -> Value:
    """The code points of a string, as a tuple."""
    if _holds_characters(b, text).constant:
        return Value(ty.Seq(tuple, ty.CODE_POINT, ty.text_like(text.type).length), text.parts)
    text = plain_value(b, text)
    if isinstance(text.type, Const):
        codes = tuple(map(ord, text.type.value))
        return known(b.program.folded.setdefault((op.code_points, text.type), codes))
    if isinstance(typ := text.type, ty.Char) and ty.is_character(typ):
        return ty.record(
            tuple, [b.cast_int(Value(ty.CODE_POINT, text.parts), Int(typ.low, typ.high))]
        )
    return _as_tuple_of(b, ty.CODE_POINT, text)
