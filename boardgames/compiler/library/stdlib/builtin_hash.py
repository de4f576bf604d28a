"""CPython's `hash`, bit for bit, since it decides the order of a set."""

import enum
import math
import operator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.hashes.key_hash import is_unhashable
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import (
    class_query,
    elements,
    float_bits,
    noinline,
    outlined,
    wrap,
)
from boardgames.compiler.reflection import queries
from boardgames.compiler.reflection.classes import is_numpy_scalar

PROCESS_HASHES = {None: -(1 << 63), "": (1 << 63) - 1, "?": 0}
"""A placeholder with the right type. Loading puts in the hashes of None and of all strings."""

_MODULUS = (1 << 61) - 1
_WORD = (1 << 64) - 1
_PRIME_1, _PRIME_2, _PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261


@replaces(hash)
@outlined
def hash_(value: Any) -> Any:
    if class_query(is_unhashable, value):
        raise TypeError("this cannot be hashed")
    if class_query(queries.has_own_hash, value):
        given = op.call_special(value, "__hash__")
        if not isinstance(given, int):
            raise TypeError("__hash__ must return an int")
        code = operator.index(given)
        return _of_int(code) if code != wrap(code) else -2 if code == -1 else wrap(code)
    if class_query(queries.hashes_fields, value):
        return op.call_special(value, "__hash__")
    if isinstance(value, int):
        return _of_int(operator.index(value))
    if class_query(is_numpy_scalar, value):
        return hash(op.plain_value(value))
    if isinstance(value, float):
        return _of_float(value)
    if isinstance(value, tuple):
        return _of_tuple(value)
    if isinstance(value, frozenset):
        return _of_frozenset(value)
    if value is None or isinstance(value, str):
        known = PROCESS_HASHES.get(op.plain_value(value))
        if known is None:
            op.deopt("a set of built strings is looped over; use sorted()")
        return known
    if not isinstance(value, enum.Enum):
        op.compile_error("a set of these is in another order in each run; use a list, or sorted()")
    return hash(value._name_)


def _of_int(number: int) -> int:
    """The number modulo 2**61 - 1, with its sign. CPython reserves -1 for errors."""
    if not -_MODULUS < number < _MODULUS:
        number = _reduced(number)
    return -2 if number == -1 else wrap(number)


@noinline
def _reduced(number: int) -> int:
    """Few ints need this. Inlined, it would be run for all of them, to save a branch."""
    return wrap(number % _MODULUS if number > 0 else number % -_MODULUS)


def _of_float(number: float) -> int:
    if number != number:
        op.deopt("the hash of NaN")
    if math.isinf(number):
        return 314159 if number > 0 else -314159
    bits = float_bits(abs(number))
    exponent = bits >> 52 & 0x7FF
    mantissa = bits & (1 << 52) - 1 | (exponent > 0) << 52
    rotation = (max(exponent, 1) - 1075) % 61
    code = (mantissa << rotation) & _MODULUS | mantissa >> 61 - rotation
    return _of_int(-code if number < 0 else code)


def _of_tuple(items: Any) -> int:
    """CPython's variant of xxHash."""
    code, length = _PRIME_5, 0
    for item in elements(items):
        code = (code + hash(item) * _PRIME_2) & _WORD
        code = (code << 31 | code >> 33) * _PRIME_1 & _WORD
        length += 1
    signed = wrap(code + (length ^ _PRIME_5 ^ 3527539))
    return 1546275796 if signed == -1 else signed


def _of_frozenset(items: Any) -> int:
    code = (len(items) + 1) * 1927868237 & _WORD
    for item in elements(items):
        part = hash(item) & _WORD
        code ^= (part ^ 89869747 ^ part << 16) * 3644798167 & _WORD
    code ^= code >> 11 ^ code >> 25
    signed = wrap(code * 69069 + 907133923)
    return 590923713 if signed == -1 else signed
