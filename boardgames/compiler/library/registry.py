"""Which of Python's functions and classes the library stands in for."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Class = TypeVar("_Class", bound=type)

REPLACEMENTS: dict[Any, Callable[..., Any]] = {}
_IMPLEMENTATIONS: dict[type | str, type] = {}

# An implementation's annotations are its fields. Besides `int`, for a count, and `Any`, these are
# pointers to buffers of items of any one type, of a set's marks and of counts.
Items = Annotated[Any, "items"]
Marks = Annotated[Any, "marks"]
Counts = Annotated[Any, "counts"]


def replaces(*originals: Any) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        REPLACEMENTS.update(dict.fromkeys(originals, function))
        return function

    return register


def implements(*originals: type | str) -> Callable[[_Class], _Class]:
    """A class may be given by its full name, to spare importing it."""

    def register(cls: _Class) -> _Class:
        _IMPLEMENTATIONS.update(dict.fromkeys(originals, cls))
        return cls

    return register


def implementation(cls: type) -> type | None:
    return _IMPLEMENTATIONS.get(cls) or _IMPLEMENTATIONS.get(f"{cls.__module__}.{cls.__name__}")


@functools.cache
def implemented_fields(cls: Any) -> dict[str, Any]:
    bases = reversed((implementation(cls) or object).__mro__)
    return {name: it for base in bases for name, it in inspect.get_annotations(base).items()}
