"""Rewrites a function that generates moves into its sampling version.

The version takes the sample as a new keyword argument. In place of each collection of moves it has
what the sample has drawn from that collection, which is empty only if the collection is. So

    return [(a, b) for a in squares for b in NEAR[a] if is_free(b)] or [PASS]

becomes

    return sample.draw(
        squares,
        lambda pairs, chosen: (
            ((i, j, 0, 0), (a, b))
            for i, a in pairs
            for j, b in numbered(NEAR[a], chosen, 1, (a,))
            if is_free(b)
        ),
        ...,
    ) or sample.among([PASS])
"""

import ast
import itertools
import zlib
from collections.abc import Callable
from typing import Any

from boardgames.compiler.reflection.new_nodes import call, constant, read
from boardgames.compiler.sampling import iterables
from boardgames.compiler.sampling.move_flow import Addition, MoveFlow
from boardgames.compiler.sampling.move_loops import (
    MAX_LEVELS,
    Comprehension,
    LoopNest,
    is_plain_comprehension,
)

SAMPLE = "$sample"
_PAIRS, _CHOSEN, _MOVE, _LOOPS = "$pairs", "$chosen", "$move", "$loops"


def with_sample_parameter(function: ast.FunctionDef) -> ast.FunctionDef:
    function.args.kwonlyargs.append(ast.arg(SAMPLE))
    function.args.kw_defaults.append(None)
    return function


def ask_sample(method: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(read(SAMPLE), method, ast.Load()), list(arguments), [])


class Rewriter(ast.NodeTransformer):
    """Changes the flow's function in place. A helper is called through `call_helper`."""

    def __init__(
        self, flow: MoveFlow, nests: list[LoopNest], call_helper: Callable[..., Any]
    ) -> None:
        self._flow = flow
        self._nests: dict[ast.AST, LoopNest] = {nest.node: nest for nest in nests}
        self._call_helper = call_helper
        self._helper_calls = flow.helper_calls()

    def version(self) -> ast.FunctionDef:
        function = self.visit(self._flow.function)
        return ast.fix_missing_locations(with_sample_parameter(function))

    def visit(self, node: Any) -> Any:
        flow = self._flow
        if node in self._nests:
            new = self._drawn(self._nests[node])
        elif node in flow.additions:
            accumulator, added, is_many = flow.additions[node]
            moves = added if is_many else ast.Tuple([added], ast.Load())
            new = _extend(accumulator, ask_sample("among", moves))
        elif node in self._helper_calls:
            arguments = [node.func, read(SAMPLE), *node.args]
            new = ast.Call(constant(self._call_helper), arguments, node.keywords)
        elif node in flow.sources:
            # Within `list` or `tuple`, it makes no difference whether the moves are an iterator.
            is_collected = isinstance(flow.parent[node], ast.Call)
            new = ask_sample("among", self._indexable(node) if is_collected else node)
        elif node in flow.containers:
            new = self._as_list(node)
        else:
            return self.generic_visit(node)
        for part in new if isinstance(new, list) else [new]:
            ast.copy_location(part, node)
        return new

    def _as_list(self, container: ast.Call | ast.List | ast.Tuple) -> ast.expr:
        if isinstance(container, ast.Call):
            return call(list, self.visit(container.args[0]))
        return ast.List([self._spread(item) for item in container.elts], ast.Load())

    def _spread(self, item: ast.expr) -> ast.expr:
        if isinstance(item, ast.Starred):
            return ast.Starred(self.visit(item.value), ast.Load())
        return ast.Starred(ask_sample("among", ast.Tuple([item], ast.Load())), ast.Load())

    def _drawn(self, nest: LoopNest) -> Any:
        root, flow = nest.node, self._flow
        items, path = self._number_levels(nest)
        place = f"{flow.function.name} {root.lineno} {root.col_offset}"
        facts = zlib.crc32(place.encode()), len(nest.levels), nest.grid_depth, nest.has_costly_test
        shape = ast.Tuple(list(map(constant, facts)), ast.Load())
        parameters = ast.arguments([], [ast.arg(_PAIRS), ast.arg(_CHOSEN)], None, [], [], None, [])
        if not isinstance(root, ast.For):
            loops = ast.Lambda(parameters, _with_paths(root, path))
            drawn = ask_sample("draw", items, loops, shape)
            return call(iter, drawn) if isinstance(root, ast.GeneratorExp) else drawn
        additions = {x: flow.additions[x] for x in ast.walk(root) if x in flow.additions}
        body = [_Yielder(additions, path).visit(root)]
        accumulator = next(iter(additions.values())).accumulator
        name = f"{_LOOPS}{root.lineno}"
        drawn = ask_sample("draw", items, read(name), shape)
        return [ast.FunctionDef(name, parameters, body, []), _extend(accumulator, drawn)]

    def _number_levels(self, nest: LoopNest) -> tuple[ast.expr, ast.expr]:
        """Gives each level an index. Returns the outermost items, and the tuple of the indexes."""
        items = self._indexable(nest.levels[0].loop.iter)
        path = [constant(0)] * MAX_LEVELS
        for number, (loop, inputs) in enumerate(nest.levels):
            path[number] = read(index := f"$index{number}")
            loop.target = ast.Tuple([ast.Name(index, ast.Store()), loop.target], ast.Store())
            given = ast.Tuple(list(map(read, inputs)), ast.Load())
            arguments = self._indexable(loop.iter), read(_CHOSEN), constant(number), given
            pairs = call(iterables.numbered, *arguments) if number else read(_PAIRS)
            loop.iter = ast.copy_location(pairs, loop.iter)
        return items, ast.Tuple(path, ast.Load())

    def _indexable(self, items: ast.expr) -> ast.expr:
        if not isinstance(items, ast.Call) or ast.Starred in map(type, items.args):
            return items
        callee = self._flow.global_value(items.func)
        match items.args, items.keywords:
            case [only], [] if callee is enumerate:
                return call(iterables.indexable_enumerate, only)
            case [first, second], [] if callee is itertools.product:
                return call(iterables.indexable_product, first, second)
            case [only], [ast.keyword("repeat", ast.Constant(2))] if callee is itertools.product:
                return call(iterables.indexable_square, only)
        return items


class _Yielder(ast.NodeTransformer):
    """Makes each addition yield its moves, with the path of indexes that led to them."""

    def __init__(self, additions: dict[Any, Addition], path: ast.expr) -> None:
        self._additions = additions
        self._path = path

    def visit(self, node: ast.AST) -> Any:
        if node not in self._additions:
            return self.generic_visit(node)
        _, added, is_many = self._additions[node]
        step: ast.stmt = ast.Expr(ast.Yield(ast.Tuple([self._path, added], ast.Load())))
        if is_many and is_plain_comprehension(added):
            assert isinstance(added, Comprehension)
            step = ast.Expr(ast.YieldFrom(_with_paths(added, self._path)))
        elif is_many:
            each = ast.Expr(ast.Yield(ast.Tuple([self._path, read(_MOVE)], ast.Load())))
            step = ast.For(ast.Name(_MOVE, ast.Store()), added, [each], [])
        return ast.copy_location(step, node)


def _with_paths(moves: Comprehension, path: ast.expr) -> ast.expr:
    return ast.GeneratorExp(ast.Tuple([path, moves.elt], ast.Load()), moves.generators)


def _extend(accumulator: str | None, drawn: ast.expr) -> ast.stmt:
    if accumulator is None:
        return ast.Expr(ast.YieldFrom(drawn))
    return ast.AugAssign(ast.Name(accumulator, ast.Store()), ast.Add(), drawn)
