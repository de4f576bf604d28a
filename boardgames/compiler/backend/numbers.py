"""Arithmetic with Python's meaning: division rounds down, and shifts may be of any length."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir

from boardgames.compiler.backend import prelude
from boardgames.compiler.backend.conversions import OVERFLOW, convert
from boardgames.compiler.backend.emitter import WORD, Emitter, Value, derive
from boardgames.compiler.backend.kinds import BOOL, FLOAT, INT, Wide, describe, is_integer
from boardgames.compiler.backend.sequences import part
from boardgames.compiler.obstacle import Obstacle

if TYPE_CHECKING:
    from boardgames.compiler.backend.site import Site

_FALSE = ir.IntType(1)(0)
_INTEGER_INSTRUCTIONS = {"+": "add", "-": "sub", "&": "and_", "|": "or_", "^": "xor"}
_FLOAT_INSTRUCTIONS = {"+": "fadd", "-": "fsub", "*": "fmul"}


def alike(*numbers: Value) -> list[Value]:
    """The numbers in the one type that holds them all."""
    kinds = [number.kind for number in numbers]
    kind = FLOAT if FLOAT in kinds else next((it for it in kinds if isinstance(it, Wide)), INT)
    return [convert(number, kind) for number in numbers]


def arithmetic(site: "Site", operator: str, left: Value, right: Value) -> Value:
    if operator in "&|^" and left.kind == right.kind == BOOL:
        return _instruction(_INTEGER_INSTRUCTIONS[operator], left, right)
    if operator == "/" or FLOAT in (left.kind, right.kind):
        return _float_arithmetic(operator, convert(left, FLOAT), convert(right, FLOAT))
    if operator in ("<<", ">>", "**"):
        # Only a game's own code makes bitboards; the searches keep to single words.
        widen = operator != ">>" and site.in_game_code
        left = convert(left, site.program.bitboard) if widen else alike(left)[0]
        right = convert(right, INT)
        if operator == "**":
            return site.call(prelude.power, left, right)
        return _shift(site, operator, left, right)
    left, right = alike(left, right)
    if operator in _INTEGER_INSTRUCTIONS:
        return _instruction(_INTEGER_INSTRUCTIONS[operator], left, right)
    if operator == "*":
        if site.wraps or left.kind != INT:
            return _instruction("mul", left, right)
        return derive(INT, _checked_product, left, right)
    if operator in ("//", "%") and left.kind != INT:
        return part(site.call(prelude.long_division, left, right), int(operator == "%"))
    if operator in ("//", "%"):
        return derive(left.kind, lambda e, a, b: _divide(e, a, b)[operator == "%"], left, right)
    raise Obstacle(f"{operator} does not work on numbers")


def _instruction(name: str, left: Value, right: Value) -> Value:
    return derive(left.kind, lambda e, a, b: getattr(e.builder, name)(a, b), left, right)


def _checked_product(e: Emitter, left: Any, right: Any) -> Any:
    pair = e.builder.smul_with_overflow(left, right)
    e.fail_if(e.builder.extract_value(pair, 1), OVERFLOW)
    return e.builder.extract_value(pair, 0)


def _shift(site: "Site", operator: str, number: Value, count: Value) -> Value:
    # A game with bitboards masks off what it shifts past them. Any other, or a key, loses no bit.
    has_bitboards = site.program.layout.shape.holds("bitboard")
    checked = site.in_game_code and (site.in_key or not has_bitboards)

    def build(e: Emitter, value: Any, by: Any) -> Any:
        builder = e.builder
        e.fail_if(e.compare(by, "<", 0), "negative shift count")
        within = e.compare(by, "<", value.type.width)
        by = builder.zext(builder.select(within, by, WORD(value.type.width - 1)), value.type)
        if operator == ">>":
            return builder.ashr(value, by)
        shifted = builder.select(within, builder.shl(value, by), value.type(0))
        if checked:
            e.fail_if(e.compare(builder.ashr(shifted, by), "!=", value), OVERFLOW)
        return shifted

    return derive(number.kind, build, number, count)


def _divide(e: Emitter, left: Any, right: Any) -> tuple[Any, Any]:
    builder = e.builder
    e.fail_if(e.compare(right, "==", 0), "division by zero")
    by_minus_one = e.compare(right, "==", -1)  # the processor traps on the lowest number over -1
    divisor = builder.select(by_minus_one, left.type(1), right)
    quotient = builder.sdiv(left, divisor)
    quotient = builder.select(by_minus_one, builder.neg(left), quotient)
    rest = builder.sub(left, builder.mul(quotient, right))
    rounded_up = builder.or_(
        builder.and_(e.compare(rest, "<", 0), e.compare(right, ">", 0)),
        builder.and_(e.compare(rest, ">", 0), e.compare(right, "<", 0)),
    )
    return (
        builder.sub(quotient, builder.zext(rounded_up, left.type)),
        builder.select(rounded_up, builder.add(rest, right), rest),
    )


def _float_arithmetic(operator: str, left: Value, right: Value) -> Value:
    def divide(e: Emitter, a: Any, b: Any) -> Any:
        e.fail_if(e.builder.fcmp_ordered("==", b, b.type(0)), "division by zero")
        return e.builder.fdiv(a, b)

    if operator in _FLOAT_INSTRUCTIONS:
        return _instruction(_FLOAT_INSTRUCTIONS[operator], left, right)
    if operator == "**":
        return float_function("pow", left, right)
    if operator == "/":
        return derive(FLOAT, divide, left, right)
    raise Obstacle(f"{operator} does not work on floats here; use whole numbers")


def float_function(name: str, *numbers: Value) -> Value:
    floats = [convert(number, FLOAT) for number in numbers]
    return derive(FLOAT, lambda e, *xs: e.intrinsic(f"llvm.{name}", xs[0].type, *xs), *floats)


def to_integer(number: Value, rounding: str = "trunc") -> Value:
    def build(e: Emitter, value: Any) -> Any:
        size = e.intrinsic("llvm.fabs", value.type, value)
        e.fail_if(e.builder.fcmp_unordered(">=", size, value.type(2.0**63)), OVERFLOW)
        return e.builder.fptosi(value, WORD)

    if is_integer(number.kind):
        return alike(number)[0]
    return derive(INT, build, float_function(rounding, number))


def unary(operator: str, number: Value) -> Value:
    (number,) = alike(number)
    if number.kind == FLOAT and operator == "~":
        raise Obstacle("~ does not work on floats")
    name = {"-": "fneg" if number.kind == FLOAT else "neg", "~": "not_"}.get(operator)
    return derive(number.kind, lambda e, it: getattr(e.builder, name)(it) if name else it, number)


def compare(operator: str, left: Value, right: Value) -> Value:
    left, right = alike(left, right)
    name = "fcmp_ordered" if left.kind == FLOAT else "icmp_signed"
    return derive(BOOL, lambda e, a, b: getattr(e.builder, name)(operator, a, b), left, right)


def low_word(number: Value) -> Value:
    if not is_integer(number.kind):
        raise Obstacle(f"a whole number is needed here, not {describe(number.kind)}")
    return derive(INT, lambda e, it: e.builder.trunc(it, WORD), *alike(number))


def bit_method(name: str, number: Value) -> Value:
    def build(e: Emitter, value: Any) -> Any:
        size = e.intrinsic("llvm.abs", value.type, value, _FALSE)
        if name == "bit_count":
            return e.builder.trunc(e.builder.ctpop(size), WORD)
        zeros = e.builder.trunc(e.builder.ctlz(size, _FALSE), WORD)
        return e.builder.sub(WORD(value.type.width), zeros)

    return derive(INT, build, *alike(number))
