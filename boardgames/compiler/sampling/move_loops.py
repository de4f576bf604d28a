"""Finds the loops that generate moves and whose iterations can each run without the others."""

import ast
import builtins
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from boardgames.compiler.reflection.variable_uses import bound_names, is_read, name_in, nodes_in
from boardgames.compiler.sampling.move_flow import MoveFlow

MAX_LEVELS = 4
_COSTLY_DEPTH = 2
"""A test with one plain loop, as over a cell's neighbours, costs little more than to skip it."""

Comprehension = ast.ListComp | ast.GeneratorExp
Loop = ast.For | ast.comprehension


class Level(NamedTuple):
    loop: Loop
    inputs: list[str]
    """The variables that the levels around it have bound, and that its iterations read."""


class LoopNest(NamedTuple):
    """A `for` statement or a comprehension that adds moves to the result."""

    node: ast.For | Comprehension
    levels: list[Level]
    """The nested loops that lie around every move that it adds, from the outermost in."""
    grid_depth: int
    """How many levels, from the first on, loop over a grid with no other work between them."""
    has_costly_test: bool
    """Whether an iteration of the innermost level has nested loops, and only to test a move."""


class LoopFinder:
    def __init__(self, flow: MoveFlow) -> None:
        self._flow = flow

    def nests(self) -> list[LoopNest]:
        flow = self._flow
        around = {loop for statement in flow.additions for loop in flow.loops_around(statement)}
        found: dict[ast.AST, LoopNest] = {}
        for root in flow.nodes:  # A loop comes before those within it.
            is_loop = root in around or root in flow.sources
            if is_loop and isinstance(root, ast.For | Comprehension):
                is_free = found.keys().isdisjoint(flow.ancestors(root))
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
            # An exception that is caught around a loop ends it, as a `break` would.
            if inputs is None or self._flow.is_in_try(loop) or not self._is_independent(loop):
                break
            # To reach one item of a helper's takes as long as to run a cheap loop over them all.
            if levels and self._calls_helper(loop.iter) and not self._is_costly(loop):
                break
            levels.append(Level(loop, inputs))
        if not levels:
            return None
        has_costly_test = self._is_costly(levels[-1].loop) and self._adds_singly(levels[-1].loop)
        return LoopNest(root, levels, self._grid_depth(levels), has_costly_test)

    def _grid_depth(self, levels: list[Level]) -> int:
        indexes = set[str]()
        for depth, ((outer, _), (inner, inputs)) in enumerate(itertools.pairwise(levels), 1):
            match outer.target, self._callee(outer.iter):
                case (ast.Name(index), builtins.range) | (
                    ast.Tuple([ast.Name(index), _]),
                    builtins.enumerate,
                ):
                    indexes.add(index)
            is_direct = outer.body == [inner] if isinstance(outer, ast.For) else not outer.ifs
            calls = (node for node in ast.walk(inner.iter) if isinstance(node, ast.Call))
            is_quick = all(self._callee(x) in (range, enumerate, len) for x in calls)
            is_indexed = self._callee(inner.iter) in (range, enumerate)
            if not (is_direct and is_quick and is_indexed and indexes.issuperset(inputs)):
                return depth
        return len(levels)

    def _callee(self, node: ast.expr) -> object:
        return self._flow.global_value(node.func) if isinstance(node, ast.Call) else None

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
            and all(self._may_yield(node) for node in nodes if node in flow.additions)
            and "super" not in names
            and all(flow.in_inner_scope(x) for x in nodes if isinstance(x, ast.Return))
            and all(name in may_change for node in nodes for name in _changed_by(node))
            and not (isinstance(root, ast.GeneratorExp) and not _is_used_at_once(flow, root))
        )

    def _may_yield(self, statement: ast.AST) -> bool:
        """Whether no `try` around an addition would have its generator clean up after itself."""
        blocks = [node for node in self._flow.ancestors(statement) if isinstance(node, ast.Try)]
        caught = (handler.type for block in blocks for handler in block.handlers)
        catches_all = any(x is None or name_in(x) == "BaseException" for x in caught)
        return not (catches_all or any(block.finalbody for block in blocks))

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
        """Whether a variable that `:=` binds is only ever read after that, in one iteration."""
        flow, uses = self._flow, self._flow.mentions[name]
        walruses = [
            x
            for use in uses
            if isinstance(x := flow.parent[use], ast.NamedExpr) and not is_read(use)
        ]
        return (
            name not in flow.parameters
            and inside.issuperset(uses)
            and all(
                any(flow.is_bound_by(walrus, use) for walrus in walruses)
                for use in filter(is_read, uses)
            )
        )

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
        return any(self._flow.nests_loops(x, _COSTLY_DEPTH, set()) for x in parts)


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
