"""Python values that are known while compiling, and the types of annotated fields."""

import enum
import functools
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types

from boardgames.compiler.backend.conversions import convertible
from boardgames.compiler.backend.emitter import WORD, Emitter, Value, derive
from boardgames.compiler.backend.kinds import (
    BOOL,
    FLOAT,
    INT,
    NOTHING,
    TUPLE,
    Constant,
    Record,
    Sequence,
    Symbol,
    Wide,
    parts_of,
)
from boardgames.compiler.obstacle import Obstacle
from boardgames.compiler.primitives import symbol_word, wrap
from boardgames.compiler.shapes import (
    BITBOARD_ADVICE,
    Shape,
    has_fickle_order,
    is_record,
    record_shape,
)

if TYPE_CHECKING:
    from boardgames.compiler.backend.program import Program


def kind_of_shape(program: "Program", shape: Shape) -> Any:
    parts = tuple(kind_of_shape(program, part) for part in shape.parts)
    match shape.kind:
        case "game":
            return Constant(program.layout.game)
        case "optional":
            return types.Optional(parts[0])
        case "sequence":
            return Sequence(parts[0], TUPLE)
        case "tuple":
            return types.Tuple(parts)
        case "symbol":
            return Symbol(shape.cls)
        case "record":
            return Record(shape.cls, parts)
    scalars = {"int": INT, "bool": BOOL, "float": FLOAT}
    return scalars.get(shape.kind, program.bitboard)


def record_kind(program: "Program", cls: type) -> Any:
    state = program.layout.shape
    return kind_of_shape(program, state if cls is state.cls else record_shape(cls))


def constant(program: "Program", value: object) -> Value:
    value = _plain(value)
    kind = _kind_of(program, value)
    return derive(kind, lambda e: _as_value(e, value, kind))


def _plain(value: Any) -> Any:
    """Arrays, ranges and sets are tables like any other."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        return value.tolist()
    if has_fickle_order(value):
        return value
    return tuple(value) if isinstance(value, range | set | frozenset | bytes) else value


def _kind_of(program: "Program", value: Any) -> Any:
    value = _plain(value)
    if value is None:
        return types.none
    if isinstance(value, bool | float):
        return BOOL if isinstance(value, bool) else FLOAT
    if isinstance(value, int):
        if value == wrap(int(value)):
            return INT
        if isinstance(program.bitboard, Wide) and value.bit_length() < program.bitboard.bits:
            return program.bitboard
        raise Obstacle(f"a constant needs {value.bit_length()} bits; {BITBOARD_ADVICE}")
    if isinstance(value, str | enum.Enum):
        return Symbol(type(value))
    if is_record(type(value)):
        try:
            declared = record_kind(program, type(value))
        except Obstacle:
            return Constant(value)
        actual = [_kind_of(program, part) for part in value]
        return declared if all(map(convertible, actual, declared.parts)) else Constant(value)
    if isinstance(value, tuple | list):
        kinds = [_kind_of(program, item) for item in value]
        distinct = set(kinds)
        mixes_numbers = FLOAT in distinct and len(value) <= 4 and len(distinct) > 1
        item = functools.reduce(program.common_kind, distinct, NOTHING)
        return types.Tuple(kinds) if item is None or mixes_numbers else Sequence(item, TUPLE)
    return Constant(value)


def _as_value(e: Emitter, value: Any, kind: Any) -> Any:
    return e.context.data_model_manager[kind].from_data(e.builder, _as_data(e, value, kind))


def _as_data(e: Emitter, value: Any, kind: Any) -> Any:
    """An LLVM constant in the form that values take in memory."""
    value = _plain(value)
    stored = e.context.get_data_type(kind)
    if value is None or isinstance(kind, Constant):
        return stored(None)
    if isinstance(kind, types.Optional):
        return stored([_as_data(e, value, kind.type), _as_data(e, True, BOOL)])
    if isinstance(kind, Sequence):
        items = [_as_data(e, item, kind.item) for item in value]
        table = ir.ArrayType(e.context.get_data_type(kind.item), len(items))(items)
        return stored([e.global_data(table), WORD(len(items)), WORD(len(items))])
    if (parts := parts_of(kind)) is not None:
        return stored([_as_data(e, item, part) for item, part in zip(value, parts, strict=True)])
    if isinstance(kind, Symbol):
        return stored(symbol_word(value))
    return stored(float(value) if kind == FLOAT else int(value))
