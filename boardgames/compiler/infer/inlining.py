"""Translates calls, either by inlining the callee or by calling a specialisation of it.

Library code is inlined here; user code is left for LLVM to inline. A generator is inlined into
the loop that consumes it, with the loop's body in place of each `yield`.
"""

import contextlib
import functools
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from boardgames.compiler import ir
from boardgames.compiler.errors import Obstacle
from boardgames.compiler.infer import set_order
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import FULL_WIDENING
from boardgames.compiler.infer.program import Program, Routine, SourceLine, Specialisation
from boardgames.compiler.infer.semantics import calls, sequences
from boardgames.compiler.infer.ssa.builder import Builder, Handler
from boardgames.compiler.infer.ssa.control_flow import Label
from boardgames.compiler.infer.ssa.instructions import PathEnded
from boardgames.compiler.infer.types import Int, Record, Type, Value
from boardgames.compiler.library.any_order import collected, in_any_order
from boardgames.compiler.library.stdlib.copying import copy_in_order
from boardgames.compiler.lower import tree
from boardgames.compiler.lower.tree import Code, Node, Origin
from boardgames.compiler.primitives import OUTLINED
from boardgames.inspection.successor import plays_in_place

_MAX_SCOPES = 200
_SEARCH_PACKAGES = ("boardgames.search", "boardgames.solver", "boardgames.runtime")


@dataclass(eq=False)
class Activation:
    """The function being translated, or one inlined call within it."""

    code: Code
    scope: object
    caller: "Activation | None"
    consumer: "ConsumingLoop | None" = None
    inputs: list[Value] = field(default_factory=list)
    node: Node | None = None
    labels: dict[Node, Label] = field(default_factory=dict)
    handling: type[BaseException] | None = None

    def __post_init__(self) -> None:
        self.in_library = self.code.origin is Origin.LIBRARY


@dataclass(eq=False)
class ConsumingLoop:
    """The loop whose body takes the place of an inlined generator's `yield`."""

    loop: tree.For
    activation: Activation
    handlers: tuple[Handler, ...]


