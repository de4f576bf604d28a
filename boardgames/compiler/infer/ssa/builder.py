"""The builder's third layer: calls and exceptions. `semantics` and `primitive_ops` use this one.

An exception that an enclosing `except` may catch is a jump. Any other deoptimises.
"""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn

from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.program import Program, Specialisation
from boardgames.compiler.infer.ssa.control_flow import ControlFlowBuilder, Label
from boardgames.compiler.infer.types import Const, Type, Value, known
from boardgames.compiler.ir import POINTER, Operand
from boardgames.compiler.lower.tree import Code
from boardgames.compiler.reflection import classes


class Spread(Value):
    """A last argument `*items`, where the length of the tuple is known only at run time."""


def ends_in_spread(arguments: list[Value]) -> bool:
    return bool(arguments) and type(arguments[-1]) is Spread


@dataclass(eq=False)
class Handler:
    """An enclosing `try`, with a label like `template` for each exception class thrown to it.

    Without a template it is the boundary of a generator, which StopIteration cannot cross.
    """

    classes: tuple[type, ...] = ()
    is_finally: bool = False
    template: Label | None = None
    labels: dict[type[BaseException], Label] = field(default_factory=dict)


class Builder(ControlFlowBuilder, ABC):
    def __init__(self, program: Program, spec: Specialisation) -> None:
        super().__init__(program, spec)
        self.handlers: tuple[Handler, ...] = ()
        self.new_objects: set[Operand] = set()
        """The pointers to what this function has allocated, which its caller cannot have seen."""
        self._caught = spec.caught

    @abstractmethod
    def call(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Translates a call of any Python callable."""

    @abstractmethod
    def call_code(self, code: Code, inputs: list[Value]) -> Value:
        """Inlines a lowered function, or calls a specialisation of it."""

    @abstractmethod
    def if_pure(
        self,
        code: Code,
        inputs: list[Value],
        then: Callable[[], Value],
        otherwise: Callable[[], Value],
    ) -> Value:
        """Branches on whether this call would have no side effects; see `infer.purity`."""

    @abstractmethod
    def result_type(self, code: Code, inputs: list[Value]) -> Type:
        """The type that this call would give. It makes no call."""

    @abstractmethod
    def yield_value(self, value: Value) -> None:
        """Translates `yield value`."""

    @abstractmethod
    def with_frame(self, value: Value) -> Value:
        """Gives a frame to any unstarted generator in `value`, so that it can be shared."""

    @abstractmethod
    def site(self, variant: object = None) -> ty.AllocationSite:
        """The allocation site of the node being translated. Each `variant` has its own."""

    @property
    @abstractmethod
    def in_library(self) -> bool: ...

    @property
    @abstractmethod
    def consumer(self) -> object:
        """The function whose loop finally takes the items of the generator being inlined."""

    @abstractmethod
    def may_see_order(self) -> bool:
        """Whether the order of the generator being inlined can show; see `infer.set_order`."""

    def defines(self, cls: type, *names: str) -> bool:
        return self.query(classes.defines, cls, *names) is True

    def apply(self, function: Callable[..., Any], *arguments: Value) -> Value:
        return self.call(known(function), list(arguments), {})

    def pack(self, cls: Any, items: list[Value]) -> Value:
        return ty.record(cls, [self.with_frame(item) for item in items])

    def coerce_to_cell(self, cell: ty.Cell, value: Value) -> Value:
        """Grows the cell to include the value's type, and converts the value to the result."""
        value = self.with_frame(self.narrow_items(value))
        self.lattice.join_into(cell, value.type)
        return self.convert(value, self.lattice.read(cell))

    def write_barrier(self, holder: Value, stored: Type) -> None:
        """Marks a store that may make an old object point to a newer one, for `optimise.arena`."""
        if stored.has_pointer:
            self.effect("barrier", POINTER, *holder.parts, detail=holder.site)

    def abort_cause(self) -> int | None:
        """The exit cause for `Kernel.abort`, or None in a search, which has a stop flag."""
        if self.user_line is None:
            return None
        self.program.aborts.add(cause := self.cause("aborted"))
        return cause

    def caught(self) -> frozenset[type]:
        return self._caught.union(*(handler.classes for handler in self.handlers))

    def catches(self, cls: type[BaseException]) -> bool:
        return issubclass(cls, tuple(self.caught()))

    @contextlib.contextmanager
    def catching_nothing(self) -> Iterator[None]:
        before = self.handlers, self._caught
        self.handlers, self._caught = (), frozenset()
        try:
            yield
        finally:
            self.handlers, self._caught = before

    def throw(self, cls: type[BaseException], message: str) -> NoReturn:
        if self.catches(cls):
            for handler in reversed(self.handlers):
                if (template := handler.template) is None:
                    if issubclass(cls, StopIteration):
                        break
                elif handler.is_finally or issubclass(cls, handler.classes):
                    label = Label(template.scopes, template.scope, template.live)
                    self.goto(handler.labels.setdefault(cls, label), Value(ty.Raised(cls)))
        self.deopt(message)

    def deopt_if(self, test: Value, message: str) -> None:
        self.if_else(test, lambda: self.deopt(message))

    def require(self, test: Value, cls: type[BaseException], message: str) -> None:
        """Raises `cls` in the compiled program unless the bool `test` is true."""
        message = f"{cls.__name__}: {message}"
        if isinstance(test.type, Const) or self.catches(cls):
            self.if_else(test, otherwise=lambda: self.throw(cls, message))
        else:
            condition = test.parts[0]
            self.check(condition, message)
            for subject, fact, _ in self.implications.get(condition, ()):
                if fact is not None and not isinstance(subject, int):
                    self.facts[subject] = fact
