"""Primitive operations for operators and numbers."""

import operator
import typing

from boardgames.compiler import intrinsics as op
from boardgames.compiler import ir, primitives
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.primitive_ops.registry import PrimitiveOp, primitive
from boardgames.compiler.infer.semantics import equality, floats, identity, integers, operators
from boardgames.compiler.infer.semantics.attributes import as_int, call_special, plain_value
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Value
from boardgames.compiler.ir import WORD


def _binary(name: str, in_place: bool = False, unbounded: bool = False) -> PrimitiveOp:
    return lambda b, left, right: operators.binary(b, name, left, right, in_place, unbounded)


def _for_operator(operation: PrimitiveOp, name: str) -> PrimitiveOp:
    return lambda b, *operands: operation(b, name, *operands)


for _name in operators.ARITHMETIC:
    primitive(getattr(operator, f"__{_name}__"))(_binary(_name))
    primitive(getattr(operator, f"i{_name}"))(_binary(_name, in_place=True))
for _name in ("add", "sub", "mul"):
    primitive(getattr(op, f"unbounded_{_name}"))(_binary(_name, unbounded=True))
for _name in operators.COMPARISONS:
    primitive(getattr(operator, _name))(_for_operator(equality.compare, _name))
for _name in ("neg", "pos", "invert", "abs"):
    primitive(getattr(operator, _name))(_for_operator(operators.unary, _name))
primitive(op.unbounded_imul)(_binary("mul", in_place=True, unbounded=True))
primitive(abs)(_for_operator(operators.unary, "abs"))
primitive(operator.is_)(identity.identical)
primitive(operator.is_not)(lambda b, x, y: operators.negation(b, identity.identical(b, x, y)))
primitive(operator.not_)(lambda b, x: operators.negation(b, operators.truth(b, x)))
primitive(bool, operator.truth)(lambda b, x=ty.FALSE: operators.truth(b, x))
primitive(operator.index)(as_int)
primitive(operator.getitem, dispatch=1)(operators.get_item)
primitive(operator.setitem, dispatch=1)(operators.set_item)
primitive(operator.delitem)(lambda b, x, index: call_special(b, x, "__delitem__", index))
primitive(len)(operators.length)
primitive(op.same)(equality.same)
primitive(op.call_special)(lambda b, x, name, *more: call_special(b, x, name.constant, *more))
primitive(typing.cast)(lambda b, hint, value: value)
primitive(object.__init__)(lambda b, instance: ty.NONE)
primitive(super)(lambda b, cls, instance: b.pack(super, [cls, instance]))
primitive(op.plain_value, dispatch=1)(plain_value)
primitive(op.truncate, dispatch=1)(floats.truncate)
primitive(int.bit_count)(lambda b, value: integers.count_bits(b, as_int(b, value), length=False))
primitive(int.bit_length)(lambda b, value: integers.count_bits(b, as_int(b, value), length=True))
primitive(primitives.wrap, dispatch=1)(lambda b, value: integers.wrap(b, b.apply(int, value)))


@primitive(op.assume)
def _assume(b: Builder, value: Value, low: Value, high: Value) -> Value:
    return integers.assume(b, value, integers.interval(low).low, integers.interval(high).high)


@primitive(op.numpy_cast, dispatch=2)
def _numpy_cast(b: Builder, scalar: Value, number: Value, checked: Value) -> Value:
    return operators.numpy_cast(b, number, scalar.constant, checked.constant)


@primitive(op.float_function, dispatch=3)
def _float_function(b: Builder, name: Value, *numbers: Value) -> Value:
    """Calls the C math function `name`. With an empty name, it only converts to a float."""

    def as_number(value: Value) -> Value:
        if b.defines(value.cls, "__float__"):
            return b.apply(float, value)
        value = plain_value(b, value)
        return value if value.cls is float else as_int(b, value)

    plain = list(map(as_number, numbers))
    if not name.constant:
        return Value(ty.FLOAT, (floats.operand(b, plain[0]),))
    return floats.function(b, name.constant, *plain)


@primitive(primitives.float_bits, dispatch=1)
def _float_bits(b: Builder, value: Value) -> Value:
    number = floats.operand(b, plain_value(b, value))
    return Value(ty.INT, (b.op("bitcast", ir.DOUBLE, number, result=WORD),))