class Inliner(Builder):
    def __init__(self, program: Program, spec: Specialisation) -> None:
        super().__init__(program, spec)
        self._current = Activation(spec.code, spec, None)
        self.scopes = (spec,)

    def translate(self) -> None:
        """Writes the IR of the whole specialisation, from the types as they now stand."""
        spec, code = self.spec, self.spec.code
        failure, spec.failure = spec.failure, None
        spec.callees, spec.obstacles, spec.ordered_sets, spec.caches = {}, [], [], []
        spec.changed_sites, spec.purity_forks, spec.copy_fork = set(), [], None
        inputs = self.fresh(self.lattice.read(spec.inputs))
        self.block.parameters = ty.registers([inputs])
        self.function.live_in = inputs.type.items
        self._set_line(code.line)
        self.function.entry_causes = self.cause("calls nest too deeply"), self.abort_cause()
        for i, name in enumerate(code.inputs):
            self.variables[spec, name] = inputs.item(i)
        done = self.label()
        # An exception that a caller catches leaves this function as a return value.
        escapes = Handler(is_finally=True, template=done)
        self.handlers = (escapes,)
        try:
            self.add_path(done, self._evaluate_body)
            done.edges += (edge for label in escapes.labels.values() for edge in label.edges)
            done.scopes = ()
            with contextlib.suppress(PathEnded):
                self._return(self.merge(done))
        except Obstacle as obstacle:
            if code.origin is Origin.LIBRARY:
                spec.failure = obstacle
            else:
                self._record(obstacle)
                self.lattice.join_into(spec.result, ty.UNKNOWN)
        if (failure is None) != (spec.failure is None):
            self.lattice.invalidate(spec.result)
        self.function.results = tuple(slot.type for slot in self.lattice.read(spec.result).slots)

    def _evaluate_body(self) -> Value:
        spec, code = self.spec, self.spec.code
        is_search = code.origin is Origin.FRAMEWORK and code.inputs[:1] == ("state",)
        if is_search and self.program.is_recursive(spec.routine, None):
            state = self.variables[spec, "state"]
            if self.query(plays_in_place, state.cls):
                undecided, spec.copy_fork = self._undecided_flag(), self.block
                copy = functools.partial(self.apply, copy_in_order, state)
                self.variables[spec, "state"] = self.if_else(undecided, copy, lambda: state)
        return self._evaluate(code.body)

    def _undecided_flag(self) -> Value:
        """A bool for a branch that `keep_branch` removes, once inference is done."""
        return Value(ty.BOOL, (self.op("or", ir.FLAG, 0, 0),))

    def _as_result(self, value: Value) -> Value:
        result = self.spec.result
        self.lattice.join_into(result, value.type, exact=result.growths < FULL_WIDENING)
        return self.convert(value, self.lattice.read(result))

    def _return(self, value: Value) -> None:
        parts = () if self.function.resumable else self._as_result(self.narrow(value)).parts
        self.block.terminator = ir.Instruction("return", operands=parts)

    @property
    def in_library(self) -> bool:
        return self._current.in_library

    @property
    def consumer(self) -> object:
        activation = self._current
        while activation.consumer is not None:
            activation = activation.consumer.activation
        return activation.code.host

    def may_see_order(self) -> bool:
        expression = None if self.caught() else _expression_in_any_order(self._current)
        if expression is None:
            return True
        if self.spec.code.host is collected:
            return False
        collector, _ = self._specialise(self.program.code(collected), [expression], frozenset())
        return set_order.order_shows(self.lattice, collector)

    def site(self, variant: object = None) -> ty.AllocationSite:
        return self.spec.sites[self._current.scope, self._current.node, variant]

    def call(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        return calls.call(self, callee, arguments, keywords)

    def call_code(self, code: Code, inputs: list[Value]) -> Value:
        if code.origin is Origin.LIBRARY and (code.host not in OUTLINED or code.captured):
            return self._inline(code, inputs)
        return self._call_specialisation(*self._specialise(code, inputs, self.caught()))

    def if_pure(
        self,
        code: Code,
        inputs: list[Value],
        then: Callable[[], Value],
        otherwise: Callable[[], Value],
    ) -> Value:
        spec, _ = self._specialise(code, inputs, self.caught())
        self.spec.purity_forks.append((self.block, spec))
        return self.if_else(self._undecided_flag(), then, otherwise)

    def result_type(self, code: Code, inputs: list[Value]) -> Type:
        spec, _ = self._specialise(code, inputs, self.caught())
        return self.lattice.read(spec.result)

    def _call_specialisation(self, spec: Specialisation, operands: tuple[ir.Operand, ...]) -> Value:
        result = self.fresh(self.lattice.read(spec.result))
        self.emit(ir.Instruction("call", "", operands, ty.registers([result]), spec.function))
        if result.type is ty.NEVER:
            self.deopt("unreachable")
        for typ in ty.members(result.type):
            if isinstance(typ, ty.Raised):
                rethrow = functools.partial(self.throw, typ.cls, typ.cls.__name__)
                self.if_else(self.is_type(self.narrow(result), typ), rethrow)
        return self.narrow(result)

    def _specialise(
        self, code: Code, inputs: list[Value], caught: frozenset[type]
    ) -> tuple[Specialisation, tuple[ir.Operand, ...]]:
        """The callee's specialisation for these inputs, and the operands to call it with."""
        given = inputs = list(map(self.narrow_items, inputs))
        routine = Routine.of(code, (value.type for value in inputs))
        if recursive := self.program.is_recursive(routine, self.spec):
            inputs = list(map(self.with_frame, inputs))
        elif code.origin is Origin.FRAMEWORK and code.host.__module__.startswith(_SEARCH_PACKAGES):
            inputs = [self.convert(value, _whole_word(value.type)) for value in inputs]
        arguments = ty.record(code, inputs)
        assert isinstance(arguments.type, Record)
        spec = self.program.specialise(code, arguments.type, caught, self.spec, self.user_line)
        if code.origin is Origin.LIBRARY and code.host.__annotations__.get("return", 0) is None:
            # The result is known, so translation can wait until the types have settled.
            self.lattice.join_into(spec.result, ty.NONE.type)
        elif not self.program.awaits_outer_call(routine):
            self.program.retranslate(spec)
        if not recursive and self.program.is_recursive(routine, self.spec):
            return self._specialise(code, given, caught)  # translating it has shown that
        self.spec.callees[spec] = None
        self.lattice.read(spec.result)
        operands = self.convert(arguments, self.lattice.read(spec.inputs)).parts
        if spec.failure is not None:
            raise Obstacle(str(spec.failure))
        return spec, operands

    def with_frame(self, value: Value) -> Value:
        if not any(map(ty.is_unstarted, ty.members(value.type))):
            return value

        def allocate_frame(member: Value) -> Value:
            if not ty.is_unstarted(member.type):
                return member
            inputs = sequences.fields_of(self, member)
            spec, operands = self._specialise(member.type.cls.code, inputs, frozenset())
            frame = self.op("frame", ir.POINTER, *operands, detail=spec.function)
            return Value(ty.Frame(spec), (frame,))

        return self.dispatch(value, allocate_frame)

    def yield_value(self, value: Value) -> None:
        generator = self._current
        if (consumer := generator.consumer) is None:
            parts = self._as_result(self.narrow(value)).parts
            resumed = self.new_block()
            self.block.terminator = ir.Instruction("suspend", operands=parts, targets=(resumed,))
            self.block = resumed
            return
        before = self.handlers, self.user_line
        self._current, self.handlers = consumer.activation, consumer.handlers
        try:
            self.variables[self._current.scope, consumer.loop.name] = value
            self._evaluate(consumer.loop.body)
            self._drop_dead_variables(consumer.loop.live)
        finally:
            self._current, (self.handlers, self.user_line) = generator, before

    def _inline(
        self, code: Code, inputs: list[Value], consumer: ConsumingLoop | None = None
    ) -> Value:
        caller, before = self._current, (self.scopes, self.handlers, self.user_line)
        if len(self.scopes) > _MAX_SCOPES:
            raise Obstacle("this value holds itself, or nests too deeply to be compiled")
        scope = self.spec.scopes[caller.scope, caller.node, code]
        self._current = Activation(code, scope, caller, consumer, inputs)
        self.scopes += (scope,)
        if consumer:
            self.handlers += (Handler(),)
        self._forget(scope, code)
        for name, value in zip(code.inputs, inputs, strict=True):
            self.variables[scope, name] = value
        try:
            value = self._evaluate(code.body)
            self._forget(scope, code)
            return value
        finally:
            self._current, (self.scopes, self.handlers, self.user_line) = caller, before

    def _forget(self, scope: object, code: Code) -> None:
        for name in code.variables:
            self.variables.pop((scope, name), None)

    def _label(self, live: frozenset[str]) -> Label:
        return Label(self.scopes, self._current.scope, live)

    def _drop_dead_variables(self, live: frozenset[str]) -> None:
        self.variables = self._label(live).live_among(self.variables)

    def _set_line(self, line: int) -> None:
        if line and self._current.code.origin is Origin.USER:
            self.user_line = SourceLine(self._current.code, line)

    def _record(self, obstacle: Obstacle) -> None:
        place = obstacle.place or (self.user_line.place if self.user_line else None)
        self.spec.obstacles.append(Obstacle(str(obstacle), place))

    @abstractmethod
    def _evaluate(self, node: Node) -> Value: ...


def _expression_in_any_order(loop: Activation) -> Value | None:
    """The generator expression by which a loop's items go straight to `in_any_order`, if any."""
    expression = None
    while loop.consumer is not None:
        loop = loop.consumer.activation
        if loop.code.host is in_any_order and expression is not None:
            return ty.record(ty.Unstarted(expression.code), expression.inputs)
        if not loop.code.is_generator_expression:
            break
        expression = loop
    return None


def _whole_word(typ: Type) -> Type:
    """Drops an int's interval, which would multiply the searches' specialisations for no gain."""
    return ty.INT if isinstance(typ, Int) and typ.in_word else typ
