"""Everything that a game's rules can reach: their functions, classes and constants.

The walk starts at the game and its first state. A function leads to the globals, modules and
closure that it uses. Which object an attribute is read from is not known before the code runs, so
every attribute name in any function reached is tried on every object reached. That can include too
much, and never too little. Code that only shows or evaluates a game is not reached.
"""

import builtins
import collections
import contextlib
import dataclasses
import dis
import enum
import functools
import inspect
import logging
import random
import types
from collections.abc import Iterable, Iterator
from typing import Any

from boardgames.compiler.classes import (
    CachedFunction,
    declared_fields,
    is_foreign,
    is_foreign_module,
    is_generated,
    module_of,
)
from boardgames.compiler.fingerprint import (
    Fingerprint,
    definition_parts,
    is_extension,
    package_of,
)
from boardgames.compiler.source import nested_code
from boardgames.core.frames import is_framework
from boardgames.core.game import AnyGame, Game
from boardgames.core.structure import Kind, cached_names, instance_fields, native_base, structure_of

RULES = (
    *("player", "moves", "play", "outcome", "weight", "repetitions"),
    *("score_bounds", "candidates", "key", "canonical_key"),
)
NOTATION = ("format_move", "parse_move", "split_moves")

_NOT_RULES = {*vars(Game), "priority", "is_forced", "extra_features", "equivalents"}
_CALLED_BY_PYTHON = ("keys", "_missing_")
_CONSTRUCTORS = ("__new__", "__init__", "__post_init__")
_TO_TEXT = ("__str__", "__repr__", "__format__")
_MAKE_TEXT = {"str", "repr", "format", "format_map", "ascii"}
_FIND_ANY_NAME = {"getattr", "hasattr", "vars", "dir", "attrgetter", "methodcaller"}
_FIND_ANY_NAME |= {"__dict__", "__getattribute__", "__getstate__"}
_SELF_CONTAINED = {
    *("abc", "array", "bisect", "builtins", "cmath", "collections", "contextlib", "copy"),
    *("copyreg", "dataclasses", "decimal", "enum", "fractions", "functools", "graphlib"),
    *("hashlib", "heapq", "itertools", "json", "logging", "math", "numbers", "numpy", "operator"),
    *("queue", "random", "re", "statistics", "string", "struct", "textwrap", "types", "typing"),
    *("unicodedata", "warnings", "weakref", "zlib", "collections_abc", "blake2", "sre"),
}
"""The libraries whose results depend on their arguments alone, but for `_READ_OUTSIDE`."""
_READ_OUTSIDE = {"open", "input", "eval", "exec", "globals", "__import__"}
_READ_OUTSIDE |= {"load", "loadtxt", "genfromtxt", "fromfile", "memmap"}
_FORMATTING = {code for name, code in dis.opmap.items() if name.startswith("FORMAT_")}
_MOST_NESTED_TABLES = 3
"""A table that is built on first use may hold objects with such tables, and so on for ever."""


