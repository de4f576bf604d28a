"""The tree IR. Every node has a value, and its children are evaluated in the order of its fields.

Operators are calls of `operator`'s functions, variables that closures share are explicit cells, and
a loop is left only by `Exit`. Comprehensions, `match`, `finally` and unpacking have been desugared.
"""

import dataclasses
import enum
import functools
import inspect
import types
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, dataclass_transform

from boardgames.compiler.reflection.classes import UNBOUND

Names = frozenset[str]


@dataclass_transform(eq_default=False, field_specifiers=(field,))
@dataclass(eq=False)
class Node:
    """Each subclass is a dataclass. Its keyword-only fields are filled in by later analyses."""

    line: int = field(default=0, kw_only=True)
    live: Names = field(default=frozenset(), kw_only=True)
    """The variables that are live where this node's paths merge: after it, or at a loop's top."""
    child_fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        hints = inspect.get_annotations(dataclass(eq=False)(cls))
        cls.child_fields = tuple(name for name in hints if hints[name] in (Node, list[Node]))

    def children(self) -> Iterator["Node"]:
        for name in self.child_fields:
            value = getattr(self, name)
            yield from value if isinstance(value, list) else [value]


class Constant(Node):
    value: Any
    cached_value: Any = field(default=None, kw_only=True)


none = functools.partial(Constant, None)
unbound = functools.partial(Constant, UNBOUND)


class Local(Node):
    name: str
    last_use: bool = field(default=False, kw_only=True)
    """Whether the variable is dead after this read."""


class Global(Node):
    name: str
    cached_value: Any = field(default=None, kw_only=True)


class Assign(Node):
    name: str
    value: Node


class Attribute(Node):
    owner: Node
    name: str


class Call(Node):
    function: Node
    arguments: list[Node]
    labels: tuple[str, ...] = ()
    """Empty, or for each argument its keyword, `*`, `**` or the empty string."""


class Closure(Node):
    code: "Code"
    environment: list[Node]
    """The defaults, then the captured variables."""


class Sequence(Node):
    """Evaluates its steps in order, and has the value of the last."""

    steps: list[Node]


class If(Node):
    test: Node
    then: Node
    otherwise: Node
    live_then: Names = field(default=frozenset(), kw_only=True)
    live_otherwise: Names = field(default=frozenset(), kw_only=True)


class Block(Node):
    """A labelled region, which `Exit` leaves with a value: `return`, `break` and `continue`."""

    body: Node


class Exit(Node):
    block: Block
    value: Node


class AnyLoop(Node):
    assigned: Names = field(default=frozenset(), kw_only=True)
    read: Names = field(default=frozenset(), kw_only=True)
    yields: bool = field(default=False, kw_only=True)


class Loop(AnyLoop):
    body: Node


class For(AnyLoop):
    name: str
    iterable: Node
    body: Node


class Yield(Node):
    value: Node


class Raise(Node):
    """`exception` evaluates to a class, or to None to re-raise the one being handled."""

    exception: Node
    arguments: Node
    text: str


class Try(Node):
    """`classes` has an entry for each handler. A constant None marks a `finally`."""

    classes: list[Node]
    body: Node
    handlers: list[Node]
    live_handlers: Names = field(default=frozenset(), kw_only=True)


class Unsupported(Node):
    """Syntax outside the subset. It is an obstacle only if it is reachable."""

    advice: str


class Origin(enum.Enum):
    """Whose code a function is: the game author's, the searches', or the compiler's library."""

    USER = enum.auto()
    FRAMEWORK = enum.auto()
    LIBRARY = enum.auto()


@dataclass(frozen=True)
class Parameters:
    positional: tuple[str, ...] = ()
    positional_only: int = 0
    rest: str | None = None
    keyword_only: tuple[str, ...] = ()
    keywords: str | None = None
    defaulted: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.positional, *self.keyword_only, *filter(None, (self.rest, self.keywords)))


@dataclass(eq=False)
class Code:
    """A function, lambda or generator expression."""

    name: str
    host: types.FunctionType
    """The outermost enclosing function, which supplies the globals."""
    origin: Origin
    line: int
    parameters: Parameters
    captured: tuple[str, ...]
    generator: bool
    body: Node
    is_generator_expression: bool = False
    one_for_each: bool = False
    """Whether it is a generator expression that yields once for each item of its source."""

    @functools.cached_property
    def variables(self) -> tuple[str, ...]:
        assigned = (node.name for node in walk(self.body) if isinstance(node, Assign | For))
        return tuple({*self.inputs, *assigned})

    @functools.cached_property
    def inputs(self) -> tuple[str, ...]:
        return (*self.parameters.names, *self.captured)

    def __repr__(self) -> str:
        return self.name

    def __str__(self) -> str:
        kind = "generator" if self.generator else "def"
        return "\n".join([f"{kind} {self.name}({', '.join(self.inputs)})", *_lines(self.body, [])])


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending.extend(node.children())


def _lines(node: Node, blocks: list[Node], indent: str = "  ") -> Iterator[str]:
    words = [type(node).__name__.lower()]
    for attribute in dataclasses.fields(node):
        if not attribute.kw_only and attribute.name not in ("block", *node.child_fields):
            value = getattr(node, attribute.name)
            if attribute.name != "labels" or value:
                words.append(getattr(value, "__name__", None) or repr(value))
    if isinstance(node, Block):
        blocks = [*blocks, node]
    if isinstance(node, Block | Exit):
        words.append(f"#{blocks.index(node.block if isinstance(node, Exit) else node)}")
    yield indent + " ".join(words)
    for child in node.children():
        yield from _lines(child, blocks, indent + "  ")
