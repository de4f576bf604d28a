"""Walks the tree of one specialisation and writes its IR, with a method for each class of node."""

import contextlib
import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any, NoReturn

from boardgames.compiler import intrinsics, ir
from boardgames.compiler.errors import CompilerBug, Obstacle
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.inlining import Activation, ConsumingLoop, Inliner
from boardgames.compiler.infer.lattice import NO_THRESHOLDS
from boardgames.compiler.infer.primitive_ops.control import keywords_in
from boardgames.compiler.infer.primitive_ops.reflection import classes_in
from boardgames.compiler.infer.primitive_ops.registry import TYPE_TESTS
from boardgames.compiler.infer.program import Program, Restart, Specialisation
from boardgames.compiler.infer.semantics import attributes, calls, operators, sequences
from boardgames.compiler.infer.semantics.construction import replace_from_dict
from boardgames.compiler.infer.ssa.builder import Handler, Spread, ends_in_spread
from boardgames.compiler.infer.ssa.control_flow import Label, Variable
from boardgames.compiler.infer.ssa.instructions import PathEnded
from boardgames.compiler.infer.types import UNBOUND_VALUE, Const, Int, Type, Value, known
from boardgames.compiler.library.stdlib import iterators
from boardgames.compiler.lower import tree
from boardgames.compiler.lower.early_exit import truth_version
from boardgames.compiler.lower.tree import Code, Node, Origin
from boardgames.compiler.reflection import queries

_LONGEST_PREDICATE = 90
_RANGE_TESTS = (operator.lt, operator.le, operator.gt, operator.ge, intrinsics.is_in)


def translate(program: Program, spec: Specialisation) -> None:
    translator = _Translator(program, spec)
    try:
        translator.translate()
    except (Restart, Obstacle, CompilerBug):
        raise
    except Exception as error:
        raise CompilerBug(translator.user_line and translator.user_line.place) from error


