"""Name resolution and closure conversion: decides which variables closures share through a cell.

A closure captures a variable by value instead if the variable cannot change while the closure can
still run: it is never assigned afterwards, or the closure is *consumed* at once, as by `sum`.
"""

import ast
import collections
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from boardgames.compiler.reflection.variable_uses import is_read, name_in

_CONSUMERS = (
    *(all, any, dict, frozenset, list, max, min, next, set, sorted, sum, tuple),
    *(collections.Counter, collections.deque),
)
_ADAPTERS = (enumerate, zip, itertools.chain, itertools.islice, itertools.pairwise)
_ADAPTERS_WITH_FUNCTION = (filter, map, itertools.takewhile, itertools.dropwhile, itertools.starmap)
_DISPLAYS = ast.List | ast.ListComp | ast.Set | ast.SetComp
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class _Point(NamedTuple):
    """A point in the program: its place in the order of evaluation, and the loops around it."""

    order: int
    loops: frozenset[ast.AST]


@dataclass(eq=False)
class Variable:
    name: str
    """Unique within the outermost function."""
    function: "Scope"
    stores: list[_Point] = field(default_factory=list)
    captures: list[_Point] = field(default_factory=list)
    stored_by_closure: bool = False

    @property
    def in_cell(self) -> bool:
        return self.stored_by_closure or any(
            store.order > capture.order or store.loops & capture.loops
            for store in self.stores
            for capture in self.captures
        )


class Scope:
    """A function or comprehension. An `inline` one keeps its variables in its parent's function."""

    def __init__(self, parent: "Scope | None", now: _Point, inline: bool, consumed: bool) -> None:
        self.parent = parent
        self.created_at = now
        self.consumed = consumed
        self.function: Scope = parent.function if inline and parent else self
        self.is_comprehension = False
        self.variables: dict[str, Variable] = {}
        self.declared: dict[str, type[ast.stmt]] = {}
        self.captured: dict[Variable, None] = {}
        self.yields = False

    def find(self, name: str) -> Variable | None:
        if name in self.variables or self.declared.get(name) is ast.Global:
            return self.variables.get(name)
        return self.parent.find(name) if self.parent else None


