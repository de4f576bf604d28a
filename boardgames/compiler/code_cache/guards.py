"""Guards: the record of everything that the compiler assumed about Python's objects.

Machine code has the game's constants, classes and functions built into it. The compiler reads them
only through `Guards.query`, which records each question and hashes its answer. A later process
repeats the questions, without importing the passes, and uses the cached code only if all the
answers are the same.
"""

import contextlib
import dataclasses
import enum
import functools
import inspect
import io
import pickle
import pkgutil
import types
from collections.abc import Callable, Iterable
from typing import Any

from boardgames.compiler.errors import Obstacle, SourceLocation
from boardgames.compiler.fingerprints.fingerprint import Fingerprint, code_parts
from boardgames.compiler.reflection import classes, queries
from boardgames.compiler.reflection.classes import UNBOUND, is_stdlib, is_stdlib_code
from boardgames.compiler.reflection.set_layout import layout_of
from boardgames.inspection.structure import SCALARS, instance_fields, native_base

_SCALARS = SCALARS | {range}


def is_compiler_code(thing: Any) -> bool:
    return classes.module_of(thing).startswith("boardgames.compiler")


class Guards(Fingerprint):
    def __init__(self, roots: Iterable[object]) -> None:
        super().__init__()
        self.records: list[tuple[bytes, bytes]] = []
        """Each query as a pickle, with the running hash after its answer."""
        self.strings: set[str] = set()  # all that were met, for the table of string hashes
        self._answers: dict[tuple[object, ...], tuple[Any, tuple[Any, ...]]] = {}
        for root in roots:
            self.add(root)
            if not isinstance(root, type | tuple | enum.Enum) and not is_stdlib(type(root)):
                # So that two evaluators of one class get two entries, and do not evict each other.
                fields = instance_fields(root).values()
                self.add([field for field in fields if type(field) in _SCALARS])

    @property
    def digest(self) -> str:
        """The cache key, when read before any query: a hash of the roots alone."""
        return self.hash.hexdigest()[:40]

    def query(self, question: Callable[..., Any], *subjects: Any) -> Any:
        """Returns `question(*subjects)`, or UNBOUND if that raises, and records it as a guard."""
        key = (question, *map(self._key_of, subjects))
        if key not in self._answers:
            answer = _attempt(question, subjects)
            self._answers[key] = answer, subjects
            if question is queries.result_of or any(map(self._needs_guard, subjects)):
                record = self.dumps((question, subjects))
                self.add(answer)
                self.records.append((record, self.hash.digest()))
        return self._answers[key][0]

    def still_hold(self, records: Iterable[tuple[bytes, bytes]]) -> bool:
        """Whether each recorded query gives the answer that it gave during the build."""
        for record, expected in records:
            self.add(_attempt(*self.loads(record)))
            if self.hash.digest() != expected or self.unreadable:
                return False
        return True

    def _key_of(self, subject: object) -> tuple[object, ...]:
        if type(subject) in (str, int, bool):
            return type(subject), subject
        # Ask again if the object has turned up among the user's constants: it now needs a guard.
        return id(subject), id(subject) in self.numbers

    def _needs_guard(self, subject: Any) -> bool:
        """False for what only a new Python or compiler can change, as the key covers those."""
        if type(subject) in _SCALARS or (isinstance(subject, type) and is_stdlib(subject)):
            return False
        if id(subject) in self.numbers:
            return True
        definition = _definition_of(subject)
        return not (is_stdlib(definition) or is_compiler_code(definition))

    def dumps(self, value: object) -> bytes:
        """A pickle that refers to the objects seen so far by their numbers."""
        stream = io.BytesIO()
        try:
            _Pickler(stream, self.numbers).dump(value)
        except (pickle.PicklingError, AttributeError, TypeError):
            self.unreadable.append("an object that cannot be stored")
        return stream.getvalue()

    def loads(self, data: bytes) -> Any:
        return _Unpickler(io.BytesIO(data), self.objects).load()

    def add_scalar(self, value: Any) -> None:
        super().add_scalar(value)
        if type(value) is str:
            self.strings.add(value)

    def parts(self, value: Any) -> Iterable[object]:
        """What the compiler may read from a value directly. Anything else takes a query."""
        cls: type = type(value)
        if isinstance(value, type):
            bases = () if is_stdlib(value) else value.__mro__[1:]
            return [value.__module__, value.__qualname__, *bases]
        if isinstance(value, enum.Enum):
            return [cls, value.name, value.value]
        if isinstance(value, types.CodeType):
            digest, strings = _summary_of(value, id(value))
            self.strings |= strings
            self.write(*SourceLocation.at(value.co_filename, value.co_firstlineno), digest)
            return []
        if inspect.isfunction(value):
            if is_stdlib_code(value) or is_compiler_code(value):
                return [classes.module_of(value), value.__qualname__]
            return [value.__code__, value.__defaults__, value.__kwdefaults__]
        if inspect.ismodule(value):
            return [value.__name__]
        if isinstance(value, set | frozenset) and not any(map(classes.hash_varies, value)):
            with contextlib.suppress(Obstacle):
                self.write(layout_of(value))
            return [cls, *value]
        if classes.is_array(cls):
            return [cls, str(value.dtype), value.shape, value.flags.c_contiguous, value.tolist()]
        if dataclasses.is_dataclass(value):
            fields = dataclasses.fields(value)
            return [cls, *(getattr(value, field.name, UNBOUND) for field in fields)]
        if inspect.isdatadescriptor(value) and is_stdlib(cls):
            return [cls, getattr(value, "__name__", None)]  # what it calls takes another query
        # Each attribute of a plain object of the user's takes a query of its own.
        return [cls] if native_base(cls) is object and not is_stdlib(cls) else super().parts(value)


@functools.lru_cache(4096)
def _summary_of(code: types.CodeType, _identity: int) -> tuple[str, set[str]]:
    """The hash and strings of immutable code. Equal code may still order a set differently."""
    guards = Guards(())
    guards.add([code.co_linetable, *code_parts(code)])  # compiled code reports its exits by line
    return guards.digest, guards.strings


def _definition_of(value: Any) -> Any:
    """A module, class or function itself, and for any other value its class."""
    is_definition = isinstance(value, type | types.ModuleType) or inspect.isroutine(value)
    return value if is_definition else type(value)


def _attempt(question: Callable[..., Any], subjects: tuple[Any, ...]) -> Any:
    try:
        return question(*subjects)
    except Exception:  # if a search reaches that line, it deoptimises and Python raises again
        return UNBOUND


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, numbers: dict[int, int]) -> None:
        super().__init__(stream)
        self._numbers = numbers

    def persistent_id(self, value: Any) -> int | None:
        return self._numbers.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        if value is types.FunctionType:  # `pickle` would look for it in `builtins`
            return pkgutil.resolve_name, ("types:FunctionType",)
        definition = _definition_of(value)
        if not (is_stdlib(definition) or classes.module_of(definition).startswith("boardgames.")):
            raise pickle.PicklingError("a copy would not follow changes to the original")
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, objects: list[object]) -> None:
        super().__init__(stream)
        self._objects = objects

    def persistent_load(self, number: int) -> object:
        return self._objects[number]
