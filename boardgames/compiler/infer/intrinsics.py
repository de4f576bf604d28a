"""The meaning of each operator, intrinsic and built-in that the library does not write itself."""

import collections.abc
import dataclasses
import enum
import functools
import importlib
import operator
import types
import typing
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from boardgames.compiler import classes, ir, primitives
from boardgames.compiler.classes import UNBOUND
from boardgames.compiler.infer import attributes, calls, equality, floats, integers, operators
from boardgames.compiler.infer import kinds as k
from boardgames.compiler.infer import sequences as seq
from boardgames.compiler.infer.attributes import as_int, call_special, class_of
from boardgames.compiler.infer.builder import Builder
from boardgames.compiler.infer.kinds import Buffer, Const, Int, Kind, Object, Record, Value, known
from boardgames.compiler.infer.lattice import CONSTANT, FROZEN, Lattice
from boardgames.compiler.ir import POINTER, WORD
from boardgames.compiler.library import intrinsics as op
from boardgames.compiler.library import iterators, records
from boardgames.compiler.library.sets import ORDERED
from boardgames.compiler.native import LASTING_BYTES, LASTING_SLOTS, Context
from boardgames.compiler.observations import result_of
from boardgames.compiler.obstacle import Obstacle
from boardgames.compiler.set_layout import require_known_sets

PEEKING = {id(it) for it in (isinstance, op.is_known, op.is_fixed, op.is_exactly, primitives.of_class)}
"""These ask only about a variable's type, so they do not share a generator that it holds."""

_Meaning = Callable[..., Value]


def means(*functions: Any, split: int = 0) -> Callable[[_Meaning], _Meaning]:
    """Gives functions their meaning, for each member of the first `split` arguments."""

    def register(meaning: _Meaning) -> _Meaning:
        @functools.wraps(meaning)
        def for_members(b: Builder, /, *values: Value, **keywords: Value) -> Value:
            for at, value in enumerate(values[:split]):
                if value.kind is k.UNKNOWN:
                    return value
                if isinstance(value.kind, k.Union | k.Box):
                    rest = values[at + 1 :]
                    return b.split(value, lambda it: for_members(b, *values[:at], it, *rest, **keywords))  # noqa: B023
            return meaning(b, *values, **keywords)

        calls.MEANINGS.update(dict.fromkeys(functions, for_members if split else meaning))
        return meaning

    return register


def _constant(value: Value, what: str) -> Any:
    if not k.is_known(value.kind):
        raise Obstacle(f"{what} must be known while compiling; write it out")
    return k.value_of(value.kind)


# Operators


def _binary(name: str, **how: bool) -> _Meaning:
    return lambda b, left, right: operators.binary(b, name, left, right, **how)


def _fixing(meaning: _Meaning, name: str) -> _Meaning:
    return lambda b, *operands: meaning(b, name, *operands)


for _name in operators.ARITHMETIC:
    means(getattr(operator, f"__{_name}__"))(_binary(_name))
    means(getattr(operator, f"i{_name}"))(_binary(_name, in_place=True))
for _name in ("add", "sub", "mul"):
    means(getattr(op, f"unbounded_{_name}"))(_binary(_name, unbounded=True))
for _name in operators.COMPARISONS:
    means(getattr(operator, _name))(_fixing(equality.compare, _name))
for _name in ("neg", "pos", "invert", "abs"):
    means(getattr(operator, _name))(_fixing(operators.unary, _name))
means(abs)(_fixing(operators.unary, "abs"))
means(operator.is_)(equality.identical)
means(operator.is_not)(lambda b, x, y: operators.negation(b, equality.identical(b, x, y)))
means(operator.not_)(lambda b, x: operators.negation(b, operators.truth(b, x)))
means(bool, operator.truth)(lambda b, x=k.FALSE: operators.truth(b, x))
means(operator.index)(as_int)
means(operator.getitem, split=1)(operators.get_item)
means(operator.setitem, split=1)(operators.set_item)
means(operator.delitem)(lambda b, x, index: call_special(b, x, "__delitem__", index))
means(len)(lambda b, x: as_int(b, call_special(b, x, "__len__")))
means(op.same)(equality.same)
means(op.call_special)(lambda b, x, name, *more: call_special(b, x, name.kind.value, *more))
means(typing.cast)(lambda b, hint, value: value)
means(object.__init__)(lambda b, instance: k.NONE)
means(super)(lambda b, cls, instance: b.pack(super, [cls, instance]))


