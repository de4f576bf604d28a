"""Follows a function's result back to the places where moves are added to it.

It does not follow moves through a sort. Authors sort where the order of a set may differ between
runs, and the moves that a seed draws must not.
"""

import ast
import copy
import types
from collections.abc import Iterator
from typing import NamedTuple

from boardgames.compiler.reflection.new_nodes import read
from boardgames.compiler.reflection.variable_uses import growth_by, name_in
from boardgames.compiler.sampling.function_source import FunctionSource

_NOT_ANALYSED = (ast.With, ast.Global, ast.Nonlocal, ast.Delete, ast.ClassDef)
_ITEM = "$item"


class Addition(NamedTuple):
    """What a statement adds to the result: one move, or a collection of them."""

    accumulator: str | None
    """None if it yields them."""
    added: ast.expr
    is_many: bool


class MoveFlow(FunctionSource):
    def __init__(self, function: types.FunctionType, node: ast.FunctionDef) -> None:
        super().__init__(function, node)
        self.accumulators: set[str] = set()
        """The variables whose items only ever go on to the result."""
        self.sources: list[ast.expr] = []
        """The expressions whose items go into the result, such as comprehensions and calls."""
        self.additions: dict[ast.stmt, Addition] = {}
        """The statements that add one move, or that add many within a loop."""
        self.containers: list[ast.Call | ast.List | ast.Tuple] = []
        """The calls and displays that only collect moves."""
        if not any(map(self._is_unusual, self.nodes)):
            candidates = self.locals - self.parameters
            while misused := self._follow_result(candidates):
                candidates -= misused

    def helper_calls(self) -> list[ast.Call]:
        """The calls whose results are part of this function's, and may be sampled in turn."""
        calls = (x for x in self.sources if isinstance(x, ast.Call) and self.runs_once(x))
        return [
            call
            for call in calls
            if self.callees(call.func)
            and ast.Starred not in map(type, call.args)
            and all(named.arg for named in call.keywords)
        ]

    def runs_once(self, node: ast.AST) -> bool:
        """Whether it is in no loop, and no handler here waits for an exception from it."""
        return not any(self.loops_around(node)) and not self.is_in_try(node)

    def _is_unusual(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Yield | ast.YieldFrom):
            may_add_some = isinstance(node, ast.YieldFrom) and self.is_in_try(node)
            return may_add_some or node.value is None or type(self.parent[node]) is not ast.Expr
        return isinstance(node, _NOT_ANALYSED)

    def _follow_result(self, candidates: set[str]) -> set[str]:
        """Takes these variables for accumulators, and returns those that turn out to be none."""
        self.sources, self.additions, self.containers = [], {}, []
        pending: list[ast.expr] = []
        own = [node for node in self.nodes if not self.in_inner_scope(node)]
        is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own)
        for node in own:
            match node:
                case ast.Return(ast.expr() as items) if not is_generator:
                    pending.append(items)
                case ast.Expr(ast.Yield(ast.expr() as added) | ast.YieldFrom(added) as how):
                    self._add(node, Addition(None, added, type(how) is ast.YieldFrom), pending)
        self.accumulators = set()
        understood: set[ast.AST] = set()
        while pending:
            for part in self._parts(pending.pop()):
                if not (isinstance(part, ast.Name) and part.id in candidates):
                    self.sources.append(part)
                    continue
                understood.add(part)
                if part.id not in self.accumulators:
                    self.accumulators.add(part.id)
                    understood.update(self._follow_growth(part.id, pending))
        uses = (use for name in self.accumulators for use in self.mentions[name])
        return {name_in(use) for use in uses if use not in understood and not self.is_tested(use)}

    def _add(self, statement: ast.stmt, addition: Addition, pending: list[ast.expr]) -> None:
        if addition.is_many and not any(self.loops_around(statement)):
            pending.append(addition.added)
        else:
            self.additions[statement] = addition

    def _follow_growth(self, name: str, pending: list[ast.expr]) -> Iterator[ast.AST]:
        """Yields the mentions of a variable that add to it, and notes what they add."""
        for use in self.mentions[name]:
            statement = next(x for x in self.ancestors(use) if isinstance(x, ast.stmt))
            if self.in_inner_scope(statement):
                continue
            match statement:
                case ast.Assign([target], items) | ast.AnnAssign(target, _, ast.expr() as items):
                    if target is use and self._is_new(items):
                        pending.append(items)
                        yield use
                case _ if (growth := growth_by(statement)) and growth.target is use:
                    # An exception could leave only some of several moves added.
                    if not (growth.is_many and self.is_in_try(statement)):
                        self._add(statement, Addition(name, growth.added, growth.is_many), pending)
                        yield use

    def _is_new(self, node: ast.expr) -> bool:
        """Whether it makes a list or a tuple, which no other variable holds."""
        match node:
            case ast.IfExp(_, first, second):
                return self._is_new(first) and self._is_new(second)
            case ast.Call(callee) if self.callees(callee):
                given = {name_in(part) for part in ast.walk(node)} & self.locals
                return given <= self.parameters and self.is_sequence(node)
        return not isinstance(node, ast.Name | ast.BoolOp) and self.is_sequence(node)

    def _parts(self, node: ast.expr) -> Iterator[ast.expr]:
        """The collections whose items make up this one."""
        match node:
            case ast.BinOp(first, ast.Add(), second) if self.is_sequence(node):
                parts = [first, second]
            case ast.IfExp(_, first, second):
                parts = [first, second]
            case ast.BoolOp(ast.Or(), parts):
                pass
            case ast.List(items) | ast.Tuple(items) if not items or ast.Starred in map(type, items):
                parts = [item.value for item in items if isinstance(item, ast.Starred)]
                self.containers.append(node)
            case ast.Call(callee, [inner], []) if self._collects(callee, inner):
                parts = [inner]
                self.containers.append(node)
            case _:
                yield node
                return
        for part in parts:
            yield from self._parts(part)

    def _collects(self, callee: ast.expr, argument: ast.expr) -> bool:
        is_collector = any(self.global_value(callee) is known for known in (list, tuple))
        return is_collector and not isinstance(argument, ast.Starred)


def move_flow(function: types.FunctionType, node: ast.FunctionDef) -> MoveFlow:
    """The flow in a copy of the node, where `filter` has become a loop like any other."""
    flow = MoveFlow(function, node := copy.deepcopy(node))
    return MoveFlow(function, _FilterWriter(flow).visit(node))


class _FilterWriter(ast.NodeTransformer):
    def __init__(self, flow: MoveFlow) -> None:
        self._flow = flow

    def visit_Call(self, node: ast.Call) -> ast.AST:
        flow = self._flow
        match node:
            case ast.Call(callee, [test, items], []) if flow.global_value(callee) is filter:
                is_function = isinstance(test, ast.Lambda) or flow.callees(test)
                if node in flow.sources and is_function and type(items) is not ast.Starred:
                    passes = ast.Call(test, [read(_ITEM)], [])
                    loop = ast.comprehension(ast.Name(_ITEM, ast.Store()), items, [passes], 0)
                    generator = ast.copy_location(ast.GeneratorExp(read(_ITEM), [loop]), node)
                    return ast.fix_missing_locations(generator)
        return self.generic_visit(node)
