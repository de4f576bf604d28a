"""Finds the loops that generate moves and whose iterations can each run without the others."""

import ast
import types
from collections.abc import Callable, Iterator
from typing import NamedTuple

from boardgames.compiler.reflection.variable_uses import bound_names, is_read, name_in, nodes_in
from boardgames.compiler.sampling.move_flow import MoveFlow

MAX_LEVELS = 4
_DEPTHS: dict[type, int] = {ast.For: 1, ast.While: 2}
_COSTLY_DEPTH = 2
"""A test with one plain loop, as over a cell's neighbours, costs little more than to skip it."""

Comprehension = ast.ListComp | ast.GeneratorExp
Loop = ast.For | ast.comprehension
FlowOf = Callable[[types.FunctionType], MoveFlow | None]


class Level(NamedTuple):
    loop: Loop
    inputs: list[str]
    """The variables that the levels around it have bound, and that its iterations read."""


class LoopNest(NamedTuple):
    """A `for` statement or a comprehension that adds moves to the result."""

    node: ast.For | Comprehension
    levels: list[Level]
    """The nested loops that lie around every move that it adds, from the outermost in."""
    is_costly: bool
    """Whether an iteration of the innermost level has nested loops of its own."""
    has_costly_test: bool
    """Whether those loops only test a move, and do not generate several."""