class RuleGraph(Fingerprint):
    """The hash covers all but the code of `functions`, which the caller may read as it likes."""

    def __init__(self, game: AnyGame) -> None:
        super().__init__()
        self.functions: list[types.FunctionType] = []
        self.builders: list[object] = []
        """Functions of which only the result was read, such as `start`."""
        self.named: list[object] = []
        """The objects that a variable or an attribute holds directly."""
        self.cached_classes: set[type] = set()
        """The classes that a function under `functools.cache` names, and so may keep objects of."""
        self._names = {*RULES, *_CALLED_BY_PYTHON}
        self._unread: dict[int, set[str]] = {}
        """The attributes not yet followed, by the number of their holder."""
        self._sets: collections.deque[tuple[int, Any]] = collections.deque()
        self._table_depths: dict[int, int] = {}
        self._depth = 0
        self.add(game, (-1, "game"))
        rng_state = random.getstate()
        start = game.start()
        # A start that is shuffled differs from run to run, so its code stands for it.
        is_fixed = random.getstate() == rng_state
        self.add(start if is_fixed else (type(start), type(game).start), (-1, "start"))
        self.follow(())
        self.builders.append(type(game).start)
        # A game's options are checked and its tables built there, before any rule runs.
        self.follow_builders(
            vars(cls)[name]
            for cls in filter(_is_authors, type(game).__mro__)
            for name in _CONSTRUCTORS
            if _is_authors_code(vars(cls).get(name))
        )

    def follow(self, names: Iterable[str]) -> None:
        """Adds all that these attributes lead to."""
        self._names.update(names)
        while self._follow_attributes() or self._follow_set():
            pass

    def follow_builders(self, functions: Iterable[object]) -> None:
        """Whatever these read from outside is no doubt, since their results are in the hash."""
        doubts = list(self.doubts)
        for number, function in enumerate(functions):
            self.add(function, (-1, number))
        self.follow(())
        self.doubts = doubts

    def has_identity(self, value: Any) -> bool:
        """Whether equal tuples in the source are one object is up to Python's compiler."""
        return type(value) not in (tuple, frozenset, range)

    def add_scalar(self, value: Any) -> None:
        super().add_scalar(value)
        if type(value) is str and _is_template(value):
            self._names.update(_TO_TEXT)

    def parts(self, value: Any) -> Iterable[object]:
        if isinstance(value, types.FunctionType):
            return self._function_parts(value)
        if isinstance(value, types.CodeType):
            return list(_inner_functions(value))
        if isinstance(value, CachedFunction):
            return self._cached_function_parts(value)
        if isinstance(value, logging.Logger):
            return [logging.Logger]
        if _is_rng(value):  # its state differs from run to run
            self.doubts.append("a random number generator")
            return [type(value)]
        if isinstance(value, types.ModuleType):
            return self._module_parts(value)
        if isinstance(value, type) and _is_authors(value):
            return self._class_parts(value)
        if isinstance(value, enum.Enum):
            self._hold(name for name in vars(value) if not name.startswith("_") or name[-1] != "_")
            return [type(value), value.name, value.value]
        if type(value) in (set, frozenset):
            self._sets.append((len(self.objects) - 1, value))
            return [type(value)]
        if _is_plain_object(value):
            self._hold([*instance_fields(value), *cached_names(type(value))])
            return [type(value)]
        if structure_of(value).kind is Kind.DEFINITION:
            return self._library_parts(value)
        self._hold(cached_names(type(value)))
        return super().parts(value)

    def _hold(self, names: Iterable[str]) -> None:
        """Notes the attributes of the object that is being read, for when the rules name one."""
        if unread := set(names):
            self._unread[len(self.objects) - 1] = unread
            self._table_depths[len(self.objects) - 1] = self._depth

    def _follow_attributes(self) -> bool:
        if not self._names.isdisjoint(_MAKE_TEXT):
            self._names.update(_TO_TEXT)
        any_name = not self._names.isdisjoint(_FIND_ANY_NAME)
        followed = False
        for number, unread in list(self._unread.items()):
            holder, due = self.objects[number], unread & self._names
            if any_name and not (isinstance(holder, types.ModuleType) and is_foreign(holder)):
                due |= {it for it in unread - _NOT_RULES if not it.startswith("__")}
            unread -= due
            for name in sorted(due):
                self._depth, followed = self._table_depths[number], True
                self.write(number, name)
                self.named.append(value := self._attribute(holder, name))
                self.add(value, (number, name))
        return followed

    def _follow_set(self) -> bool:
        """Sets come last, when the members that have a name elsewhere can be sorted by it."""
        if not self._sets:
            return False
        number, members = self._sets.popleft()
        self.add(sorted(members, key=self.sort_key), (number, "members"))
        return True

    def _attribute(self, holder: Any, name: str) -> object:
        if isinstance(holder, type) and name == "__subclasses__":
            return holder.__subclasses__()
        if isinstance(holder, type | types.ModuleType):
            value = vars(holder)[name]
            if isinstance(value, functools.cached_property) and issubclass(holder, Game):  # type: ignore[arg-type]
                self.builders.append(value.func)  # the game itself gives the table
                return None
            return value
        member = inspect.getattr_static(type(holder), name, None)
        if not isinstance(member, functools.cached_property):
            return instance_fields(holder)[name]
        self._depth += 1
        if self._depth <= _MOST_NESTED_TABLES:
            with contextlib.suppress(Exception):  # if the rules get there, they raise it again
                return getattr(holder, name)
        return member

    def _function_parts(self, function: types.FunctionType) -> list[object]:
        _, (code, *given), attributes = structure_of(function)
        if not _is_authors_function(function):
            # A library's decorator keeps the author's function in its closure.
            wrapped = [*given, attributes] if function.__closure__ else []
            return [*self._library_parts(function, function.__globals__["__name__"]), *wrapped]
        self.functions.append(function)
        self._hold(attributes)
        used = _globals_of(function)
        for inner in nested_code(code):
            self._names.update(inner.co_names)
            self._names.update(_NOT_RULES.intersection(inner.co_consts))
            for name, module in _imports(inner, function):
                used[f"import {name}"] = module
            texts = (it for it in inner.co_consts if isinstance(it, str))
            if not _FORMATTING.isdisjoint(inner.co_code[::2]) or any(map(_is_template, texts)):
                self._names.update(_TO_TEXT)
        self.named += [*used.values(), *(it[0] for it in given[2:] if it)]
        return [code, *given, *(part for pair in sorted(used.items()) for part in pair)]

    def _cached_function_parts(self, cached: Any) -> list[object]:
        function = cached.__wrapped__
        if isinstance(function, types.FunctionType):
            if not inspect.signature(function).parameters:
                with contextlib.suppress(Exception):
                    table = cached()
                    self.builders.append(function)
                    return ["cached result", table]
            used = _globals_of(function).values()
            self.cached_classes.update(it for it in used if isinstance(it, type))
        return ["cached", function, cached.cache_parameters()]

    def _module_parts(self, module: types.ModuleType) -> list[object]:
        name = module.__name__
        if is_framework(name):
            return [name]
        if is_foreign_module(name) and package_of(name) in _SELF_CONTAINED:
            self._hold(_READ_OUTSIDE & vars(module).keys() if name != "json" else ())
            return [package_of(name)]
        self._hold(vars(module))
        if is_foreign_module(name) or is_extension(name):
            return definition_parts(module)
        return ["module", vars(module).get("__getattr__")]

    def _library_parts(self, definition: Any, module: str = "") -> list[object]:
        """For a function or class that counts by its name."""
        module = module or module_of(definition) or module_of(type(definition))
        package, name, *rest = definition_parts(definition)
        if is_framework(module) or is_extension(module):
            return [name, *rest]
        if package_of(module) not in _SELF_CONTAINED or name in _READ_OUTSIDE:
            self.doubts.append(f"{package}.{name}".removeprefix("builtins.").removeprefix("io."))
        self._names.add(str(name))  # `attrgetter`, say, under any alias
        return [name]

    def _class_parts(self, cls: type) -> list[object]:
        members = {name: it for name, it in vars(cls).items() if not _is_machinery(cls, name, it)}
        # Python calls operators, and a library's base class its own methods, without naming them.
        inherited = {name for base in filter(is_foreign, cls.__mro__) for name in vars(base)}
        implicit = {
            name: it
            for name, it in sorted(members.items())
            if (name.startswith("__") and name.endswith("__")) or name in inherited
            if name not in (*_TO_TEXT, "__doc__", "__annotations__")
            if not (issubclass(cls, Game) and name in _CONSTRUCTORS)
        }
        self._hold({*members, "__subclasses__"} - implicit.keys())
        parts: list[object] = [cls.__name__, cls.__bases__, implicit]
        if _is_authors(type(cls)):
            parts.append(type(cls))
        if issubclass(cls, enum.Enum):
            parts.append(dict(cls.__members__))
        if options := vars(cls).get("__dataclass_params__"):
            parts += [options.init, options.eq, options.order, options.frozen, options.unsafe_hash]
            parts.append(tuple(cls.__dataclass_fields__))  # type: ignore[attr-defined]
        for field in declared_fields(cls):
            parts += [field.name, field.default, field.factory, field.in_init, field.compared]
        return parts


