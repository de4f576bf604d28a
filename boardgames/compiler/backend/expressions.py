"""Rewrites expressions as calls to sites."""

import ast
import contextlib
import itertools
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from boardgames.compiler.backend import members, operators, sequences
from boardgames.compiler.backend.comprehensions import FUSED, loop_body
from boardgames.compiler.backend.emitter import Value
from boardgames.compiler.backend.kinds import LIST, TUPLE, parts_of
from boardgames.compiler.backend.site import Site
from boardgames.compiler.backend.source import (
    Source,
    assigned_names,
    body_of,
    in_scope,
    mentioned_names,
)
from boardgames.compiler.obstacle import Obstacle, Place

if TYPE_CHECKING:
    from boardgames.compiler.backend.program import Program

# fmt: off
SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.MatMult: "@",
    ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.USub: "-", ast.UAdd: "+", ast.Invert: "~",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}
# fmt: on
_SETS = "sets cannot be compiled; use a bit mask, a tuple or a list"
_DICTS = "a dict cannot be made in compiled code; use a list, or make it a constant of the module"
_OUTSIDE: dict[type, str] = {
    ast.Set: _SETS,
    ast.SetComp: _SETS,
    ast.Dict: _DICTS,
    ast.DictComp: _DICTS,
    ast.JoinedStr: "text cannot be built in compiled code; keep it to the game's notation and view",
    ast.Try: "try cannot be compiled; test with if beforehand",
    ast.Match: "match cannot be compiled; use if and elif",
    ast.Global: "global cannot be compiled; keep what changes in the state",
    ast.Nonlocal: "nonlocal cannot be compiled; return the new value",
    ast.Import: "move the import to the top of the file",
    ast.ImportFrom: "move the import to the top of the file",
    ast.Delete: "del cannot be compiled; build a new list without the item",
    ast.Starred: "* cannot be compiled here; use indexes and slices",
    ast.Slice: "a slice cannot be assigned to; join slices with +",
}


def load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def remember(name: str, value: ast.expr) -> ast.expr:
    return ast.NamedExpr(ast.Name(name, ast.Store()), value)


