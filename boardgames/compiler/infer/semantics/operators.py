"""Translates operators: directly for numbers, and otherwise through Python's special methods."""

import collections
import enum
import functools
import operator
import types
import warnings
from collections.abc import Callable
from typing import Any

from boardgames.compiler.errors import Obstacle
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.semantics import attributes, floats, integers, sequences
from boardgames.compiler.infer.semantics.attributes import as_int, call_special, plain_value
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Const, Int, Value, class_of, describe, known
from boardgames.compiler.ir import FLAG
from boardgames.compiler.library.stdlib import numbers
from boardgames.compiler.reflection import classes, queries

COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
"""Each comparison, and the one that Python tries with the operands swapped."""
ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift"]
ARITHMETIC += ["and", "or", "xor", "matmul"]
_NOT_IMPLEMENTED = Const(NotImplemented)
_SEQUENCES = (tuple, list, str, bytes, bytearray, collections.deque)
_LONGEST_POWER_TABLE = 256


def negation(b: Builder, flag: Value) -> Value:
    if not flag.parts:
        return known(not flag.type.value) if isinstance(flag.type, Const) else flag
    opposite = b.op("xor", FLAG, flag.parts[0], 1)
    implied = b.implications.get(flag.parts[0], ())
    b.implications[opposite] = [(subject, no, yes) for subject, yes, no in implied]
    if flag.parts[0] in b.function.null_tests:
        b.function.null_tests.add(opposite)
    return Value(ty.BOOL, (opposite,))


def truth(b: Builder, value: Value) -> Value:
    def of_member(member: Value) -> Value:
        cls = member.cls
        if cls is bool or member.type is ty.UNKNOWN:
            return member
        if cls in (int, float) or classes.is_numpy_scalar(cls):
            return _numbers(b, "ne", plain_value(b, member), known(0))
        if isinstance(member.type, Const) and classes.is_stdlib(cls) and not classes.is_array(cls):
            return known(bool(member.type.value))
        if isinstance(member.type, ty.Symbol) and member.type.length is None:
            return b.apply(operator.ne, member, known(""))  # Its length would take a table.
        if isinstance(member.type.cls, ty.Keywords):
            return known(bool(member.type.items))
        if attributes.special_method(b, member, "__bool__"):
            answer = call_special(b, member, "__bool__")
            if answer.type is not ty.UNKNOWN:
                is_bool = b.test_type(answer, lambda typ: class_of(typ) is bool)
                b.require(is_bool, TypeError, "__bool__ must return a bool")
            return truth(b, b.narrow(answer))
        has_length = attributes.special_method(b, member, "__len__")
        return truth(b, length(b, member)) if has_length else ty.TRUE

    return value if value.type is ty.BOOL else b.dispatch(value, of_member)


def length(b: Builder, value: Value) -> Value:
    def of_member(member: Value) -> Value:
        count = as_int(b, call_special(b, member, "__len__"))
        if count.type is not ty.UNKNOWN and b.defines(member.cls, "__len__"):
            b.require(integers.compare(b, "ge", count, known(0)), ValueError, "a negative length")
        return count

    return b.dispatch(value, of_member)


def _is_number(b: Builder, value: Value, *methods: str) -> bool:
    """Whether a value is a number that overrides none of these methods."""
    cls = value.cls
    if cls in (int, bool, float) or classes.is_numpy_scalar(cls):
        return True
    if not (issubclass(cls, enum.Enum) and issubclass(cls, int | float)):
        return False
    lookups = [b.query(queries.class_member, cls, name) for name in methods]
    return all(lookup is classes.UNBOUND or lookup[0] in (int, float) for lookup in lookups)