class Scopes(ast.NodeVisitor):
    """Finds the scope of each function and comprehension. `look_up` gives a global's value."""

    def __init__(self, root: ast.FunctionDef | ast.Lambda, look_up: Callable[[str], Any]) -> None:
        self.of: dict[ast.AST, Scope] = {}
        self._look_up = look_up
        self._order = itertools.count()
        self._name_counts: collections.Counter[str] = collections.Counter()
        self._loops: frozenset[ast.AST] = frozenset()
        self._consumed: set[ast.AST] = set()
        self._uses: list[tuple[Scope, str, _Point | None]] = []
        self._scope = Scope(None, self._now(), inline=False, consumed=False)
        self._containers = _names_of_displays(root)
        self._function(root)
        for scope, name, stored in self._uses:
            self._resolve(scope, name, stored)

    def _now(self) -> _Point:
        return _Point(next(self._order), self._loops)

    def _resolve(self, scope: Scope, name: str, stored: _Point | None) -> None:
        variable = scope.find(name)
        if variable is None:
            return
        closures = []
        while scope.function is not variable.function:
            closures.append(scope.function)
            scope.function.captured[variable] = None
            assert scope.function.parent is not None
            scope = scope.function.parent
        if stored:
            variable.stores.append(stored)
            variable.stored_by_closure |= bool(closures)
        if not all(closure.consumed for closure in closures):
            variable.captures.append(closures[-1].created_at)

    def _bind(self, name: str, owner: Scope | None = None) -> None:
        owner = owner or self._scope
        if name not in owner.variables and name not in owner.declared:
            self._name_counts[name] += 1
            unique = name if self._name_counts[name] == 1 else f"{name}.{self._name_counts[name]}"
            owner.variables[name] = Variable(unique, owner.function)
        self._uses.append((self._scope, name, self._now()))

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None:
                self.visit(node)

    def _open(self, node: ast.AST, inline: bool) -> Scope:
        outer = self._scope
        self._scope = self.of[node] = Scope(outer, self._now(), inline, node in self._consumed)
        return outer

    def _function(self, node: ast.FunctionDef | ast.Lambda) -> None:
        outer, loops = self._open(node, inline=False), self._loops
        self._loops = frozenset()
        args = node.args
        for arg in (*args.posonlyargs, *args.args, *args.kwonlyargs, args.vararg, args.kwarg):
            if arg is not None:
                self._bind(arg.arg)
        self._visit_all(node.body if isinstance(node.body, list) else [node.body])
        self._scope, self._loops = outer, loops

    def visit_Lambda(self, node: ast.FunctionDef | ast.Lambda) -> None:
        self._visit_all([*node.args.defaults, *node.args.kw_defaults])
        self._function(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        self._visit_all(node.decorator_list)
        self.visit_Lambda(node)
        self._bind(node.name)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._bind(node.name)

    def _comprehension(self, node: Comprehension) -> None:
        if is_set_of_generator(node):
            self._consumed.add(node)
        lazy = isinstance(node, ast.GeneratorExp) or is_set_of_generator(node)
        if (not lazy or node in self._consumed) and not _has_walrus(node):
            for part in node.generators:
                self._consume(part.iter)
        self.visit(node.generators[0].iter)
        outer, loops = self._open(node, inline=not lazy), self._loops
        self._scope.is_comprehension, self._scope.yields = True, lazy
        self._loops = (frozenset() if lazy else loops) | {node}
        for i, part in enumerate(node.generators):
            self._visit_all([part.iter if i else None, part.target, *part.ifs])
        self._visit_all([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self._scope, self._loops = outer, loops

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _comprehension

    def _global_callee(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Name) and not self._scope.find(node.func.id):
            return self._look_up(node.func.id)
        return None

    def _consume(self, node: ast.expr) -> None:
        """Records that an iterable is exhausted and dropped before any other code runs."""
        if isinstance(node, ast.GeneratorExp):
            self._consumed.add(node)
        elif isinstance(node, ast.Call):
            callee, iterables = self._global_callee(node), node.args
            if any(callee is f for f in _ADAPTERS_WITH_FUNCTION) and iterables:
                if isinstance(iterables[0], ast.Lambda):
                    self._consumed.add(iterables[0])
            elif not any(callee is f for f in _ADAPTERS):
                return
            for iterable in iterables:
                self._consume(iterable)

    def visit_Call(self, node: ast.Call) -> None:
        callee = self._global_callee(node)
        joins = isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Constant)
        joins |= self._extends_own_container(node.func)
        if (joins or any(callee is f for f in _CONSUMERS)) and node.args and not _has_walrus(node):
            self._consume(node.args[0])
            if callee in (sorted, min, max):
                self._consumed.update(named.value for named in node.keywords if named.arg == "key")
        self.generic_visit(node)

    def _extends_own_container(self, callee: ast.expr) -> bool:
        match callee:
            case ast.Attribute(owner, "extend" | "update"):
                return self._is_own_container(owner)
        return False

    def _is_own_container(self, node: ast.expr) -> bool:
        name = node.id if isinstance(node, ast.Name) else ""
        return name in self._containers and self._scope.find(name) is not None

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self._uses.append((self._scope, node.id, None))
        else:
            self._bind(node.id)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        self.visit(node.value)
        owner = self._scope
        while owner.is_comprehension and owner.parent:
            owner = owner.parent
        self._bind(node.target.id, owner)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._visit_all([node.value, *node.targets])

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._visit_all([node.value, node.target])

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if self._is_own_container(node.target) and not _has_walrus(node):
            self._consume(node.value)
        self._visit_all([node.value, node.target])

    def visit_Dict(self, node: ast.Dict) -> None:
        self._visit_all(itertools.chain(*zip(node.keys, node.values, strict=True)))

    def _loop(self, node: ast.For | ast.While, head: ast.expr) -> None:
        loops, self._loops = self._loops, self._loops | {node}
        self._visit_all([head, *node.body])
        self._loops = loops
        self._visit_all(node.orelse)

    def visit_For(self, node: ast.For) -> None:
        self.visit(node.iter)
        self._loop(node, node.target)

    def visit_While(self, node: ast.While) -> None:
        self._loop(node, node.test)

    def visit_Yield(self, node: ast.Yield | ast.YieldFrom) -> None:
        self._scope.function.yields = True
        if isinstance(node, ast.YieldFrom):
            self._consume(node.value)
        self.generic_visit(node)

    visit_YieldFrom = visit_Yield

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        self._scope.declared.update(dict.fromkeys(node.names, type(node)))

    visit_Nonlocal = visit_Global

    def visit_alias(self, node: ast.alias) -> None:
        self._bind(node.asname or node.name.partition(".")[0])

    def visit_MatchAs(self, node: ast.MatchAs | ast.MatchStar | ast.ExceptHandler) -> None:
        if node.name:
            self._bind(node.name)
        self.generic_visit(node)

    visit_MatchStar = visit_ExceptHandler = visit_MatchAs


def _names_of_displays(root: ast.AST) -> set[str]:
    """The variables that are only ever given a list or set that is written out, as by `[]`."""
    given: set[ast.AST] = set()
    extended: set[ast.AST] = set()
    for node in (nodes := [node for node in ast.walk(root) if node is not root]):
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
                if isinstance(value, _DISPLAYS):
                    given.add(target)
            case ast.AugAssign(target, _, value) if isinstance(value, _DISPLAYS | ast.GeneratorExp):
                extended.add(target)
    others = (node for node in nodes if node not in given and node not in extended)
    bound_otherwise = {name_in(node) for node in others if not is_read(node)}
    return set(map(name_in, given)) - bound_otherwise - {""}


def is_set_of_generator(node: ast.AST) -> bool:
    """Whether it is lowered as `set(item for ...)`, so that the sets in it may stay unordered."""
    return isinstance(node, ast.SetComp) and not _has_walrus(node)


def _has_walrus(node: ast.AST) -> bool:
    return any(isinstance(child, ast.NamedExpr) for child in ast.walk(node))