@means(op.is_in, split=0)
def _is_in(b: Builder, item: Value, container: Value) -> Value:
    def search(member: Value) -> Value:
        if member.kind is k.UNKNOWN or attributes.special_method(b, member, "__contains__"):
            return operators.truth(b, call_special(b, member, "__contains__", item))
        return b.apply(iterators.includes, member, item)

    return b.split(container, search)


# Control


@means(op.give_up)
def _give_up(b: Builder, reason: Value) -> Value:
    b.fail(k.value_of(reason.kind))


@means(op.refuse)
def _refuse(b: Builder, advice: Value) -> Value:
    raise Obstacle(k.value_of(advice.kind))


@means(op.poll)
def _poll(b: Builder, *bounds: Value) -> Value:
    """Lets `Kernel.abort` in, unless a loop's bounds show that it is short."""
    short = bounds and all(max(-it.low, it.high) < 1 << 32 for it in map(integers.span, bounds))
    if not short and (cause := b.abort_cause()) is not None:
        b.effect("poll", "", detail=cause)
    return k.NONE


@means(iter, split=1)
def _iter(b: Builder, value: Value) -> Value:
    if class_of(value.kind) is collections.abc.Iterator and not isinstance(value.kind, Const):
        return value
    if not attributes.special_method(b, value, "__iter__") and attributes.special_method(b, value, "__getitem__"):
        raise Obstacle(f"a loop over {attributes.describe(value.kind)} needs its __iter__")
    return b.apply(op.as_iterator, call_special(b, value, "__iter__"))


@means(op.as_iterator, split=1)
def _as_iterator(b: Builder, value: Value) -> Value:
    if isinstance(value.kind, k.Frame) or k.is_pending(value.kind):
        return value
    if attributes.special_method(b, value, "__next__") is None:
        b.fail(f"TypeError: {attributes.describe(value.kind)} is not an iterator")
    return b.apply(iterators.calling_next, value)


@means(op.yield_next)
def _yield_next(b: Builder, frame: Value) -> Value:
    """Yields a paused generator's next item if it has one, and tells whether it had."""
    assert isinstance(frame.kind, k.Frame)
    version = frame.kind.version
    b.version.callees[version] = None
    b.program.update(version)
    more, item = b.fresh(k.BOOL), b.fresh(b.types.read(version.result))
    results: Any = more.parts + item.parts
    b.block.instructions.append(ir.Instruction("resume", "", frame.parts, results, version.function))

    def give() -> Value:
        if item.kind is k.NEVER:
            b.fail("unreachable")
        b.give(item)
        return k.TRUE

    return b.choose(more, give, lambda: k.FALSE)


@means(op.yield_fields, split=1)
def _yield_fields(b: Builder, record: Value) -> Value:
    for field in seq.fields_of(b, record):
        b.give(field)
    return k.NONE


@means(op.yield_attributes, split=1)
def _yield_attributes(b: Builder, owner: Value) -> Value:
    def give(name: str, value: Value) -> Value:
        b.give(b.pack(tuple, [known(name), b.narrow(value)]))
        return k.NONE

    if not isinstance(owner.kind, Object):
        for field in b.look(classes.declared_fields, class_of(owner.kind)):
            give(field.name, attributes.attribute(b, owner, field.name))
        return k.NONE
    for name in list(b.types.fields(owner.kind))[1:]:
        value = attributes.field(b, owner, name)
        unbound = b.has_tag(value, lambda it: it is Const(UNBOUND))
        b.choose(unbound, lambda: k.NONE, functools.partial(give, name, value))
    return k.NONE