def _numbers(b: Builder, op: str, left: Value, right: Value, unbounded: bool = False) -> Value:
    if op in ("and", "or", "xor") and left.cls is right.cls is bool:
        operands = b.materialise(left).parts + b.materialise(right).parts
        return Value(ty.BOOL, (b.op(op, FLAG, *operands),))
    left, right = (as_int(b, x) if x.cls is bool else x for x in (left, right))
    ints = isinstance(left.type, Int) and isinstance(right.type, Int)
    if op in COMPARISONS:
        return (integers.compare if ints else floats.compare)(b, op, left, right)
    if op == "pow":
        return _power(b, left, right) if ints else b.apply(numbers.float_power, left, right)
    if op == "truediv" or (op in ("add", "sub", "mul") and not ints):
        return floats.arithmetic(b, op, left, right)
    if op in ("floordiv", "mod"):
        if ints:
            return integers.divide(b, left, right, remainder=op == "mod")
        return b.apply(numbers.float_divmod, left, right).item(op == "mod")
    if not ints or op == "matmul":
        b.deopt(f"TypeError: {op} of {describe(left.type)} and {describe(right.type)}")
    if op in ("lshift", "rshift"):
        return (integers.shift_left if op == "lshift" else integers.shift_right)(b, left, right)
    if op in ("and", "or", "xor"):
        return integers.bitwise(b, op, left, right)
    return integers.arithmetic(b, op, left, right, unbounded)


def _power(b: Builder, base: Value, exponent: Value) -> Value:
    x, n = integers.interval(base), integers.interval(exponent)
    if n.high <= 0 and n.low < 0:
        return b.apply(numbers.non_positive_power, base, exponent)
    exponent = b.check_range(exponent, Int(max(n.low, 0), n.high), "an int to a negative power")
    if not x.slots and x.low == 2:
        return integers.shift_left(b, known(1), exponent)
    if not x.slots and n.high * x.low.bit_length() <= 8 * _LONGEST_POWER_TABLE:
        powers = tuple(x.low**i for i in range(n.high + 1 if x.low else 2))
        exponent = exponent if x.low else as_int(b, truth(b, exponent))
        table = b.program.folded.setdefault((pow, x, n), powers)
        return sequences.item_at(b, known(table), exponent)
    if not n.slots and n.low <= 4:
        multiply = functools.partial(integers.arithmetic, b, "mul")
        return functools.reduce(multiply, [base] * n.low, known(1))
    return b.apply(numbers.int_power, base, exponent)


def numpy_cast(b: Builder, number: Value, cls: Any, checked: bool = False) -> Value:
    """Fits a Python number to a scalar class. An int wraps around, or is `checked` to fit."""
    name = cls.__name__
    if name.startswith("bool"):
        return truth(b, number)
    if "int" not in name:
        if name not in ("float32", "float64", "float"):
            raise Obstacle(f"numpy's {name} cannot be compiled; use tolist()")
        number = as_int(b, number) if number.cls is bool else number
        # An int that is rounded to a double first might then be rounded the wrong way.
        double = Value(ty.FLOAT, (floats.operand(b, number, exact=name == "float32"),))
        return floats.single_precision(b, double) if name == "float32" else double
    number = as_int(b, number)
    wrapped = integers.wrap(b, number, 8 * cls(0).itemsize, signed=name.startswith("int"))
    return b.check_range(number, integers.interval(wrapped)) if checked else wrapped


def _numpy_sample(cls: type) -> Any:
    """A 1 that numpy promotes like this class. To numpy, an enum's int is no plain Python int."""
    base = next(base for base in cls.__mro__ if not issubclass(base, enum.Enum))
    return (base if base is cls else type("Subclass", (base,), {}))(1)


def _numpy(b: Builder, op: str, *operands: Value) -> Value:
    """Applies an operator to numpy scalars, with numpy's result class and wrap-around."""
    samples = [_numpy_sample(operand.cls) for operand in operands]
    try:
        with warnings.catch_warnings(action="ignore"):
            cls = type(getattr(operator, f"__{op}__")(*samples))
            common = type(samples[0] * samples[-1])
    except TypeError:
        b.deopt(f"TypeError: numpy has no {op} for these")

    plain = [plain_value(b, x) for x in operands]
    # numpy compares two ints exactly, even where their common class is a float.
    if op not in COMPARISONS or any(x.cls is float for x in plain):
        plain = [
            numpy_cast(b, x, cls if op not in COMPARISONS else common, checked=True) for x in plain
        ]
    if op in ("pow", "floordiv") and cls.__name__ == "float32":
        raise Obstacle("** and // of numpy's float32 cannot be compiled; use float64")
    with b.catching_nothing():  # numpy warns where Python raises
        if len(plain) == 2:
            result = _numbers(b, op, plain[0], plain[1], unbounded=True)
        else:
            flips = op == "invert" and cls.__name__.startswith("bool")
            result = negation(b, plain[0]) if flips else unary(b, op, plain[0])
    return ty.record(cls, [numpy_cast(b, result, cls)])


