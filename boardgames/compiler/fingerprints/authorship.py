"""Tells the game author's code from that of Python, this framework and installed libraries.

A fingerprint follows the author's code function by function, and takes a library as a whole.
"""

import abc
import dataclasses
import enum
import functools
import hashlib
import importlib.machinery
import inspect
import itertools
import sys
import types
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from boardgames.compiler.fingerprints.fingerprint import extension_file
from boardgames.compiler.reflection import classes
from boardgames.inspection.frames import is_framework
from boardgames.inspection.structure import native_base

_CODE_SUFFIXES = (".py", *importlib.machinery.EXTENSION_SUFFIXES)
_SMALL_PACKAGE_BYTES = 100_000
_ADAPTERS = "boardgames.adapters."
"""An adapter is a part of the rules, and the only way to the rest of them."""


class Authorship:
    def __init__(self, own_classes: Iterable[type]) -> None:
        """The packages of `own_classes` are the author's even if they are installed."""
        self._own_packages = {top_package(classes.module_of(cls)) for cls in own_classes}

    def is_library(self, module: str) -> bool:
        """Whether it belongs to someone else's installed package, such as scipy."""
        package = top_package(module)
        if package in self._own_packages or is_framework(module):
            return False
        return not classes.is_stdlib_module(module) and _is_large_and_installed(package)

    def wrote_module(self, module: str) -> bool:
        if module.startswith(_ADAPTERS):
            return True
        return not (
            classes.is_stdlib_module(module)
            or is_framework(module)
            or is_extension(module)
            or self.is_library(module)
        )

    def wrote_class(self, cls: type) -> bool:
        return self.wrote_module(classes.module_of(cls))

    def wrote_function(self, function: types.FunctionType) -> bool:
        home = classes.home_of(function)
        is_synthetic = classes.is_generated(function) or home.startswith("namedtuple_")
        return not is_synthetic and self.wrote_module(home)

    def wrote_member(self, member: Any) -> bool:
        """Whether a class's member is, or wraps, a function that the author wrote."""
        function = inspect.unwrap(member) if callable(member) else member
        return isinstance(function, types.FunctionType) and self.wrote_function(function)

    def is_machinery(self, cls: type, name: str, member: Any) -> bool:
        """Whether Python itself added this member. Such members vary with its version."""
        if name in ("__doc__", "__annotations__", "__match_args__"):
            return name == "__match_args__" and bool(classes.declared_fields(cls))
        if name in getattr(cls, "_member_map_", ()) or name.startswith("__annotat"):
            return True
        function = member.__func__ if isinstance(member, staticmethod | classmethod) else member
        if isinstance(function, types.FunctionType):
            is_special = name.startswith("_") and (name.endswith("_") or issubclass(cls, tuple))
            is_written = self.wrote_function(function) or self.wrote_member(function)
            return is_special and not (is_written or self.is_library(classes.home_of(function)))
        member_class: type = type(member)
        if inspect.isdatadescriptor(member) and native_base(member_class) is member_class:
            return not isinstance(member, property)  # a slot or a NamedTuple's field
        if issubclass(cls, enum.Enum) and name.startswith("_") and name.endswith("_"):
            return True
        return name in _names_that_python_adds() and not callable(member)


def is_extension(module: str) -> bool:
    return extension_file(module) is not None


def top_package(module: str) -> str:
    return module.partition(".")[0]


@functools.cache
def package_hash(package: str) -> str:
    total = hashlib.sha256()
    for path in sorted(_files(package)):
        total.update(path.read_bytes())
    return total.hexdigest()


@functools.cache
def _is_large_and_installed(package: str) -> bool:
    """A small installed package is read as the author's, which it may well be."""
    parents = {path.parent.name for path in _locations(package)}
    if parents.isdisjoint({"site-packages", "dist-packages"}):
        return False
    code = (file for file in _files(package) if file.name.endswith(_CODE_SUFFIXES))
    sizes = itertools.accumulate(file.stat().st_size for file in code)
    return any(total > _SMALL_PACKAGE_BYTES for total in sizes)


def _locations(package: str) -> list[Path]:
    members = vars(sys.modules[package]) if package in sys.modules else {}
    return [Path(path) for path in members.get("__path__") or [members.get("__file__")] if path]


def _files(package: str) -> Iterator[Path]:
    for root in _locations(package):
        paths = root.rglob("*") if root.is_dir() else [root]
        yield from (path for path in paths if path.is_file() and path.suffix != ".pyc")


@functools.cache
def _names_that_python_adds() -> set[str]:
    """Collected from a few empty classes, since each version of Python adds other names."""
    item = TypeVar("item")

    @dataclasses.dataclass(slots=True)
    class Record(abc.ABC, Generic[item]):
        field: int

    class Row(NamedTuple):
        field: int

    class Interface(Protocol):
        def method(self) -> None: ...

    names = {name for cls in (Record, Row, Interface) for name in vars(cls)}
    # These appear only with some syntax, or after some use such as `copy.copy`.
    names |= {"__hash__", "__type_params__", "__slotnames__", "__non_callable_proto_members__"}
    return {name for name in names if name.startswith("_")} - {"_fields", "_field_defaults"}
