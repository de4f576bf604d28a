"""What Python's built-in functions and the compiler's primitives mean in compiled code."""

import functools
import math
import typing
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from boardgames.compiler import primitives
from boardgames.compiler.backend import loops, numbers, operators, prelude, sequences
from boardgames.compiler.backend.conversions import convert
from boardgames.compiler.backend.emitter import BYTES, Emitter, Value, derive
from boardgames.compiler.backend.kinds import (
    FLOAT,
    INT,
    LIST,
    TUPLE,
    Constant,
    Record,
    Symbol,
    describe,
    is_integer,
    is_number,
    parts_of,
)
from boardgames.compiler.backend.sequences import as_sequence, present, split
from boardgames.compiler.obstacle import Obstacle
from boardgames.core.game import Game

if TYPE_CHECKING:
    from boardgames.compiler.backend.site import Site


def _extreme(
    highest: bool,
    site: "Site",
    *values: Value,
    key: Value | None = None,
    default: Value | None = None,
) -> Value:
    def better(best: Value, other: Value) -> Value:
        wins = numbers.compare(">" if highest else "<", other, best)
        return derive(best.kind, lambda e, *it: e.builder.select(*it), wins, other, best)

    values = tuple(map(present, values))
    if len(values) > 1 and key is None and all(is_number(value.kind) for value in values):
        return functools.reduce(better, numbers.alike(*values))
    items = sequences.display(site, TUPLE, *values) if values[1:] else as_sequence(site, values[0])
    arguments = (items, key or site.constant(prelude.itself), site.constant(highest))
    if default is None:
        return site.call(prelude.extreme, *arguments)
    return site.call(prelude.extreme_or, *arguments, default)


def _next(site: "Site", items: Value, default: Value | None = None) -> Value:
    if not site.takes_temporary:
        raise Obstacle("next() works only on a generator made on the spot; use a for loop")
    if default is None:
        return sequences.item_at(site, items, site.constant(0))
    return site.call(prelude.first_or, as_sequence(site, items), default)


def _filter(site: "Site", test: Value, items: Value) -> Value:
    test = site.constant(prelude.itself) if test.kind == types.none else test
    return site.call(prelude.filter_, test, items)


def _type(site: "Site", value: Value) -> Value:
    if not isinstance(value.kind, Record):
        raise Obstacle("type() works only on a NamedTuple")
    return site.constant(value.kind.cls)


def _digest(site: "Site", seed: Value, value: Value) -> Value:
    """Follows `primitives.digest`, choosing by type while compiling."""
    kind = value.kind
    if is_integer(kind):
        return site.call(primitives.digest_int, seed, *numbers.alike(value))
    if isinstance(kind, Symbol):
        return _digest(site, seed, derive(INT, lambda e, word: word, value))
    if kind == FLOAT:
        return site.call(primitives.digest_float, seed, value)
    if kind == types.none:
        return _digest(site, seed, site.constant(primitives.NONE_WORD))
    if isinstance(kind, types.Optional):
        return site.call(prelude.digest_optional, seed, value)
    if isinstance(kind, Constant):
        if not isinstance(kind.value, Game):
            raise Obstacle(f"{describe(kind)} cannot be part of a move or key; use numbers")
        return seed
    if (parts := parts_of(kind)) is None:
        return site.call(primitives.digest_items, seed, value)
    for part in split(value):
        seed = _digest(site, seed, part)
    return site.call(primitives.mix, operators.binary(site, "+", seed, site.constant(len(parts))))


def _prefetch(site: "Site", words: Value, index: Value) -> Value:
    def build(e: Emitter, base: Any, at: Any) -> Any:
        int32 = ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [BYTES, int32, int32, int32])
        function = cgutils.get_or_insert_function(e.builder.module, signature, "llvm.prefetch.p0")
        address = e.builder.bitcast(e.builder.gep(base, [at]), BYTES)
        read, keep_close, data = int32(0), int32(3), int32(1)
        e.builder.call(function, [address, read, keep_close, data])
        return e.zero(types.none)

    return derive(types.none, build, words, index)


def _via(function: Callable[..., Any]) -> Callable[..., Value]:
    return lambda site, *arguments, **keywords: site.call(function, *arguments, **keywords)


def _rounding(name: str) -> Callable[..., Value]:
    return lambda site, number: numbers.to_integer(present(number), name)


def _of_floats(name: str) -> Callable[..., Value]:
    return lambda site, number: numbers.float_function(name, number)


BUILTINS: dict[object, Callable[..., Value]] = {
    abs: _via(prelude.absolute),
    all: _via(prelude.all_),
    any: _via(prelude.any_),
    bool: operators.truth,
    divmod: _via(prelude.divmod_),
    enumerate: loops.enumerate_,
    filter: _filter,
    float: lambda site, number: convert(number, FLOAT),
    int: _rounding("trunc"),
    iter: as_sequence,
    len: loops.count,
    list: lambda site, items=None: sequences.copy(site, LIST, items),
    map: _via(prelude.map_),
    max: functools.partial(_extreme, True),
    min: functools.partial(_extreme, False),
    next: _next,
    pow: lambda site, base, exponent: operators.binary(site, "**", base, exponent),
    range: loops.range_,
    reversed: _via(prelude.reversed_),
    round: _rounding("rint"),
    sorted: _via(prelude.sorted_),
    sum: _via(prelude.sum_),
    tuple: lambda site, items=None: sequences.copy(site, TUPLE, items),
    type: _type,
    zip: loops.zip_,
    int.bit_count: lambda site, number: numbers.bit_method("bit_count", number),
    int.bit_length: lambda site, number: numbers.bit_method("bit_length", number),
    math.ceil: _rounding("ceil"),
    math.floor: _rounding("floor"),
    math.exp: _of_floats("exp"),
    math.log: _of_floats("log"),
    math.sqrt: _of_floats("sqrt"),
    typing.cast: lambda site, kind, value: value,
    prelude.present: lambda site, value: present(value),
    primitives.digest: _digest,
    primitives.prefetch: _prefetch,
    primitives.wrap: lambda site, number: numbers.low_word(present(number)),
}

ADVICE: dict[object, str] = {
    set: "use a bit mask or a tuple",
    frozenset: "use a bit mask or a tuple",
    dict: "use a tuple or list indexed by number",
    str: "keep text to the game's notation and view",
    bin: "use int.bit_count() or shifts",
    print: "remove it, or run with --no-compile",
    isinstance: "give each variable one type",
    hash: "return the tuple itself",
}
