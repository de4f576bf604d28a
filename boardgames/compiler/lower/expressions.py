"""Lowers expressions and assignment targets."""

import ast
import contextlib
import functools
import itertools
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from boardgames.compiler import intrinsics
from boardgames.compiler.library import syntax
from boardgames.compiler.library.containers.dicts import dict_for
from boardgames.compiler.lower import tree
from boardgames.compiler.lower.scopes import Scopes, is_set_of_generator
from boardgames.compiler.lower.tree import Assign, Constant, If, Local, Node, Sequence, none
from boardgames.compiler.reflection.source import nested_code

# fmt: off
OPERATORS: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.BitOr: "or",
    ast.BitAnd: "and", ast.BitXor: "xor", ast.MatMult: "matmul", ast.USub: "neg", ast.UAdd: "pos",
    ast.Invert: "invert", ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le",
    ast.Gt: "gt", ast.GtE: "ge",
}
# fmt: on
_UNBOUNDED: dict[type, Callable[..., Any]] = {
    ast.Add: intrinsics.unbounded_add,
    ast.Sub: intrinsics.unbounded_sub,
    ast.Mult: intrinsics.unbounded_mul,
}
Generator = ast.GeneratorExp | ast.SetComp
Function = ast.FunctionDef | ast.Lambda | Generator
_LITERAL_PARTS = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp, ast.operator, ast.unaryop)


def call(function: Callable[..., Any], *arguments: Node) -> Node:
    return tree.Call(Constant(function), list(arguments))


def method(owner: Node, name: str, *arguments: Node) -> Node:
    return tree.Call(tree.Attribute(owner, name), list(arguments))


def negation(test: Node) -> Node:
    return If(test, Constant(False), Constant(True))


def all_of(tests: list[Node]) -> Node:
    if len(tests) < 2:
        return tests[0] if tests else Constant(True)
    return If(tests[0], all_of(tests[1:]), Constant(False))


def any_of(tests: list[Node]) -> Node:
    return If(tests[0], Constant(True), any_of(tests[1:])) if tests[1:] else tests[0]


