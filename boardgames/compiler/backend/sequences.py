"""Tuples and lists: building, indexing, slicing and joining."""

import functools
import inspect
from typing import TYPE_CHECKING, Any

from numba import types

from boardgames.compiler.backend import prelude
from boardgames.compiler.backend.conversions import FIRST_ROOM, convert, sequence_of
from boardgames.compiler.backend.emitter import BYTES, WORD, Emitter, Value, derive
from boardgames.compiler.backend.kinds import (
    FRESH,
    INT,
    LIST,
    NOTHING,
    POINTER,
    TUPLE,
    Constant,
    Record,
    Sequence,
    Symbol,
    describe,
    is_view,
    members_of,
    parts_of,
)
from boardgames.compiler.obstacle import Obstacle

if TYPE_CHECKING:
    from boardgames.compiler.backend.site import Site


def is_sequence(kind: Any) -> bool:
    return isinstance(kind, Sequence) or is_view(kind) or parts_of(kind) is not None


def present(value: Value) -> Value:
    """An optional value that is used as if it were not None; that is checked when it runs."""
    return convert(value, value.kind.type) if isinstance(value.kind, types.Optional) else value


def own_method(value: Value, name: str) -> Any:
    """The method that a NamedTuple defines for an operator, if it does."""
    method = getattr(value.kind.cls, name, None) if isinstance(value.kind, Record) else None
    return method if inspect.isfunction(method) else None


def part(whole: Value, index: int) -> Value:
    return derive(
        members_of(whole.kind)[index], lambda e, it: e.builder.extract_value(it, index), whole
    )


def split(whole: Value) -> list[Value]:
    return [part(whole, index) for index in range(len(members_of(whole.kind)))]


def tuple_of(*items: Value) -> Value:
    kind = types.Tuple([item.kind for item in items])
    return derive(kind, lambda e, *parts: e.gather(kind, parts), *items)


def common_item(site: "Site", *kinds: Any) -> Any:
    item = functools.reduce(site.program.common_kind, kinds, NOTHING)
    if item is None:
        mixed = " and ".join(dict.fromkeys(map(describe, kinds)))
        raise Obstacle(f"a tuple or list mixes {mixed}; keep one type of item in it")
    return item


def display(site: "Site", flavour: str, *items: Value) -> Value:
    kind = Sequence(common_item(site, *(item.kind for item in items)), flavour)
    converted = [convert(item, kind.item) for item in items]
    return derive(kind, lambda e, *values: sequence_of(e, kind, list(values)), *converted)


def as_sequence(site: "Site", value: Value) -> Value:
    value = present(value)
    if isinstance(value.kind, Sequence):
        return value
    if isinstance(value.kind, Constant) and isinstance(value.kind.value, dict | type):
        return as_sequence(site, site.constant(tuple(value.kind.value)))  # type: ignore[arg-type]
    if parts_of(value.kind) is not None:
        return display(site, TUPLE, *split(value))
    if is_view(value.kind):
        return site.call(prelude.each, value)
    if isinstance(value.kind, Constant) and isinstance(value.kind.value, set | frozenset):
        raise Obstacle("a set of text has another order in each run; make it a tuple")
    if isinstance(value.kind, Symbol):
        raise Obstacle("a string cannot be taken apart here; use a tuple, such as ('X', 'O')")
    raise Obstacle(f"{describe(value.kind)} is not a tuple, list, range or generator")


def flavoured(value: Value, flavour: str) -> Value:
    """The same items without a copy, for a sequence that nothing else holds."""
    return convert(value, Sequence(value.kind.item, flavour))


def copy(site: "Site", flavour: str, value: Value | None = None) -> Value:
    """`list(value)` or `tuple(value)`."""
    items = display(site, FRESH) if value is None else as_sequence(site, value)
    if items.kind.flavour == FRESH or items.kind.flavour == flavour == TUPLE:
        return flavoured(items, flavour)
    return join(site, flavour, items)


def join(site: "Site", flavour: str, *values: Value) -> Value:
    pieces = [as_sequence(site, value) for value in values]
    kind = Sequence(common_item(site, *(piece.kind.item for piece in pieces)), flavour)

    def build(e: Emitter, *sequences: Any) -> Any:
        joined = e.allocate(kind, functools.reduce(e.builder.add, map(e.length, sequences)))
        offset = WORD(0)
        for sequence in sequences:
            e.copy_items(kind, sequence, joined, offset)
            offset = e.builder.add(offset, e.length(sequence))
        return joined

    return derive(kind, build, *(convert(piece, kind) for piece in pieces))


