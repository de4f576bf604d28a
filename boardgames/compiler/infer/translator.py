"""Walks the tree of one version, with those of the library and of generators that it takes in."""

import contextlib
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn

from boardgames.compiler import ir
from boardgames.compiler.classes import UNBOUND
from boardgames.compiler.infer import attributes, calls, intrinsics, operators, sequences
from boardgames.compiler.infer import kinds as k
from boardgames.compiler.infer.builder import Builder, Handler, Spread
from boardgames.compiler.infer.flow import NO_VALUE, Label, Variable
from boardgames.compiler.infer.kinds import Const, Int, Kind, Record, Value, known
from boardgames.compiler.infer.lattice import SETTLED
from boardgames.compiler.infer.program import Program
from boardgames.compiler.infer.version import Version, Where
from boardgames.compiler.infer.writer import Dead
from boardgames.compiler.library import iterators
from boardgames.compiler.lower import tree
from boardgames.compiler.lower.tree import Code, Node, Origin
from boardgames.compiler.observations import global_value
from boardgames.compiler.obstacle import Obstacle
from boardgames.compiler.primitives import OUTLINED

_MAX_SCOPES = 200


@dataclass(eq=False)
class _Activation:
    """One call whose body is written into this version."""

    code: Code
    scope: object
    caller: "_Activation | None"
    consumer: "_Consumer | None" = None
    node: Node | None = None
    labels: dict[Node, Label] = field(default_factory=dict)
    handling: type[BaseException] | None = None


@dataclass(eq=False)
class _Consumer:
    """The loop whose body takes the place of a generator's `yield`."""

    loop: tree.For
    activation: _Activation
    handlers: tuple[Handler, ...]


def translate(program: Program, version: Version) -> None:
    _Translator(program, version).whole()