@dataclass
class ExpressionLowerer(ABC):
    node: Function
    host: FunctionType
    owner: str  # the enclosing class, for name mangling
    scopes: Scopes
    origin: tree.Origin

    def __post_init__(self) -> None:
        self.scope = self.scopes.of[self.node]
        self._temporaries = itertools.count()

    @abstractmethod
    def closure(self, node: Function) -> Node:
        """Lowers an inner function to an expression that makes its closure."""

    @abstractmethod
    def comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Node: ...

    def temporary(self) -> str:
        return f"${next(self._temporaries)}"

    def save(self, value: Node, steps: list[Node]) -> Callable[[], Node]:
        """Appends a step that stores `value` in a temporary. Call the result to read that."""
        name = self.temporary()
        steps.append(Assign(name, value))
        return lambda: Local(name)

    def mangled(self, name: str) -> str:
        private = name.startswith("__") and not name.endswith("__") and self.owner.strip("_")
        return f"_{self.owner.lstrip('_')}{name}" if private else name

    def load(self, name: str) -> Node:
        variable = self.scope.find(name)
        if variable is None:
            return tree.Global(self.mangled(name))
        value = Local(variable.name)
        return call(syntax.read_cell, value) if variable.in_cell else value

    def store(self, name: str, value: Node) -> Node:
        variable = self.scope.find(name)
        if variable is None:
            advice = f"{name} belongs to no call of this function; keep what changes in the state"
            return Sequence([value, tree.Unsupported(advice)])
        if variable.in_cell:
            return call(syntax.write_cell, value, Local(variable.name))
        return Assign(variable.name, value)

    def allocate_cells(self, given: tuple[str, ...] = ()) -> list[Node]:
        """Makes a cell for each variable that closures share. Those `given` have a value."""
        steps: list[Node] = []
        for variable in self.scope.variables.values():
            if variable.in_cell:
                first = Local(variable.name) if variable.name in given else tree.unbound()
                steps.append(Assign(variable.name, call(syntax.new_cell, first)))
        return steps

    def assign(self, target: ast.expr, value: Node) -> Node:
        steps: list[Node] = []
        match target:
            case ast.Name(name):
                return self.store(name, value)
            case ast.Attribute(owner, name):
                saved = self.save(value, steps)
                attribute = Constant(self.mangled(name))
                steps.append(call(setattr, self.value(owner), attribute, saved()))
            case ast.Subscript(owner, index):
                saved = self.save(value, steps)
                steps.append(call(operator.setitem, self.value(owner), self.index(index), saved()))
            case ast.Tuple(targets) | ast.List(targets):
                star = next((i for i, t in enumerate(targets) if type(t) is ast.Starred), None)
                parts = call(intrinsics.unpack, value, Constant(len(targets)))
                if star is not None:
                    counts = Constant(star), Constant(len(targets) - star - 1)
                    parts = call(syntax.unpack_around, value, *counts)
                saved = self.save(parts, steps)
                for i, part in enumerate(targets):
                    item = call(intrinsics.item_at, saved(), Constant(i))
                    inner = part.value if type(part) is ast.Starred else part
                    steps.append(self.assign(inner, item))
        return Sequence(steps)

    def test(self, node: ast.expr) -> Node:
        """Lowers an expression of which only the truth is needed."""
        match node:
            case ast.BoolOp(op, values):
                lowered = (all_of if type(op) is ast.And else any_of)(list(map(self.test, values)))
            case ast.Compare():
                lowered = self._comparisons(node, all_of)
            case _:
                return self.value(node)
        lowered.line = node.lineno
        return lowered

    def value(self, node: ast.expr | None, modular: bool = False) -> Node:
        """Lowers an expression. A `modular` one feeds `%`, `&` or `wrap`, so may outgrow a word."""
        if node is None:
            return none()
        lowered = self._value(node, modular)
        lowered.line = node.lineno
        return lowered

    def index(self, node: ast.expr) -> Node:
        """Lowers a subscript. The searches index raw memory, so theirs needs no overflow check."""
        return self.value(node, modular=self.origin is tree.Origin.FRAMEWORK)

    def _value(self, node: ast.expr, modular: bool) -> Node:
        match node:
            case ast.Constant(value):
                return Constant(value)
            case ast.Name(name):
                return self.load(name)
            case ast.NamedExpr(target, value):
                steps: list[Node] = []
                saved = self.save(self.value(value), steps)
                return Sequence([*steps, self.store(target.id, saved()), saved()])
            case ast.Attribute(ast.Name("op"), name) if (
                self.host.__globals__.get("op") is intrinsics
            ):
                return Constant(getattr(intrinsics, name))  # saves a look-up in each translation
            case ast.Attribute(owner, name):
                return tree.Attribute(self.value(owner), self.mangled(name))
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self.test(operand))
            case ast.UnaryOp(op, operand):
                return call(getattr(operator, OPERATORS[type(op)]), self.value(operand))
            case ast.BinOp() if operands := _replaces_one_item(node):
                return self._with_item(*operands)
            case ast.BinOp(left, op, right):
                function = getattr(operator, f"__{OPERATORS[type(op)]}__")
                function = _UNBOUNDED.get(type(op), function) if modular else function
                modular |= isinstance(op, ast.Mod | ast.BitAnd)
                return call(function, self.value(left, modular), self.value(right, modular))
            case ast.BoolOp(op, values):
                return self._short_circuit(type(op) is ast.And, list(map(self.value, values)))
            case ast.Compare():
                return self._comparisons(node, functools.partial(self._short_circuit, True))
            case ast.IfExp(test, body, orelse):
                return If(self.test(test), self.value(body), self.value(orelse))
            case ast.Subscript(owner, index):
                return call(operator.getitem, self._table(owner), self.index(index))
            case ast.Slice(start, stop, step):
                return call(slice, *map(self.value, (start, stop, step)))
            case ast.Tuple(items):
                return self._tuple(items)
            case ast.List(items):
                return call(syntax.list_display, self._tuple(items))
            case ast.Set():
                return self._set(node)
            case ast.Dict():
                return self._dict(node)
            case ast.Call(ast.Name("wrap") as callee, [ast.BinOp() as number], []):
                return tree.Call(self.value(callee), [self.value(number, modular=True)])
            case ast.Call():
                return self._call(node)
            case ast.JoinedStr(pieces):
                return call(syntax.join_fstring, *map(self.value, pieces))
            case ast.FormattedValue(value, conversion, spec) if conversion != ord("a"):
                text = self.value(value)
                if conversion != -1:
                    text = call(str if conversion == ord("s") else repr, text)
                return call(format, text, self.value(spec) if spec else Constant(""))
            case ast.Lambda():
                return self.closure(node)
            case ast.GeneratorExp():
                return self._generator(node)
            case ast.SetComp() if is_set_of_generator(node):
                return call(set, self._generator(node))
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                return self.comprehension(node)
            case ast.Yield() | ast.YieldFrom():
                advice = "the value of a yield cannot be used; put it on its own line"
                return tree.Unsupported(advice)
        return tree.Unsupported("this expression cannot be compiled; work it out in a constant")

    def _generator(self, node: Generator) -> Node:
        source = call(intrinsics.start_loop, self.iterable(node.generators[0].iter))
        return tree.Call(self.closure(node), [source])

    def _with_item(self, *operands: ast.expr) -> Node:
        """Lowers `items[:stop] + middle + rest[start:]`, which is one copy for a tuple or str."""
        steps: list[Node] = []
        items, stop = (self.save(self.value(part), steps) for part in operands[:2])
        middle, rest, start = map(self.value, operands[2:])
        head = call(operator.getitem, items(), call(slice, none(), stop()))
        tail = call(operator.getitem, rest, call(slice, start, none()))
        plain = call(operator.add, call(operator.add, head, middle), tail)
        fast = call(syntax.with_item, items(), stop(), *map(self.value, operands[2:]))
        return Sequence([*steps, If(call(syntax.slices_purely, items(), stop()), fast, plain)])

    def _short_circuit(self, conjunction: bool, values: list[Node]) -> Node:
        if len(values) == 1:
            return values[0]
        steps: list[Node] = []
        first, rest = self.save(values[0], steps), self._short_circuit(conjunction, values[1:])
        arms = (rest, first()) if conjunction else (first(), rest)
        return Sequence([*steps, If(first(), *arms)])

    def _comparisons(self, node: ast.Compare, combine: Callable[[list[Node]], Node]) -> Node:
        tests = []
        left = self.value(node.left)
        for op, operand in zip(node.ops, node.comparators, strict=True):
            if operand is not node.comparators[-1]:
                name = self.temporary()
                right = Sequence([Assign(name, self.value(operand)), Local(name)])
                test, left = _comparison(op, left, right), Local(name)
            elif isinstance(op, ast.In | ast.NotIn):
                test = self._membership(left, operand)
            else:
                test = _comparison(op, left, self.value(operand))
            tests.append(negation(test) if isinstance(op, ast.NotIn) else test)
        return combine(tests)

    def _membership(self, item: Node, container: ast.expr) -> Node:
        match container:
            case ast.List(items):
                return call(intrinsics.is_in, item, self._tuple(items))
            case ast.BinOp(left, ast.Add(), right) if not _replaces_one_item(container):
                return call(syntax.is_in_sum, item, self.value(left), self.value(right))
            case ast.BinOp(left, ast.BitOr(), right):
                return call(syntax.is_in_union, item, self.value(left), self.value(right))
        return call(intrinsics.is_in, item, self.iterable(container))

    def iterable(self, node: ast.expr) -> Node:
        folded = self._folded_set(node) if isinstance(node, ast.Set) else None
        return self.value(node) if folded is None else Constant(folded)

    def _folded_set(self, node: ast.Set) -> frozenset[Any] | None:
        """The frozenset that CPython made of a set of literals, whose order a loop must follow."""
        parts = [part for item in node.elts for part in ast.walk(item)]
        if not all(isinstance(part, (*_LITERAL_PARTS, ast.Load)) for part in parts):
            return None
        try:
            wanted = sorted(map(repr, eval(compile(ast.Expression(node), "", "eval"))))
        except (ArithmeticError, TypeError, ValueError):
            return None
        constants = (value for code in nested_code(self.host.__code__) for value in code.co_consts)
        sets = (value for value in constants if type(value) is frozenset)
        return next((items for items in sets if sorted(map(repr, items)) == wanted), None)

    def _tuple(self, items: list[ast.expr]) -> Node:
        pieces = []
        for starred, run in itertools.groupby(items, lambda item: isinstance(item, ast.Starred)):
            if starred:
                pieces += [call(tuple, self.value(item.value)) for item in run]  # type: ignore[attr-defined]
            else:
                pieces.append(call(intrinsics.pack, *map(self.value, run)))
        return functools.reduce(functools.partial(call, operator.add), pieces or [Constant(())])

    def _set(self, node: ast.Set) -> Node:
        if len(node.elts) > 2 and (folded := self._folded_set(node)) is not None:
            return call(set, Constant(folded))
        if not any(isinstance(item, ast.Starred) for item in node.elts):
            return call(set, self._tuple(node.elts))
        steps: list[Node] = []
        result = self.save(call(set), steps)
        steps += [self._add_item(result(), item, "add", "update") for item in node.elts]
        return Sequence([*steps, result()])

    def _dict(self, node: ast.Dict) -> Node:
        steps: list[Node] = []
        result = self.save(call(dict_for, Constant(len(node.keys))), steps)
        for key, value in zip(node.keys, node.values, strict=True):
            steps.append(self._add_to_dict(result(), key, value))
        return Sequence([*steps, result()])

    def _add_to_dict(self, target: Node, key: ast.expr | None, value: ast.expr) -> Node:
        if key is None:
            return call(syntax.spread_mapping, target, self.value(value))
        return call(operator.setitem, target, self.value(key), self.value(value))

    def _add_item(self, target: Node, item: ast.expr, one: str, many: str) -> Node:
        """Calls the method `one` with the item, or `many` if it is starred."""
        if isinstance(item, ast.Starred):
            return method(target, many, self.value(item.value))
        return method(target, one, self.value(item))

    def _table(self, node: ast.expr) -> Node:
        """Lowers a container that is only read. A dict of literals becomes a constant."""
        if isinstance(node, ast.Dict):
            with contextlib.suppress(ValueError, TypeError):
                table = ast.literal_eval(node)
                hash(tuple(table.values()))
                return Constant(table)
        return self.value(node)

    def _call(self, node: ast.Call) -> Node:
        match node:
            case ast.Call(ast.Name("super"), [], []) if not self.scope.find("super"):
                first = next(iter(self.scope.function.variables), "self")
                return call(super, tree.Global("__class__"), self.load(first))
            case ast.Call(ast.Attribute(owner, "get")):
                callee: Node = tree.Attribute(self._table(owner), "get")
            case _:
                callee = self.value(node.func)
        arguments, labels = [], []
        for arg in node.args:
            argument = self.value(arg.value if isinstance(arg, ast.Starred) else arg)
            # Python iterates over a lone `*` argument only after it has evaluated the keywords.
            at_once = isinstance(arg, ast.Starred) and len(node.args) > 1
            arguments.append(call(tuple, argument) if at_once else argument)
            labels.append("*" if isinstance(arg, ast.Starred) else "")
        for keyword in node.keywords:
            arguments.append(self.value(keyword.value))
            labels.append(keyword.arg or "**")
        return tree.Call(callee, arguments, tuple(labels) if any(labels) else ())


def _replaces_one_item(node: ast.BinOp) -> tuple[ast.expr, ...] | None:
    """The five operands of `items[:i] + middle + items[i + 1 :]`, if that is its form."""
    match node:
        case ast.BinOp(
            ast.BinOp(
                ast.Subscript(items, ast.Slice(None, ast.expr() as stop, None)), ast.Add(), middle
            ),
            ast.Add(),
            ast.Subscript(
                rest, ast.Slice(ast.BinOp(index, ast.Add(), ast.Constant(1)) as start, None, None)
            ),
        ) if ast.dump(items) == ast.dump(rest) and ast.dump(stop) == ast.dump(index):
            return items, stop, middle, rest, start
    return None


def _comparison(op: ast.cmpop, left: Node, right: Node) -> Node:
    """For `not in` this gives `in`, which the caller negates."""
    if isinstance(op, ast.Is | ast.IsNot):
        return call(operator.is_ if isinstance(op, ast.Is) else operator.is_not, left, right)
    if isinstance(op, ast.In | ast.NotIn):
        return call(intrinsics.is_in, left, right)
    return call(getattr(operator, OPERATORS[type(op)]), left, right)
