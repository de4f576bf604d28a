"""Reads from an author's `__eq__` which attributes it compares, if it is written the usual way."""

import ast
import inspect
import textwrap
import types
from collections.abc import Iterator


def attributes_compared(method: types.FunctionType) -> tuple[str, ...] | None:
    """Those that are equal whenever the method returns True, or None if that is not evident."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(method))).body[0]
    if not isinstance(definition, ast.FunctionDef) or definition.decorator_list:
        return None
    ours, theirs = method.__code__.co_varnames[:2]
    shortcut = f"if {ours} is {theirs}:\n    return True"
    statements = [it for it in definition.body if ast.unparse(it) != shortcut]
    nodes = [node for it in statements for node in ast.walk(it)]
    if any(isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store) for it in nodes):
        return None
    answers = [it.value for it in nodes if isinstance(it, ast.Return) and it.value]
    required = [
        set(_equal_if_true(it, {ours, theirs}))
        for it in answers
        if ast.unparse(it) not in ("False", "NotImplemented")
    ]
    return tuple(sorted(set.intersection(*required))) if required else None


def _equal_if_true(test: ast.expr, parameters: set[str]) -> Iterator[str]:
    match test:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _equal_if_true(part, parameters)
        case ast.Compare(ast.Tuple(left), [ast.Eq()], [ast.Tuple(right)]):
            for one, other in zip(left, right, strict=False):
                yield from _equal_if_true(ast.Compare(one, [ast.Eq()], [other]), parameters)
        case ast.Compare(
            ast.Attribute(ast.Name(one_owner), name),
            [ast.Eq() | ast.Is()],
            [ast.Attribute(ast.Name(other_owner), other_name)],
        ) if name == other_name and {one_owner, other_owner} == parameters:
            yield name
