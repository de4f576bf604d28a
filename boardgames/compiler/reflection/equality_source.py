"""Reads from the source of a hand-written `__eq__` which attributes it compares."""

import ast
import functools
import types
from collections.abc import Callable, Iterator
from typing import NamedTuple

from boardgames.compiler.errors import Obstacle
from boardgames.compiler.reflection.source import definition_of

_Members = list[tuple[str, str]] | None
"""The members that one side of a comparison reads, each with how. None if the side does more."""


class Comparison(NamedTuple):
    attributes: tuple[str, ...]
    calls: tuple[str, ...]
    """The methods whose results it compares, such as `key()`."""
    tests_class: bool
    """Whether the other value must be an instance of the class."""
    same_class: bool
    """Whether both must be of exactly one class."""
    arrays: tuple[str, ...] = ()
    """The attributes that it compares item by item, as `np.array_equal` does."""
    buffers: tuple[str, ...] = ()
    """The attributes whose `tobytes()` it compares."""


@functools.lru_cache(1024)
def comparison_of(method: object) -> Comparison | None:
    """What an `__eq__` compares, or None if it does more than test the class and like members."""
    if not isinstance(method, types.FunctionType):
        return None
    try:
        node, owner = definition_of(method)
    except Obstacle:
        return None
    if len(node.args.args) != 2:
        return None
    me, other = (argument.arg for argument in node.args.args)
    forms = _class_tests(me, other, owner)
    compared: list[tuple[str, str]] = []
    tests = set()
    for condition in _conditions(node, shortcut=f"if {me} is {other}:\n    return True"):
        if condition is not None and (text := ast.unparse(condition)) in forms:
            tests.add(forms[text])
            continue
        if (sides := _sides(condition, method.__globals__)) is None:
            return None
        left, right, read = sides
        first, second = (me, other) if read(left, me) else (other, me)
        if not (members := read(left, first)) or members != read(right, second):
            return None
        compared += members
    attributes, calls, arrays, buffers = (
        tuple(_mangled(name, owner) for name, how in compared if how == wanted)
        for wanted in ("attribute", "call", "array", "buffer")
    )
    comparison = Comparison(attributes, calls, bool(tests), True in tests, arrays, buffers)
    return comparison if compared else None


def _sides(
    condition: ast.expr | None, scope: dict[str, object]
) -> tuple[ast.expr, ast.expr, Callable[[ast.expr, str], _Members]] | None:
    """The two sides of a test of equality, and the function that reads a side."""
    match condition:
        case ast.Compare(left, [ast.Eq()], [right]):
            return left, right, _members
        case ast.Call(ast.Attribute(ast.Compare(left, [ast.Eq()], [right]), "all"), [], []):
            return left, right, _array
        case ast.Call(ast.Attribute(ast.Name(module), name), arguments, []) if (
            getattr(scope.get(module), "__name__", None) == "numpy"
        ):
            match name, arguments:
                case ("array_equal", [left, right]) | (
                    "all",
                    [ast.Compare(left, [ast.Eq()], [right])],
                ):
                    return left, right, _array
    return None


def _class_tests(me: str, other: str, owner: str) -> dict[str, bool]:
    """The ways to write a test of the other's class, each with whether it excludes subclasses."""
    tests = {f"isinstance({other}, {owner})": False}
    for form in ("type({})", "{}.__class__"):
        mine, theirs = form.format(me), form.format(other)
        tests[f"isinstance({other}, {mine})"] = True
        for sign in ("is", "=="):
            tests[f"{mine} {sign} {theirs}"] = tests[f"{theirs} {sign} {mine}"] = True
    return tests


def _conditions(node: ast.FunctionDef | ast.Lambda, shortcut: str) -> Iterator[ast.expr | None]:
    """Yields each condition of a true result, and None for any code that is not understood."""
    body: list[ast.stmt] = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
    for statement in body:
        match statement:
            case ast.Expr(ast.Constant()):
                pass
            case ast.If() if ast.unparse(statement) == shortcut:
                pass
            case ast.If(test, [exit_], []) if _returns_unequal(exit_):
                yield from _conjuncts(_negated(test))
            case ast.If(test, [ast.Return(ast.expr() as result)], _) if _returns_unequal(
                (statement.orelse or body[body.index(statement) + 1 :] or [statement])[0]
            ):
                yield from (*_conjuncts(test), *_conjuncts(result))
                return
            case ast.Return(ast.Constant(True)):
                return
            case ast.Return(ast.expr() as result):
                yield from _conjuncts(result)
                return
            case _:
                break
    yield None


def _returns_unequal(statement: ast.stmt) -> bool:
    return ast.unparse(statement) in ("return False", "return NotImplemented")


def _negated(test: ast.expr) -> ast.expr:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return operand
        case ast.Compare(left, [ast.NotEq() | ast.IsNot() as sign], rights):
            opposite = ast.Eq() if isinstance(sign, ast.NotEq) else ast.Is()
            return ast.Compare(left, [opposite], rights)
    return ast.UnaryOp(ast.Not(), test)


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [part for value in test.values for part in _conjuncts(value)]
    return [test]


def _array(side: ast.expr, owner: str) -> _Members:
    match side:
        case ast.Attribute(ast.Name(name), member) if name == owner:
            return [(member, "array")]
    return None


def _members(side: ast.expr, owner: str) -> _Members:
    match side:
        case ast.Attribute(ast.Name(name), member) if name == owner and member != "__dict__":
            return [(member, "attribute")]
        case ast.Call(ast.Attribute(ast.Name(name), member), [], []) if name == owner:
            return [(member, "call")]
        case ast.Call(ast.Attribute(ast.Attribute(ast.Name(name), member), "tobytes"), [], []):
            return [(member, "buffer")] if name == owner else None
        case ast.Tuple(items):
            inner = [_members(item, owner) for item in items]
            flat = not any(isinstance(item, ast.Tuple) for item in items)
            return [one for some in inner for one in some or ()] if all(inner) and flat else None
    return None


def _mangled(name: str, owner: str) -> str:
    is_private = name.startswith("__") and not name.endswith("__")
    return f"_{owner.lstrip('_')}{name}" if is_private else name