def unary(b: Builder, op: str, value: Value) -> Value:
    """Translates `neg`, `pos`, `invert` or `abs`."""

    def of_member(member: Value) -> Value:
        if not _is_number(b, member, f"__{op}__"):
            return call_special(b, member, f"__{op}__")
        if classes.is_numpy_scalar(member.cls):
            return _numpy(b, op, member)
        member = plain_value(b, member)
        if member.cls is float and op != "invert":
            if op == "abs":
                return floats.function(b, "fabs", member)
            return floats.negate(b, member) if op == "neg" else member
        number = as_int(b, member)
        if op == "abs":
            return b.apply(numbers.int_abs, number)
        if op == "invert":
            return integers.invert(b, number)
        return integers.arithmetic(b, "sub", known(0), number) if op == "neg" else number

    return b.dispatch(value, of_member)


def _first_implemented(b: Builder, attempts: list[Callable[[], Value]]) -> Value:
    result = attempts[0]()
    if _NOT_IMPLEMENTED not in ty.members(result.type) or not attempts[1:]:
        return result
    declined, rest = b.is_type(result, _NOT_IMPLEMENTED), attempts[1:]
    return b.if_else(declined, lambda: _first_implemented(b, rest), lambda: b.narrow(result))


def _try_method(b: Builder, name: str, receiver: Value, other: Value) -> Value:
    method = attributes.special_method(b, receiver, name)
    if method is None:
        if name != "__ne__":
            return Value(_NOT_IMPLEMENTED)
        equal = _try_method(b, "__eq__", receiver, other)
        return b.dispatch(
            equal, lambda x: x if x.type is _NOT_IMPLEMENTED else negation(b, truth(b, x))
        )
    return b.call(method, [attributes.receiver_for(b, method, receiver), other], {})


def binary(
    b: Builder,
    op: str,
    left: Value,
    right: Value,
    in_place: bool = False,
    unbounded: bool = False,
    otherwise: Callable[[Value, Value], Value] | None = None,
) -> Value:
    """Translates a binary operator. If neither operand implements it, `otherwise` is called."""
    if type(left.type) is Int and type(right.type) is Int:
        return _numbers(b, op, left, right, unbounded)
    name, reflected = f"__{op}__", f"__{COMPARISONS.get(op) or 'r' + op}__"

    def of_members(x: Value, y: Value) -> Value:
        ours, theirs = x.cls, y.cls
        if ty.UNKNOWN in (x.type, y.type):
            return ty.UNKNOWN_VALUE
        if any(classes.is_numpy_value(cls) and issubclass(cls, str) for cls in (ours, theirs)):
            raise Obstacle("numpy's strings cannot be compiled; use tolist() of their array")
        first = (f"__i{op}__", name) if in_place else (name,)
        if _is_number(b, x, *first) and _is_number(b, y, reflected):
            if classes.is_numpy_scalar(ours) or classes.is_numpy_scalar(theirs):
                return _numpy(b, op, x, y)
            return _numbers(b, op, plain_value(b, x), plain_value(b, y), unbounded)
        if op != "mul" and any(map(_is_broadcast, (ours, theirs), (theirs, ours))):
            b.deopt("a numpy number with a list or tuple gives an array; use int() of the number")
        if op == "or" and _is_class(x) and _is_class(y):
            union = x.constant | y.constant
            return known(b.program.folded.setdefault((op, x.type, y.type), union))

        def neither() -> Value:
            if otherwise is None:
                b.deopt(f"TypeError: {op} of {describe(x.type)} and {describe(y.type)}")
            return otherwise(x, y)

        def attempt(method: str, receiver: Value, other: Value) -> Value:
            if not _is_number(b, receiver, method):
                return _try_method(b, method, receiver, other)
            # A number's own method takes any int, and a float's or numpy's any float too.
            is_numpy = classes.is_numpy_scalar(receiver.cls)
            takes = int | float if is_numpy or issubclass(receiver.cls, float) else int
            if not (_is_number(b, other) and issubclass(other.cls, takes)):
                return Value(_NOT_IMPLEMENTED)
            if is_numpy:
                return _numpy(b, op, x, y)
            return _numbers(b, op, plain_value(b, x), plain_value(b, y), unbounded)

        attempts = [functools.partial(attempt, name, x, y)]
        goes_first = _reflection_goes_first(b, op, ours, theirs)
        if op in COMPARISONS or not (ours is theirs or _is_repetition(b, op, ours, theirs)):
            attempts.insert(0 if goes_first else 1, functools.partial(attempt, reflected, y, x))
        if in_place and not _is_number(b, x, f"__i{op}__"):
            place = int(goes_first and ours in _SEQUENCES)
            attempts.insert(place, functools.partial(_try_method, b, f"__i{op}__", x, y))
        return _first_implemented(b, [*attempts, neither])

    return b.dispatch(left, lambda x: b.dispatch(right, lambda y: of_members(x, y)))