def append(site: "Site", items: Value, item: Value) -> Value:
    """The list with one more item. The variable that held the old list takes the new one."""
    kind = Sequence(common_item(site, items.kind.item, item.kind), items.kind.flavour)

    def build(e: Emitter, sequence: Any, value: Any) -> Any:
        builder = e.builder
        length = e.length(sequence)

        def grow() -> Any:
            room = builder.add(builder.add(length, length), WORD(FIRST_ROOM))
            grown = e.allocate(kind, length, room)
            e.copy_items(kind, sequence, grown, WORD(0))
            return grown

        roomy = e.choose(
            e.compare(length, ">=", builder.extract_value(sequence, 2)), grow, sequence
        )
        e.store_item(kind, roomy, length, value)
        return builder.insert_value(roomy, builder.add(length, WORD(1)), 1)

    return derive(kind, build, convert(items, kind), convert(item, kind.item))


def length(site: "Site", value: Value) -> Value:
    parts = parts_of(value.kind)
    if parts is not None:
        return site.constant(len(parts))
    return derive(INT, lambda e, it: e.length(it), as_sequence(site, value))


def _position(e: Emitter, sequence: Any, index: Any) -> Any:
    builder, size = e.builder, e.length(sequence)

    def from_the_end() -> Any:
        at = builder.add(index, size)
        e.fail_if(builder.icmp_unsigned(">=", at, size), "index out of range")
        return at

    return e.choose(builder.icmp_unsigned(">=", index, size), from_the_end, index)


def _load_word(e: Emitter, words: Any, index: Any) -> Any:
    # Atomic, so that a word that threads share is read once and whole.
    return e.builder.load_atomic(e.builder.gep(words, [index]), "unordered", 8)


def item_at(site: "Site", items: Value, index: Value, known: int | None = None) -> Value:
    """`known` is the index if the source spells it out, which lets a tuple's items differ."""
    items = present(items)
    if method := own_method(items, "__getitem__"):
        return site.call(method, items, index)
    parts = parts_of(items.kind)
    if parts is not None and known is not None and -len(parts) <= known < len(parts):
        return part(items, known % len(parts))
    if items.kind == POINTER:
        return derive(INT, _load_word, items, convert(index, INT))
    if isinstance(items.kind, Constant) and isinstance(table := items.kind.value, dict):
        keys, values = site.constant(tuple(table)), site.constant(tuple(table.values()))
        return site.call(prelude.look_up, keys, values, index)
    items = as_sequence(site, items)
    kind = items.kind
    return derive(
        kind.item,
        lambda e, sequence, at: e.load_item(kind, sequence, _position(e, sequence, at)),
        items,
        convert(index, INT),
    )


def store_at(site: "Site", items: Value, index: Value, item: Value, owned: bool = False) -> Value:
    """Returns the list, whose type widens to take the item if this function `owned` it."""
    kind = items.kind

    def build(e: Emitter, target: Any, at: Any, value: Any) -> Any:
        if kind == POINTER:
            e.builder.store_atomic(value, e.builder.gep(target, [at]), "unordered", 8)
        else:
            e.store_item(kind, target, _position(e, target, at), value)
        return target

    if kind != POINTER and getattr(kind, "flavour", None) != LIST:
        raise Obstacle("tuples and constants cannot change; copy with list(...) and change that")
    if kind != POINTER and owned:
        kind = Sequence(common_item(site, kind.item, item.kind), LIST)
    item = convert(item, INT if kind == POINTER else kind.item)
    return derive(kind, build, convert(items, kind), convert(index, INT), item)


def slice_of(site: "Site", items: Value, start: Value, stop: Value, step: Value) -> Value:
    items = as_sequence(site, items)
    kind = items.kind
    start, stop = (
        site.constant(prelude.OMITTED) if it.kind == types.none else convert(it, INT)
        for it in (start, stop)
    )
    if step.kind != types.none:
        return flavoured(site.call(prelude.stepped, items, start, stop, step), kind.flavour)

    def build(e: Emitter, sequence: Any, low: Any, high: Any) -> Any:
        size = e.intrinsic("llvm.smax", WORD, e.builder.sub(high, low), WORD(0))
        data = e.builder.bitcast(e.address(kind, sequence, low), BYTES)
        return e.gather(kind, [data, size, size])

    size, zero = length(site, items), site.constant(0)
    low = site.call(prelude.bound, start, size, zero, zero)
    view = derive(kind, build, items, low, site.call(prelude.bound, stop, size, size, zero))
    return join(site, LIST, view) if kind.flavour == LIST else view


def unpack(site: "Site", count: int, value: Value) -> Value:
    value = present(value)
    parts = parts_of(value.kind)
    if parts is None:
        items = as_sequence(site, value)
        return convert(items, types.Tuple([items.kind.item] * count))
    if len(parts) != count:
        raise Obstacle(f"{len(parts)} values cannot be unpacked into {count} names")
    return value