@means(importlib.import_module)
def _import(b: Builder, name: Value) -> Value:
    module = b.look(result_of, importlib.import_module, _constant(name, "a module's name"))
    return b.fail("ImportError") if module is UNBOUND else known(module)


def keywords_in(b: Builder, mapping: Value) -> dict[str, Value]:
    kind = mapping.kind
    if isinstance(kind, Record) and isinstance(kind.cls, k.Keywords):
        return dict(zip(kind.cls.names, seq.fields_of(b, mapping), strict=True))
    if isinstance(kind, Const) and type(kind.value) is dict:
        return {name: known(it) for name, it in kind.value.items()}
    raise Obstacle("** of a dict cannot be compiled; name each keyword")


# Classes and attributes


def classes_in(b: Builder, value: Value) -> tuple[type, ...]:
    if seq.is_fixed(value.kind):
        return tuple(cls for it in seq.fields_of(b, value) for cls in classes_in(b, it))
    named = _constant(value, "a class")
    if named is None or isinstance(named, type):
        return (type(None) if named is None else named,)
    if not typing.get_args(named):
        b.fail("TypeError: this is no class")
    return tuple(cls for it in typing.get_args(named) for cls in classes_in(b, known(it)))


def _is_subclass(cls: type, *wanted: type) -> bool:
    return issubclass(cls, wanted)


@means(isinstance)
def _isinstance(b: Builder, value: Value, wanted: Value) -> Value:
    def against(member: Value) -> Value:
        bases = classes_in(b, member)

        def answer(kind: Kind) -> bool:
            cls = class_of(kind)
            if all(type(it) is type for it in bases) and not issubclass(cls, bases):
                return cls is collections.abc.Iterator and _undecided(bases)
            found = b.look(_is_subclass, cls, *bases)
            if found is UNBOUND:
                raise Obstacle("isinstance cannot be compiled for this class; test an attribute")
            return bool(found or (cls is collections.abc.Iterator and _undecided(bases)))

        return b.has_tag(value, answer)

    return b.split(wanted, against)


def _undecided(bases: tuple[type, ...]) -> bool:
    if any(issubclass(it, collections.abc.Iterator) for it in bases):
        raise Obstacle("the class of an iterator is not known in compiled code; test for Iterator")
    return False


@means(type, split=1)
def _type(b: Builder, value: Value) -> Value:
    if class_of(value.kind) is collections.abc.Iterator and not b.in_library:
        raise Obstacle("the class of an iterator is not known in compiled code; test for Iterator")
    return known(class_of(value.kind))


@means(callable, split=1)
def _callable(b: Builder, value: Value) -> Value:
    return known(b.look(_is_subclass, class_of(value.kind), collections.abc.Callable))


@means(getattr)
def _getattr(b: Builder, owner: Value, name: Value, default: Value | None = None) -> Value:
    missing = None if default is None else lambda: default
    return attributes.attribute(b, owner, _constant(name, "an attribute's name"), missing)


@means(hasattr, split=1)
def _hasattr(b: Builder, owner: Value, name: Value) -> Value:
    cls, text = class_of(owner.kind), _constant(name, "an attribute's name")
    if classes.is_foreign(cls) and not isinstance(owner.kind, Const):
        return known(hasattr(cls, text))
    found = attributes.attribute(b, owner, text, lambda: known(UNBOUND))
    return b.has_tag(found, lambda it: it is not Const(UNBOUND))


@means(setattr, split=1)
def _setattr(b: Builder, owner: Value, name: Value, value: Value) -> Value:
    return attributes.set_attribute(b, owner, _constant(name, "an attribute's name"), value)


@means(object.__setattr__, split=1)
def _set_plainly(b: Builder, owner: Value, name: Value, value: Value) -> Value:
    return attributes.set_attribute(b, owner, _constant(name, "an attribute's name"), value, True)


@means(dataclasses.replace, records.replaced, split=1)
def _replace(b: Builder, original: Value, /, **changes: Value) -> Value:
    return calls.replace(b, original, changes)