class Expressions:
    def __init__(self, program: "Program", source: Source) -> None:
        self.program = program
        self.source = source
        self.line = source.line
        self.sites: dict[str, Site] = {}
        self.variables = {*source.signature.parameters, *assigned_names(source.body)}
        self.owned = self.variables - {*source.signature.parameters, *self._aliases()}
        """Variables whose lists no other name can see, so that they may be resized by rebinding."""
        self._temporaries = itertools.count()

    def _aliases(self) -> set[str]:
        names = set()
        for node in in_scope(self.source.body):
            if isinstance(node, ast.For):
                names |= assigned_names([node.target])
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                value = node.value
                sliced = isinstance(value, ast.Subscript) and isinstance(value.slice, ast.Slice)
                if isinstance(value, ast.Name | ast.Attribute | ast.Subscript) and not sliced:
                    names |= assigned_names([node])
        return names

    def temporary(self) -> str:
        return f"_t{next(self._temporaries)}_"

    def outside(self, node: ast.AST) -> Obstacle:
        message = _OUTSIDE.get(type(node), "this syntax cannot be compiled; use plain statements")
        return Obstacle(message, Place(self.source.file, getattr(node, "lineno", self.line)))

    def site(
        self, meaning: Callable[..., Value], *operands: ast.expr, takes_temporary: bool = False
    ) -> ast.expr:
        site = Site(self.program, self.source, self.line, meaning, takes_temporary)
        self.sites[f"_{site.name}_"] = site
        return ast.Call(load(f"_{site.name}_"), list(operands), [])

    def constant(self, value: object) -> ast.expr:
        small = type(value) is int and value.bit_length() < 63
        if small or value is None or type(value) in (bool, float):
            return ast.Constant(value)  # type: ignore[arg-type]
        return self.site(lambda site: site.constant(value))

    def test(self, node: ast.expr) -> ast.expr:
        """The expression as a bool."""
        if isinstance(node, ast.BoolOp):
            return ast.BoolOp(node.op, [self.test(value) for value in node.values])
        if isinstance(node, ast.Compare | ast.Constant):
            return self.value(node)
        return self.site(operators.truth, self.value(node))

    def value(self, node: ast.expr | None) -> ast.expr:
        if node is None:
            return ast.Constant(None)
        outer, self.line = self.line, getattr(node, "lineno", self.line)
        try:
            return self._value(node)
        finally:
            self.line = outer

    def _value(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Constant(value):
                return self.constant(value)
            case ast.Name(name):
                return self._name(name)
            case ast.NamedExpr(target, value):
                return remember(target.id, self.value(value))
            case ast.Attribute(owner, name):
                return self.operation(members.attribute, name, self.value(owner))
            case ast.UnaryOp(ast.Not(), operand):
                return self.site(lambda site, it: operators.negation(it), self.test(operand))
            case ast.UnaryOp(op, operand):
                return self.operation(operators.unary, SYMBOLS[type(op)], self.value(operand))
            case ast.BinOp(left, op, right):
                operands = self.value(left), self.value(right)
                return self.operation(operators.binary, SYMBOLS[type(op)], *operands)
            case ast.BoolOp():
                return self._short_circuit(node)
            case ast.Compare():
                return self._comparisons(node)
            case ast.IfExp(test, body, orelse):
                return ast.IfExp(self.test(test), self.value(body), self.value(orelse))
            case ast.Subscript(items, ast.Slice(start, stop, step)):
                return self.site(sequences.slice_of, *map(self.value, (items, start, stop, step)))
            case ast.Subscript(ast.Constant(str(text)), index):
                return self.item(self.constant(tuple(text)), index)
            case ast.Subscript(items, index):
                return self.item(self.value(items), index)
            case ast.Tuple(items) | ast.List(items):
                return self._display(items, LIST if isinstance(node, ast.List) else TUPLE)
            case ast.Call():
                return self._call(node)
            case ast.GeneratorExp():
                return self._comprehension(node, None)
            case ast.ListComp():
                return self.operation(sequences.copy, LIST, self._comprehension(node, None))
            case ast.Dict():
                with contextlib.suppress(ValueError):
                    return self.constant(ast.literal_eval(node))
            case ast.Lambda():
                captured = self.captured(body_of(node), node)
                return self._closure(
                    self.source.nested(self.line, captured, body_of(node), node), captured
                )
        raise self.outside(node)

    def operation(
        self, meaning: Callable[..., Value], detail: object, *operands: ast.expr
    ) -> ast.expr:
        return self.site(lambda site, *values: meaning(site, detail, *values), *operands)

    def item(self, items: ast.expr, index: ast.expr) -> ast.expr:
        try:
            known = ast.literal_eval(index)
        except ValueError:
            known = None
        meaning = partial(sequences.item_at, known=known if isinstance(known, int) else None)
        return self.site(meaning, items, self.value(index))

    def _name(self, name: str) -> ast.expr:
        if name in self.variables:
            return load(name)
        if name in self.source.inner_functions:
            return self._closure(*self.source.inner_functions[name])
        if name not in self.source.namespace:
            raise Obstacle(f"{name} is not defined", Place(self.source.file, self.line))
        return self.constant(self.source.namespace[name])

    def captured(self, body: list[ast.stmt], node: Any = None) -> list[str]:
        """The variables of this function that an inner one uses, itself or through another."""
        names = mentioned_names(body)
        for inner in names & self.source.inner_functions.keys():
            names.update(self.source.inner_functions[inner][1])
        parameters = (
            {it.arg for it in ast.walk(node.args) if isinstance(it, ast.arg)} if node else ()
        )
        return sorted(names & self.variables - {*parameters, *assigned_names(body)})

    def _closure(self, source: Source, captured: list[str]) -> ast.expr:
        return self.operation(Site.closure, source, *map(load, captured))

    def _comprehension(self, node: ast.GeneratorExp | ast.ListComp, use: object) -> ast.expr:
        inside = {id(it) for it in ast.walk(node)}
        bound = {it.target.id for it in ast.walk(node) if isinstance(it, ast.NamedExpr)}
        for other in (it for statement in self.source.body for it in ast.walk(statement)):
            if isinstance(other, ast.Name) and other.id in bound and id(other) not in inside:
                message = f"{other.id} is set by := in a comprehension; use a for loop"
                raise Obstacle(message, Place(self.source.file, self.line))
        items = f"{self.temporary()}{node.lineno}_{node.col_offset}"
        body = loop_body(node, items, use)
        captured = self.captured(body)
        source = self.source.nested(self.line, [items, *captured], body)
        first = self.value(node.generators[0].iter)
        return self.operation(Site.call, source, first, *map(load, captured))

    def _short_circuit(self, node: ast.BoolOp) -> ast.expr:
        result = self.value(node.values[-1])
        for operand in reversed(node.values[:-1]):
            name = self.temporary()
            test = self.site(operators.truth, remember(name, self.value(operand)))
            if isinstance(node.op, ast.And):
                result = ast.IfExp(test, result, load(name))
            else:
                kept = self.site(lambda site, it: sequences.present(it), load(name))
                result = ast.IfExp(test, kept, result)
        return result

    def _comparisons(self, node: ast.Compare) -> ast.expr:
        tests = []
        left = self.value(node.left)
        for op, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(op, ast.In | ast.NotIn) and isinstance(operand, ast.Set | ast.List):
                operand = ast.Tuple(operand.elts, ast.Load())
            if isinstance(op, ast.In | ast.NotIn) and isinstance(operand, ast.Constant):
                operand = _substrings(str(operand.value))
            right, name = self.value(operand), self.temporary()
            right = remember(name, right) if len(node.ops) > 1 else right
            tests.append(self.operation(operators.comparison, SYMBOLS[type(op)], left, right))
            left = load(name)
        return ast.BoolOp(ast.And(), tests) if len(tests) > 1 else tests[0]

    def _display(self, items: list[ast.expr], flavour: str) -> ast.expr:
        if any(isinstance(item, ast.Starred) for item in items):
            pieces = [
                self.value(it.value) if isinstance(it, ast.Starred) else self._display([it], TUPLE)
                for it in items
            ]
            return self.operation(sequences.join, flavour, *pieces)
        values = map(self.value, items)
        if flavour == TUPLE and len(items) > 1:  # shorter ones usually start a tuple that grows
            return self.site(lambda site, *parts: sequences.tuple_of(*parts), *values)
        return self.operation(sequences.display, flavour, *values)

    def _call(self, node: ast.Call) -> ast.expr:
        callee = node.func
        named = (
            callee.id if isinstance(callee, ast.Name) and callee.id not in self.variables else ""
        )
        function = self.source.namespace.get(named)
        only = node.args[0] if len(node.args) == 1 and not node.keywords else None
        if isinstance(only, ast.GeneratorExp) and any(function is it for it in FUSED):
            return self._comprehension(only, function)

        names = [keyword.arg or "" for keyword in node.keywords]
        if "" in names:
            raise Obstacle("** cannot be compiled in a call", Place(self.source.file, self.line))
        starred = [isinstance(it, ast.Starred) for it in node.args]
        given = [it.value if isinstance(it, ast.Starred) else it for it in node.args]
        operands = [self.value(it) for it in (*given, *(it.value for it in node.keywords))]

        def calling(meaning: Callable[..., Value], first: ast.expr) -> ast.expr:
            def apply(site: Site, target: Value, *values: Value) -> Value:
                arguments = _spread(values[: len(starred)], starred)
                keywords = dict(zip(names, values[len(starred) :], strict=True))
                return meaning(site, target, arguments, keywords)

            temporary = bool(given) and not isinstance(given[0], ast.Name)
            return self.site(apply, first, *operands, takes_temporary=temporary)

        if not isinstance(callee, ast.Attribute):
            return calling(Site.call_value, self.value(callee))
        name, owner = callee.attr, callee.value
        if not (name in members.LIST_CHANGERS and getattr(owner, "id", None) in self.owned):
            return calling(lambda site, *it: members.method(site, name, *it), self.value(owner))
        assert isinstance(owner, ast.Name)
        both = self.temporary()
        call = calling(lambda site, *it: members.changing_method(site, name, *it), load(owner.id))
        rebound = remember(owner.id, self.item(remember(both, call), ast.Constant(0)))
        return self.site(lambda site, _, pair: sequences.part(pair, 1), rebound, load(both))


def _substrings(text: str) -> ast.expr:
    """Symbols cannot be searched, but one is `in` a literal if it equals any piece of that."""
    pieces = {text[start:end] for end in range(len(text) + 1) for start in range(end + 1)}
    return ast.Tuple([ast.Constant(piece) for piece in sorted(pieces)], ast.Load())


def _spread(values: tuple[Value, ...], starred: list[bool]) -> list[Value]:
    arguments = []
    for value, star in zip(values, starred, strict=True):
        if star and parts_of(value.kind) is None:
            raise Obstacle("* needs a tuple of known length; unpack it into names first")
        arguments += sequences.split(value) if star else [value]
    return arguments
