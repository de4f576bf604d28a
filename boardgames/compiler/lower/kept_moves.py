"""Rewrites an `outcome` that asks for `self.moves()` into one that returns those moves too.

A playout needs the moves right after the outcome, so this saves generating them twice. The version
takes a `Sample` or None as a new keyword argument. It returns the outcome and what `syntax.keep`
made of the moves, or None if it did not ask for them.
"""

import ast
import copy
from typing import Any

from boardgames.compiler.library import syntax
from boardgames.compiler.reflection.new_nodes import assign, call, read
from boardgames.compiler.reflection.source import FunctionNode
from boardgames.compiler.reflection.variable_uses import VariableUses, bound_names
from boardgames.compiler.sampling.rewrite import ask_sample, with_sample_parameter

_KEPT = "$kept"
# A generator of moves is run to its end at once, and a handler could see what it raises later on.
_NOT_REWRITTEN = (ast.Try, ast.With, ast.Yield, ast.YieldFrom, ast.FunctionDef, ast.Lambda)


def keeping_drawn_version(function: FunctionNode) -> ast.FunctionDef | None:
    """The version that keeps what a sample draws. It may ask only whether there are moves."""
    return keeping_version(function, draws=True)


def keeping_version(function: FunctionNode, draws: bool = False) -> ast.FunctionDef | None:
    if not isinstance(function, ast.FunctionDef) or not function.args.args:
        return None
    state, uses = function.args.args[0].arg, VariableUses(version := copy.deepcopy(function))
    if any(isinstance(node, _NOT_REWRITTEN) for node in uses.nodes):
        return None
    calls = [node for node in uses.nodes if _asks_for_moves(node, state)]
    if not calls or state in bound_names(version.body):
        return None
    tested = list(filter(uses.is_only_tested, calls))
    if draws and tested != calls:
        return None
    moves = {node: ask_sample("moves", read(state)) if draws else node for node in calls}
    start, end = assign(_KEPT, ast.Constant(None)), ast.Return(None)
    version.body = [ast.copy_location(start, function), *version.body]
    version.body.append(ast.copy_location(end, function))
    return ast.fix_missing_locations(with_sample_parameter(_Rewriter(moves, tested).visit(version)))


def _asks_for_moves(node: ast.AST, state: str) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name(owner), "moves"), [], []):
            return owner == state
    return False


class _Rewriter(ast.NodeTransformer):
    def __init__(self, moves: dict[ast.AST, Any], tested: list[ast.AST]) -> None:
        self._moves = moves
        self._tested = tested

    def visit(self, node: ast.AST) -> Any:
        if node in self._moves:
            kept = ast.NamedExpr(ast.Name(_KEPT, ast.Store()), call(syntax.keep, self._moves[node]))
            may_change = ast.Constant(node not in self._tested)
            return ast.copy_location(call(syntax.as_given, kept, may_change), node)
        self.generic_visit(node)
        if isinstance(node, ast.Return):
            pair = [node.value or ast.Constant(None), ast.Name(_KEPT, ast.Load())]
            node.value = ast.Tuple(pair, ast.Load())
        return node
