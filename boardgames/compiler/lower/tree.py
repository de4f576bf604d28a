"""The tree IR. Every node has a value, and its children run in the order of its fields.

Operators are calls to `operator`. Variables that closures share are explicit cells, loops end
only by `Exit`, and comprehensions, `match`, `finally` and unpacking are gone.
"""

import dataclasses
import enum
import functools
import types
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

Names = frozenset[str]


@dataclass(eq=False)
class Node:
    """The keyword-only fields are filled in by later steps."""

    line: int = field(default=0, kw_only=True)
    branches: ClassVar[tuple[str, ...]] = ()

    def children(self) -> Iterator["Node"]:
        for name in self.branches:
            value = getattr(self, name)
            yield from value if isinstance(value, list) else [value]


@dataclass(eq=False)
class Constant(Node):
    value: Any
    translated: Any = field(default=None, kw_only=True)


@dataclass(eq=False)
class Local(Node):
    name: str
    last: bool = field(default=False, kw_only=True)
    """Nothing reads this value of the variable again."""


@dataclass(eq=False)
class Global(Node):
    name: str
    translated: Any = field(default=None, kw_only=True)


@dataclass(eq=False)
class Assign(Node):
    name: str
    value: Node
    branches = ("value",)


@dataclass(eq=False)
class Attribute(Node):
    owner: Node
    name: str
    branches = ("owner",)


@dataclass(eq=False)
class Call(Node):
    function: Node
    arguments: list[Node]
    labels: tuple[str, ...] = ()
    """Empty, or for each argument its keyword, `*`, `**` or the empty string."""
    branches = ("function", "arguments")


@dataclass(eq=False)
class Closure(Node):
    code: "Code"
    held: list[Node]
    """The defaults, then the captured variables."""
    branches = ("held",)


@dataclass(eq=False)
class Steps(Node):
    """Has the value of its last step."""

    steps: list[Node]
    branches = ("steps",)


@dataclass(eq=False)
class If(Node):
    test: Node
    then: Node
    otherwise: Node
    live_then: Names = field(default=frozenset(), kw_only=True)
    live_otherwise: Names = field(default=frozenset(), kw_only=True)
    live: Names = field(default=frozenset(), kw_only=True)
    """The variables that may be read after this node."""
    branches = ("test", "then", "otherwise")


@dataclass(eq=False)
class Block(Node):
    body: Node
    live: Names = field(default=frozenset(), kw_only=True)
    branches = ("body",)


@dataclass(eq=False)
class Exit(Node):
    block: Block
    value: Node
    branches = ("value",)


@dataclass(eq=False)
class Repetition(Node):
    live: Names = field(default=frozenset(), kw_only=True)
    """The variables that may be read from the start of a round on."""
    assigned: Names = field(default=frozenset(), kw_only=True)
    read: Names = field(default=frozenset(), kw_only=True)
    yields: bool = field(default=False, kw_only=True)


@dataclass(eq=False)
class Loop(Repetition):
    body: Node
    branches = ("body",)


@dataclass(eq=False)
class For(Repetition):
    name: str
    iterable: Node
    body: Node
    branches = ("iterable", "body")


@dataclass(eq=False)
class Yield(Node):
    value: Node
    branches = ("value",)


@dataclass(eq=False)
class Raise(Node):
    """`exception` gives a class, or None for the exception that is being handled."""

    exception: Node
    arguments: Node
    text: str
    branches = ("exception", "arguments")


@dataclass(eq=False)
class Try(Node):
    """Each handler has its classes. None stands for whatever is caught further out."""

    classes: list[Node]
    body: Node
    handlers: list[Node]
    live_handlers: Names = field(default=frozenset(), kw_only=True)
    live: Names = field(default=frozenset(), kw_only=True)
    branches = ("classes", "body", "handlers")


@dataclass(eq=False)
class Refused(Node):
    """Syntax outside the subset, which is an obstacle only if it can be reached."""

    advice: str


class Origin(enum.Enum):
    AUTHOR = enum.auto()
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
    """The outermost function, whose globals it sees."""
    origin: Origin
    line: int
    parameters: Parameters
    captured: tuple[str, ...]
    generator: bool
    body: Node

    @functools.cached_property
    def variables(self) -> tuple[str, ...]:
        assigned = (it.name for it in walk(self.body) if isinstance(it, Assign | For))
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
    for it in dataclasses.fields(node):
        if not it.kw_only and it.name not in ("block", *node.branches):
            value = getattr(node, it.name)
            if it.name != "labels" or value:
                words.append(getattr(value, "__name__", None) or repr(value))
    if isinstance(node, Block):
        blocks = [*blocks, node]
    if isinstance(node, Block | Exit):
        words.append(f"#{blocks.index(node.block if isinstance(node, Exit) else node)}")
    yield indent + " ".join(words)
    for child in node.children():
        yield from _lines(child, blocks, indent + "  ")