class LoopFinder:
    def __init__(self, flow: MoveFlow, flow_of: FlowOf) -> None:
        self._flow = flow
        self._flow_of = flow_of

    def nests(self) -> list[LoopNest]:
        flow = self._flow
        around = {loop for statement in flow.additions for loop in flow.loops_around(statement)}
        found: dict[ast.AST, LoopNest] = {}
        for root in flow.nodes:  # A loop comes before those within it.
            is_loop = root in around or root in flow.sources
            if is_loop and isinstance(root, ast.For | Comprehension):
                is_free = not any(x in found or type(x) is ast.Try for x in flow.ancestors(root))
                nest = self._nest(root) if is_free else None
                # One draw in each round of another loop pays only for a large nest.
                if nest and (flow.runs_once(root) or len(nest.levels) > 1):
                    found[root] = nest
        return list(found.values())

    def _nest(self, root: ast.For | Comprehension) -> LoopNest | None:
        inside = set(ast.walk(root))
        loops = list(self._loops_around_moves(root))
        if not loops or not self._is_separable(root, loops[0]):
            return None
        levels: list[Level] = []
        for loop in loops[:MAX_LEVELS]:
            inputs = self._inputs(loop, inside)
            if inputs is None or not self._is_independent(loop):
                break
            # To reach one item of a helper's takes as long as to run a cheap loop over them all.
            if levels and self._calls_helper(loop.iter) and not self._is_costly(loop):
                break
            levels.append(Level(loop, inputs))
        if not levels:
            return None
        is_costly = self._is_costly(levels[-1].loop)
        return LoopNest(root, levels, is_costly, is_costly and self._adds_singly(levels[-1].loop))

    def _calls_helper(self, items: ast.expr) -> bool:
        calls = (node for node in ast.walk(items) if isinstance(node, ast.Call))
        return any(self._flow.callees(call.func) for call in calls)

    def _adds_singly(self, loop: Loop) -> bool:
        """Whether no further loop within this one adds moves."""
        flow, iteration = self._flow, self._iteration(loop)
        statements = (node for node in nodes_in(iteration) if node in flow.additions)
        return ast.comprehension not in map(type, iteration) and all(
            next(flow.loops_around(x)) is loop and not flow.additions[x].is_many for x in statements
        )

    def _loops_around_moves(self, root: ast.For | Comprehension) -> Iterator[Loop]:
        flow, items = self._flow, None
        if isinstance(root, ast.For):
            statements = [x for x in flow.additions if root in flow.loops_around(x)]
            outside = len([*flow.loops_around(root)])
            chains = ([*flow.loops_around(x)][::-1][outside:] for x in statements)
            common = [x[0] for x in zip(*chains, strict=False) if len(set(x)) == 1]
            for loop in common:
                if not isinstance(loop, ast.For):
                    return
                yield loop
            if len(statements) == 1 and flow.additions[statements[0]].is_many:
                items = flow.additions[statements[0]].added
        if is_plain_comprehension(comprehension := items or root):
            assert isinstance(comprehension, Comprehension)
            yield from comprehension.generators

    def _iteration(self, loop: Loop) -> list[ast.AST]:
        """The code that runs for each item of a loop."""
        if isinstance(loop, ast.For):
            return [loop.target, *loop.body]
        owner = self._flow.parent[loop]
        assert isinstance(owner, Comprehension)
        later = owner.generators[owner.generators.index(loop) + 1 :]
        return [loop.target, *loop.ifs, *later, owner.elt]

    def _is_separable(self, root: ast.AST, first: Loop) -> bool:
        """Whether the loop can move into a generator function, and looks free of side effects."""
        flow, iteration = self._flow, self._iteration(first)
        nodes = nodes_in(iteration)
        additions = [flow.additions[x] for x in nodes if x in flow.additions]
        names = [name_in(node) for node in nodes]
        appends = sum(addition.accumulator is not None for addition in additions)
        may_change = bound_names(iteration) | flow.accumulators
        return (
            len({addition.accumulator for addition in additions}) <= 1
            and sum(name in flow.accumulators for name in names) == appends
            and "super" not in names
            and all(flow.in_inner_scope(x) for x in nodes if isinstance(x, ast.Return))
            and all(name in may_change for node in nodes for name in _changed_by(node))
            and not (isinstance(root, ast.GeneratorExp) and not _is_used_at_once(flow, root))
        )

    def _is_independent(self, loop: Loop) -> bool:
        """Whether no variable's value and no `break` passes from one iteration to other code."""
        flow, iteration = self._flow, self._iteration(loop)
        inside = set(nodes_in(iteration))
        if isinstance(loop, ast.For):
            breaks = (node for node in inside if isinstance(node, ast.Break))
            if loop.orelse or any(next(flow.loops_around(x)) is loop for x in breaks):
                return False
            names = bound_names(iteration) - flow.accumulators
            return all(self._is_private(name, loop, inside) for name in names)
        walruses = {node.target.id for node in inside if isinstance(node, ast.NamedExpr)}
        return all(self._is_confined(name, inside) for name in walruses)

    def _is_private(self, name: str, loop: ast.For, inside: set[ast.AST]) -> bool:
        flow = self._flow
        stores = [flow.parent[use] for use in flow.mentions[name] if not is_read(use)]
        if all(isinstance(store, ast.NamedExpr) for store in stores):
            return self._is_confined(name, inside)
        around = {*flow.ancestors(loop), flow.function}
        for use in flow.mentions[name]:
            if is_read(use) or isinstance(flow.parent[use], ast.AugAssign):
                binder = flow.binder(name, use)
                if binder is None or (binder in around and not (binder is loop and use in inside)):
                    return False
        return True

    def _is_confined(self, name: str, inside: set[ast.AST]) -> bool:
        return name not in self._flow.parameters and inside.issuperset(self._flow.mentions[name])

    def _inputs(self, loop: Loop, nest: set[ast.AST]) -> list[str] | None:
        """The inputs of a `Level`, or None if one of them may have no value."""
        flow, inside = self._flow, set(nodes_in(self._iteration(loop)))
        before = nest - inside - set(ast.walk(loop.iter))
        bound = {name_in(node) for node in before if not is_read(node)} - flow.accumulators
        reads = [node for node in inside if is_read(node) and name_in(node) in bound]
        names = {name_in(x) for x in reads if flow.binder(name_in(x), x) not in {loop, *inside}}
        return sorted(names) if all(flow.binder(name, loop.iter) for name in names) else None

    def _is_costly(self, loop: Loop) -> bool:
        parts = self._iteration(loop)
        return any(self._nests_loops(self._flow, x, _COSTLY_DEPTH, set()) for x in parts)

    def _nests_loops(self, flow: MoveFlow, node: ast.AST, depth: int, seen: set[object]) -> bool:
        """Whether loops nest so deep, here and in what is called. A `while` counts twice."""
        depth -= _DEPTHS.get(type(node), 0) + len(getattr(node, "generators", ()))
        if depth <= 0:
            return True
        parts: list[tuple[MoveFlow, ast.AST]] = [(flow, x) for x in ast.iter_child_nodes(node)]
        if is_read(node) or isinstance(node, ast.Attribute):
            parts += [(flow, x) for x in flow.mentions[name_in(node)] if type(x) is ast.FunctionDef]
            parts += [(x, x.function) for x in map(self._flow_of, flow.callees(node)) if x]
        parts = [(other, part) for other, part in parts if (part, depth) not in seen]
        seen.update((part, depth) for _, part in parts if isinstance(part, ast.FunctionDef))
        return any(self._nests_loops(other, part, depth, seen) for other, part in parts)


def is_plain_comprehension(node: ast.AST) -> bool:
    """Whether it gives one item for each pass, and no loop of it rebinds an earlier one's name."""
    if not isinstance(node, Comprehension) or isinstance(node.elt, ast.Starred):
        return False
    read = {name_in(part) for part in ast.walk(node) if is_read(part)}
    names = [name for loop in node.generators for name in bound_names([loop.target]) & read]
    return len(names) == len(set(names))


def _is_used_at_once(flow: MoveFlow, generator: ast.GeneratorExp) -> bool:
    return not isinstance(flow.parent[generator], ast.IfExp | ast.BoolOp | ast.BinOp)


def _changed_by(node: ast.AST) -> Iterator[str]:
    """The variable whose object a statement evidently changes, as `board[at] = piece` does."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            pass
        case ast.Subscript(owner, _, ast.Store()) | ast.Attribute(owner, _, ast.Store()):
            pass
        case _:
            return
    while isinstance(owner, ast.Subscript | ast.Attribute):
        owner = owner.value
    yield name_in(owner)