@means(primitives.of_class, split=2)
def _of_class(b: Builder, question: Value, value: Value) -> Value:
    return known(b.look(k.value_of(question.kind), class_of(value.kind)))


@means(primitives.tabulated, split=2)
def _tabulated(b: Builder, function: Value, value: Value) -> Value:
    if isinstance(value.kind, Const | k.OneOf):
        found = attributes.table_lookup(b, value, result_of, k.value_of(function.kind))
        return attributes.bound(b, found, lambda: b.fail("this raises an exception"))
    return b.call(function, [value], {})


# Questions about types


def kinds_within(lattice: Lattice, roots: Iterable[Kind]) -> Iterator[Kind]:
    """The kinds, and all that their values can reach."""
    found = list(dict.fromkeys(roots))
    listed = set(found)
    for kind in found:
        yield kind
        inner = list(kind.items)
        if isinstance(kind, Object):
            inner = list(lattice.fields(kind).values())
        elif isinstance(kind, Buffer):
            inner = [lattice.read(lattice.cell(kind.site, kind.name))]
        elif isinstance(kind, k.Box):
            inner = [lattice.class_record(kind.cls)]
        found += (it for it in dict.fromkeys(inner) if it not in listed)
        listed.update(inner)


means(op.is_known)(lambda b, value: known(k.is_known(value.kind)))
means(op.is_fixed)(lambda b, value: b.has_tag(value, seq.is_fixed))
means(op.is_character)(lambda b, value: b.has_tag(value, lambda it: it is k.CHAR))
means(op.holds_memory)(lambda b, value: b.has_tag(value, lambda it: (POINTER, 8) in it.slots))


@means(op.is_exactly)
def _is_exactly(b: Builder, value: Value, *wanted: Value) -> Value:
    return b.has_tag(value, lambda it: any(class_of(it) is k.value_of(cls.kind) for cls in wanted))


@means(op.is_immutable)
def _is_immutable(b: Builder, value: Value) -> Value:
    """Whether nothing within has an identity that matters. Constants do not count."""
    within = list(kinds_within(b.types, [value.kind]))
    changeable = any(isinstance(it, Object) and it.cls is not frozenset for it in within)
    return known(not changeable and not any(isinstance(it, k.Frame) or k.is_pending(it) for it in within))


@means(op.sorts_plainly)
def _sorts_plainly(b: Builder, value: Value) -> Value:
    """Whether the items of a buffer are ints, text and tuples of those, whose order is total."""
    within = kinds_within(b.types, [b.types.general(seq.item_kind(b, value))])
    held = {class_of(it) for it in within if not isinstance(it, k.Union) and it is not k.NEVER}
    return known(held <= {int, bool, str, tuple})


# Numbers

means(op.plain, split=1)(attributes.underlying)
means(op.truncate, split=1)(floats.truncate)
means(int.bit_count)(lambda b, value: integers.count_bits(b, as_int(b, value), length=False))
means(int.bit_length)(lambda b, value: integers.count_bits(b, as_int(b, value), length=True))
means(primitives.wrap, split=1)(lambda b, value: integers.wrap(b, b.apply(int, value)))


@means(op.assume)
def _assume(b: Builder, value: Value, low: Value, high: Value) -> Value:
    return integers.assume(b, value, integers.span(low).low, integers.span(high).high)


@means(op.float_function, split=3)
def _float_function(b: Builder, name: Value, *numbers: Value) -> Value:
    plain = [attributes.underlying(b, it) for it in numbers]
    plain = [it if class_of(it.kind) is float else as_int(b, it) for it in plain]
    if not k.value_of(name.kind):
        return Value(k.FLOAT, (floats.operand(b, plain[0]),))
    return floats.function(b, k.value_of(name.kind), *plain)


@means(primitives.float_bits, split=1)
def _float_bits(b: Builder, value: Value) -> Value:
    number = floats.operand(b, attributes.underlying(b, value))
    return Value(k.INT, (b.op("bitcast", ir.DOUBLE, number, result=WORD),))