def _is_authors(cls: type) -> bool:
    module = module_of(cls)
    return not (is_foreign_module(module) or is_framework(module) or is_extension(module))


def _is_authors_function(function: types.FunctionType) -> bool:
    home = function.__globals__.get("__name__", "")
    generated = is_generated(function) or home.startswith("namedtuple_")
    return not (generated or is_foreign_module(home) or is_framework(home))


def _is_authors_code(member: Any) -> bool:
    """Whether a class's member is, or wraps, a function that the author wrote."""
    function = inspect.unwrap(member) if callable(member) else member
    return isinstance(function, types.FunctionType) and _is_authors_function(function)


def _is_machinery(cls: type, name: str, member: Any) -> bool:
    """Whether Python put the member there, by rules that differ from version to version."""
    if name in ("__doc__", "__annotations__", "__match_args__"):
        return name == "__match_args__" and bool(declared_fields(cls))
    if name in getattr(cls, "_member_map_", ()) or name.startswith("__annotate"):
        return True
    function = getattr(member, "__func__", member)
    if isinstance(function, types.FunctionType):
        is_special = name.startswith("_") and (name.endswith("_") or issubclass(cls, tuple))
        return is_special and not (_is_authors_function(function) or _is_authors_code(function))
    if inspect.isdatadescriptor(member) and native_base(type(member)) is type(member):
        return not isinstance(member, property)  # a slot or a NamedTuple's field
    if name.startswith("__") and name.endswith("__"):
        is_behaviour = callable(member) or hasattr(member, "__get__")
        return not is_behaviour or issubclass(cls, enum.Enum)
    if issubclass(cls, enum.Enum) and name.startswith("_") and name.endswith("_"):
        return True
    return name.startswith("_abc_") or name in ("_is_protocol", "_is_runtime_protocol")


