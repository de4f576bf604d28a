"""The built-in functions and methods of numbers, and `math`."""

import math
import operator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers.tuples import each_part
from boardgames.compiler.library.registry import REPLACEMENTS, implements, replaces
from boardgames.compiler.library.stdlib.number_text import parse_int
from boardgames.compiler.primitives import class_query, float_bits, outlined
from boardgames.compiler.reflection import classes, queries

_POWERS_OF_TEN = tuple(10**power for power in range(10))
_MAX_HYPOT_SIDE = 64
_DIVISIONS = ("__divmod__", "__floordiv__", "__mod__", "__rdivmod__", "__rfloordiv__", "__rmod__")


def _plain_number(value: Any) -> Any:
    if class_query(queries.has_own_conversion, value):
        op.compile_error(
            "a number with its own __int__ or __float__ cannot be converted; call the method"
        )
    return op.plain_value(value)


@replaces(int)
def int_(value: Any = 0, /, base: Any = None) -> Any:
    if isinstance(value, str):
        return parse_int(value, 10 if base is None else base)
    if base is not None:
        raise TypeError("int() of a number in a base")
    number = _plain_number(value)
    if op.is_exactly(number, float):
        return op.truncate(number)
    if not isinstance(number, int) and hasattr(number, "__int__"):
        number = op.call_special(number, "__int__")
        if not isinstance(number, int):
            raise TypeError("__int__ must return an int")
    return operator.index(number)


@replaces(float)
def float_(value: Any = 0.0, /) -> Any:
    if isinstance(value, str):
        op.compile_error("float() of text cannot be compiled; keep the number itself")
    number = _plain_number(value)
    if op.is_exactly(number, float):
        return number
    if isinstance(number, int):
        return op.float_function("", number)
    number = op.call_special(number, "__float__")
    if not op.is_exactly(number, float):
        op.deopt("__float__ gives what is no plain float; return float(...)")
    return number


def _to_int(rounding: str, value: Any, method: str) -> Any:
    number = _plain_number(value)
    if op.is_exactly(number, float):
        return op.truncate(op.float_function(rounding, number))
    return operator.index(number) if isinstance(number, int) else op.call_special(number, method)