# Records, sequences and text

means(op.make)(lambda b, cls, *fields: b.pack(cls.kind.value, list(fields)))
means(op.field_at, op.item_at, split=1)(seq.item_at)
means(op.length_of, split=1)(seq.length)
means(op.position)(lambda b, index, size: seq.position(b, as_int(b, index), size))
means(op.view, split=2)(lambda b, cls, *rest: seq.view(b, cls.kind.value, *rest))
means(op.copy_into, split=3)(seq.copy_into)


@means(op.pack)
def _pack(b: Builder, *items: Value) -> Value:
    if len(items) > 4 and all(k.is_known(it.kind) for it in items):
        table = tuple(k.value_of(it.kind) for it in items)
        return known(b.program.folded.setdefault((op.pack, *(it.kind for it in items)), table))
    return b.pack(tuple, list(items))


@means(op.map_fields, split=2)
def _map_fields(b: Builder, function: Value, record: Value) -> Value:
    record = b.at_run_time(record)
    assert isinstance(record.kind, Record)
    fields = [record.item(at) for at in range(len(record.kind.items))]
    return b.pack(record.kind.cls, [b.call(function, [it], {}) for it in fields])


@means(op.pick, split=1)
def _pick(b: Builder, items: Value, indexes: Value) -> Value:
    fields = seq.fields_of(b, items)
    return _pack(b, *(fields[at] for at in k.value_of(indexes.kind)))


@means(op.character)
def _character(b: Builder, code: Value) -> Value:
    return Value(k.CHAR, (b.word(code),)) if code.parts else known(chr(k.value_of(code.kind)))


@means(op.codes, split=1)
def _codes(b: Builder, text: Value) -> Value:
    """A string's code points, as a tuple."""
    text = attributes.underlying(b, text)
    if isinstance(text.kind, Const):
        return known(b.program.folded.setdefault((op.codes, text.kind), tuple(map(ord, text.kind.value))))
    if text.kind is k.CHAR:
        return k.record(tuple, [Value(k.CODE_POINT, text.parts)])
    return Value(k.Seq(tuple, k.CODE_POINT), b.convert(text, k.TEXT).parts)


# Objects and buffers


def _site_of(b: Builder, value: Value) -> k.Site:
    kind = b.types.general(value.kind)
    assert isinstance(kind, Object)
    return kind.site


@means(op.new, split=2)
def _new(b: Builder, cls: Value, like: Value | None = None) -> Value:
    site = b.site() if like is None else _site_of(b, like)
    return attributes.new_object(b, Object(k.value_of(cls.kind), site))


@means(op.duplicate, split=1)
def _duplicate(b: Builder, original: Value) -> Value:
    """A shallow copy of an instance of the author's."""
    if not isinstance(original.kind, Object):
        raise Obstacle("a constant object cannot be copied; make a new one with its class")
    made = attributes.new_object(b, original.kind)
    for name in list(b.types.fields(original.kind))[1:]:
        attributes.set_field(b, made, name, attributes.field(b, original, name))
    return made


@means(op.share, split=2)
def _share(b: Builder, one: Value, other: Value) -> Value:
    b.types.merge(_site_of(b, one), _site_of(b, other))
    return k.NONE


means(op.touch, split=1)(attributes.touch)
means(op.is_frozen, split=1)(attributes.is_frozen)


@means(op.freeze, split=1)
def _freeze(b: Builder, owner: Value) -> Value:
    if isinstance(owner.kind, Object):
        b.types.raise_flag(owner.kind.site, CONSTANT)
        attributes.set_field(b, owner, FROZEN, k.TRUE)
    return k.NONE


@means(op.address, split=1)
def _address(b: Builder, owner: Value) -> Value:
    return Value(k.INT, (b.op("ptrtoint", POINTER, *b.at_run_time(owner).parts, result=WORD),))


@means(op.has_flag, split=1)
def _has_flag(b: Builder, owner: Value, name: Value) -> Value:
    return known(b.types.has_flag(_site_of(b, owner), k.value_of(name.kind)))


