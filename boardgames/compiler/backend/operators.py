"""Operators, for whatever types they meet."""

import functools
from typing import TYPE_CHECKING, Any

from numba import types
from numba.core import cgutils

from boardgames.compiler.backend import loops, numbers, prelude, sequences
from boardgames.compiler.backend.emitter import Emitter, Value, derive
from boardgames.compiler.backend.kinds import (
    BOOL,
    FRESH,
    LIST,
    NOTHING,
    TUPLE,
    Constant,
    Symbol,
    describe,
    is_number,
    parts_of,
)
from boardgames.compiler.backend.sequences import (
    as_sequence,
    is_sequence,
    own_method,
    present,
    split,
)
from boardgames.compiler.obstacle import Obstacle

if TYPE_CHECKING:
    from boardgames.compiler.backend.site import Site


_METHODS = {"+": "__add__", "-": "__sub__", "*": "__mul__"}


def _refuse(operator: str, *values: Value) -> Obstacle:
    kinds = [value.kind for value in values]
    advice = "; compiled strings can only be compared, so use numbers" if Symbol() in kinds else ""
    return Obstacle(f"{operator} does not work on {' and '.join(map(describe, kinds))}{advice}")


def binary(site: "Site", operator: str, left: Value, right: Value) -> Value:
    left, right = present(left), present(right)
    if is_number(left.kind) and is_number(right.kind):
        return numbers.arithmetic(site, operator, left, right)
    if method := own_method(left, _METHODS.get(operator, "")):
        return site.call(method, left, right)
    if operator == "*" and is_number(left.kind):
        left, right = right, left
    flavour = LIST if getattr(left.kind, "flavour", None) == LIST else TUPLE
    if operator == "+" and is_sequence(left.kind) and is_sequence(right.kind):
        return sequences.join(site, flavour, left, right)
    if operator == "*" and is_sequence(left.kind) and is_number(right.kind):
        repeated = site.call(prelude.repeat, as_sequence(site, left), right)
        return sequences.flavoured(repeated, flavour)
    raise _refuse(operator, left, right)


def unary(site: "Site", operator: str, value: Value) -> Value:
    if not is_number(present(value).kind):
        raise _refuse(operator, value)
    return numbers.unary(operator, present(value))


def negation(value: Value) -> Value:
    return derive(BOOL, lambda e, it: e.builder.not_(it), value)


def truth(site: "Site", value: Value) -> Value:
    kind = value.kind
    if kind == BOOL:
        return value
    if is_number(kind):
        return negation(numbers.compare("==", value, site.constant(0)))
    if isinstance(kind, Symbol):
        return derive(BOOL, lambda e, it: e.compare(it, "!=", 0), value)
    if isinstance(kind, types.Optional):
        return site.call(prelude.optional_truth, value)
    if isinstance(kind, Constant) or kind in (types.none, NOTHING):
        return site.constant(isinstance(kind, Constant) and bool(kind.value))
    if getattr(kind, "flavour", None) == FRESH:
        raise Obstacle("a generator is always true, even an empty one; test list(...) instead")
    return truth(site, sequences.length(site, value))


def is_none(site: "Site", value: Value) -> Value:
    def build(e: Emitter, optional: Any) -> Any:
        valid = e.context.make_helper(e.builder, value.kind, optional).valid
        return e.builder.not_(cgutils.as_bool_bit(e.builder, valid))

    if isinstance(value.kind, types.Optional):
        return derive(BOOL, build, value)
    return site.constant(value.kind == types.none)


def _both(left: Value, right: Value, instruction: str = "and_") -> Value:
    return derive(BOOL, lambda e, a, b: getattr(e.builder, instruction)(a, b), left, right)


def _paired(left: Value, right: Value) -> list[tuple[Value, Value]] | None:
    """The items side by side, for tuples of the same known length."""
    ours, theirs = parts_of(left.kind), parts_of(right.kind)
    if ours is None or theirs is None or len(ours) != len(theirs):
        return None
    return list(zip(split(left), split(right), strict=True))


def equal(site: "Site", left: Value, right: Value) -> Value:
    for one, other in ((left, right), (right, left)):
        if one.kind == types.none:
            return is_none(site, other)
    for one, other in ((left, right), (right, left)):
        if isinstance(one.kind, types.Optional):
            return site.call(prelude.optional_equal, one, other)
    if is_number(left.kind) and is_number(right.kind):
        return numbers.compare("==", left, right)
    if isinstance(left.kind, Symbol) and isinstance(right.kind, Symbol):
        return derive(BOOL, lambda e, a, b: e.compare(a, "==", b), left, right)
    if isinstance(left.kind, Constant) and isinstance(right.kind, Constant):
        return site.constant(bool(left.kind.value == right.kind.value))
    if (pairs := _paired(left, right)) is not None:
        return functools.reduce(_both, [equal(site, *it) for it in pairs], site.constant(True))
    if is_sequence(left.kind) and is_sequence(right.kind):
        return site.call(prelude.sequences_equal, as_sequence(site, left), as_sequence(site, right))
    return site.constant(False)


def less(site: "Site", left: Value, right: Value) -> Value:
    left, right = present(left), present(right)
    if is_number(left.kind) and is_number(right.kind):
        return numbers.compare("<", left, right)
    if (pairs := _paired(left, right)) is not None:
        result = site.constant(False)
        for pair in reversed(pairs):
            result = _both(less(site, *pair), _both(equal(site, *pair), result), "or_")
        return result
    if is_sequence(left.kind) and is_sequence(right.kind):
        return site.call(prelude.sequence_less, as_sequence(site, left), as_sequence(site, right))
    raise _refuse("<", left, right)


def contains(site: "Site", item: Value, items: Value) -> Value:
    if parts_of(items.kind):
        matches = [equal(site, item, part) for part in split(items)]
        return functools.reduce(lambda a, b: _both(a, b, "or_"), matches)
    if isinstance(items.kind, Constant) and isinstance(items.kind.value, set | frozenset):
        return contains(site, item, site.constant(tuple(items.kind.value)))
    if isinstance(items.kind, Symbol):
        raise _refuse("in", item, items)
    return site.call(prelude.contains, loops.iterable(site, items), item)


def comparison(site: "Site", operator: str, left: Value, right: Value) -> Value:
    if NOTHING in (left.kind, right.kind):
        return site.constant(False)
    match operator:
        case "==" | "is":
            return equal(site, left, right)
        case "!=" | "is not":
            return negation(equal(site, left, right))
        case "in":
            return contains(site, left, right)
        case "not in":
            return negation(contains(site, left, right))
    if is_number(present(left).kind) and is_number(present(right).kind):
        return numbers.compare(operator, present(left), present(right))
    smaller = less(site, left, right) if operator in ("<", ">=") else less(site, right, left)
    return negation(smaller) if "=" in operator else smaller
