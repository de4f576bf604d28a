"""Lowers statements and whole functions. `lower` is the entry point of the pass."""

import ast
import dataclasses
import importlib
import itertools
import operator
import types
from collections.abc import Callable
from typing import Any

from boardgames.compiler import intrinsics
from boardgames.compiler.lower import liveness, tree
from boardgames.compiler.lower.comprehensions import ComprehensionLowerer, is_one_for_each
from boardgames.compiler.lower.expressions import (
    OPERATORS,
    Function,
    Generator,
    all_of,
    call,
)
from boardgames.compiler.lower.patterns import PatternLowerer
from boardgames.compiler.lower.scopes import Scopes
from boardgames.compiler.lower.tree import Block, Constant, If, Local, Node, Origin, Sequence, none
from boardgames.compiler.reflection.source import Definition

_SOURCE = "$source"
_INERT = {ast.Constant, ast.Name, ast.Attribute, ast.JoinedStr, ast.FormattedValue, ast.Load}
_ADVICE: dict[type, str] = {
    ast.With: "with cannot be compiled; use try and except",
    ast.ClassDef: "a class cannot be defined in compiled code; move it to the top of the file",
    ast.Import: "move the import to the top of the file",
    ast.ImportFrom: "move the import to the top of the file",
}


def lower(
    function: types.FunctionType,
    definition: Definition,
    origin: Origin,
    look_up: Callable[[str], Any],
) -> tree.Code:
    """Lowers one function. `look_up` gives the value of a global name."""
    node, owner = definition
    return _FunctionLowerer(node, function, owner, Scopes(node, look_up), origin).code()