@means(op.raise_flag, split=1)
def _raise_flag(b: Builder, owner: Value, name: Value) -> Value:
    b.types.raise_flag(_site_of(b, owner), k.value_of(name.kind))
    return k.NONE


@means(op.keep_order, split=1)
def _keep_order(b: Builder, items: Value) -> Value:
    require_known_sets()
    b.types.raise_flag(_site_of(b, items), ORDERED)
    if b.where is not None:
        b.version.ordered_sets.append((Buffer(_site_of(b, items), "store"), b.where))
    return k.NONE


@means(op.buffer)
def _buffer(b: Builder, count: Value, text: Value = k.FALSE) -> Value:
    kind = Buffer(b.site(), "store")
    if k.value_of(text.kind):
        b.types.grow(b.types.cell(kind.site, kind.name), k.CODE_POINT)
    return seq.new_buffer(b, kind, count)


means(op.buffer_like)(lambda b, other, count: seq.new_buffer(b, other.kind, count))


@means(op.clear)
def _clear(b: Builder, buffer: Value, count: Value) -> Value:
    b.effect("clear", WORD, buffer.parts[0], b.word(count), detail=seq.item_kind(b, buffer).size)
    return k.NONE


# Memory


def _context(b: Builder, name: str, kind: Kind = k.INT, index: int = 0) -> Value:
    offset = getattr(Context, name).offset + 8 * index
    return b.load(kind, b.op("context", POINTER), "context", offset)


@means(primitives.prefetch)
def _prefetch(b: Builder, words: Value, index: Value) -> Value:
    b.effect("prefetch", POINTER, b.address(words.parts[0], b.word(index), 8))
    return k.NONE


@means(primitives.memory_mark)
def _mark(b: Builder) -> Value:
    return Value(k.INT, (b.op("mark", WORD),))


@means(op.release)
def _release(b: Builder, mark: Value) -> Value:
    b.effect("release", WORD, b.word(mark))
    return k.NONE


@means(op.swap_memory)
def _swap_memory(b: Builder) -> Value:
    """Switches between the arena and the memory that outlasts a call."""
    b.effect("swap", "")
    return k.NONE


@means(op.has_lasting_room)
def _has_lasting_room(b: Builder) -> Value:
    room = integers.ring(b, "sub", _context(b, "lasting_end"), _context(b, "lasting_top"))
    return integers.compare(b, "gt", room, known(LASTING_BYTES * 3 // 4))


@means(op.lasting_slot)
def _lasting_slot(b: Builder) -> Value:
    """A buffer for one pointer, which starts as UNBOUND."""
    kind = Buffer(b.site(), "store")
    number = b.program.lasting_slots.setdefault(kind.site, len(b.program.lasting_slots))
    if number >= LASTING_SLOTS:
        raise Obstacle("too many functions are cached; remove functools.cache from the cheap ones")
    b.types.grow(b.types.cell(kind.site, kind.name), Const(UNBOUND))
    return Value(kind, (b.address(b.op("context", POINTER), Context.slots.offset + 16 * number, 1),))


# The entry


@means(op.root_state)
def _root_state(b: Builder) -> Value:
    return b.load(b.types.read(b.program.state), _context(b, "state", k.WORDS).parts[0])


@means(op.admit_state)
def _admit_state(b: Builder, state: Value) -> Value:
    b.types.grow(b.program.state, state.kind)
    return k.NONE


@means(op.root_arguments)
def _root_arguments(b: Builder) -> Value:
    """The kernel's arguments after the state."""
    values, integers_taken = [], 0
    for kind in b.program.arguments:
        if kind is k.INT:
            values.append(_context(b, "integers", kind, integers_taken))
            integers_taken += 1
        else:
            values.append(_context(b, "work", kind))
    return k.record(tuple, values)


@means(op.deliver)
def _deliver(b: Builder, result: Value) -> Value:
    word = b.convert(as_int(b, result), k.INT)
    b.store(word, b.op("context", POINTER), "context", Context.result.offset)
    return k.NONE
