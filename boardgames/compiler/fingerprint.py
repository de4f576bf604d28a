"""A hash of everything that compiled code may depend on, found without compiling.

It follows every name that the code mentions: as a global, and as an attribute of each object
reached. That covers helpers in other modules, and constants however they were computed.
"""

import ctypes
import enum
import functools
import hashlib
import re
import sys
import types
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from boardgames.compiler.shapes import has_fickle_order
from boardgames.core.state import Hook

_OPAQUE_PACKAGES = sys.stdlib_module_names | {"numpy"}
_OPERATORS = ("__add__", "__sub__", "__mul__", "__getitem__")
"""Methods that compiled code calls without naming them."""
_PLAIN = (int, float, str, bytes, range, enum.Enum, types.NoneType, types.EllipsisType)


def fingerprint(roots: Iterable[object]) -> str:
    walk = _Walk()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        walk.add_file(str(path))
    for root in roots:
        walk.add(root)
    walk.follow_attributes()
    return walk.hash.hexdigest()[:40]


class _Walk:
    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}
        self._files: set[str] = set()
        self._names: set[str] = set()
        self._owners: list[tuple[object, set[str]]] = []

    def _write(self, *parts: object) -> None:
        self.hash.update(ascii(parts).encode())

    def add_file(self, name: str) -> None:
        if name not in self._files:
            self._files.add(name)
            try:
                self.hash.update(Path(name).read_bytes())
            except OSError:
                self._write(name)

    def add(self, value: Any) -> None:
        if isinstance(value, _PLAIN):
            self._write(hex(value) if type(value) is int else value)
            if isinstance(value, enum.Enum):
                self.add(type(value))
        elif isinstance(value, tuple | list):
            self._write(len(value))
            if hasattr(value, "_fields"):
                self.add(type(value))
            for item in value:
                self.add(item)
        elif isinstance(value, set | frozenset):
            self.add(sorted(value, key=repr) if has_fickle_order(value) else list(value))
        elif id(value) in self._seen:
            self._write("again", self._seen[id(value)][0])
        else:
            self._seen[id(value)] = (len(self._seen), value)
            self._add_object(value)

    def _add_object(self, value: Any) -> None:
        if isinstance(value, dict):
            self.add(list(value.items()))
        elif isinstance(value, Hook):
            self._names.add(value.name)
            self.add(value.default)
        elif isinstance(value, property):
            self.add(value.fget)
        elif isinstance(value, functools.cached_property):
            self.add(value.func)
        elif isinstance(value, types.MethodType | staticmethod | classmethod):
            self.add((value.__func__, getattr(value, "__self__", None)))
        elif isinstance(value, types.FunctionType) and not _is_opaque(value.__module__):
            self._add_function(value)
        elif isinstance(value, types.ModuleType):
            self._write(value.__name__)
            if not _is_opaque(value.__name__):
                self._owners.append((value, set()))
        elif isinstance(value, type):
            self._add_class(value)
        elif hasattr(value, "__wrapped__"):
            self.add(value.__wrapped__)
        elif hasattr(value, "tolist"):
            self.add(value.tolist())
        elif _is_opaque(type(value).__module__) and type(value) is not types.SimpleNamespace:
            self._write(_without_addresses(value))
        else:
            self.add(type(value))
            self._owners.append((value, set()))

    def _add_class(self, cls: type) -> None:
        self._write(cls.__module__, cls.__qualname__)
        if not _is_opaque(cls.__module__):
            self._write(_without_addresses(getattr(cls, "__annotations__", None)))
            self.add(getattr(cls, "_field_defaults", None))
            if issubclass(cls, enum.Enum):
                self.add(list(cls))
            elif issubclass(cls, tuple):
                self.add([vars(base).get(name) for base in cls.__mro__ for name in _OPERATORS])
            self._owners.append((cls, set()))

    def _add_function(self, function: types.FunctionType) -> None:
        self.add_file(function.__code__.co_filename)
        self._write(function.__code__.co_filename, _without_addresses(function.__annotations__))
        self.add((function.__defaults__, function.__kwdefaults__))
        for name in self._add_code(function.__code__):
            if name in function.__globals__:
                self.add(function.__globals__[name])
        for cell in function.__closure__ or ():
            self.add(cell.cell_contents)

    def _add_code(self, code: types.CodeType) -> list[str]:
        """Returns the names that the code mentions."""
        self._write(code.co_code, code.co_names, code.co_firstlineno)
        names = list(code.co_names)
        for constant in code.co_consts:
            if isinstance(constant, types.CodeType):
                names += self._add_code(constant)
            else:
                self.add(constant)
        self._names.update(names)
        return names

    def follow_attributes(self) -> None:
        while pending := [it for it in self._owners if len(it[1]) < len(self._names)]:
            for owner, followed in pending:
                names = sorted(self._names - followed)
                followed.update(names)
                for name in names:
                    self._add_attribute(owner, name)

    def _add_attribute(self, owner: object, name: str) -> None:
        if name.startswith("__"):
            return
        try:
            value = getattr(owner, name)
        except Exception:  # most names belong to some other object; a property may also fail
            return
        if not (isinstance(owner, type) and issubclass(owner, ctypes.Structure)) or callable(value):
            self._write(name)
            self.add(value)


def _is_opaque(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _OPAQUE_PACKAGES


def _without_addresses(value: object) -> str:
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
