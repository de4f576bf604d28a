"""Where the variables in one function's syntax tree are bound, and how values are used."""

import ast
import collections
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

INNER_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class VariableUses:
    def __init__(self, function: ast.FunctionDef) -> None:
        self.function = function
        self.nodes = nodes_in(function.body)
        self.parameters = {x.arg for x in ast.walk(function.args) if isinstance(x, ast.arg)}
        self.parent = {
            child: node for node in (function, *self.nodes) for child in ast.iter_child_nodes(node)
        }
        self.mentions: dict[str, list[ast.AST]] = collections.defaultdict(list)
        for node in self.nodes:
            self.mentions[name_in(node)].append(node)
        self.locals = self.parameters | bound_names(function.body)
        """The names that are bound anywhere in the function, or in a scope within it."""

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """The node, its parent and so on, up to a statement of the function's body."""
        while node is not self.function:
            yield node
            node = self.parent[node]

    def in_inner_scope(self, node: ast.AST) -> bool:
        return any(isinstance(x, INNER_SCOPES) for x in self.ancestors(self.parent[node]))

    def is_in_try(self, node: ast.AST) -> bool:
        return any(isinstance(x, ast.Try) for x in self.ancestors(node))

    def block_of(self, statement: ast.AST) -> list[ast.stmt]:
        """The list that holds this node, such as a block of statements, or else an empty one."""
        blocks = (value for _, value in ast.iter_fields(self.parent[statement]))
        return next((block for block in blocks if type(block) is list and statement in block), [])

    def loops_around(self, node: ast.AST) -> Iterator[ast.For | ast.While]:
        """The loops that repeat this node, from the innermost out."""
        for inner in self.ancestors(node):
            if isinstance(outer := self.parent[inner], ast.For | ast.While) and inner in outer.body:
                yield outer

    def binder(self, name: str, node: ast.AST) -> ast.AST | None:
        """The innermost node around `node` that is sure to have bound the name before it runs."""
        for inner in self.ancestors(node):
            outer, block = self.parent[inner], self.block_of(inner)
            if isinstance(inner, ast.stmt) and _always_binds(block[: block.index(inner)], name):
                return outer
            if isinstance(outer, ast.For) and inner in outer.body:
                targets: list[ast.AST] = [outer.target]
            elif isinstance(outer, ast.FunctionDef | ast.Lambda) and inner is not outer.args:
                targets = [x for x in ast.walk(outer.args) if isinstance(x, ast.arg)]
            elif isinstance(outer, COMPREHENSIONS):
                loops = outer.generators
                if isinstance(inner, ast.comprehension):
                    in_source = inner.iter in self.ancestors(node)
                    loops = loops[: loops.index(inner) + (not in_source)]
                targets = [loop.target for loop in loops]
            else:
                continue
            if name in bound_names(targets):
                return outer
        return None

    def is_bound_by(self, walrus: ast.NamedExpr, use: ast.AST) -> bool:
        """Whether this `:=` is sure to have run shortly before `use` does."""
        around_use = list(self.ancestors(use))
        is_sure = True  # If not, it has run provided that the expression so far is true.
        inner: Any
        parts: list[Any]
        for inner in self.ancestors(walrus):
            match outer := self.parent[inner]:
                case ast.BoolOp(ast.And(), parts):
                    later: list[Any] = parts[parts.index(inner) + 1 :]
                    is_sure = is_sure and inner is parts[0]
                case ast.If(test, body, orelse) | ast.While(test, body, orelse) if inner is test:
                    later = body + orelse if is_sure else body
                case ast.comprehension(ifs=tests) if inner in tests:
                    owner: Any = self.parent[outer]
                    loops = owner.generators[owner.generators.index(outer) + 1 :]
                    results = set(ast.iter_child_nodes(owner)) - set(owner.generators)
                    later = [*tests[tests.index(inner) + 1 :], *loops, *results]
                    return any(part in around_use for part in later)
                case _ if is_sure and isinstance(inner, ast.stmt):
                    block = self.block_of(inner)
                    return any(x in around_use for x in block[block.index(inner) + 1 :])
                case ast.Compare(comparators=[_, *chained]) if inner in chained:
                    return False
                case ast.Compare() | ast.BinOp() | ast.Tuple() | ast.Subscript() if is_sure:
                    parts = list(ast.iter_child_nodes(outer))
                    later = parts[parts.index(inner) + 1 :]
                case ast.UnaryOp() | ast.Assign() | ast.Call() if is_sure:
                    later = []
                case ast.BoolOp(ast.Or(), parts) if is_sure and inner is parts[0]:
                    later = parts[1:]
                case _:
                    return False
            if any(part in around_use for part in later):
                return True
            if not is_sure and isinstance(outer, ast.stmt):
                return False
        return False

    def is_tested(self, node: ast.AST) -> bool:
        """Whether all that is asked of this collection is whether it is empty."""
        match parent := self.parent[node]:
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                return node is test
            case ast.BoolOp() | ast.Call(ast.Name("list" | "tuple"), [_], []):
                return self.is_tested(parent)
            case ast.Call(ast.Name("bool")):
                return True
            case ast.Call(ast.Name("len")):
                return self.is_tested(parent) or _compares_with_zero(self.parent[parent])
        return False

    def is_only_tested(self, node: ast.AST) -> bool:
        """Like `is_tested`, for a collection that holds no None. It may pass through a variable."""
        match parent := self.parent[node]:
            case ast.Call(ast.Name("list" | "tuple" | "iter"), [_], []):
                return self.is_only_tested(parent)
            case ast.Call(ast.Name("next"), [_, ast.Constant(None)], []):
                return _compares_with_none(self.parent[parent])
            case ast.comprehension(ast.Name(), _, []):
                return _is_any_true(self.parent[self.parent[parent]])
            case ast.Assign([ast.Name(name) as target]):
                return all(use is target or self.is_tested(use) for use in self.mentions[name])
        return self.is_tested(node)