class _Translator(Inliner):
    _tested: Node | None = None
    """The latest expression of which only the truth is needed."""

    def _recover(self, node: Node, obstacle: Obstacle) -> None:
        """Records an obstacle, and goes on in an unreachable block to find further ones."""
        if self.in_library:
            raise obstacle
        self._set_line(node.line)
        self._record(obstacle)
        self.block = self.new_block()

    def _evaluate(self, node: Node) -> Value:
        if self._current.in_library:
            return _METHODS[type(node)](self, node)
        self._set_line(node.line)
        try:
            return _METHODS[type(node)](self, node)
        except Obstacle as obstacle:
            self._recover(node, obstacle)
        return ty.UNKNOWN_VALUE

    def _constant(self, node: tree.Constant) -> Value:
        value = node.cached_value = node.cached_value or known(node.value)
        return value

    def _unsupported(self, node: tree.Unsupported) -> Value:
        raise Obstacle(node.advice)

    def _global(self, node: tree.Global) -> Value:
        if node.cached_value is None:
            host = self._current.code.host
            node.cached_value = known(self.query(queries.global_value, host, node.name))
        value: Value = node.cached_value
        if value.type is ty.UNBOUND_TYPE and not self.in_library:
            self.deopt(f"NameError: {node.name}")
        return value

    def _local(self, node: tree.Local, only_its_type: bool = False) -> Value:
        variable = (self._current.scope, node.name)
        value = self.variables.get(variable, UNBOUND_VALUE)
        if value.type.items and not (node.last_use or only_its_type):
            # A generator that is read again later has two owners, and so needs a frame.
            value = self.variables[variable] = self.with_frame(value)
        value = self.narrow(value)
        if not self._current.in_library and ty.UNBOUND_TYPE in ty.members(value.type):
            message = f"{node.name.partition('.')[0]} has no value"
            return attributes.bound_or(self, value, lambda: self.deopt(message))
        return value

    def _assign(self, node: tree.Assign) -> Value:
        self.variables[self._current.scope, node.name] = self._evaluate(node.value)
        return ty.NONE

    def _attribute(self, node: tree.Attribute) -> Value:
        owner = self._evaluate(node.owner)
        self._current.node = node
        return attributes.attribute(self, owner, node.name)

    def _closure(self, node: tree.Closure) -> Value:
        return self.pack(ty.Closure(node.code), list(map(self._evaluate, node.environment)))

    def _sequence(self, node: tree.Sequence) -> Value:
        value = ty.NONE
        for step in node.steps:
            value = self._evaluate(step)
        return value

    def _call(self, node: tree.Call) -> Value:
        is_tested = node is self._tested and not self.in_library
        callee = self._evaluate(node.function)
        tests_type = type(callee.type) is Const and id(callee.type.value) in TYPE_TESTS
        values = [
            self._local(argument, only_its_type=True)
            if tests_type and type(argument) is tree.Local
            else self._evaluate(argument)
            for argument in node.arguments
        ]
        self._set_line(node.line)
        self._current.node = node
        try:
            if node.labels:
                labelled = list(zip(node.labels, values, strict=True))
                return self._call_with_labels(callee, labelled, [], {})
            if is_tested and (truth := self._truth_of_call(callee, values)):
                return truth
            return calls.call(self, callee, values, {})
        except Obstacle:
            if any(ty.UNKNOWN in (value.type, *value.type.items) for value in values):
                self.block = self.new_block()
                return ty.UNKNOWN_VALUE  # an earlier obstacle caused this one
            raise

    def _truth_of_call(self, callee: Value, arguments: list[Value]) -> Value | None:
        """Translates a call whose result is only tested, if there is a better way than to call."""
        function, arguments = calls.user_function(self, callee, arguments)
        if function is None:
            return None
        code = self.program.code(function)
        if not len(arguments) == len(code.parameters.positional) == len(code.inputs):
            return None
        if _is_short_predicate(code) and not self._is_being_inlined(code):
            return self._inline(code, arguments)  # so that the caller learns the ranges it tests
        if (truth_code := self.program.version(function, truth_version)) is None:
            return None
        inputs = list(map(self.with_frame, arguments))
        return self.if_pure(
            code,
            inputs,
            lambda: self.call_code(truth_code, inputs),
            lambda: operators.truth(self, self.call_code(code, inputs)),
        )

    def _call_with_labels(
        self,
        callee: Value,
        labelled: list[tuple[str, Value]],
        arguments: list[Value],
        keywords: dict[str, Value],
    ) -> Value:
        """Calls `callee`, after sorting keyword, `*` and `**` arguments into the last two lists."""
        if not labelled:
            return calls.call(self, callee, arguments, keywords)
        (label, value), *rest = labelled
        if label in ("", "*") and ends_in_spread(arguments):
            more = self.pack(tuple, [value]) if not label else value
            joined = self.apply(operator.add, Value(arguments[-1].type, arguments[-1].parts), more)
            return self._call_with_labels(callee, [("*", joined), *rest], arguments[:-1], keywords)

        def spread(items: Value) -> Value:
            if items.type is ty.UNKNOWN:
                return items
            fixed = sequences.is_fixed(items.type)
            more = sequences.fields_of(self, items) if fixed else [Spread(items.type, items.parts)]
            return self._call_with_labels(callee, rest, [*arguments, *more], keywords)

        if label == "*":
            return self.dispatch(self.apply(tuple, value), spread)
        if not label:
            return self._call_with_labels(callee, rest, [*arguments, value], keywords)
        if label == "**" and not rest and isinstance(value.type, ty.Object):
            original = calls.replaced_by(callee, arguments)
            if original and value.cls is dict:
                return self.dispatch(
                    original, lambda old: replace_from_dict(self, old, value, keywords)
                )
        named = keywords_in(self, value) if label == "**" else {label: value}
        if named.keys() & keywords.keys():
            self.deopt("TypeError: a keyword is given twice")
        return self._call_with_labels(callee, rest, arguments, keywords | named)

    def _branch(self, node: Node, yes: Label, no: Label) -> None:
        """Branches on the truth of `node`. `and`, `or` and `not` become jumps, and make no bool."""
        with contextlib.suppress(PathEnded):
            if type(node) is tree.If:
                for label, arm in self._arms(node):
                    with contextlib.suppress(PathEnded):
                        self.merge(label)
                        self._branch(arm, yes, no)
            elif type(node) is tree.Sequence:
                for step in node.steps[:-1]:
                    self._evaluate(step)
                self._branch(node.steps[-1], yes, no)
            else:
                self._tested = node
                self._test(node, self._evaluate(node), yes, no)

    def _test(self, node: Node, value: Value, yes: Label, no: Label) -> None:
        if value.type in (ty.BOOL, ty.TRUE.type, ty.FALSE.type):
            self.branch_on(value, yes, no)
            return
        self._current.node = node
        try:
            self.for_each_member(value, lambda x: self.branch_on(operators.truth(self, x), yes, no))
        except Obstacle as obstacle:
            self._recover(node, obstacle)
            self.branch_on(ty.UNKNOWN_VALUE, yes, no)

    def _arms(self, node: tree.If) -> list[tuple[Label, Node]]:
        """Branches on the test, and returns the arms that can be reached."""
        then, otherwise = self._label(node.live_then), self._label(node.live_otherwise)
        self._branch(node.test, then, otherwise)
        return [arm for arm in ((then, node.then), (otherwise, node.otherwise)) if arm[0].edges]

    def _if(self, node: tree.If) -> Value:
        arms = self._arms(node)
        if len(arms) == 1:
            self.merge(arms[0][0])
            return self._evaluate(arms[0][1])
        done = self._label(node.live)
        for label, arm in arms:
            self.add_path(done, functools.partial(self._evaluate, arm), start=label)
        return self.merge(done)

    def _block(self, node: tree.Block) -> Value:
        done = self._current.labels[node] = self._label(node.live)
        self.add_path(done, lambda: self._evaluate(node.body))
        return self.merge(done)

    def _exit(self, node: tree.Exit) -> NoReturn:
        self.goto(self._current.labels[node.block], self._evaluate(node.value))

    def _yield(self, node: tree.Yield) -> Value:
        self.yield_value(self._evaluate(node.value))
        return ty.NONE

    def _before_loop(self, node: tree.AnyLoop) -> None:
        self._drop_dead_variables(node.live)
        self._current.node = node
        for variable, value in list(self.variables.items()):
            if variable[0] is self._current.scope and variable[1] in node.read:
                self.variables[variable] = self.with_frame(value)

    def _for(self, node: tree.For) -> Value:
        """Inlines the iterable as a generator. The library supplies one for every iterable."""
        source = self._evaluate(node.iterable)
        self._before_loop(node)
        consumer = ConsumingLoop(node, self._current, self.handlers)

        def over(iterator: Value) -> Value:
            self._current.node = node
            if iterator.type is ty.UNKNOWN:
                iterator = self.apply(iterators.repeat_item, known(2), iterator)
            elif not ty.is_unstarted(iterator.type):
                iterator = self.apply(iterators.resume_generator, iterator)
            code = iterator.type.cls.code
            if code.origin is not Origin.LIBRARY and self._is_being_inlined(code):
                return over(self.with_frame(iterator))  # a recursive generator cannot be inlined
            self._inline(code, sequences.fields_of(self, iterator), consumer)
            return ty.NONE

        try:
            return self.dispatch(self.apply(intrinsics.start_loop, source), over)
        except Obstacle as obstacle:
            self._recover(node, obstacle)
        return over(ty.UNKNOWN_VALUE)

    def _is_being_inlined(self, code: Code) -> bool:
        activation: Activation | None = self._current
        while activation is not None and activation.code is not code:
            activation = activation.caller
        return activation is not None

    def _loop_carried(self, node: tree.AnyLoop) -> list[Variable]:
        """The variables that one iteration passes to the next, with those of consuming loops."""
        activation = self._current
        carried = [(activation.scope, name) for name in sorted(node.assigned & node.live)]
        while node.yields and activation.consumer is not None:
            node, activation = activation.consumer.loop, activation.consumer.activation
            carried += [(activation.scope, name) for name in sorted(node.assigned & node.live)]
        return carried

    def _loop(self, node: tree.Loop) -> NoReturn:
        """Writes a loop, with a phi and a lattice cell for each loop-carried variable."""
        self._before_loop(node)
        names = self._loop_carried(node)
        scope = self._current.scope
        cells = [self.spec.cells.setdefault((scope, node, name), ty.Cell()) for name in names]

        def carried() -> list[Value]:
            values = [self.narrow(self.variables.get(name, UNBOUND_VALUE)) for name in names]
            return list(map(self.coerce_to_cell, cells, values))

        for variable, cell in zip(names, cells, strict=True):
            if cell.type is ty.NEVER:
                first = self.with_frame(self.narrow(self.variables.get(variable, UNBOUND_VALUE)))
                self.variables[variable] = first
                cell.type, cell.growths = _first_guess(first.type), NO_THRESHOLDS
        entering = carried()
        phis = [self.fresh(value.type) for value in entering]
        header = self.new_block(*ty.registers(phis))
        self.jump(header, *(part for value in entering for part in value.parts))
        self.block, first_block = header, len(self.function.blocks) - 1
        self.variables.update(zip(names, phis, strict=True))
        live_in = [value.type for value in self.variables.values()]
        self._evaluate(node.body)
        again = carried()
        # If a type has grown, this specialisation is dirty, and the loop will be written again.
        if all(new.type is old.type for new, old in zip(again, phis, strict=True)):
            self.jump(header, *(part for value in again for part in value.parts))
            self.function.loops.append(ir.Loop(header, self.function.blocks[first_block:], live_in))
        raise PathEnded

    def _raise(self, node: tree.Raise) -> NoReturn:
        if not self.caught():
            self.deopt(node.text)
        exception = self._evaluate(node.exception)
        reraises = exception.type is ty.NONE.type
        cls = self._current.handling if reraises else getattr(exception.type, "value", None)
        if not (isinstance(cls, type) and issubclass(cls, BaseException)):
            self.deopt(node.text)
        if self.query(queries.has_python_constructor, cls) or not self.catches(cls):
            self.deopt(node.text)
        self._evaluate(node.arguments)
        self.throw(cls, node.text)

    def _try(self, node: tree.Try) -> Value:
        clauses = [classes_in(self, self._evaluate(expression)) for expression in node.classes]
        is_finally = clauses == [(type(None),)]
        caught = () if is_finally else tuple(cls for classes in clauses for cls in classes)
        handler = Handler(caught, is_finally, self._label(node.live_handlers))
        done, outer, handling = self._label(node.live), self.handlers, self._current.handling
        try:
            self.handlers += (handler,)
            self.add_path(done, lambda: self._evaluate(node.body))
            self.handlers = outer
            for cls, label in handler.labels.items():
                number = [is_finally or issubclass(cls, bases) for bases in clauses].index(True)
                self._current.handling = cls
                self.add_path(done, functools.partial(self._evaluate, node.handlers[number]), label)
        finally:
            self.handlers, self._current.handling = outer, handling
        return self.merge(done)


