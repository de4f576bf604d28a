"""Rewrites a function that builds a list into one that only tells whether the list is empty.

Rules often ask `if not self.moves()`. The rewritten function returns at the first item, and keeps a
bool in place of each list whose items it never reads.
`infer.purity` decides whether a call may use it.
"""

import ast
import collections
import copy
from collections.abc import Iterator
from typing import Any

from boardgames.compiler.library import syntax
from boardgames.compiler.reflection.new_nodes import assign, call
from boardgames.compiler.reflection.variable_uses import (
    Growth,
    growth_by,
    name_in,
    nodes_in,
)

_NOT_REWRITTEN = (ast.Try, ast.With, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.FunctionDef)


def truth_version(function: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef | None:
    """A function that gives the truth of this one's result, or None if it would be no faster."""
    if not isinstance(function, ast.FunctionDef):
        return None
    nodes = nodes_in(function.body)
    if any(isinstance(node, _NOT_REWRITTEN) for node in nodes):
        return None
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    flags = _unread_lists(function, nodes)
    accumulator = _accumulator(function, flags)
    if accumulator is None and not any(map(_can_stop_early, results)):
        return None
    version: ast.FunctionDef = _Rewriter(flags, accumulator).visit(copy.deepcopy(function))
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


def _unread_lists(function: ast.FunctionDef, nodes: list[ast.AST]) -> set[str]:
    """The variables that start as `[]`, and are only added to, tested, or added to one another."""
    uses = collections.Counter(map(name_in, nodes))
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    lists = {name for node in nodes if (name := _emptied(node))} - parameters
    while True:
        harmless = collections.Counter(name for x in nodes for name in _harmless_uses(x, lists))
        unread = {name for name in lists if harmless[name] == uses[name]}
        if unread == lists:
            return lists
        lists = unread


def _harmless_uses(node: ast.AST, lists: set[str]) -> Iterator[str]:
    """The variables that this statement uses without reading any item."""
    if name := _emptied(node):
        yield name
    elif (growth := growth_by(node)) and growth.target.id in lists:
        yield growth.target.id
        if growth.is_many and isinstance(growth.added, ast.Name):
            yield growth.added.id
    elif isinstance(node, ast.If | ast.While | ast.IfExp):
        yield from _tested_names(node.test)
    elif isinstance(node, ast.Return) and node.value:
        yield from _tested_names(node.value)


def _tested_names(test: ast.expr) -> Iterator[str]:
    match test:
        case ast.Name(name):
            yield name
        case ast.UnaryOp(ast.Not(), operand):
            yield from _tested_names(operand)
        case ast.BoolOp(_, operands):
            yield from (name for operand in operands for name in _tested_names(operand))


def _accumulator(function: ast.FunctionDef, lists: set[str]) -> str | None:
    """The list that is emptied once, outside any loop, and is what each later `return` gives."""
    last = function.body[-1]
    name = getattr(last.value, "id", None) if isinstance(last, ast.Return) else None
    starts = [number for number, step in enumerate(function.body) if _emptied(step) == name]
    if name not in lists or not starts:
        return None
    later = nodes_in(function.body[starts[0] + 1 :])
    earlier = nodes_in(function.body[: starts[0]])
    returned = {getattr(node.value, "id", None) for node in later if isinstance(node, ast.Return)}
    is_emptied_again = any(_emptied(node) == name for node in earlier + later)
    return name if returned == {name} and not is_emptied_again else None


def _emptied(node: ast.AST) -> str | None:
    match node:
        case ast.Assign([ast.Name(name)], ast.List([])):
            return name
        case ast.AnnAssign(ast.Name(name), _, ast.List([])):
            return name
    return None


def _truth_of(result: ast.expr) -> ast.expr:
    match result:
        case ast.BoolOp(ast.Or(), values):
            return ast.BoolOp(ast.Or(), list(map(_truth_of, values)))
        case ast.ListComp(_, generators) if _can_stop_early(result):
            items = ast.copy_location(ast.GeneratorExp(ast.Constant(True), generators), result)
            return call(any, items)
        case ast.Call(collector, [items]) if _can_stop_early(result):
            return call(syntax.collects_any, collector, items)
    return result


class _Rewriter(ast.NodeTransformer):
    def __init__(self, flags: set[str], accumulator: str | None) -> None:
        self._flags = flags
        self._accumulator = accumulator

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Return):
            test = _truth_of(node.value or ast.Constant(None))
            steps: list[ast.stmt] = [
                ast.Return(ast.IfExp(test, ast.Constant(True), ast.Constant(False)))
            ]
        elif (name := _emptied(node)) in self._flags:
            steps = [assign(name, ast.Constant(False))]
        elif (growth := growth_by(node)) and growth.target.id in self._flags:
            steps = self._grown(growth)
        else:
            return self.generic_visit(node)
        return [ast.copy_location(step, node) for step in steps]

    def _grown(self, growth: Growth) -> list[ast.stmt]:
        target, added, is_many = growth.target.id, growth.added, growth.is_many
        is_result = target == self._accumulator
        note = ast.Return(ast.Constant(True)) if is_result else assign(target, ast.Constant(True))
        read = ast.Expr(ast.Name(target, ast.Load()))  # It fails if the list was never made.
        if not is_many:
            return [read, ast.Expr(added), note]
        if isinstance(added, ast.Name) and added.id in self._flags:
            has_item: ast.expr = added
        elif is_result and isinstance(added, ast.ListComp):
            has_item = _truth_of(added)
        else:  # All the items are made, since that may change the function's own variables.
            has_item = call(list, added)
        return [read, ast.If(has_item, [note], [])]
