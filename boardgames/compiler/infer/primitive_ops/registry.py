"""The decorator that registers a primitive operation."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from boardgames.compiler import intrinsics as op
from boardgames.compiler import primitives
from boardgames.compiler.errors import Obstacle
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.semantics import calls
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Value

TYPE_TESTS = set(map(id, (isinstance, primitives.class_query, op.static_length)))
TYPE_TESTS |= set(map(id, (op.is_known, op.is_fixed, op.is_exactly)))
TYPE_TESTS |= set(map(id, (primitives.is_pure, primitives.gives_immutable)))
"""These only test their argument's type, so a generator that is passed to them needs no frame."""

PrimitiveOp = Callable[..., Value | None]
"""Takes the builder and the arguments. One that returns nothing has the value `None`."""
_Op = TypeVar("_Op", bound=PrimitiveOp)


def primitive(*functions: Any, dispatch: int = 0) -> Callable[[_Op], _Op]:
    """Registers the translation of `functions`. Its first `dispatch` arguments are never unions."""

    def register(operation: _Op) -> _Op:
        @functools.wraps(operation)
        def dispatched(b: Builder, /, *values: Value, **keywords: Value) -> Value:
            for i, value in enumerate(values[:dispatch]):
                if value.type is ty.UNKNOWN:
                    return value
                if isinstance(value.type, ty.Union | ty.Box):
                    before, after = values[:i], values[i + 1 :]
                    break
            else:
                return operation(b, *values, **keywords) or ty.NONE
            return b.dispatch(value, lambda one: dispatched(b, *before, one, *after, **keywords))

        calls.PRIMITIVE_OPS.update(dict.fromkeys(functions, dispatched if dispatch else operation))
        return operation

    return register


def known_value(value: Value, what: str) -> Any:
    if not ty.is_known(value.type):
        raise Obstacle(f"{what} must be known while compiling; write it out")
    return value.constant
