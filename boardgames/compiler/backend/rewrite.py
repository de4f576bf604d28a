"""Rewrites a function so that only its control flow is left for numba to understand."""

import ast
import types
from functools import partial
from typing import Any

from numba.core import cgutils

from boardgames.compiler.backend import loops, members, operators, sequences
from boardgames.compiler.backend.emitter import Emitter, Value, derive
from boardgames.compiler.backend.expressions import SYMBOLS, Expressions, load
from boardgames.compiler.backend.kinds import FRESH, LIST, NOTHING, parts_of
from boardgames.compiler.backend.site import Site
from boardgames.compiler.backend.source import assigned_names, in_scope
from boardgames.compiler.obstacle import Obstacle, Place

_ARENA = "_arena_"
_YIELDED = "_yielded_"


def _bind(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _fault(site: Site, message: str) -> Value:
    def build(e: Emitter) -> Any:
        e.fail_if(cgutils.true_bit, message)
        return e.zero(NOTHING)

    return derive(NOTHING, build)


def _unpacked(index: int, site: Site, whole: Value) -> Value:
    if not parts_of(whole.kind):
        raise Obstacle("there is nothing to unpack")
    return sequences.part(whole, index)


def _update_borrowed(site: Site, operator: str, left: Value, right: Value) -> Value:
    if getattr(left.kind, "flavour", None) == LIST:
        raise Obstacle(members.NOT_OWNED)
    return operators.binary(site, operator, left, right)


class Rewriter(Expressions):
    """A generator becomes a function that returns all its items at once."""

    def function(self) -> types.FunctionType:
        source = self.source
        nodes = list(in_scope(source.body))
        self._yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        self._lift([node for node in nodes if isinstance(node, ast.FunctionDef)])
        body = self._block(source.body)
        if self._yields:
            start = _bind(_YIELDED, self.operation(sequences.display, FRESH))
            body = [start, *body, ast.Return(load(_YIELDED))]
        module = ast.parse(
            f"def _function_({', '.join([_ARENA, *source.signature.parameters])}): 0"
        )
        ast.increment_lineno(module, source.line - 1)
        module.body[0].body = body  # type: ignore[attr-defined]
        namespace: dict[str, Any] = {
            name: types.SimpleNamespace(_numba_type_=site) for name, site in self.sites.items()
        }
        exec(compile(ast.fix_missing_locations(module), source.file, "exec"), namespace)
        function: types.FunctionType = namespace["_function_"]
        return function

    def _lift(self, definitions: list[ast.FunctionDef]) -> None:
        inner = self.source.inner_functions = dict(self.source.inner_functions)
        # Each round carries captured variables one call further between the inner functions.
        for _ in definitions:
            for node in definitions:
                captured = self.captured(node.body, node)
                inner[node.name] = (
                    self.source.nested(node.lineno, captured, node.body, node),
                    captured,
                )

    def _block(self, nodes: list[ast.stmt]) -> list[ast.stmt]:
        block = []
        for node in nodes:
            line = self.line = getattr(node, "lineno", self.line)
            for statement in self._statement(node):
                statement.lineno = statement.end_lineno = line
                statement.col_offset = statement.end_col_offset = 0
                block.append(statement)
        return block

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.Pass() | ast.FunctionDef() | ast.Expr(ast.Constant()):
                return [ast.Pass()]
            case ast.Break() | ast.Continue():
                return [type(node)()]
            case ast.Expr(ast.Yield(value)):
                item = self.value(value)
                return [_bind(_YIELDED, self.site(sequences.append, load(_YIELDED), item))]
            case ast.Expr(ast.YieldFrom(value)):
                name = self.temporary()
                self.variables.add(name)
                keep = ast.Expr(ast.Yield(load(name)))
                return self._loop(ast.For(ast.Name(name, ast.Store()), value, [keep], []))
            case ast.Expr(value):
                return [ast.Expr(self.value(value))]
            case ast.Return(value):
                return [ast.Return(load(_YIELDED) if self._yields else self.value(value))]
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                return self._assign(target, self.value(value))
            case ast.Assign(targets, value):
                name = self.temporary()
                copies = [it for target in targets for it in self._assign(target, load(name))]
                return [_bind(name, self.value(value)), *copies]
            case ast.AnnAssign():
                return [ast.Pass()]
            case ast.AugAssign(target, op, value):
                owned = getattr(target, "id", None) in self.owned
                meaning = operators.binary if owned else _update_borrowed
                operands = self.value(target), self.value(value)
                return self._assign(target, self.operation(meaning, SYMBOLS[type(op)], *operands))
            case ast.If(test, body, orelse):
                return [ast.If(self.test(test), self._block(body), self._block(orelse))]
            case ast.While(test, body, orelse):
                return [ast.While(self.test(test), self._block(body), self._block(orelse))]
            case ast.For():
                return self._loop(node)
            case ast.Raise():
                return [ast.Return(self.operation(_fault, ast.unparse(node)))]
            case ast.Assert(test):
                fail = ast.Return(self.operation(_fault, f"assert {ast.unparse(test)} failed"))
                return [ast.If(self.test(test), [ast.Pass()], [fail])]
        raise self.outside(node)

    def _loop(self, node: ast.For) -> list[ast.stmt]:
        """A `for` as a `while` over indexes, whose variables' types may widen like any other's."""
        items, index = self.temporary(), self.temporary()
        start = [_bind(index, ast.Constant(0))]
        if growing := self._resized_while_looped_over(node):
            items, count = growing, self.site(loops.count, load(growing))
        else:
            count = load(size := self.temporary())
            start.append(_bind(items, self.site(loops.iterable, self.value(node.iter))))
            start.append(_bind(size, self.site(loops.count, load(items))))
        more = self.operation(operators.comparison, "<", load(index), count)
        body = [
            *self._assign(node.target, self.site(loops.nth, load(items), load(index))),
            _bind(index, self.operation(operators.binary, "+", load(index), ast.Constant(1))),
            *self._block(node.body),
        ]
        return [*start, ast.While(more, body, self._block(node.orelse))]

    def _resized_while_looped_over(self, node: ast.For) -> str | None:
        """The list of `for x in queue: queue.append(...)`, which must be read anew each round."""
        viewed = [node.iter]
        if getattr(getattr(node.iter, "func", None), "id", None) in (
            "enumerate",
            "zip",
            "reversed",
        ):
            viewed = node.iter.args  # type: ignore[attr-defined]
        names = {it.id for it in viewed if isinstance(it, ast.Name)}
        for inner in in_scope(node.body):
            match inner:
                case ast.Attribute(ast.Name(name), method) if method in members.LIST_CHANGERS:
                    plain = viewed == [node.iter] and name not in assigned_names(node.body)
                case ast.AugAssign(ast.Name(name)):
                    plain = False
                case _:
                    continue
            if name in names and plain:
                return name
            if name in names:
                message = f"{name} changes while it is looped over; use a while loop and an index"
                raise Obstacle(message, Place(self.source.file, inner.lineno))
        return None

    def _assign(self, target: ast.expr, value: ast.expr) -> list[ast.stmt]:
        match target:
            case ast.Name(name):
                return [_bind(name, value)]
            case ast.Attribute(owner, name):
                change = self.operation(members.set_attribute, name, self.value(owner), value)
                return [ast.Expr(change)]
            case ast.Subscript(ast.Name(name), index) if name in self.owned:
                meaning = partial(sequences.store_at, owned=True)
                return [_bind(name, self.site(meaning, load(name), self.value(index), value))]
            case ast.Subscript(items, index):
                operands = self.value(items), self.value(index), value
                return [ast.Expr(self.site(sequences.store_at, *operands))]
            case ast.Tuple(targets) | ast.List(targets):
                name = self.temporary()
                statements = [_bind(name, self.operation(sequences.unpack, len(targets), value))]
                for at, part in enumerate(targets):
                    statements += self._assign(part, self.site(partial(_unpacked, at), load(name)))
                return statements
        raise self.outside(target)