class _Translator(Builder):
    def __init__(self, program: Program, version: Version) -> None:
        super().__init__(program, version)
        self._at = _Activation(version.code, version, None)
        self.scopes = (version,)
        self._methods: dict[type, Callable[[Any], Value]] = {}

    def whole(self) -> None:
        version, code = self.version, self.version.code
        failure, version.failure = version.failure, None
        version.callees, version.obstacles, version.ordered_sets = {}, [], []
        inputs = self.fresh(self.types.read(version.inputs))
        self.block.parameters = inputs.parts  # type: ignore[assignment]
        self.function.shared = inputs.kind.items
        self._note_line(code.line)
        self.function.too_deep = self.cause("calls nest too deeply"), self.abort_cause()
        for at, name in enumerate(code.inputs):
            self.variables[version, name] = inputs.item(at)
        done = self.label()
        escapes = Handler(cleans_up=True, template=done)
        self.handlers = (escapes,)
        try:
            self.attempt(done, lambda: self._evaluate(code.body))
            done.edges += (edge for label in escapes.labels.values() for edge in label.edges)
            done.scopes = ()
            with contextlib.suppress(Dead):
                self._return(self.land(done))
        except Obstacle as obstacle:
            if code.origin is Origin.LIBRARY:
                version.failure = obstacle
            else:
                self._record(obstacle)
                self.types.grow(version.result, k.UNKNOWN)
        if (failure is None) != (version.failure is None):
            self.types.notify(version.result)
        self.function.results = tuple(slot.type for slot in self.types.read(version.result).slots)

    def _as_result(self, value: Value) -> Value:
        result = self.version.result
        self.types.grow(result, value.kind, exact=result.growths < SETTLED + 3)
        return self.convert(value, self.types.read(result))

    def _return(self, value: Value) -> None:
        parts = () if self.function.resumable else self._as_result(self.narrow(value)).parts
        self.block.end = ir.Instruction("return", operands=parts)

    # What `Builder` leaves open

    @property
    def in_library(self) -> bool:
        return self._at.code.origin is Origin.LIBRARY

    def site(self) -> k.Site:
        return self.version.sites[self._at.scope, self._at.node]

    def call(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        return calls.call(self, callee, arguments, keywords)

    def run(self, code: Code, inputs: list[Value]) -> Value:
        if code.origin is Origin.LIBRARY and (code.host not in OUTLINED or code.captured):
            return self._take_in(code, inputs)
        version, operands = self._version(code, inputs, self.caught())
        if version.failure is not None:
            raise Obstacle(str(version.failure))
        result = self.fresh(self.types.read(version.result))
        self.block.instructions.append(ir.Instruction("call", "", operands, result.parts, version.function))  # type: ignore[arg-type]
        if result.kind is k.NEVER:
            self.fail("unreachable")
        raised = [it for it in k.members(result.kind) if isinstance(it, k.Raised)]
        for kind in raised:
            happened = self.has_tag(self.narrow(result), lambda it: it is kind)  # noqa: B023
            self.choose(happened, lambda: self.throw(kind.cls, kind.cls.__name__), lambda: k.NONE)  # noqa: B023
        return self.narrow(result)

    def _version(
        self, code: Code, inputs: list[Value], caught: frozenset[type]
    ) -> tuple[Version, tuple[ir.Operand, ...]]:
        inputs = list(map(self.narrow, inputs))
        if self.program.is_recursive(code, self.version):
            inputs = list(map(self.paused, inputs))
        elif code.origin is Origin.FRAMEWORK and code.host.__module__.startswith("boardgames.search"):
            inputs = [self.convert(it, _rounded(it.kind)) for it in inputs]
        given = k.record(code, inputs)
        assert isinstance(given.kind, Record)
        version = self.program.version(code, given.kind, caught, self.version, self.where)
        self.version.callees[version] = None
        self.program.update(version)
        self.types.read(version.result)
        return version, self.convert(given, self.types.read(version.inputs)).parts

    def paused(self, value: Value) -> Value:
        if not any(map(k.is_pending, k.members(value.kind))):
            return value

        def with_frame(member: Value) -> Value:
            if not k.is_pending(kind := member.kind):
                return member
            code = kind.cls.code  # type: ignore[attr-defined]
            version, operands = self._version(code, sequences.fields_of(self, member), frozenset())
            if version.failure is not None:
                raise Obstacle(str(version.failure))
            frame = self.op("frame", ir.POINTER, *operands, detail=version.function)
            return Value(k.Frame(version), (frame,))

        return self.split(value, with_frame)

    def give(self, value: Value) -> None:
        generator = self._at
        if (consumer := generator.consumer) is None:
            parts = self._as_result(self.narrow(value)).parts
            resumed = self.new_block()
            self.block.end = ir.Instruction("suspend", operands=parts, targets=(resumed,))
            self.block = resumed
            return
        before = self.handlers, self.where
        self._at, self.handlers = consumer.activation, consumer.handlers
        try:
            self.variables[self._at.scope, consumer.loop.name] = value
            self._evaluate(consumer.loop.body)
            self._keep_only(consumer.loop.live)
        finally:
            self._at, (self.handlers, self.where) = generator, before

    def _take_in(self, code: Code, inputs: list[Value], consumer: _Consumer | None = None) -> Value:
        caller, before = self._at, (self.scopes, self.handlers, self.where)
        if len(self.scopes) > _MAX_SCOPES:
            raise Obstacle("this value holds itself, or nests too deeply to be compiled")
        scope = self.version.scopes[caller.scope, caller.node, code]
        self._at = _Activation(code, scope, caller, consumer)
        self.scopes += (scope,)
        self.handlers += (Handler(),) if consumer else ()
        self.variables.update(zip([(scope, name) for name in code.inputs], inputs, strict=True))
        try:
            value = self._evaluate(code.body)
            self._keep_only(frozenset())
            return value
        finally:
            self._at, (self.scopes, self.handlers, self.where) = caller, before

    def _keep_only(self, live: frozenset[str]) -> None:
        scope = self._at.scope
        self.variables = {
            name: it for name, it in self.variables.items() if name[0] is not scope or name[1] in live
        }

    # Nodes

    def _note_line(self, line: int) -> None:
        if line and self._at.code.origin is Origin.AUTHOR:
            self.where = Where(self._at.code, line)

    def _record(self, obstacle: Obstacle) -> None:
        place = obstacle.place or (self.where.place if self.where else None)
        self.version.obstacles.append(Obstacle(str(obstacle), place))

    @contextlib.contextmanager
    def _going_on(self, node: Node) -> Iterator[None]:
        """Records an obstacle, and starts a path that exists only to find further ones."""
        try:
            yield
        except Obstacle as obstacle:
            if self.in_library:
                raise
            self._note_line(node.line)
            self._record(obstacle)
            self.block = self.new_block()

    def _evaluate(self, node: Node) -> Value:
        if (method := self._methods.get(type(node))) is None:
            method = self._methods[type(node)] = getattr(self, f"_{type(node).__name__.lower()}")
        if self._at.code.origin is Origin.LIBRARY:
            return method(node)
        self._note_line(node.line)
        with self._going_on(node):
            return method(node)
        return k.ANYTHING

    def _label(self, live: frozenset[str]) -> Label:
        return Label(self.scopes, self._at.scope, live)

    def _constant(self, node: tree.Constant) -> Value:
        return known(node.value)

    def _refused(self, node: tree.Refused) -> Value:
        raise Obstacle(node.advice)

    def _global(self, node: tree.Global) -> Value:
        value = self.look(global_value, self._at.code.host, node.name)
        if value is UNBOUND and not self.in_library:
            self.fail(f"NameError: {node.name}")
        return known(value)

    def _local(self, node: tree.Local, only_its_type: bool = False) -> Value:
        variable = (self._at.scope, node.name)
        value = self.variables.get(variable, NO_VALUE)
        if not (node.last or only_its_type):
            value = self.variables[variable] = self.paused(value)
        if not self.in_library:
            value = self.narrow(value)
            message = f"{node.name.partition('.')[0]} has no value"
            value = attributes.bound(self, value, lambda: self.fail(message))
        return self.narrow(value)

    def _assign(self, node: tree.Assign) -> Value:
        value = self._evaluate(node.value)
        self.variables[self._at.scope, node.name] = value
        return k.NONE

    def _attribute(self, node: tree.Attribute) -> Value:
        owner = self._evaluate(node.owner)
        self._at.node = node
        return attributes.attribute(self, owner, node.name)

    def _closure(self, node: tree.Closure) -> Value:
        held = list(map(self._evaluate, node.held))
        return self.pack(k.Closure(node.code), held)

    def _steps(self, node: tree.Steps) -> Value:
        value = k.NONE
        for step in node.steps:
            value = self._evaluate(step)
        return value

    def _call(self, node: tree.Call) -> Value:
        callee = self._evaluate(node.function)
        peeks = isinstance(callee.kind, Const) and id(callee.kind.value) in intrinsics.PEEKING
        values = [
            self._local(it, only_its_type=True) if peeks and type(it) is tree.Local else self._evaluate(it)
            for it in node.arguments
        ]
        self._note_line(node.line)
        self._at.node = node
        try:
            if node.labels:
                return self._call_with_labels(callee, list(zip(node.labels, values, strict=True)), [], {})
            return calls.call(self, callee, values, {})
        except Obstacle:
            if any(k.UNKNOWN in (it.kind, *it.kind.items) for it in values):
                self.block = self.new_block()
                return k.ANYTHING  # it follows from an obstacle that is already known
            raise

    def _call_with_labels(
        self,
        callee: Value,
        labelled: list[tuple[str, Value]],
        arguments: list[Value],
        keywords: dict[str, Value],
    ) -> Value:
        if not labelled:
            return calls.call(self, callee, arguments, keywords)
        (label, value), *rest = labelled
        if label in ("", "*") and arguments and type(arguments[-1]) is Spread:
            more = self.pack(tuple, [value]) if not label else value
            joined = self.apply(operator.add, Value(arguments[-1].kind, arguments[-1].parts), more)
            return self._call_with_labels(callee, [("*", joined), *rest], arguments[:-1], keywords)

        def spread(items: Value) -> Value:
            if items.kind is k.UNKNOWN:
                return items
            fixed = sequences.is_fixed(items.kind)
            more = sequences.fields_of(self, items) if fixed else [Spread(items.kind, items.parts)]
            return self._call_with_labels(callee, rest, [*arguments, *more], keywords)

        if label == "*":
            return self.split(self.apply(tuple, value), spread)
        if not label:
            return self._call_with_labels(callee, rest, [*arguments, value], keywords)
        named = intrinsics.keywords_in(self, value) if label == "**" else {label: value}
        if named.keys() & keywords.keys():
            self.fail("TypeError: a keyword is given twice")
        return self._call_with_labels(callee, rest, arguments, keywords | named)

    def _branch(self, node: Node, yes: Label, no: Label) -> None:
        """Ends the path, by the truth of `node`."""
        with contextlib.suppress(Dead):
            if isinstance(node, tree.If):
                then, otherwise = self._label(node.live_then), self._label(node.live_otherwise)
                self._branch(node.test, then, otherwise)
                for label, arm in ((then, node.then), (otherwise, node.otherwise)):
                    with contextlib.suppress(Dead):
                        self.land(label)
                        self._branch(arm, yes, no)
            elif isinstance(node, tree.Steps):
                for step in node.steps[:-1]:
                    self._evaluate(step)
                self._branch(node.steps[-1], yes, no)
            else:
                value = self._evaluate(node)
                self._at.node = node
                with self._going_on(node):
                    return self.cases(value, lambda it: self.fork(operators.truth(self, it), yes, no))
                self.fork(k.ANYTHING, yes, no)
        return None

    def _if(self, node: tree.If) -> Value:
        then, otherwise = self._label(node.live_then), self._label(node.live_otherwise)
        done = self._label(node.live)
        self._branch(node.test, then, otherwise)
        for label, arm in ((then, node.then), (otherwise, node.otherwise)):
            if label.edges:
                with contextlib.suppress(Dead):
                    self.land(label)
                    self.arrive(done, self._evaluate(arm))
        return self.land(done)

    def _block(self, node: tree.Block) -> Value:
        done = self._at.labels[node] = self._label(node.live)
        self.attempt(done, lambda: self._evaluate(node.body))
        return self.land(done)

    def _exit(self, node: tree.Exit) -> NoReturn:
        self.leave(self._at.labels[node.block], self._evaluate(node.value))

    def _yield(self, node: tree.Yield) -> Value:
        self.give(self._evaluate(node.value))
        return k.NONE

    def _before_loop(self, node: tree.Repetition) -> None:
        self._keep_only(node.live)
        self._at.node = node
        for variable, value in list(self.variables.items()):
            if variable[0] is self._at.scope and variable[1] in node.read:
                paused = self.paused(value)
                self.variables[variable] = paused

    def _for(self, node: tree.For) -> Value:
        source = self._evaluate(node.iterable)
        self._before_loop(node)
        consumer = _Consumer(node, self._at, self.handlers)

        def over(iterator: Value) -> Value:
            self._at.node = node
            if iterator.kind is k.UNKNOWN:
                iterator = self.apply(iterators.repeated, known(2), iterator)
            elif not k.is_pending(iterator.kind):
                iterator = self.apply(iterators.drawn_from, iterator)
            code = iterator.kind.cls.code  # type: ignore[attr-defined]
            if code.origin is not Origin.LIBRARY and self._is_within(code):
                return over(self.paused(iterator))
            self._take_in(code, sequences.fields_of(self, iterator), consumer)
            return k.NONE

        with self._going_on(node):
            return self.split(self.apply(iter, source), over)
        return over(k.ANYTHING)

    def _is_within(self, code: Code) -> bool:
        activation: _Activation | None = self._at
        while activation is not None and activation.code is not code:
            activation = activation.caller
        return activation is not None

    def _changing(self, node: tree.Repetition) -> list[Variable]:
        """The variables that one round may leave for the next, those of consumers included."""
        at = self._at
        found = [(at.scope, name) for name in sorted(node.assigned & node.live)]
        while node.yields and at.consumer is not None:
            node, at = at.consumer.loop, at.consumer.activation
            found += [(at.scope, name) for name in sorted(node.assigned & node.live)]
        return found

    def _loop(self, node: tree.Loop) -> NoReturn:
        self._before_loop(node)
        changing = self._changing(node)
        cells = [self.version.cells.setdefault((self._at.scope, node, it), k.Cell()) for it in changing]

        def carried() -> list[Value]:
            values = [self.narrow(self.variables.get(it, NO_VALUE)) for it in changing]
            return list(map(self.holding, cells, values))

        for variable, cell in zip(changing, cells, strict=True):
            if cell.kind is k.NEVER:
                first = self.paused(self.narrow(self.variables.get(variable, NO_VALUE)))
                self.variables[variable] = first
                cell.kind, cell.growths = _first_guess(first.kind), SETTLED + 3
        entering = carried()
        at_top = [self.fresh(it.kind) for it in entering]
        header = self.new_block(*(part for it in at_top for part in it.parts))  # type: ignore[misc]
        self.jump(header, *(part for it in entering for part in it.parts))
        self.block, first_block = header, len(self.function.blocks) - 1
        self.variables.update(zip(changing, at_top, strict=True))
        shared = [it.kind for it in self.variables.values()]
        self._evaluate(node.body)
        again = carried()
        if all(new.kind is old.kind for new, old in zip(again, at_top, strict=True)):
            self.jump(header, *(part for it in again for part in it.parts))
            self.function.loops.append(ir.Loop(header, self.function.blocks[first_block:], shared))
        raise Dead

    def _raise(self, node: tree.Raise) -> NoReturn:
        if not self.caught():
            self.fail(node.text)
        exception = self._evaluate(node.exception)
        cls = self._at.handling if exception.kind is k.NONE.kind else getattr(exception.kind, "value", None)
        plain = isinstance(cls, type) and issubclass(cls, BaseException) and not self.look(_has_code, cls)
        if not (plain and cls and issubclass(cls, tuple(self.caught()))):
            self.fail(node.text)
        self._evaluate(node.arguments)
        self.throw(cls, node.text)

    def _try(self, node: tree.Try) -> Value:
        wanted = [intrinsics.classes_in(self, self._evaluate(it)) for it in node.classes]
        cleans_up = wanted == [(type(None),)]
        caught = () if cleans_up else tuple(cls for classes in wanted for cls in classes)
        handler = Handler(caught, cleans_up, self._label(node.live_handlers))
        done, outer, handling = self._label(node.live), self.handlers, self._at.handling
        try:
            self.handlers += (handler,)
            self.attempt(done, lambda: self._evaluate(node.body))
            self.handlers = outer
            for cls, label in handler.labels.items():
                number = next(at for at, it in enumerate(wanted) if cleans_up or issubclass(cls, it))
                self._at.handling = cls
                with contextlib.suppress(Dead):
                    self.land(label)
                    self.arrive(done, self._evaluate(node.handlers[number]))
        finally:
            self.handlers, self._at.handling = outer, handling
        return self.land(done)


def _has_code(cls: type) -> bool:
    """Whether making the exception may do more than store its arguments."""
    return any(hasattr(getattr(cls, it), "__code__") for it in ("__init__", "__new__"))


def _first_guess(kind: Kind) -> Kind:
    """A variable that changes in a loop most often counts up, or flips."""
    if isinstance(kind, Int):
        return Int(kind.low, max(kind.high, k.MAX_WORD))
    if isinstance(kind, Const) and type(kind.value) in (bool, float):
        return k.BOOL if type(kind.value) is bool else k.FLOAT
    return kind


def _rounded(kind: Kind) -> Kind:
    """The searches gain little from ranges, and would have many more versions."""
    return k.INT if isinstance(kind, Int) and kind.in_word else kind
