"""Rewrites an `outcome` that asks for `self.moves()` into one that returns those moves too.

A playout needs the moves right after the outcome, so this saves generating them twice. The version
takes a `Sample` or None as a new keyword argument. It returns the outcome and what `syntax.keep`
made of the moves, or None if it did not ask for them. If it only asks whether there are any, the
moves need only cover the sample.
"""

import ast
import copy
from typing import Any

from boardgames.compiler.library import syntax
from boardgames.compiler.lower.early_exit import assign, call
from boardgames.compiler.lower.sampling import call_with_sample, with_sample_parameter
from boardgames.compiler.reflection.variable_uses import VariableUses, bound_names

_KEPT = "$kept"
# A generator of moves is run to its end at once, and a handler could see what it raises later on.
_NOT_REWRITTEN = (ast.Try, ast.With, ast.Yield, ast.YieldFrom, ast.FunctionDef, ast.Lambda)


def keeping_version(function: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef | None:
    if not isinstance(function, ast.FunctionDef) or not function.args.args:
        return None
    state, uses = function.args.args[0].arg, VariableUses(version := copy.deepcopy(function))
    if any(isinstance(node, _NOT_REWRITTEN) for node in uses.nodes):
        return None
    calls = [node for node in uses.nodes if _asks_for_moves(node, state)]
    if not calls or state in bound_names(version.body):
        return None
    tested = list(filter(uses.is_only_tested, calls))
    for node in tested:
        assert isinstance(node, ast.Call)
        call_with_sample(node, is_tested=True)
    start, end = assign(_KEPT, ast.Constant(None)), ast.Return(None)
    version.body = [ast.copy_location(start, function), *version.body]
    version.body.append(ast.copy_location(end, function))
    return ast.fix_missing_locations(with_sample_parameter(_Rewriter(calls, tested).visit(version)))


def _asks_for_moves(node: ast.AST, state: str) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name(owner), "moves"), [], []):
            return owner == state
    return False


class _Rewriter(ast.NodeTransformer):
    def __init__(self, calls: list[ast.AST], tested: list[ast.AST]) -> None:
        self._calls = calls
        self._tested = tested

    def visit(self, node: ast.AST) -> Any:
        if node in self._calls:
            assert isinstance(node, ast.Call)
            kept = ast.NamedExpr(ast.Name(_KEPT, ast.Store()), call(syntax.keep, node))
            may_change = ast.Constant(node not in self._tested)
            return ast.copy_location(call(syntax.as_given, kept, may_change), node)
        self.generic_visit(node)
        if isinstance(node, ast.Return):
            pair = [node.value or ast.Constant(None), ast.Name(_KEPT, ast.Load())]
            node.value = ast.Tuple(pair, ast.Load())
        return node
