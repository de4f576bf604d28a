"""What a function's source shows of its names and values, before any type is known."""

import ast
import builtins
import functools
import types

from boardgames.compiler.errors import Obstacle
from boardgames.compiler.reflection import classes
from boardgames.compiler.reflection.source import definition_of
from boardgames.compiler.reflection.variable_uses import VariableUses, is_read, name_in

_DEPTHS: dict[type, int] = {ast.For: 1, ast.While: 2}


class FunctionSource(VariableUses):
    def __init__(self, function: types.FunctionType, node: ast.FunctionDef) -> None:
        super().__init__(node)
        self._globals = function.__globals__
        self._free = set(function.__code__.co_freevars)

    def global_value(self, node: ast.AST) -> object:
        """What a global name or a module's attribute stands for, or else None."""
        match node:
            case ast.Name(name) if name not in self.locals | self._free:
                return self._globals.get(name, getattr(builtins, name, None))
            case ast.Attribute(owner, name):
                module = self.global_value(owner)
                return vars(module).get(name) if isinstance(module, types.ModuleType) else None
        return None

    def callees(self, node: ast.AST) -> list[types.FunctionType]:
        """The author's functions that a name may stand for, in any of the module's classes."""
        found: list[object] = []
        if isinstance(node, ast.Attribute):
            holders = (
                x for x in [*self._globals.values()] if isinstance(x, type | types.ModuleType)
            )
            bases = (base for holder in holders for base in getattr(holder, "__mro__", [holder]))
            found = [vars(base).get(node.attr) for base in bases]
        elif isinstance(node, ast.Name):
            found = [self.global_value(node)]
        found = [x.__func__ if isinstance(x, staticmethod | classmethod) else x for x in found]
        return [
            x for x in found if isinstance(x, types.FunctionType) and classes.is_user_function(x)
        ]

    def is_sequence(self, node: ast.AST | None, seen: frozenset[object] = frozenset()) -> bool:
        """Whether it is evidently a list or a tuple, which `+` joins, as it would not an array."""
        match node:
            case ast.BinOp(first, ast.Add(), second) | ast.IfExp(_, first, second):
                return self.is_sequence(first, seen) and self.is_sequence(second, seen)
            case ast.BoolOp(ast.Or(), parts):
                return all(self.is_sequence(part, seen) for part in parts)
            case ast.Name(name) if name in self.locals - self.parameters:
                stores = {self.parent[use] for use in self.mentions[name] if not is_read(use)}
                stores, seen = stores - seen, seen | stores
                return all(self._keeps_sequence(store, seen) for store in stores)
            case ast.Name():
                return type(self.global_value(node)) in (list, tuple)
            case ast.Call(callee) if functions := set(self.callees(callee)):
                return all(_returns_sequence(x, seen | functions) for x in functions - seen)
            case ast.Call(callee):
                return any(self.global_value(callee) is known for known in (list, tuple, sorted))
        return isinstance(node, ast.List | ast.Tuple | ast.ListComp)

    def _keeps_sequence(self, store: ast.AST, seen: frozenset[object]) -> bool:
        if isinstance(store, ast.Assign | ast.AnnAssign):
            return self.is_sequence(store.value, seen)
        return isinstance(store, ast.AugAssign)

    def nests_loops(self, node: ast.AST, depth: int, seen: set[object]) -> bool:
        """Whether loops nest so deep, here and in what is called. A `while` counts twice."""
        depth -= _DEPTHS.get(type(node), 0) + len(getattr(node, "generators", ()))
        if depth <= 0:
            return True
        parts = [(self, x) for x in ast.iter_child_nodes(node)]
        if is_read(node) or isinstance(node, ast.Attribute):
            parts += [(self, x) for x in self.mentions[name_in(node)] if type(x) is ast.FunctionDef]
            parts += [(x, x.function) for x in map(source_of, self.callees(node)) if x]
        parts = [(source, part) for source, part in parts if (part, depth) not in seen]
        seen.update((part, depth) for _, part in parts if isinstance(part, ast.FunctionDef))
        return any(source.nests_loops(part, depth, seen) for source, part in parts)


@functools.lru_cache(256)
def source_of(function: types.FunctionType) -> FunctionSource | None:
    try:
        node = definition_of(function, trusted=True).node
    except Obstacle:
        return None
    return FunctionSource(function, node) if isinstance(node, ast.FunctionDef) else None


def _returns_sequence(function: types.FunctionType, seen: frozenset[object]) -> bool:
    if (source := source_of(function)) is None:
        return False
    returns = (x for x in source.nodes if isinstance(x, ast.Return))
    results = [x.value for x in returns if not source.in_inner_scope(x)]
    return bool(results) and all(source.is_sequence(result, seen) for result in results)
