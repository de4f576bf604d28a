"""Everything that a game's rules can reach: their functions, classes and constants.

This is a conservative reachability analysis. It starts at the game and its first state, and a
function leads to the globals, modules and closure that it uses. Which object an attribute is read
from is not known before the code runs, so every attribute name in any function reached is tried on
every object reached. That can include too much, but never too little. Code that only shows or
evaluates a game is not reached, and an installed library counts as a whole.
"""

import collections
import contextlib
import dataclasses
import enum
import functools
import gc
import inspect
import logging
import random
import sys
import types
from collections.abc import Iterable, Sequence
from typing import Any

from boardgames.compiler.fingerprints.authorship import Authorship, is_extension, top_package
from boardgames.compiler.fingerprints.fingerprint import Fingerprint, definition_parts, package_of
from boardgames.compiler.reflection import bytecode, classes, lazy_imports
from boardgames.compiler.reflection.source import nested_code
from boardgames.core.game import AnyGame, Game
from boardgames.inspection import structure
from boardgames.inspection.frames import is_framework
from boardgames.inspection.start import draws_random_numbers, start_position
from boardgames.inspection.structure import SCALARS, Kind, instance_fields, structure_of

RULES = (
    *("player", "moves", "play", "outcome", "weight", "repetitions"),
    *("score_bounds", "candidates", "key", "canonical_key"),
)
NOTATION = ("format_move", "parse_move", "split_moves")

_NOT_RULES = {*vars(Game), "priority", "is_forced", "extra_features", "equivalents"}
_CALLED_BY_PYTHON = ("keys", "_missing_")
_CONSTRUCTORS = ("__new__", "__init__", "__post_init__")
_TEXT_METHODS = ("__str__", "__repr__", "__format__")
_COUNTED_IF_NAMED = {*_TEXT_METHODS, "__doc__", "__annotations__", "__hash__", "__match_args__"}
_TEXT_FUNCTIONS = {"str", "repr", "format", "format_map", "ascii"}
_REFLECTION = {"getattr", "hasattr", "vars", "dir", "attrgetter", "methodcaller"}
_REFLECTION |= {"__dict__", "__getattribute__", "__getstate__"}
_PURE_MODULES = {
    *("abc", "array", "bisect", "builtins", "cmath", "collections", "contextlib", "copy"),
    *("copyreg", "dataclasses", "decimal", "enum", "fractions", "functools", "graphlib"),
    *("hashlib", "heapq", "itertools", "json", "logging", "math", "numbers", "numpy", "operator"),
    *("queue", "random", "re", "statistics", "string", "struct", "textwrap", "types", "typing"),
    *("unicodedata", "warnings", "weakref", "zlib", "collections_abc", "blake2", "sre"),
}
"""The modules whose results depend on their arguments alone, apart from `_IO_FUNCTIONS`."""
_IO_FUNCTIONS = {"open", "input", "eval", "exec", "globals", "__import__"}
_IO_FUNCTIONS |= {"load", "loadtxt", "genfromtxt", "fromfile", "memmap"}
_PLAIN_DATA = SCALARS | {tuple, list, set, frozenset, dict}
_MIN_TABLE_SIZE = 1000
_MAX_TABLE_DEPTH = 3
"""A `cached_property` may give objects with cached properties of their own, without end."""


def walk_rules(
    game: AnyGame,
    names: Sequence[str] = (),
    *,
    roots: Sequence[object] = (),
    builders: bool = False,
    skip_data: bool = False,
) -> "RuleGraph":
    """Builds the graph of the rules, and of any further attribute `names` and `roots`.

    With `builders`, it also follows the code that made each table. With `skip_data`, it skips
    tables of plain data, so it finds the other objects quickly but its hash is of no use.
    """
    while True:
        modules = len(sys.modules)
        graph = RuleGraph(game, skip_data)
        for root in roots:
            graph.add(root)
        graph.follow(names)
        while builders and graph.builders:
            pending, graph.builders = graph.builders, []
            graph.follow_builders(pending)
        # A late import adds to its package, which the walk may have read already.
        if not (graph.may_import and len(sys.modules) > modules):
            return graph