_METHODS: dict[type, Callable[[_Translator, Any], Value]] = {
    cls: getattr(_Translator, f"_{cls.__name__.lower()}")
    for cls in (*Node.__subclasses__(), *tree.AnyLoop.__subclasses__())
    if cls is not tree.AnyLoop
}


def _is_short_predicate(code: Code) -> bool:
    """Whether a function is a few comparisons and no more, like `inside(row, column)`."""
    nodes = list(itertools.islice(tree.walk(code.body), _LONGEST_PREDICATE + 1))
    if len(nodes) > _LONGEST_PREDICATE or code.generator:
        return False
    callees = [node.function for node in nodes if isinstance(node, tree.Call)]
    constants = {callee.value for callee in callees if isinstance(callee, tree.Constant)}
    names = {getattr(callee, "name", "") for callee in callees if type(callee) is not tree.Constant}
    is_straight = not any(
        isinstance(node, tree.AnyLoop | tree.Closure | tree.Try) for node in nodes
    )
    return is_straight and names <= {"len", "range"} and not constants.isdisjoint(_RANGE_TESTS)


def _first_guess(typ: Type) -> Type:
    """The starting type of a loop variable. Most count up or flip, so this saves iterations."""
    if isinstance(typ, Int):
        return Int(typ.low, max(typ.high, ty.MAX_WORD))
    if isinstance(typ, Const) and type(typ.value) in (bool, float):
        return ty.BOOL if type(typ.value) is bool else ty.FLOAT
    return typ
