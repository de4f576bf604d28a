"""Rewrites a function that builds a list into one that only tells whether the list is empty.

Rules often ask `if not self.moves()`. The rewritten function returns at the first item.
`infer.early_exit` decides whether a call may use it.
"""

import ast
import copy
from typing import Any

from boardgames.compiler.library import syntax

_INNER_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ClassDef)
_NOT_REWRITTEN = (ast.Try, ast.With, ast.Yield, ast.YieldFrom, ast.NamedExpr, *_INNER_SCOPES)


def truth_version(function: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef | None:
    """A function that gives the truth of this one's result, or None if it would be no faster."""
    if not isinstance(function, ast.FunctionDef):
        return None
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    if any(isinstance(node, _NOT_REWRITTEN) for node in nodes):
        return None
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    accumulator = _accumulator(function, nodes)
    if accumulator is None and not any(map(_can_stop_early, results)):
        return None
    version: ast.FunctionDef = _Rewriter(accumulator).visit(copy.deepcopy(function))
    return ast.fix_missing_locations(version)


def _can_stop_early(result: ast.expr) -> bool:
    match result:
        case ast.ListComp(elt=item):
            return not isinstance(item, ast.Starred)
        case ast.BoolOp(ast.Or(), values):
            return any(_can_stop_early(value) or isinstance(value, ast.Call) for value in values)
        case ast.Call(ast.Name("list" | "tuple"), [ast.GeneratorExp() | ast.Call()], []):
            return True
    return False


def _accumulator(function: ast.FunctionDef, nodes: list[ast.AST]) -> str | None:
    """The variable that starts as `[]`, only grows, and is what each later `return` gives."""
    match function.body[-1]:
        case ast.Return(ast.Name(name)):
            pass
        case _:
            return None
    starts = [number for number, step in enumerate(function.body) if _starts_empty(step, name)]
    later = (
        [node for step in function.body[starts[0] :] for node in ast.walk(step)] if starts else []
    )
    returns = [node.value for node in later if isinstance(node, ast.Return)]
    if not returns or not all(isinstance(x, ast.Name) and x.id == name for x in returns):
        return None
    # A pattern of `match` and an import bind a `name`, where all else has an `id`.
    uses = sum(name in (getattr(node, "id", None), getattr(node, "name", None)) for node in nodes)
    return name if uses == 1 + len(returns) + sum(_grows(node, name) for node in later) else None


def _starts_empty(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.Assign([ast.Name(target)], ast.List([])):
            return target == name
        case ast.AnnAssign(ast.Name(target), _, ast.List([])):
            return target == name
    return False


def _grows(node: ast.AST, name: str | None) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), "append" | "extend"))):
            return owner == name
        case ast.AugAssign(ast.Name(owner), ast.Add()):
            return owner == name
    return False


def _call(function: Any, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Constant(function), list(arguments), [])


def _truth_of(result: ast.expr) -> ast.expr:
    match result:
        case ast.BoolOp(ast.Or(), values):
            return ast.BoolOp(ast.Or(), list(map(_truth_of, values)))
        case ast.ListComp(_, generators) if _can_stop_early(result):
            items = ast.copy_location(ast.GeneratorExp(ast.Constant(True), generators), result)
            return _call(any, items)
        case ast.Call(collector, [items]) if _can_stop_early(result):
            return _call(syntax.collects_any, collector, items)
    return result


class _Rewriter(ast.NodeTransformer):
    def __init__(self, accumulator: str | None) -> None:
        self._accumulator = accumulator

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Return):
            test = _truth_of(node.value or ast.Constant(None))
            answer = ast.IfExp(test, ast.Constant(True), ast.Constant(False))
            return ast.copy_location(ast.Return(answer), node)
        if self._accumulator and _grows(node, self._accumulator):
            has_item = ast.Name(self._accumulator, ast.Load())
            stop = ast.If(has_item, [ast.Return(ast.Constant(True))], [])
            return [node, ast.copy_location(stop, node)]
        return self.generic_visit(node)
