"""The one door through which the compiler looks at Python's objects.

Each look is recorded, and what it showed goes into a hash. To make the same looks again, in any
process, tells whether cached code still holds, without the compiler and with nothing left out.
"""

import collections
import contextlib
import dataclasses
import enum
import hashlib
import inspect
import io
import pickle
import re
import types
from collections.abc import Callable, Iterable
from typing import Any

from boardgames.compiler import classes, questions
from boardgames.compiler.classes import UNBOUND, instance_fields, is_foreign, record_items
from boardgames.compiler.obstacle import Obstacle
from boardgames.compiler.set_layout import layout_of

_SCALARS = frozenset({int, bool, float, complex, str, bytes, range, types.NoneType})


def is_compilers_own(thing: Any) -> bool:
    return classes.module_of(thing).startswith(str(__package__))


class Observations:
    def __init__(self, roots: Iterable[object]) -> None:
        self.steps: list[tuple[bytes, bytes]] = []
        """Each look, and the hash after it."""
        self.repeatable = True
        self.texts: set[str] = set()
        self._objects: list[object] = []
        self._index: dict[int, int] = {}
        self._answers: dict[tuple[object, ...], tuple[Any, tuple[Any, ...]]] = {}
        self._hash = hashlib.sha256()
        for root in roots:
            self._describe(root)
            if not isinstance(root, type | tuple | enum.Enum) and not is_foreign(type(root)):
                # Two evaluators of one class should not take turns in one entry of the cache.
                self._describe(
                    [it for it in instance_fields(root).values() if type(it) in _SCALARS]
                )

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()[:40]

    def look(self, question: Callable[..., Any], *subjects: Any) -> Any:
        """`question(*subjects)`, or UNBOUND if that raises."""
        about = [(type(it), it) if type(it) in (str, int, bool) else id(it) for it in subjects]
        # What was fixed may become a constant of the author's, and must then be looked at anew.
        key = (question, *about, *(id(it) in self._index for it in subjects))
        if key not in self._answers:
            answer = _attempt(question, subjects)
            self._answers[key] = answer, subjects
            if question is questions.result_of or not all(map(self._is_fixed, subjects)):
                step = self.dumps((question, subjects))
                self._describe(answer)
                self.steps.append((step, self._hash.digest()))
        return self._answers[key][0]

    def repeat(self, steps: Iterable[tuple[bytes, bytes]]) -> bool:
        """Whether each look shows what it showed then."""
        for step, then in steps:
            self._describe(_attempt(*self.loads(step)))
            if self._hash.digest() != then:
                return False
        return True

    def _is_fixed(self, subject: Any) -> bool:
        """Whether the versions of Python and of the compiler settle all about it."""
        if type(subject) in _SCALARS or (isinstance(subject, type) and is_foreign(subject)):
            return True
        if id(subject) in self._index:
            return False
        defined = (
            inspect.ismodule(subject) or isinstance(subject, type) or inspect.isroutine(subject)
        )
        definition = subject if defined else type(subject)
        return is_foreign(definition) or is_compilers_own(definition)

    def dumps(self, value: object) -> bytes:
        """A pickle that refers to the objects seen so far by their numbers."""
        stream = io.BytesIO()
        try:
            _Pickler(stream, self._index).dump(value)
        except (pickle.PicklingError, AttributeError, TypeError):
            self.repeatable = False
        return stream.getvalue()

    def loads(self, data: bytes) -> Any:
        return _Unpickler(io.BytesIO(data), self._objects).load()

    def _write(self, *parts: object) -> None:
        self._hash.update(ascii(parts).encode())

    def _describe(self, value: Any) -> Any:
        if type(value) in _SCALARS:
            self._write(hex(value) if type(value) is int else value)
            if type(value) is str:
                self.texts.add(value)
        elif id(value) in self._index:
            self._write("again", self._index[id(value)])
        else:
            self._index[id(value)] = len(self._objects)
            self._objects.append(value)
            for part in self._parts(value):
                self._describe(part)
        return value

    def _parts(self, value: Any) -> Iterable[object]:
        """All that the compiler may take from a value without another look."""
        cls = type(value)
        if isinstance(value, type):
            own = () if is_foreign(value) else value.__mro__[1:]
            return [value.__module__, value.__qualname__, *own]
        if isinstance(value, enum.Enum):
            return [cls, value.name, value.value]
        if isinstance(value, set | frozenset):
            if any(map(classes.hash_varies, value)):
                return [cls, len(value), *sorted(value, key=_without_addresses)]
            with contextlib.suppress(Obstacle):
                self._write(layout_of(value))
            return [cls, *value]
        if isinstance(value, dict):
            factory = getattr(value, "default_factory", None)
            return [cls, len(value), factory, *value.keys(), *value.values()]
        if isinstance(value, tuple | list | collections.deque):
            items = record_items(value) if isinstance(value, tuple) else value
            return [cls, len(items), getattr(value, "maxlen", None), *items]
        if isinstance(value, types.CodeType):
            self._write(value.co_code, value.co_linetable, value.co_exceptiontable)
            self._write(value.co_names, value.co_varnames, value.co_freevars, value.co_flags)
            self._write(value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount)
            return [value.co_filename, value.co_firstlineno, *value.co_consts]
        if inspect.isfunction(value) and not is_foreign(value) and not is_compilers_own(value):
            return [value.__code__, value.__defaults__, value.__kwdefaults__]
        if inspect.ismethod(value):
            return [value.__func__, value.__self__]
        if inspect.isbuiltin(value) and not inspect.ismodule(value.__self__):
            return [value.__name__, value.__self__]
        if inspect.isfunction(value) or inspect.isbuiltin(value) or inspect.ismodule(value):
            return [classes.module_of(value), value.__name__]
        if isinstance(value, types.UnionType):
            return value.__args__
        if classes.is_array(cls):
            return [cls, str(value.dtype), value.tolist()]
        if dataclasses.is_dataclass(value):
            return [cls, *(getattr(value, it.name, UNBOUND) for it in dataclasses.fields(value))]
        return [cls, _without_addresses(value)] if is_foreign(cls) else [cls]


def _attempt(question: Callable[..., Any], subjects: tuple[Any, ...]) -> Any:
    try:
        return question(*subjects)
    except Exception:  # if a search gets there, Python will raise it again
        return UNBOUND


def _without_addresses(value: object) -> str:
    if isinstance(value, frozenset | set):
        return str(sorted(map(_without_addresses, value)))
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, index: dict[int, int]) -> None:
        super().__init__(stream)
        self._index = index

    def persistent_id(self, value: Any) -> int | None:
        return self._index.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        definition = value if isinstance(value, type) or inspect.isroutine(value) else type(value)
        if not (is_foreign(definition) or classes.module_of(definition).startswith("boardgames.")):
            raise pickle.PicklingError("a copy would not follow changes to the original")
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, objects: list[object]) -> None:
        super().__init__(stream)
        self._objects = objects

    def persistent_load(self, number: int) -> object:
        return self._objects[number]
