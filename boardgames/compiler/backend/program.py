"""All the functions of one kernel, each specialised for the types that it is called with."""

import ast
import inspect
import types as python_types
from dataclasses import dataclass
from typing import Any

from numba import types
from numba.core import cgutils

from boardgames.compiler.backend import pipeline
from boardgames.compiler.backend.constants import kind_of_shape
from boardgames.compiler.backend.conversions import convertible
from boardgames.compiler.backend.emitter import Emitter, Value, derive
from boardgames.compiler.backend.kinds import (
    INT,
    LIST,
    POINTER,
    Wide,
    describe,
    members_of,
    uses_arena,
)
from boardgames.compiler.backend.rewrite import Rewriter
from boardgames.compiler.backend.source import Source, in_scope, read_source
from boardgames.compiler.native import ARENA_TOP
from boardgames.compiler.obstacle import Obstacle, Place
from boardgames.compiler.shapes import Layout, evaluated, shape_of

_MAX_NESTING = 60
_MAX_INLINED_WORDS = 2
"""Past this, bitboard code is so long that inlining all of it only slows compiling."""


@dataclass(eq=False)
class _Version:
    source: Source
    kinds: tuple[Any, ...]
    symbol: str
    result: Any = None
    typed: Any = None
    obstacle: Obstacle | None = None
    recursive: bool = False


class Program:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.bitboard = Wide(64 * layout.bitboard_words) if layout.bitboard_words > 1 else INT
        self.typing_context, self.context = pipeline.contexts()
        self.collector = pipeline.Collector(self.context)
        self.obstacles: list[Obstacle] = []
        self._trees: dict[str, ast.Module] = {}
        self._sources: dict[object, Source] = {}
        self._rewritten: dict[Source, python_types.FunctionType] = {}
        self._versions: dict[tuple[Source, tuple[Any, ...]], _Version] = {}
        self._called: list[_Version] = []
        self._nesting = 0

    def source(self, function: python_types.FunctionType) -> Source:
        if function not in self._sources:
            self._sources[function] = read_source(function, self._trees)
        return self._sources[function]

    def common_kind(self, one: Any, other: Any) -> Any:
        """The type that holds both, or None."""
        if one is None or other is None:
            return None
        return self.typing_context.unify_pairs(one, other)

    def call(self, source: Source, arguments: list[Value]) -> Value:
        version = self._version(source, tuple(argument.kind for argument in arguments))
        return derive(version.result, lambda e, *it: self._emit_call(e, version, it), *arguments)

    def lower_all(self) -> None:
        """Lower each function that emitted code calls. Doing so adds to the list."""
        for version in self._called:
            function = pipeline.lower(
                version.typed, version.result, version.symbol, self.context, self.collector
            )
            self.context.call_conv.get_arguments(function)[0].add_attribute("noalias")
            if not version.recursive and self.layout.bitboard_words <= _MAX_INLINED_WORDS:
                function.attributes.add("alwaysinline")

    def _version(self, source: Source, kinds: tuple[Any, ...]) -> _Version:
        version = self._versions.get((source, kinds))
        if version is None:
            symbol = f"{source.name.strip('<>')}.{len(self._versions)}"
            version = self._versions[source, kinds] = _Version(source, kinds, symbol)
            self._nesting += 1
            try:
                self._infer(version)
            except Obstacle as obstacle:
                # An author is shown their own line, which the calling site supplies.
                ours = not source.is_game_code and source.file in (obstacle.place or ())
                version.obstacle = Obstacle(str(obstacle)) if ours else obstacle
            finally:
                self._nesting -= 1
        elif version.result is None and version.obstacle is None:
            version.result, version.recursive = self._declared_result(source), True
        if version.obstacle is not None:
            raise version.obstacle
        return version

    def _infer(self, version: _Version) -> None:
        source = version.source
        place = Place(source.file, source.line)
        if self._nesting > _MAX_NESTING:
            raise Obstacle("calls nest too deeply; keep an argument's type the same", place)
        if source not in self._rewritten:
            self._rewritten[source] = Rewriter(self, source).function()
        kinds = (POINTER, *version.kinds)
        typed = pipeline.infer_types(self._rewritten[source], kinds, self.context, self.obstacles)
        inferred = types.unliteral(typed.return_type)
        if version.recursive and not convertible(inferred, version.result):
            raise Obstacle(f"{source.name} returns {describe(inferred)}; annotate it so", place)
        version.typed, version.result = typed, version.result or inferred

    def _declared_result(self, source: Source) -> Any:
        """A recursive call's type is needed before the function's own has been inferred."""
        hint = source.signature.return_annotation
        gives = any(
            isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) and node.value is not None
            for node in in_scope(source.body)
        )
        if not gives:
            return types.none
        if hint is inspect.Signature.empty:
            place = Place(source.file, source.line)
            raise Obstacle(f"{source.name} is recursive, so annotate what it returns", place)
        hint = evaluated(hint, dict(source.namespace))
        state = self.layout.shape
        return kind_of_shape(self, state if hint is state.cls else shape_of(hint))

    def _emit_call(self, e: Emitter, version: _Version, values: tuple[Any, ...]) -> Any:
        if version.obstacle is not None:
            raise version.obstacle
        if version not in self._called:
            self._called.append(version)
        builder, convention = e.builder, e.context.call_conv
        kinds, result = (POINTER, *version.kinds), pipeline.boxed(version.result)
        signature = convention.get_function_type(result, kinds)
        function = cgutils.get_or_insert_function(builder.module, signature, version.symbol)
        if version.recursive:
            e.guard_stack()
        top = builder.load(e.arena_word(ARENA_TOP))
        status, value = convention.call_function(
            builder, function, result, kinds, [e.arena, *values]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_exc(builder)
        if not uses_arena(version.result) and not any(map(_can_keep_memory, version.kinds)):
            builder.store(top, e.arena_word(ARENA_TOP))  # nothing that the call made is still held
        return builder.extract_value(value, 0)


def _can_keep_memory(kind: Any) -> bool:
    """Whether a callee could store a new sequence inside an argument of this type."""
    if hasattr(kind, "flavour"):
        return (kind.flavour == LIST and uses_arena(kind.item)) or _can_keep_memory(kind.item)
    return any(map(_can_keep_memory, members_of(kind)))
