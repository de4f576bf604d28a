"""`==` and `is`."""

import enum
import functools

from boardgames.compiler import classes, hashing
from boardgames.compiler.infer import integers, operators
from boardgames.compiler.infer import kinds as k
from boardgames.compiler.infer.attributes import class_of, describe
from boardgames.compiler.infer.builder import Builder
from boardgames.compiler.infer.kinds import Const, Int, Kind, Record, Union, Value, known
from boardgames.compiler.infer.lattice import CONSTANT
from boardgames.compiler.infer.program import Restart
from boardgames.compiler.ir import FLAG, POINTER, WORD

_SHARED_INTS = (-5, 256)
"""CPython has one object for each of these, and for each of the first 256 characters."""


def _group(cls: type) -> object:
    """Instances of two classes can be equal only if the classes are of one group."""
    if classes.is_numpy_scalar(cls) or issubclass(cls, int | float):
        return int
    if cls is bytearray:
        return bytes
    return next((it for it in (str, tuple) if issubclass(cls, it)), cls)


def _is_plain(b: Builder, kind: Kind) -> bool:
    """Whether values of this kind are equal just if their parts are."""
    if isinstance(kind, Int) or kind in (k.BOOL, k.CHAR, k.SYMBOL, k.NONE.kind):
        return True
    if isinstance(kind, Union):
        groups = {_group(class_of(it)) for it in kind.items}
        return len(groups) == len(kind.items) and all(_is_plain(b, it) for it in kind.items)
    cls = class_of(kind)
    if b.look(classes.has_own_equality, cls) is not False:
        return False
    if isinstance(kind, Const):
        small = issubclass(cls, bool | str | enum.Enum) or b.types.is_value_class(cls)
        small |= cls is tuple and len(kind.value) < 5
        return small and _is_plain(b, b.types.general(kind))
    if isinstance(kind, k.OneOf):
        return issubclass(cls, enum.Enum) or not b.look(hashing.compared_names, cls)
    if not isinstance(kind, Record) or not (cls is tuple or b.types.is_value_class(cls)):
        return False
    if cls is not tuple:
        compared = len(b.look(hashing.compared_names, cls))
        if compared != len(kind.items) - 1 or kind.items[-1] is not Int(0, 0):
            return False
    return all(_is_plain(b, it) for it in kind.items)


def _parts_equal(b: Builder, left: Value, right: Value, kind: Kind) -> Value:
    ours, theirs = b.convert(left, kind).parts, b.convert(right, kind).parts
    if all(isinstance(it, int) for it in ours + theirs):
        return known(ours == theirs)
    pairs = zip(kind.slots, ours, theirs, strict=True)
    flags = [b.compare("eq", slot.type, one, other) for slot, one, other in pairs]
    return Value(k.BOOL, (functools.reduce(functools.partial(b.op, "and", FLAG), flags),))


def compare(b: Builder, op: str, left: Value, right: Value) -> Value:
    if op not in ("eq", "ne") or type(left.kind) is type(right.kind) is Int:
        return operators.binary(b, op, left, right)

    def oriented(equal: Value) -> Value:
        return equal if op == "eq" else operators.negation(b, equal)

    if _is_plain(b, left.kind) and _is_plain(b, right.kind):
        if k.NONE.kind in (left.kind, right.kind):
            return oriented(identical(b, left, right))
        kind = b.types.join(left.kind, right.kind)
        if _is_plain(b, kind):
            return oriented(_parts_equal(b, left, right, kind))
    return operators.binary(
        b, op, left, right, otherwise=lambda x, y: oriented(_by_default(b, x, y))
    )


def _by_default(b: Builder, left: Value, right: Value) -> Value:
    return identical(b, left, right) if class_of(left.kind) is class_of(right.kind) else k.FALSE


def same(b: Builder, left: Value, right: Value) -> Value:
    """Equality as containers see it, to which an object equals itself even if it is NaN."""
    if k.FLOAT in k.members(left.kind):
        ordinary = operators.truth(b, compare(b, "eq", left, left))
        b.choose(ordinary, lambda: k.NONE, lambda: b.fail("a container holds NaN"))
    return operators.truth(b, compare(b, "eq", left, right))


def identical(b: Builder, left: Value, right: Value) -> Value:
    for one, other in ((left, right), (right, left)):
        if isinstance(one.kind, Const) and b.types.family(one.kind) is one.kind:
            return b.has_tag(other, lambda it: it is one.kind)  # noqa: B023
    return b.split(left, lambda x: b.split(right, lambda y: _members_identical(b, x, y)))


def _members_identical(b: Builder, left: Value, right: Value) -> Value:
    cls, family = class_of(left.kind), b.types.family(left.kind)
    undecided = f"whether two equal values of {describe(left.kind)} are one object; use == here"
    if family != b.types.family(right.kind):
        copied = cls is class_of(right.kind) and not classes.is_foreign(cls)
        if copied and any(
            b.types.has_flag(it.kind.site, CONSTANT)
            for it in (left, right)
            if isinstance(it.kind, k.Object)
        ):
            b.fail(f"only Python knows {undecided}")
        return k.FALSE
    if (
        isinstance(left.kind, Const)
        and isinstance(right.kind, Const)
        and cls not in (str, float, tuple, range, bytes)
    ):
        return known(left.kind is right.kind)
    ours, theirs = b.types.general(left.kind), b.types.general(right.kind)
    if isinstance(ours, k.OneOf) or ours is k.BOOL:
        return _parts_equal(b, left, right, ours)
    if isinstance(ours, k.Object | k.Frame):
        b.types.join(ours, theirs)  # so that a constant has one address
        pointers = b.at_run_time(left).parts + b.at_run_time(right).parts
        return Value(k.BOOL, (b.compare("eq", POINTER, *pointers),))
    if b.types.is_value_class(cls):
        for one, other in ((left, right), (right, left)):
            if isinstance(one.kind, Const):
                return _is_constant(b, other, one.kind.value)
    if (
        not isinstance(ours, Int | k.Atom | k.Seq)
        and not issubclass(cls, tuple)
        and not b.types.is_value_class(cls)
    ):
        b.fail(f"only Python knows {undecided}")

    def if_equal() -> Value:
        if isinstance(ours, Int):
            b.fit(left, Int(*_SHARED_INTS), f"only Python knows {undecided}")
        elif {ours, theirs} <= {k.CHAR, k.SYMBOL} and left.kind is not Const("") is not right.kind:
            b.check(
                b.compare("ult", WORD, b.at_run_time(left).parts[0], 256),
                f"only Python knows {undecided}",
            )
        elif Const("") not in (left.kind, right.kind):
            b.fail(f"only Python knows {undecided}")
        return k.TRUE

    return b.choose(same(b, left, right), if_equal, lambda: k.FALSE)


def _is_constant(b: Builder, record: Value, constant: object) -> Value:
    """Records are copied freely, so each carries the number of the constant that it came from."""
    marked = b.types.marked.setdefault(type(constant), [])
    number = next((at for at, it in enumerate(marked, 1) if it is constant), None)
    if number is None:
        marked.append(constant)
        raise Restart
    return integers.compare(b, "eq", record.item(len(record.kind.items) - 1), known(number))
