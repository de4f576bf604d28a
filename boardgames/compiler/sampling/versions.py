"""Which functions have a sampling version, and how Python runs one.

Compiled code and Python run the same version, so that a seed gives both the same moves.
"""

import __future__

import ast
import functools
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from boardgames.compiler.errors import Obstacle
from boardgames.compiler.reflection import classes
from boardgames.compiler.reflection.new_nodes import read
from boardgames.compiler.reflection.source import (
    Definition,
    FunctionNode,
    definition_of,
    nested_code,
)
from boardgames.compiler.sampling.function_source import source_of
from boardgames.compiler.sampling.move_flow import move_flow
from boardgames.compiler.sampling.move_loops import LoopFinder, LoopNest
from boardgames.compiler.sampling.rewrite import SAMPLE, Rewriter


@dataclass(frozen=True)
class SamplingVersion:
    """The rewrite of one function. It gives None if the function has no such version."""

    function: types.FunctionType

    def __call__(self, node: FunctionNode) -> ast.FunctionDef | None:
        # Compiled code has no function object for a function that is defined within another.
        is_inner = self.function.__code__.co_qualname.split(".")[-2:-1] == ["<locals>"]
        if is_inner or not isinstance(node, ast.FunctionDef):
            return None
        flow = move_flow(self.function, node)
        nests = LoopFinder(flow).nests()
        if not (nests or flow.helper_calls()):
            return None
        return Rewriter(flow, nests, call_sampling).version()


def call_sampling(callee: Callable[..., Any], sample: Any, /, *given: Any, **keywords: Any) -> Any:
    """Calls the callee's sampling version, or else has the sample draw from all that it gives."""
    function, arguments = callee, given
    if isinstance(callee, types.MethodType):
        function, arguments = callee.__func__, (callee.__self__, *given)
    if classes.is_user_function(function) and (version := _runnable_version(function)):
        try:
            return version(*arguments, **keywords, **{SAMPLE: sample})
        except RuntimeError as error:
            if not isinstance(error.__cause__, StopIteration):
                raise
            # The author's loop has become a generator, which disguises this exception.
            raise error.__cause__ from None
    return sample.among(callee(*given, **keywords))


def loop_nests(function: Any) -> Iterator[LoopNest]:
    """The loops that the sampling versions of this function and its helpers would draw from."""
    functions: list[Any] = [function]
    for function in functions:
        if source := classes.is_user_function(function) and source_of(function):
            flow = move_flow(function, source.function)
            yield from LoopFinder(flow).nests()
            helpers = {callee for call in flow.helper_calls() for callee in flow.callees(call.func)}
            functions += helpers.difference(functions)


@functools.lru_cache(256)
def _runnable_version(function: types.FunctionType) -> types.FunctionType | None:
    try:
        node, owner = definition_of(function)
    except Obstacle:
        return None
    version = SamplingVersion(function)(node)
    return _as_function(Definition(version, owner), function) if version else None


def _as_function(definition: Definition, original: types.FunctionType) -> types.FunctionType:
    """A function with this tree, and with the original's globals, free variables and defaults."""
    node, owner = definition
    assert isinstance(node, ast.FunctionDef)
    node.decorator_list = []
    cells = dict(zip(original.__code__.co_freevars, original.__closure__ or (), strict=True))
    body: ast.stmt = _ConstantsToCells(cells).visit(node)
    if owner:  # Python mangles private names within a class.
        body = ast.ClassDef(owner, [], [], [body], [])
    # The names are free variables of the version, since the function around it has them.
    parameters = ast.arguments([], list(map(ast.arg, cells)), None, [], [], None, [])
    kept_global = {owner or node.name} - cells.keys()
    declarations: list[ast.stmt] = [ast.Global([name]) for name in kept_global]
    outer = ast.FunctionDef("$outer", parameters, [*declarations, body], [])
    module = ast.fix_missing_locations(ast.Module([outer], []))
    flags = __future__.annotations.compiler_flag  # An annotation may be only for a type checker.
    compiled = compile(module, original.__code__.co_filename, "exec", flags, dont_inherit=True)
    code = next(code for code in nested_code(compiled) if SAMPLE in code.co_varnames)
    closure = tuple(cells[name] for name in code.co_freevars)
    version = types.FunctionType(code, original.__globals__, None, original.__defaults__, closure)
    version.__kwdefaults__ = original.__kwdefaults__
    return version


class _ConstantsToCells(ast.NodeTransformer):
    """Python has no literal for a function, so each becomes a free variable."""

    def __init__(self, cells: dict[str, types.CellType]) -> None:
        self._cells = cells

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not callable(node.value):
            return node
        name = f"$constant{len(self._cells)}"
        self._cells[name] = types.CellType(node.value)
        return ast.copy_location(read(name), node)