@replaces(round)
def round_(number: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        return _to_int("rint", number, "__round__")
    if op.is_exactly(number, int) and ndigits >= 0:
        return number
    if not op.is_exactly(number, float):
        op.compile_error("round() to some digits can be compiled only for a float")
    return _rounded(number, operator.index(ndigits))


@outlined
def _rounded(number: float, places: int) -> float:
    """Rounds half to even on the exact binary value, as scaling the float could move a tie."""
    if not (0 <= places <= 9 and abs(number) < 1e6):
        op.deopt("round() of a number this large, or to so many digits")
    if abs(number) < 1e-10:
        return math.copysign(0.0, number)
    bits = float_bits(abs(number))
    scale = _POWERS_OF_TEN[places]
    scaled = op.unbounded_mul(bits & (1 << 52) - 1 | 1 << 52, scale)
    shift = op.assume(1075 - (bits >> 52), 1, 100)
    whole, halves = scaled >> shift, scaled >> shift - 1
    past_half = halves << shift - 1 != scaled
    return math.copysign((whole + (halves & (past_half | whole) & 1)) / scale, number)


@replaces(math.floor)
def floor(number: Any) -> Any:
    return _to_int("floor", number, "__floor__")


@replaces(math.ceil)
def ceil(number: Any) -> Any:
    return _to_int("ceil", number, "__ceil__")


@replaces(math.trunc)
def trunc(number: Any) -> Any:
    return _to_int("", number, "__trunc__")


def int_abs(number: int) -> int:
    return -number if number < 0 else number


@replaces(divmod)
def divmod_(left: Any, right: Any) -> Any:
    _require_plain_division(left)
    _require_plain_division(right)
    return left // right, left % right


def _require_plain_division(number: Any) -> None:
    if not isinstance(op.plain_value(number), int | float):
        op.compile_error("divmod() can be compiled only for numbers")
    if class_query(classes.defines, number, *_DIVISIONS):
        op.compile_error(
            "divmod() of a number with its own division cannot be compiled; use int() of it"
        )


def float_divmod(left: Any, right: Any) -> Any:
    dividend, divisor = float(left), float(right)
    if divisor == 0:
        raise ZeroDivisionError("division by zero")
    rest = op.float_function("fmod", dividend, divisor)
    exact = (dividend - rest) / divisor
    if rest == 0:
        rest = math.copysign(0.0, divisor)
    elif (rest < 0) != (divisor < 0):
        rest, exact = rest + divisor, exact - 1
    if exact == 0:
        return math.copysign(0.0, dividend / divisor), rest
    whole = op.float_function("floor", exact)
    return whole + 1 if exact - whole > 0.5 else whole, rest


@replaces(math.pow)
def float_power(base: Any, exponent: Any) -> Any:
    return op.float_function("pow", base, exponent)


def non_positive_power(base: int, exponent: int) -> Any:
    return float_power(base, exponent) if exponent else 1


def int_power(base: int, exponent: int) -> int:
    result = 1
    for _ in range(exponent):
        result = op.unbounded_mul(result, base)
    return result


@replaces(pow)
def pow_(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if exp < 0 or mod == 0 or not op.is_exactly(base, int, bool):
        op.deopt("this pow() with a modulus")
    result = 1 % mod
    for bit in reversed(range(exp.bit_length())):
        result = op.unbounded_mul(result, result) % mod
        if exp >> bit & 1:
            result = op.unbounded_mul(result, base) % mod
    return result


def _of_floats(name: str) -> Any:
    def function(number: Any, /) -> Any:
        return op.float_function(name, number)

    return function


for _name in ("sqrt", "exp", "log2", "log10", "log1p", "tanh", "sin", "cos", "tan", "atan", "fabs"):
    REPLACEMENTS[getattr(math, _name)] = _of_floats(_name)


@replaces(math.log)
def log(number: Any, base: Any = None, /) -> Any:
    natural = op.float_function("log", number)
    return natural if base is None else natural / op.float_function("log", base)


@replaces(math.copysign)
def copysign(size: Any, sign: Any, /) -> Any:
    return op.float_function("copysign", size, sign)


@replaces(math.hypot)
def hypot(x: Any, y: Any, /) -> Any:
    """Python's algorithm differs, but a test shows that the two agree for distances on a board."""
    for side in (float(x), float(y)):
        if not ((2 * side).is_integer() and abs(side) <= _MAX_HYPOT_SIDE):
            op.deopt("hypot() or dist() of more than a board's whole or half steps; use sqrt()")
    return math.sqrt(float(x) * x + float(y) * y)


@replaces(math.dist)
def dist(one: Any, other: Any, /) -> Any:
    if len(one) != 2 or len(other) != 2:
        op.deopt("dist() in more or less than two dimensions; use sqrt()")
    return hypot(float(one[0]) - float(other[0]), float(one[1]) - float(other[1]))


@replaces(math.isfinite)
def isfinite(number: Any, /) -> bool:
    return abs(float(number)) < math.inf


@replaces(math.isinf)
def isinf(number: Any, /) -> bool:
    return abs(float(number)) == math.inf


@replaces(math.isnan)
def isnan(number: Any, /) -> bool:
    return float(number) != float(number)


@replaces(math.gcd)
def gcd(*numbers: int) -> int:
    divisor = 0
    for number in each_part(numbers):
        divisor = _euclid(divisor, abs(operator.index(number)))
    return divisor


@outlined
def _euclid(one: int, other: int) -> int:
    while other:
        one, other = other, one % other
    return one


@replaces(math.isqrt)
def isqrt(number: int, /) -> int:
    number = operator.index(number)
    if number < 0:
        raise ValueError("isqrt() of a negative number")
    root = int(math.sqrt(number))
    return root - (root * root > number) + ((root + 1) * (root + 1) <= number)


@replaces(math.factorial)
def factorial(number: int, /) -> int:
    number = operator.index(number)
    if number < 0:
        raise ValueError("factorial() of a negative number")
    return math.prod(range(2, number + 1))


@replaces(math.comb)
def comb(n: int, k: int, /) -> int:
    n, k = operator.index(n), operator.index(k)
    if n < 0 or k < 0:
        raise ValueError("comb() of a negative number")
    ways = 1
    for taken in range(min(k, n - k)):
        ways = ways * (n - taken) // (taken + 1)
        op.poll()
    return ways if k <= n else 0


@implements(int, bool)
class Int:
    def bit_count(self: Any) -> int:
        return int.bit_count(self)

    def bit_length(self: Any) -> int:
        return int.bit_length(self)

    def __bool__(self: Any) -> Any:
        return self != 0

    def __index__(self: Any) -> int:
        return operator.index(self)


@implements(float)
class Float:
    def is_integer(self: Any) -> Any:
        return math.isfinite(self) and op.float_function("floor", self) == self
