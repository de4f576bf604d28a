"""What loops run over. A range, `enumerate` or `zip` is indexed in place, never copied out."""

import functools
from typing import TYPE_CHECKING, Any

from boardgames.compiler.backend import numbers, prelude, sequences
from boardgames.compiler.backend.conversions import convert
from boardgames.compiler.backend.emitter import WORD, Value, derive
from boardgames.compiler.backend.kinds import INT, Bundle, is_view
from boardgames.compiler.backend.sequences import as_sequence, split, tuple_of

if TYPE_CHECKING:
    from boardgames.compiler.backend.site import Site


def bundle(tag: object, *parts: Value) -> Value:
    kind = Bundle(tag, tuple(part.kind for part in parts))
    return derive(kind, lambda e, *values: e.gather(kind, values), *parts)


def iterable(site: "Site", value: Value) -> Value:
    return value if is_view(value.kind) else as_sequence(site, value)


def range_(
    site: "Site", first: Value, stop: Value | None = None, step: Value | None = None
) -> Value:
    start, stop = (site.constant(0), first) if stop is None else (first, stop)
    start, stop = convert(start, INT), convert(stop, INT)
    if step is None:
        count = derive(INT, lambda e, a, b: e.builder.sub(b, a), start, stop)
        count = derive(INT, lambda e, it: e.intrinsic("llvm.smax", WORD, it, WORD(0)), count)
        return bundle(range, start, site.constant(1), count)
    step = convert(step, INT)
    return bundle(range, start, step, site.call(prelude.range_length, start, stop, step))


def enumerate_(site: "Site", items: Value, start: Value | None = None) -> Value:
    return bundle(enumerate, iterable(site, items), convert(start or site.constant(0), INT))


def zip_(site: "Site", first: Value, *others: Value, strict: Value | None = None) -> Value:
    return bundle(zip, *(iterable(site, column) for column in (first, *others)))


def count(site: "Site", items: Value) -> Value:
    if not is_view(items.kind):
        return sequences.length(site, items)
    parts = split(items)
    if items.kind.tag is range:
        return parts[2]
    columns = parts if items.kind.tag is zip else parts[:1]
    return functools.reduce(_shorter, [count(site, column) for column in columns])


def _shorter(one: Value, other: Value) -> Value:
    return derive(INT, lambda e, a, b: e.intrinsic("llvm.smin", WORD, a, b), one, other)


def nth(site: "Site", items: Value, index: Value) -> Value:
    """The item at an index that is known to be in range."""
    if not is_view(items.kind):
        items = as_sequence(site, items)
        kind: Any = items.kind
        return derive(kind.item, lambda e, it, at: e.load_item(kind, it, at), items, index)
    parts = split(items)
    if items.kind.tag is range:
        return derive(
            INT,
            lambda e, start, step, at: e.builder.add(start, e.builder.mul(step, at)),
            *parts[:2],
            index,
        )
    if items.kind.tag is zip:
        return tuple_of(*(nth(site, column, index) for column in parts))
    return tuple_of(numbers.arithmetic(site, "+", parts[1], index), nth(site, parts[0], index))
