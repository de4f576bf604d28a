"""Primitive operations for iteration, generators, deoptimisation and imports."""

import collections.abc
import functools
import importlib
import types

from boardgames.compiler import intrinsics as op
from boardgames.compiler import ir
from boardgames.compiler.errors import Obstacle
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.primitive_ops.registry import known_value, primitive
from boardgames.compiler.infer.semantics import attributes, calls, integers, membership, operators
from boardgames.compiler.infer.semantics import sequences as seq
from boardgames.compiler.infer.semantics.attributes import call_special, special_method
from boardgames.compiler.infer.semantics.lengths import static_length
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Const, Object, Value, known
from boardgames.compiler.library.containers.tuples import linear_search
from boardgames.compiler.library.stdlib import iterators
from boardgames.compiler.lower.kept_moves import keeping_drawn_version, keeping_version
from boardgames.compiler.primitives import is_pure
from boardgames.compiler.reflection import classes, queries
from boardgames.compiler.reflection.classes import UNBOUND
from boardgames.compiler.sampling.rewrite import SAMPLE
from boardgames.compiler.sampling.versions import SamplingVersion, call_sampling
from boardgames.inspection import structure

_LONGEST_UNROLLED = 5

primitive(op.deopt)(lambda b, reason: b.deopt(reason.constant))
primitive(op.dispatch, dispatch=4)(lambda b, function, *values: b.call(function, list(values), {}))


@primitive(op.compile_error)
def _compile_error(b: Builder, advice: Value) -> Value:
    raise Obstacle(advice.constant)


@primitive(op.poll)
def _poll(b: Builder, *bounds: Value) -> None:
    """Checks for `Kernel.abort`, unless the loop's `bounds` show that it is short."""
    short = bounds and all(max(-n.low, n.high) < 1 << 32 for n in map(integers.interval, bounds))
    if not short and (cause := b.abort_cause()) is not None:
        b.effect("poll", "", detail=cause)


@primitive(iter, dispatch=1)
def _iter(b: Builder, value: Value, sentinel: Value | None = None) -> Value:
    if sentinel is not None:
        return b.apply(iterators.iterate_until, value, sentinel)
    # In user code, return the iterator object itself: a later loop must call its `__iter__` again.
    return _start_loop(b, value) if b.in_library else _iterator_of(b, value)


@primitive(op.start_loop, dispatch=1)
def _start_loop(b: Builder, value: Value) -> Value:
    """Like `iter`, but the result is always a generator, which a loop can inline."""
    return b.apply(op.as_iterator, _iterator_of(b, value))


def _iterator_of(b: Builder, value: Value) -> Value:
    if value.cls is collections.abc.Iterator and not isinstance(value.type, Const):
        return value
    if not special_method(b, value, "__iter__") and special_method(b, value, "__getitem__"):
        raise Obstacle(f"a loop over {ty.describe(value.type)} needs its __iter__")
    return b.dispatch(call_special(b, value, "__iter__"), functools.partial(_require_iterator, b))


def _require_iterator(b: Builder, value: Value) -> Value:
    exempt = ty.is_generator(value.type) or value.type is ty.UNKNOWN
    if not exempt and not special_method(b, value, "__next__"):
        b.deopt(f"TypeError: {ty.describe(value.type)} is not an iterator")
    return value


@primitive(op.as_iterator, dispatch=1)
def _as_iterator(b: Builder, value: Value) -> Value:
    if ty.is_generator(value.type):
        return value
    return b.apply(iterators.iterate_by_next, _require_iterator(b, value))


@primitive(op.is_in)
def _is_in(b: Builder, item: Value, container: Value) -> Value:
    def search(member: Value) -> Value:
        if member.type is ty.UNKNOWN or special_method(b, member, "__contains__"):
            is_member = operators.truth(b, call_special(b, member, "__contains__", item))
            return membership.implying_range(b, is_member, item, member)
        return b.apply(linear_search, member, item)

    return b.dispatch(container, search)


@primitive(op.call_keeping_moves, dispatch=2)
def _call_keeping_moves(b: Builder, method: Value, sample: Value) -> Value:
    function, arguments = calls.user_function(b, method, [])
    rewrite = keeping_version if sample.type is ty.NONE.type else keeping_drawn_version
    if function and (code := b.program.version(function, rewrite)):
        return calls.call_function(b, function, code, arguments, {SAMPLE: sample})
    return b.pack(tuple, [b.call(method, [], {}), ty.NONE])