def _is_broadcast(one: type, other: type) -> bool:
    return classes.is_numpy_scalar(one) and issubclass(other, tuple | list | range)


def _is_repetition(b: Builder, op: str, left: type, right: type) -> bool:
    """Whether `*` is between two sequences, where Python tries only the left one's method."""
    if op != "mul" or not (issubclass(left, _SEQUENCES) and issubclass(right, _SEQUENCES)):
        return False
    return not (b.defines(left, "__mul__") or b.defines(right, "__rmul__"))


def _reflection_goes_first(b: Builder, op: str, left: type, right: type) -> bool:
    """Whether the right operand goes first: as a subclass, or before a sequence's `+` or `*`."""
    if classes.is_array(right) and op in ("add", "mul") and issubclass(left, _SEQUENCES):
        return True
    if classes.is_stdlib(right) or left is right:
        return False
    if op in COMPARISONS:
        return left in right.__mro__
    if not b.defines(right, f"__r{op}__"):
        return False
    of_sequence = op in ("add", "mul") and issubclass(left, _SEQUENCES)
    if of_sequence and not b.defines(left, f"__{op}__", f"__r{op}__"):
        return True
    ours, theirs = (b.query(classes.static_member, cls, f"__r{op}__") for cls in (left, right))
    return left in right.__mro__ and ours is not theirs


def _is_class(value: Value) -> bool:
    typ = value.type
    return isinstance(typ, Const) and isinstance(typ.value, type | types.UnionType | None)


def _is_annotation(b: Builder, value: Value) -> bool:
    if not isinstance(value.type, Const):
        return False
    named = value.type.value
    if not isinstance(named, type):
        return classes.module_of(type(named)) == "typing"
    if b.query(queries.class_member, type(named), "__getitem__") is not classes.UNBOUND:
        return False
    if b.defines(named, "__class_getitem__"):
        raise Obstacle("__class_getitem__ cannot be compiled; write a classmethod")
    return hasattr(named, "__class_getitem__")


def get_item(b: Builder, owner: Value, index: Value) -> Value:
    if owner.type is ty.WORDS:
        word = b.address(owner.parts[0], b.word(as_int(b, index)), 8)
        return b.load(ty.INT, word, "shared")
    if isinstance(owner.type, ty.Buffer):
        return sequences.item_at(b, owner, index)
    if _is_annotation(b, owner):
        return owner  # as in `cast(list[int], items)`
    if type(index.type) is Int and owner.cls is tuple:
        index = sequences.checked_index(b, index, sequences.length(b, owner))
        return sequences.item_at(b, owner, index)
    return call_special(b, owner, "__getitem__", index)


def set_item(b: Builder, owner: Value, index: Value, item: Value) -> Value:
    if owner.type is ty.WORDS:
        word = b.address(owner.parts[0], b.word(as_int(b, index)), 8)
        b.store(b.convert(as_int(b, item), ty.INT), word, "shared")
        return ty.NONE
    if isinstance(owner.type, ty.Buffer):
        return sequences.store_at(b, owner, index, item)
    return call_special(b, owner, "__setitem__", index, item)