class RuleGraph(Fingerprint):
    """The objects reached. The hash omits the code of `functions`, which the caller adds."""

    def __init__(self, game: AnyGame, skip_data: bool) -> None:
        super().__init__()
        self.libraries: set[str] = set()
        """The installed packages that are used, whose code is not in the hash either."""
        self.functions: list[types.FunctionType] = []
        self.builders: list[object] = []
        """Functions of which only the result was read, such as `start`."""
        self.named: list[object] = []
        """The objects that a variable or an attribute holds directly."""
        self._names = {*RULES, *_CALLED_BY_PYTHON}
        self._deferred: dict[int, set[str]] = {}
        """The attributes not yet followed, by the number of their holder."""
        self._sets: collections.deque[tuple[int, Any]] = collections.deque()
        self._table_depths: dict[int, int] = {}
        self._depth = 0
        self.may_import = lazy_imports.SUPPORTED
        self._skip_data = skip_data
        start = start_position(game)
        self._author = Authorship([type(game), type(start)])
        self.add(game, (-1, "game"))
        # A shuffled start differs from run to run, so the code of `start` is hashed instead.
        is_fixed = not draws_random_numbers(game)
        self.add(start if is_fixed else (type(start), type(game).start), (-1, "start"))
        self.follow(())
        self.builders.append(type(game).start)
        # A game's constructors check its options and build its tables, before any rule runs.
        self.follow_builders(
            vars(cls)[name]
            for cls in filter(self._author.wrote_class, type(game).__mro__)
            for name in _CONSTRUCTORS
            if self._author.wrote_member(vars(cls).get(name))
        )

    def follow(self, names: Iterable[str]) -> None:
        """Adds all that these attribute names lead to, until nothing new is reached."""
        self._names.update(names)
        while self._follow_attributes() or self._follow_set():
            pass

    def follow_builders(self, functions: Iterable[object]) -> None:
        """Adds functions whose results are already hashed, so they may read files and the like."""
        unreadable = list(self.unreadable)
        for number, function in enumerate(functions):
            self.add(function, (-1, number))
        self.follow(())
        self.unreadable = unreadable

    def has_identity(self, value: Any) -> bool:
        """Python's compiler may or may not merge equal literals, so their identity is ignored."""
        return type(value) not in (tuple, frozenset, range)

    def add_scalar(self, value: Any) -> None:
        super().add_scalar(value)
        if type(value) is str and bytecode.is_template(value):
            self._names.update(_TEXT_METHODS)

    @property
    def reads_any_name(self) -> bool:
        """Whether the rules may reach attributes that their own code does not name."""
        return bool(self.libraries) or not self._names.isdisjoint(_REFLECTION)

    def parts(self, value: Any) -> Iterable[object]:
        if self._skip_data and (constants := _constants_in_table(value)) is not None:
            return constants
        try:
            return self._parts(value)
        except Exception:  # reading a user's object may run code that raises anything
            self.unreadable.append(f"a {type(value).__name__} object")
            return []

    def _parts(self, value: Any) -> Iterable[object]:
        if isinstance(value, types.FunctionType):
            return self._function_parts(value)
        if isinstance(value, types.CodeType):
            return list(bytecode.inner_functions(value))
        if isinstance(value, classes.CachedFunction):
            return self._cached_function_parts(value)
        if isinstance(value, staticmethod | classmethod):  # without its copy of the docstring
            return [type(value), value.__func__]
        if isinstance(value, logging.Logger):
            return [logging.Logger]
        if _is_rng(value):  # its state differs from run to run
            self.unreadable.append("a random number generator")
            return [type(value)]
        if isinstance(value, types.ModuleType):
            return self._module_parts(value)
        if isinstance(value, type) and self._author.wrote_class(value):
            return self._class_parts(value)
        if isinstance(value, enum.Enum):
            self._defer(name for name in vars(value) if not name.startswith("_") or name[-1] != "_")
            return [type(value), value.name, value.value]
        if type(value) in (set, frozenset):
            self._sets.append((len(self.objects) - 1, value))
            return [type(value)]
        if _is_plain_object(value):
            self._defer([*instance_fields(value), *structure.cached_names(type(value))])
            return [type(value)]
        if structure_of(value).kind is Kind.DEFINITION:
            return self._library_parts(value)
        self._defer(structure.cached_names(type(value)))
        return super().parts(value)

    def _defer(self, names: Iterable[str]) -> None:
        """Notes attributes of the current object, to be followed if the rules use their names."""
        if deferred := set(names):
            self._deferred[len(self.objects) - 1] = deferred
            self._table_depths[len(self.objects) - 1] = self._depth

    def _follow_attributes(self) -> bool:
        if not self._names.isdisjoint(_TEXT_FUNCTIONS):
            self._names.update(_TEXT_METHODS)
        if "hash" in self._names:
            self._names.add("__hash__")
        any_name = self.reads_any_name
        followed = False
        for number, deferred in list(self._deferred.items()):
            holder, due = self.objects[number], deferred & self._names
            if any_name and not self._is_library_module(holder):
                due |= {name for name in deferred - _NOT_RULES if not name.startswith("__")}
            deferred -= due
            for name in sorted(due):
                self._depth, followed = self._table_depths[number], True
                self.write(number, name)
                self.named.append(value := self._attribute(holder, name))
                self.add(value, (number, name))
        return followed

    def _is_library_module(self, value: object) -> bool:
        return isinstance(value, types.ModuleType) and not self._author.wrote_module(value.__name__)

    def _follow_set(self) -> bool:
        """Follows one set. Sets come last, so that members met elsewhere sort by their numbers."""
        if not self._sets:
            return False
        number, members = self._sets.popleft()
        self.add(self.sorted_members(members), (number, "members"))
        return True

    def _attribute(self, holder: Any, name: str) -> object:
        if isinstance(holder, type) and name == "__subclasses__":
            return holder.__subclasses__()
        if isinstance(holder, type | types.ModuleType):
            value = vars(holder)[name] if isinstance(holder, type) else _member_of(holder, name)
            if isinstance(value, functools.cached_property) and issubclass(holder, Game):  # type: ignore[arg-type]
                self.builders.append(value.func)  # the table itself is read from the game
                return None
            if inspect.ismodule(holder) and classes.is_stdlib(holder) and _may_change(value):
                self.unreadable.append(f"{holder.__name__}.{name}")
                return None
            if name == "__match_args__":
                self._names.update(value)
            return value
        if isinstance(holder, types.FunctionType | classes.CachedFunction):
            return getattr(holder, name)
        member = inspect.getattr_static(type(holder), name, None)
        if not isinstance(member, functools.cached_property):
            value = instance_fields(holder)[name]
            return None if _is_own_hash(value, holder) else value
        self._depth += 1
        # A state's cached values, such as its children, are not constants of the rules.
        if self._depth <= _MAX_TABLE_DEPTH and not classes.is_state_class(type(holder)):
            with contextlib.suppress(Exception):  # the rules raise it again if they read it
                return getattr(holder, name)
        return member

    def _function_parts(self, function: types.FunctionType) -> list[object]:
        _, (code, *captured), attributes = structure_of(function)
        if not self._author.wrote_function(function):
            # A library's decorator keeps the author's function in its closure.
            wrapped = [*captured, attributes] if function.__closure__ else []
            if classes.home_of(function) == "functools" and "registry" in attributes:
                wrapped = [attributes["registry"]]  # the rest of `singledispatch` is its cache
            return [*self._library_parts(function, classes.home_of(function)), *wrapped]
        self.functions.append(function)
        self._defer([*attributes, "__name__", "__doc__"])
        used = bytecode.globals_of(function)
        for inner in nested_code(code):
            self._names.update(inner.co_names, bytecode.pattern_names(inner))
            self._names.update(_NOT_RULES.intersection(inner.co_consts))
            for name, module in bytecode.imports(inner, function):
                used[f"import {name}"], self.may_import = module, True
            if bytecode.formats_values(inner):
                self._names.update(_TEXT_METHODS)
        self.named += [*used.values(), *(cell[0] for cell in captured[2:] if cell)]
        return [code, *captured, *(part for pair in sorted(used.items()) for part in pair)]

    def _cached_function_parts(self, cached: Any) -> list[object]:
        function = cached.__wrapped__
        self._defer(name for name in vars(cached) if not name.startswith(("__", "cache_")))
        if isinstance(function, types.FunctionType) and not inspect.signature(function).parameters:
            with contextlib.suppress(Exception):
                table = cached()
                self.builders.append(function)
                return ["cached result", table]
        return ["cached", function, cached.cache_parameters()]

    def _module_parts(self, module: types.ModuleType) -> list[object]:
        name = module.__name__
        if is_framework(name):
            return [name]
        if classes.is_stdlib_module(name) and package_of(name) in _PURE_MODULES:
            self._defer(_IO_FUNCTIONS & vars(module).keys() if name != "json" else ())
            return [package_of(name)]
        self._defer([*vars(module), *lazy_imports.pending_submodules(module)])
        if self._author.is_library(name):
            self.libraries.add(top_package(name))
        if not self._author.wrote_module(name):
            return definition_parts(module)
        return ["module", vars(module).get("__getattr__")]

    def _library_parts(self, definition: Any, module: str = "") -> list[object]:
        """The parts of a function or class that is not the author's: mostly just its name."""
        module = module or classes.module_of(definition) or classes.module_of(type(definition))
        package, name, *rest = definition_parts(definition)
        if self._author.is_library(module):
            self.libraries.add(top_package(module))
            return [package, name]
        if is_framework(module) or is_extension(module):
            return [name, *rest]
        if package_of(module) not in _PURE_MODULES or name in _IO_FUNCTIONS:
            prefix = "" if package in ("builtins", "io") else f"{package}."
            self.unreadable.append(f"{prefix}{name}")
        self._names.add(str(name))  # so that `attrgetter`, say, is noticed under any alias
        return [name]

    def _class_parts(self, cls: type) -> list[object]:
        is_machinery = functools.partial(self._author.is_machinery, cls)
        members = dict(pair for pair in vars(cls).items() if not is_machinery(*pair))
        if self._author.is_library(maker := classes.module_of(type(cls))):
            # Such a metaclass keeps the fields in forms of its own, which may differ in each run.
            self.unreadable.append(f"a class that {top_package(maker)} makes")
            members = dict(pair for pair in members.items() if not _is_special_data(*pair))
        # The rules never name these: Python calls operators, and a base class calls its methods.
        inherited = {name for base in filter(classes.is_stdlib, cls.__mro__) for name in vars(base)}
        implicit = {
            name: member
            for name, member in sorted(members.items())
            if (name.startswith("__") and name.endswith("__")) or name in inherited
            if name not in _COUNTED_IF_NAMED
            if not (issubclass(cls, Game) and name in _CONSTRUCTORS)
        }
        self._defer({*members, "__subclasses__"} - implicit.keys())
        parts: list[object] = [cls.__name__, cls.__bases__, implicit]
        if self._author.wrote_class(type(cls)):
            parts.append(type(cls))
        if issubclass(cls, enum.Enum):
            parts.append(dict(cls.__members__))
        if issubclass(cls, tuple):
            parts.append(getattr(cls.__new__, "__defaults__", None))
        if vars(cls).get("_is_protocol"):  # `isinstance` looks for each of its members
            names = sorted({*members, *getattr(cls, "__annotations__", ())} - {"__annotations__"})
            self._names.update(names)
            parts += names
        if options := vars(cls).get("__dataclass_params__"):
            parts += [options.init, options.eq, options.order, options.frozen, options.unsafe_hash]
            declared = cls.__dataclass_fields__  # type: ignore[attr-defined]
            parts.append(tuple(declared))
            parts += [field.metadata for field in declared.values() if field.metadata]
        for field in classes.constructor_fields(cls):
            parts += [field.name, field.default, field.factory, field.in_init, field.compared]
            parts.append(field.keyword_only)
        return parts