def _is_rng(value: Any) -> bool:
    return isinstance(value, random.Random) or module_of(type(value)).startswith("numpy.random")


def _is_plain_object(value: Any) -> bool:
    """Whether only code that names an attribute can read it."""
    cls: type = type(value)
    bases = [it for it in cls.__mro__ if is_foreign(it) and it.__module__ not in ("abc", "typing")]
    return bases == [object] and native_base(cls) is object and not dataclasses.is_dataclass(cls)


def _inner_functions(code: types.CodeType) -> Iterator[types.CodeType]:
    """Not comprehensions and annotations, which only some versions of Python compile apart."""
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType) and constant.co_name.endswith("comp>"):
            yield from _inner_functions(constant)
        elif isinstance(constant, types.CodeType) and not constant.co_name.endswith("__"):
            yield constant


def _is_template(text: str) -> bool:
    return "%s" in text or "%r" in text or "%(" in text


def global_names(code: types.CodeType) -> set[str]:
    steps = (step for inner in nested_code(code) for step in dis.get_instructions(inner))
    return {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}


def _globals_of(function: types.FunctionType) -> dict[str, object]:
    known = collections.ChainMap(function.__globals__, vars(builtins))
    return {name: known[name] for name in global_names(function.__code__) if name in known}


def _imports(code: types.CodeType, function: types.FunctionType) -> Iterator[tuple[str, object]]:
    """The modules that import statements inside the function name."""
    if dis.opmap["IMPORT_NAME"] not in code.co_code[::2]:
        return
    steps = [it for it in dis.get_instructions(code) if it.opname != "EXTENDED_ARG"]
    for level, wanted, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            with contextlib.suppress(ImportError):
                scope = function.__globals__
                yield step.argval, __import__(step.argval, scope, None, wanted.argval, level.argval)