class Growth(NamedTuple):
    target: ast.Name
    added: ast.expr
    is_many: bool


def growth_by(node: ast.AST) -> Growth | None:
    """What a statement adds to a variable by `append`, `extend` or `+=`."""
    match node:
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name() as to, "append" | "extend" as how), [x], [])
        ):
            return None if isinstance(x, ast.Starred) else Growth(to, x, how == "extend")
        case ast.AugAssign(ast.Name() as to, ast.Add(), added):
            return Growth(to, added, is_many=True)
    return None


def nodes_in(parts: Iterable[ast.AST]) -> list[ast.AST]:
    return [node for part in parts for node in ast.walk(part)]


def name_in(node: ast.AST) -> str:
    """The variable that the node itself reads or binds, or the empty string."""
    match node:
        case ast.alias(name, alias):
            return alias or name.partition(".")[0]
        case ast.arg(name):
            return name
    return next(filter(None, (getattr(node, field, "") for field in ("id", "name", "rest"))), "")


def is_read(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)


def bound_names(parts: Iterable[ast.AST]) -> set[str]:
    return {name_in(node) for node in nodes_in(parts) if not is_read(node)} - {""}


def _always_binds(block: list[ast.stmt], name: str) -> bool:
    """Whether the name has been bound if the end of these statements is reached."""
    for statement in block:
        match statement:
            case ast.Assign(targets) if name in bound_names(targets):
                return True
            case ast.AnnAssign(ast.Name(bound), _, ast.expr()) | ast.FunctionDef(bound):
                if bound == name:
                    return True
            case ast.If(_, body, orelse):
                if _always_binds(body, name) and _always_binds(orelse, name):
                    return True
            case ast.Try(body, handlers, orelse):
                paths = [body + orelse, *(handler.body for handler in handlers)]
                if all(_always_binds(path, name) for path in paths):
                    return True
            case ast.Return() | ast.Continue() | ast.Break() | ast.Raise():
                return True
    return False


def _compares_with_zero(node: ast.AST) -> bool:
    match node:
        case ast.Compare(_, [ast.Eq() | ast.NotEq() | ast.Gt()], [ast.Constant(0)]):
            return True
    return False


def _compares_with_none(node: ast.AST) -> bool:
    match node:
        case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
            return True
    return False


def _is_any_true(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("any"), [ast.GeneratorExp(ast.Constant(True), [_])], []):
            return True
    return False