class _FunctionLowerer(ComprehensionLowerer):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._body = Block(none())
        self._loops: list[tuple[Block, Block]] = []
        """For each enclosing loop, the blocks that `break` and `continue` exit."""
        self._enclosing: list[Block | dict[Block, Block]] = [self._body]
        """The enclosing blocks. A dict is a `finally`, and maps each exit past it to a detour."""

    def code(self) -> tree.Code:
        node, scope, yields = self.node, self.scope, self.scope.yields
        if isinstance(node, Generator):
            parameters = tree.Parameters((_SOURCE,))
            body = self.nested_loops(node, Local(_SOURCE), self._yield_item(node.elt))
        else:
            parameters = _parameters(node.args)
            body = self.value(node.body) if isinstance(node, ast.Lambda) else self._block(node.body)
        # Callers know a parameter by its plain name, and the body by a unique one.
        unique = {name: v.name for name, v in scope.variables.items() if name in parameters.names}
        renamed = [(old, new) for old, new in unique.items() if new != old]
        steps: list[Node] = [tree.Assign(new, Local(old)) for old, new in renamed]
        captured = tuple(v.name for v in scope.captured)
        steps += self.allocate_cells(tuple(unique.values()))
        self._body.body = Sequence([*steps, body], line=node.lineno)
        liveness.annotate(self._body)
        name = getattr(node, "name", "lambda" if isinstance(node, ast.Lambda) else "generator")
        code = tree.Code(
            name, self.host, self.origin, node.lineno, parameters, captured, yields, self._body
        )
        if isinstance(node, Generator):
            code.is_generator_expression, code.one_for_each = True, is_one_for_each(node)
        return code

    def _yield_item(self, item: ast.expr) -> Node:
        if isinstance(item, ast.Starred):
            return self._yield_from(item.value)
        return tree.Yield(self.value(item))

    def _yield_from(self, iterable: ast.expr) -> Node:
        item = self.temporary()
        return tree.For(item, self.value(iterable), tree.Yield(Local(item)))

    def closure(self, node: Function) -> Node:
        code = dataclasses.replace(self, node=node).code()
        defaults = []
        if not isinstance(node, Generator):
            defaults = [self.value(d) for d in (*node.args.defaults, *node.args.kw_defaults) if d]
        return tree.Closure(code, [*defaults, *map(Local, code.captured)])

    def _block(self, nodes: list[ast.stmt]) -> Node:
        steps = []
        for node in nodes:
            steps.append(self._statement(node))
            steps[-1].line = node.lineno
        return Sequence([*steps, none()])

    def _statement(self, node: ast.stmt) -> Node:
        steps: list[Node] = []
        match node:
            case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.AnnAssign(value=None):
                return none()
            case ast.Expr(ast.Yield(value)):
                return tree.Yield(self.value(value))
            case ast.Expr(ast.YieldFrom(value)):
                return self._yield_from(value)
            case ast.Expr(value):
                return self.value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if _align(targets, values):
                saved_values = [self.save(self.value(value), steps) for value in values]
                pairs = zip(targets, saved_values, strict=True)
                return Sequence([*steps, *(self.assign(target, read()) for target, read in pairs)])
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
                modular = _multiplies_itself(target, value)
                return self.assign(target, self.value(value, modular))
            case ast.Assign(targets, value):
                saved = self.save(self.value(value), steps)
                return Sequence([*steps, *(self.assign(target, saved()) for target in targets)])
            case ast.AugAssign():
                return self._augmented_assign(node)
            case ast.Delete(targets):
                return Sequence(list(map(self._delete, targets)))
            case ast.Return(value):
                return self._leave(self._body, self.value(value))
            case ast.Break() | ast.Continue():
                return self._leave(self._loops[-1][isinstance(node, ast.Continue)], none())
            case ast.If(test, body, orelse):
                return If(self.test(test), self._block(body), self._block(orelse))
            case ast.While() | ast.For():
                return self._loop(node)
            case ast.Raise():
                return self._raise(node.exc, node.cause, ast.unparse(node))
            case ast.Assert(test, message):
                text = f"assert {ast.unparse(test)} failed"
                fail = tree.Raise(Constant(AssertionError), self._effects([message]), text)
                return If(self.test(test), none(), fail) if __debug__ else none()
            case ast.Try():
                return self._try(node)
            case ast.Match(subject, cases):
                return self._match(self.value(subject), cases)
            case ast.FunctionDef(name):
                decorators = [self.save(self.value(d), steps) for d in node.decorator_list]
                function = self.closure(node)
                for decorator in reversed(decorators):
                    function = tree.Call(decorator(), [function])
                return Sequence([*steps, self.store(name, function)])
            case ast.Import([ast.alias(module, name)]) if name or "." not in module:
                return self.store(name or module, call(importlib.import_module, Constant(module)))
            case ast.ImportFrom(str(module), names, 0):
                for alias in names:
                    imported = call(importlib.import_module, Constant(module))
                    member = tree.Attribute(imported, alias.name)
                    steps.append(self.store(alias.asname or alias.name, member))
                return Sequence(steps)
        return tree.Unsupported(_ADVICE.get(type(node), "this statement cannot be compiled"))

    def _augmented_assign(self, node: ast.AugAssign) -> Node:
        function = getattr(operator, f"i{OPERATORS[type(node.op)]}")
        target, change = node.target, self.value(node.value)
        if isinstance(target, ast.Name):
            function = intrinsics.unbounded_imul if function is operator.imul else function
            return self.store(target.id, call(function, self.load(target.id), change))
        steps: list[Node] = []
        owner = self.save(self.value(target.value), steps)
        if isinstance(target, ast.Attribute):
            name = self.mangled(target.attr)
            new = call(function, tree.Attribute(owner(), name), change)
            return Sequence([*steps, call(setattr, owner(), Constant(name), new)])
        index = self.save(self.index(target.slice), steps)
        new = call(function, call(operator.getitem, owner(), index()), change)
        return Sequence([*steps, call(operator.setitem, owner(), index(), new)])

    def _delete(self, target: ast.expr) -> Node:
        match target:
            case ast.Name(name):
                return Sequence([self.load(name), self.store(name, tree.unbound())])
            case ast.Subscript(owner, index):
                return call(operator.delitem, self.value(owner), self.value(index))
            case ast.Tuple(targets) | ast.List(targets):
                return Sequence(list(map(self._delete, targets)))
        return tree.Unsupported("an attribute cannot be deleted; set it to None")

    def _leave(self, block: Block, value: Node) -> Node:
        for crossed in reversed(self._enclosing[self._enclosing.index(block) :]):
            if isinstance(crossed, dict):
                return tree.Exit(crossed.setdefault(block, Block(none())), value)
        return tree.Exit(block, value)

    def _loop(self, node: ast.While | ast.For) -> Node:
        outer, iteration = Block(none()), Block(none())
        self._loops.append((outer, iteration))
        self._enclosing += [outer, iteration]
        iteration.body = self._block(node.body)
        del self._enclosing[-2:], self._loops[-1]
        if isinstance(node, ast.For):
            loop = self.loop(node.target, self.iterable(node.iter), iteration)
        else:
            loop = Block(none())
            steps = [If(self.test(node.test), none(), tree.Exit(loop, none())), iteration]
            if self.origin is Origin.USER:
                steps.append(call(intrinsics.poll))
            loop.body = tree.Loop(Sequence(steps))
        outer.body = Sequence([loop, self._block(node.orelse)])
        return outer

    def _effects(self, nodes: list[ast.expr | None]) -> Node:
        """Lowers an exception's arguments for their side effects, since only its class is kept."""
        impure = [arg for arg in nodes if arg and not _INERT.issuperset(map(type, ast.walk(arg)))]
        return Sequence([*map(self.value, impure), none()])

    def _raise(self, exception: ast.expr | None, cause: ast.expr | None, text: str) -> Node:
        arguments = [cause]
        if isinstance(exception, ast.Call):
            arguments[:0] = [*exception.args, *(keyword.value for keyword in exception.keywords)]
            exception = exception.func
        if self.origin is Origin.LIBRARY:
            detail = arguments[0].value if isinstance(arguments[0], ast.Constant) else ""
            text = f"{ast.unparse(exception)}: {detail!s}".removesuffix(": ") if exception else text
        return tree.Raise(self.value(exception), self._effects(arguments), text)

    def _try(self, node: ast.Try) -> Node:
        caught = [ast.unparse(h.type) if h.type else "BaseException" for h in node.handlers]
        catches_close = node.finalbody or any("BaseException" in names for names in caught)
        if catches_close and any(isinstance(n, ast.Yield | ast.YieldFrom) for n in ast.walk(node)):
            advice = "a generator cannot clean up after itself; yield outside the try"
            return tree.Unsupported(advice)
        if not node.finalbody:
            return self._try_except(node)
        # The `finally` is copied onto every way out: an exception, the normal end, and each exit.
        detours: dict[Block, Block] = {}
        self._enclosing.append(detours)
        body = self._try_except(node)
        self._enclosing.pop()
        on_exception = Sequence([self._block(node.finalbody), tree.Raise(none(), none(), "raise")])
        outer = Block(none())
        steps = [tree.Try([none()], body, [on_exception]), self._block(node.finalbody)]
        steps.append(tree.Exit(outer, none()))
        for target, detour in detours.items():
            detour.body, steps = Sequence(steps), []
            saved = self.save(detour, steps)
            steps += [self._block(node.finalbody), self._leave(target, saved())]
        outer.body = Sequence(steps)
        return outer

    def _try_except(self, node: ast.Try) -> Node:
        outer = Block(none())
        classes: list[Node] = []
        handlers: list[Node] = []
        for clause in node.handlers:
            classes.append(self.value(clause.type) if clause.type else Constant(BaseException))
            steps = [self._block(clause.body)]
            if clause.name:  # compiled code has no exception object, so a read deoptimises
                steps.insert(0, self.store(clause.name, tree.unbound()))
                steps.append(self.store(clause.name, tree.unbound()))
            handlers.append(Sequence([*steps, tree.Exit(outer, none())]))
        statement = tree.Try(classes, self._block(node.body), handlers)
        outer.body = Sequence([statement, self._block(node.orelse)])
        return outer

    def _match(self, value: Node, cases: list[ast.match_case]) -> Node:
        steps: list[Node] = []
        subject = self.save(value, steps)
        rest: Node = none()
        for case in reversed(cases):
            tests = [PatternLowerer(self).test(case.pattern, subject())]
            if case.guard:
                tests.append(self.test(case.guard))
            rest = If(all_of(tests), self._block(case.body), rest)
        return Sequence([*steps, rest])


def _multiplies_itself(target: ast.expr, value: ast.expr | None) -> bool:
    """Whether this is like `key = key * 3 + cell`, which soon outgrows a word."""
    while isinstance(value, ast.BinOp) and isinstance(target, ast.Name):
        sides = [side.id for side in (value.left, value.right) if isinstance(side, ast.Name)]
        if isinstance(value.op, ast.Mult):
            return target.id in sides
        value = value.left if isinstance(value.left, ast.BinOp) else value.right
    return False


def _align(targets: list[ast.expr], values: list[ast.expr]) -> bool:
    return len(targets) == len(values) and ast.Starred not in map(type, (*targets, *values))


def _parameters(given: ast.arguments) -> tree.Parameters:
    positional = tuple(arg.arg for arg in (*given.posonlyargs, *given.args))
    keyword_only = tuple(arg.arg for arg in given.kwonlyargs)
    defaulted = positional[len(positional) - len(given.defaults) :]
    defaulted += tuple(itertools.compress(keyword_only, given.kw_defaults))
    rest, keywords = (arg.arg if arg else None for arg in (given.vararg, given.kwarg))
    positional_only = len(given.posonlyargs)
    return tree.Parameters(positional, positional_only, rest, keyword_only, keywords, defaulted)
