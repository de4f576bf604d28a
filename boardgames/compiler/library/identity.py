"""`identity.position_hash` for compiled code. Each step has its like in `identity.Hasher`."""

import collections
from typing import Any

from boardgames.compiler import constant_names, identity, primitives
from boardgames.compiler.classes import (
    compares_by_identity,
    is_array,
    is_foreign,
    is_numpy_scalar,
    is_state_class,
)
from boardgames.compiler.constant_names import constant_name, is_data, named_twins, overwrites_cache
from boardgames.compiler.identity import (
    AGAIN,
    BOOL,
    FLOAT,
    NONE,
    add_int,
    add_text,
    attribute_tag,
    close,
    is_numbered,
    may_be_sentinel,
    may_be_unnamed_constant,
)
from boardgames.compiler.library.intrinsics import address, give_up, is_exactly, is_object, refuse
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import (
    attributes,
    digest,
    float_bits,
    mix,
    of_class,
    outlined,
    parts,
    tabulated,
    wrap,
)

_MADE_BY_PLAY = "a position holds a function or an iterator that play made; store its data"
_OVERWRITES = "the rules assign to a cached_property of a position; make it a plain attribute"
_BY_IDENTITY = (
    "a position holds an object that only its identity tells from others; give its class an "
    "__eq__, or put its data into a key()"
)


@replaces(primitives.running_compiled)
def running_compiled() -> bool:
    return True


@replaces(constant_names.constant_name)
def name_at_run_time(value: Any) -> int:
    """`tabulated` asks Python about each constant, so only an object that play made gets here."""
    refuse(_MADE_BY_PLAY)


@replaces(identity.position_hash)
def position_hash(seed: int, key: Any) -> int:
    if is_exactly(key, int):
        return digest(seed, key)
    return add(seed, key, [], not of_class(is_state_class, key))


def add(seed: int, value: Any, met: list[int], by_identity: bool) -> int:
    """`met` has the addresses of the changeable objects so far."""
    if is_exactly(value, int):
        return add_int(seed, value)
    if value is None:
        return close(seed, NONE)
    if is_exactly(value, bool):
        return close(seed, wrap(BOOL + value))
    if is_exactly(value, str):
        return add_text(seed, value)
    if is_exactly(value, float):
        return close(mix(seed ^ float_bits(value)), FLOAT)
    return _add_compound(seed, value, met, by_identity)


@outlined
def _add_compound(seed: int, value: Any, met: list[int], by_identity: bool) -> int:
    if of_class(is_data, value):
        for name, twin in parts(of_class(named_twins, value)):
            if value is twin:
                return close(seed, name)
    elif not is_object(value):
        return close(seed, tabulated(constant_name, value))
    elif of_class(is_foreign, value):
        refuse(_MADE_BY_PLAY)
    elif of_class(compares_by_identity, value) and (
        by_identity or of_class(may_be_unnamed_constant, value)
    ):
        refuse(_BY_IDENTITY)
    if of_class(is_numbered, value):
        for number, other in enumerate(met):
            if other == address(value):
                return close(seed, wrap(AGAIN + number))
        met.append(address(value))
    return _add_parts(seed, value, met, by_identity)


def _add_parts(seed: int, value: Any, met: list[int], by_identity: bool) -> int:
    tag = of_class(constant_name, value)
    if isinstance(value, set | frozenset):
        total, count = 0, len(met)
        for member in parts(value):
            total = wrap(total + add(seed, member, met, True))
            while len(met) > count:
                met.pop()
        return close(mix(seed ^ total), wrap(tag + len(value)))
    if isinstance(value, dict):
        for key, item in value.items():
            seed = add(add(seed, key, met, by_identity), item, met, by_identity)
        if isinstance(value, collections.defaultdict):
            seed = add(seed, value.default_factory, met, by_identity)
            tag = wrap(tag + tabulated(attribute_tag, "default_factory"))
        return close(seed, wrap(tag + len(value)))
    if isinstance(value, range | slice):
        for bound in parts((value.start, value.stop, value.step)):
            seed = add(seed, bound, met, by_identity)
        return close(seed, wrap(tag + 3))
    if of_class(is_numpy_scalar, value):
        return close(add(seed, value.item(), met, by_identity), wrap(tag + 1))
    if of_class(is_array, value):
        return _add_array(seed, value, met, tag)
    if isinstance(value, tuple | list | bytes | bytearray | collections.deque):
        for item in parts(value):
            seed, tag = add(seed, item, met, by_identity), wrap(tag + 1)
        if isinstance(value, collections.deque):
            seed = add(seed, value.maxlen, met, by_identity)
            tag = wrap(tag + tabulated(attribute_tag, "maxlen"))
        return close(seed, tag)
    if of_class(overwrites_cache, value):
        refuse(_OVERWRITES)
    bare = of_class(may_be_sentinel, value)
    for name, field in attributes(value):
        seed, bare = add(seed, field, met, by_identity), False
        tag = wrap(tag + tabulated(attribute_tag, name))
    if bare:
        give_up(_BY_IDENTITY)
    return close(seed, tag)


def _add_array(seed: int, array: Any, met: list[int], tag: int) -> int:
    if len(array) == 0:
        give_up("a position holds an empty array, whose shape only Python knows")
    for item in array:
        seed = add(seed, item.item() if of_class(is_numpy_scalar, item) else item, met, False)
    if of_class(is_numpy_scalar, first := array[0]):
        seed = close(seed, of_class(constant_name, first))
        tag = wrap(tag + tabulated(attribute_tag, "dtype"))
    return close(seed, wrap(tag + len(array)))