def _member_of(module: types.ModuleType, name: str) -> Any:
    try:
        members = vars(module)
        return lazy_imports.resolved(members[name]) if name in members else getattr(module, name)
    except Exception:  # a lazy import has failed, and the rules raise that again if they use it
        return None


def _is_rng(value: Any) -> bool:
    module = classes.module_of(type(value))
    return isinstance(value, random.Random) or module.startswith("numpy.random")


def _is_plain_object(value: Any) -> bool:
    """Whether only code that names an attribute can read it."""
    cls: type = type(value)
    standard = filter(classes.is_stdlib, cls.__mro__)
    bases = [base for base in standard if base.__module__ not in ("abc", "typing")]
    is_bare = bases == [object] and structure.native_base(cls) is object
    return is_bare and classes.module_of(cls) != "typing" and not dataclasses.is_dataclass(cls)


def _is_special_data(name: str, member: object) -> bool:
    return name.startswith("__") and not isinstance(member, types.FunctionType)


def _may_change(value: object) -> bool:
    """Whether this attribute of a standard module may differ between runs, as `sys.argv` does."""
    return not (type(value) in SCALARS or callable(value) or inspect.ismodule(value))


def _is_own_hash(value: object, holder: object) -> bool:
    """Whether the value is the holder's stored hash, which may differ from run to run."""
    with contextlib.suppress(Exception):
        return type(value) is int and abs(value) >> 32 != 0 and value == hash(holder)
    return False


def _constants_in_table(value: Any) -> list[object] | None:
    """The classes and enum members in a table of plain data, or None for any other value.

    It is quick even for a huge table. A few records do not count as a table, since the rules may
    tell them apart with `is`.
    """
    level, seen, has_records = [value], set[int](), False
    constants: dict[int, object] = {}
    while level and type(value) in _PLAIN_DATA and value:
        others = set(map(type, level)) - _PLAIN_DATA
        records = set(filter(classes.is_value_class, others))
        if not all(issubclass(cls, type | enum.Enum) for cls in others - records):
            return None
        has_records |= bool(records)
        new = {id(obj): obj for obj in level if type(obj) not in SCALARS and id(obj) not in seen}
        seen.update(new)
        constants |= {key: item for key, item in new.items() if isinstance(item, type | enum.Enum)}
        level = gc.get_referents(*(item for key, item in new.items() if key not in constants))
    if level or (has_records and len(seen) < _MIN_TABLE_SIZE):
        return None
    return sorted(constants.values(), key=repr)
