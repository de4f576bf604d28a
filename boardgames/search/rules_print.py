"""A fingerprint of all that a proof rests on, to tell whether one made elsewhere holds here.

It follows every name that the rules use, through the source of the author's functions and the
values of their constants. Comments, layout, file names and the framework's version do not count,
nor does code that only shows or parses a game.
"""

import ast
import enum
import functools
import hashlib
import inspect
import textwrap
from collections import deque
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from boardgames.compiler.classes import is_foreign, module_of
from boardgames.core.frames import is_framework
from boardgames.core.game import AnyGame

_RULES = (
    "player",
    "moves",
    "play",
    "outcome",
    "score_bounds",
    "candidates",
    "canonical_key",
    "key",
)
_OPERATORS = ("eq", "lt", "bool", "len", "iter", "contains", "getitem", "getattr", "call")
_CONSTRUCTORS = ("new", "init", "post_init")
_WRAPPED = ("__wrapped__", "__func__", "fget", "func", "args", "keywords")
"""Where decorators, methods, properties and partial functions keep what they call."""


def rules_print(game: AnyGame) -> str:
    """Call it before any search, which might fill a table that the rules keep."""
    reading, start = _Reading(), game.start()
    reading.describe((type(start), start))
    while reading.go_on():
        pass
    return hashlib.sha256("\n".join(sorted(reading.findings)).encode()).hexdigest()[:32]


class _Reading:
    """Functions and objects are described by name and read later, so that no order matters."""

    def __init__(self) -> None:
        self.findings: set[str] = set()
        self._names = {*_RULES, *(f"__{it}__" for it in _OPERATORS)}
        self._met: dict[int, Any] = {}
        self._asked: set[tuple[int, str]] = set()

    def go_on(self) -> bool:
        """Any name may be an attribute of any object met. False once there is none left to try."""
        pairs = {(at, name) for at in self._met for name in self._names} - self._asked
        self._asked |= pairs
        for at, name in pairs:
            self._look_up(self._met[at], name)
        return bool(pairs)

    def describe(self, value: Any) -> str:
        is_definition = isinstance(value, type | FunctionType) or inspect.ismodule(value)
        if _is_authors(value if is_definition else type(value)) and id(value) not in self._met:
            self._met[id(value)] = value
            if isinstance(value, FunctionType):
                self._read_function(value)
            for name in _CONSTRUCTORS if isinstance(value, type) else ():
                self._look_up(value, f"__{name}__")
        return f"{_label(value)}({', '.join(self._contents(value))})"

    def _contents(self, value: Any) -> Iterable[str]:
        match value:
            case enum.Enum():
                return map(self.describe, (value.name, value.value))
            case int():
                return [hex(value)]
            case str() | bytes() | float() | range():
                return [repr(value)]
            case dict():
                return sorted(map(self.describe, value.items()))
            case set() | frozenset():
                return sorted(map(self.describe, value))
            case tuple() | list() | deque() | bytearray():
                return map(self.describe, value)
            case _ if is_foreign(type(value)) and not isinstance(value, type | ModuleType):
                inner = (getattr(value, it) for it in _WRAPPED if hasattr(value, it))
                return map(self.describe, [value.tolist()] if hasattr(value, "tolist") else inner)
        return ()

    def _look_up(self, holder: Any, name: str) -> None:
        kind = holder if isinstance(holder, type) else type(holder)
        # Every class's version, since one may call another through `super()`.
        values = [vars(it)[name] for it in kind.__mro__ if name in vars(it) and _is_authors(it)]
        if name.startswith("__"):
            values = [it for it in values if isinstance(it, FunctionType) and _source(it)]
        elif any(isinstance(it, functools.cached_property) for it in values) and holder is not kind:
            values = [getattr(holder, name)]  # how a table was built does not matter
        elif holder is not kind and not any(isinstance(it, property) for it in values):
            values += [getattr(holder, name)] if hasattr(holder, name) else []
        self.findings |= {f"{_label(holder)}.{name} = {self.describe(it)}" for it in values}

    def _read_function(self, function: FunctionType) -> None:
        names = set(_names_in(function.__code__))
        self._names |= names
        used = {it: function.__globals__[it] for it in names & function.__globals__.keys()}
        enclosed = inspect.getclosurevars(function).nonlocals
        given = self.describe(
            (used, dict(enclosed), function.__defaults__, function.__kwdefaults__)
        )
        self.findings.add(f"{_source(function)} with {given}")


def _is_authors(thing: Any) -> bool:
    return not (is_foreign(thing) or is_framework(module_of(thing)))


def _label(value: Any) -> str:
    return str(getattr(value, "__qualname__", type(value).__qualname__))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str) and constant.isidentifier():  # for `getattr`
            yield constant


def _source(function: FunctionType) -> str:
    try:
        text = textwrap.dedent(inspect.getsource(function.__code__))
    except OSError:  # written by `dataclasses` or `namedtuple`
        return ""
    try:
        tree = ast.parse(text)
    except SyntaxError:  # a lambda's lines need not be whole statements
        return text
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)