@primitive(call_sampling, dispatch=1)
def _call_sampling(
    b: Builder, callee: Value, sample: Value, /, *given: Value, **keywords: Value
) -> Value:
    if callee.type.cls is types.MethodType:
        callee, given = callee.item(0), (callee.item(1), *given)

    def call(member: Value) -> Value:
        function, arguments = calls.user_function(b, member, list(given))
        if function and (code := b.program.version(function, SamplingVersion(function))):
            return calls.call_function(b, function, code, arguments, keywords | {SAMPLE: sample})
        moves = b.call(member, list(given), keywords)
        return b.call(attributes.attribute(b, sample, "among"), [moves], {})

    # Python finds the version of whichever function it is, so each must be a constant here.
    return b.dispatch(callee, call)


@primitive(is_pure)
def _is_pure(b: Builder, function: Value, *arguments: Value) -> Value:
    code = b.program.code(function.constant)
    return b.if_pure(code, list(arguments), lambda: ty.TRUE, lambda: ty.FALSE)


@primitive(op.resume)
def _resume(b: Builder, frame: Value) -> Value:
    """Resumes a generator that has a frame, and returns its next item or UNBOUND."""
    assert isinstance(frame.type, ty.Frame)
    spec = frame.type.spec
    b.spec.callees[spec] = None
    b.program.retranslate(spec)
    more, item = b.fresh(ty.BOOL), b.fresh(b.lattice.read(spec.result))
    results = ty.registers([more, item])
    b.emit(ir.Instruction("resume", "", frame.parts, results, spec.function))
    if item.type is ty.NEVER:
        return ty.UNBOUND_VALUE
    return b.if_else(more, lambda: item, lambda: ty.UNBOUND_VALUE)


@primitive(op.yield_fields, dispatch=1)
def _yield_fields(b: Builder, record: Value) -> None:
    for field in seq.fields_of(b, record):
        b.yield_value(field)


@primitive(op.is_short_test)
def _is_short_test(b: Builder, items: Value) -> Value:
    count = static_length(b.lattice, items.type) or 0
    return known(0 < count <= _LONGEST_UNROLLED and b.consumer in (iterators.any_, iterators.all_))


@primitive(op.yield_items, dispatch=1)
def _yield_items(b: Builder, items: Value) -> None:
    items = seq.as_sequence(b, items)
    for index in range(seq.length(b, items).constant):
        b.yield_value(seq.item_at(b, items, known(index)))


@primitive(op.yield_attributes, dispatch=1)
def _yield_attributes(b: Builder, owner: Value) -> None:
    if isinstance(owner.type, Object):
        _yield_bound(b, owner, sorted(b.lattice.attribute_names(owner.type)))
    else:
        for name in sorted(field.name for field in b.query(classes.declared_fields, owner.cls)):
            _yield_named(b, name, attributes.attribute(b, owner, name))


@primitive(op.yield_cached_attributes, dispatch=1)
def _yield_cached_attributes(b: Builder, owner: Value) -> None:
    if isinstance(owner.type, Object):
        cached = b.query(structure.cached_names, owner.cls)
        _yield_bound(b, owner, [name for name in b.lattice.fields(owner.type) if name in cached])


def _yield_bound(b: Builder, owner: Value, names: list[str]) -> None:
    for name in names:
        value = attributes.field(b, owner, name)
        unbound = b.is_type(value, ty.UNBOUND_TYPE)
        b.if_else(unbound, otherwise=functools.partial(_yield_named, b, name, value))


def _yield_named(b: Builder, name: str, value: Value) -> Value:
    b.yield_value(b.pack(tuple, [known(name), b.narrow(value)]))
    return ty.NONE


@primitive(importlib.import_module)
def _import(b: Builder, name: Value) -> Value:
    module_name = known_value(name, "a module's name")
    module = b.query(queries.result_of, importlib.import_module, module_name)
    return b.deopt("ImportError") if module is UNBOUND else known(module)


@primitive(op.keyword_items)
def _keyword_items(b: Builder, named: Value) -> Value:
    items = keywords_in(b, named).items()
    return b.pack(tuple, [b.pack(tuple, [known(name), value]) for name, value in items])


def keywords_in(b: Builder, mapping: Value) -> dict[str, Value]:
    typ = mapping.type
    if isinstance(typ.cls, ty.Keywords):
        return dict(zip(typ.cls.names, seq.fields_of(b, mapping), strict=True))
    if isinstance(typ, Const) and type(typ.value) is dict:
        return {name: known(value) for name, value in typ.value.items()}
    raise Obstacle("** of a dict cannot be compiled; name each keyword")
