"""Conversions between numbers and text: `str`, `format`, `bin`, `hex`, and `int` of a string."""

import enum
import operator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import class_query, noinline, precomputed
from boardgames.compiler.reflection import classes, formats, queries

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_BASES = {"b": 2, "o": 8, "x": 16}
_PLAIN_TEXT = "only ints and strings can be made into text here; keep text to notation and views"


def _digits(number: int, base: int, prefix: str) -> Any:
    if not prefix and 0 <= number < base:
        return op.view(str, _DIGITS, int(number), 1)
    return _any_digits(number, base, prefix)


@noinline
def _any_digits(number: int, base: int, prefix: str) -> Any:
    rest = abs(number)
    end = index = rest.bit_length() + 1
    store = op.buffer(end, True)
    while rest or index == end:
        index -= 1
        store[index] = ord(_DIGITS[rest % base])
        rest //= base
    digits = op.view(str, store, index, end - index)
    return digits if number >= 0 and not prefix else "".join(("-" * (number < 0), prefix, digits))


def parse_int(text: Any, base: int) -> int:
    if base == 10 and len(text) == 1 and 48 <= ord(text) <= 57:  # as in the name of a square
        return ord(text) - 48
    return _parse_any_int(text, base)


@noinline
def _parse_any_int(text: Any, base: int) -> int:
    if not 2 <= base <= len(_DIGITS) or "_" in text:
        op.deopt("this int() of text")
    digits = text.strip().lower()
    sign = -1 if digits.startswith("-") else 1
    digits = digits[digits.startswith(("+", "-")) :]
    if base != 10 and digits.startswith(("0b", "0o", "0x")):
        op.deopt("int() of text with a prefix")
    if not digits:
        raise ValueError("int() of no digits")
    number = 0
    for digit in digits:
        number = number * base + _DIGITS.index(digit, 0, base)
    return sign * number


@replaces(bin)
def bin_(number: int) -> Any:
    return _digits(operator.index(number), 2, "0b")


@replaces(hex)
def hex_(number: int) -> Any:
    return _digits(operator.index(number), 16, "0x")


@replaces(str)
def str_(value: Any = "") -> Any:
    if op.is_exactly(value, str):
        return value
    if op.is_exactly(value, int):
        return _digits(value, 10, "")
    if class_query(classes.is_numpy_scalar, value):
        return str(value.item())
    if op.is_exactly(value, bool):
        return "True" if value else "False"
    if value is None or isinstance(value, enum.Enum):
        return precomputed(str, value)
    if not class_query(queries.has_own_text, value):
        op.compile_error(_PLAIN_TEXT)
    text = op.call_special(value, "__str__")
    if not isinstance(text, str):
        raise TypeError("__str__ must return a string")
    return text


@replaces(format)
def format_(value: Any, spec: str = "") -> Any:
    if not op.is_known(spec):
        op.compile_error("a format must be known while compiling; use rjust() or zfill()")
    if not spec:
        return precomputed(format, value) if isinstance(value, enum.Enum) else str(value)
    if class_query(classes.is_numpy_scalar, value):
        return format(value.item(), spec)
    parsed = precomputed(formats.parsed_format, spec)
    if parsed is None or not _is_supported(parsed, value):
        op.compile_error(
            "a format can be compiled only with a width, side, sign and base, as in >3 or 08b"
        )
    if isinstance(value, str):
        return _padded(value, parsed, parsed.align or "<")
    digits = _digits(value, _BASES.get(parsed.letter, 10), "")
    return _padded(parsed.sign + digits if value >= 0 else digits, parsed, parsed.align or ">")


def _is_supported(parsed: Any, value: Any) -> bool:
    if op.is_exactly(value, str):
        is_text = not parsed.letter or parsed.letter == "s"
        return is_text and not parsed.sign and parsed.align != "="
    return bool(op.is_exactly(value, int) and parsed.letter != "s")


def _padded(text: Any, parsed: Any, align: str) -> Any:
    spare = max(parsed.width - len(text), 0)
    if align == "=":
        signs = int(not text[0].isalnum())
        return text[:signs] + "0" * spare + text[signs:]
    before = spare if align == ">" else spare // 2 if align == "^" else 0
    return parsed.fill * before + text + parsed.fill * (spare - before)


@replaces(repr)
def repr_(value: Any) -> Any:
    if not (value is None or op.is_exactly(value, int, bool)):
        op.compile_error(_PLAIN_TEXT)
    return str(value)
