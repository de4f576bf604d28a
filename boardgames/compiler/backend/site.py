"""One operation at one place in the source, which numba sees as a callable."""

import dataclasses
import enum
import inspect
import itertools
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, cast

from numba import types
from numba.core.errors import TypingError
from numba.core.typing import signature
from numba.extending import models, register_model

from boardgames.compiler.backend import prelude
from boardgames.compiler.backend.builtins import ADVICE, BUILTINS
from boardgames.compiler.backend.constants import constant, record_kind
from boardgames.compiler.backend.emitter import Value, derive
from boardgames.compiler.backend.kinds import NOTHING, Bundle, Constant, Record, describe
from boardgames.compiler.backend.loops import bundle
from boardgames.compiler.backend.members import make_record
from boardgames.compiler.backend.sequences import split
from boardgames.compiler.backend.source import Source
from boardgames.compiler.obstacle import Obstacle, Place
from boardgames.compiler.shapes import is_record
from boardgames.core.state import Hook, canonical_key, key

if TYPE_CHECKING:
    from boardgames.compiler.backend.program import Program

OBSTACLE_MARK = "boardgames-obstacle-"
"""Numba rewraps typing errors as text, so the text carries the obstacle's number."""

_serials = itertools.count()


class Site(types.Callable, types.Dummy):
    def __init__(
        self,
        program: "Program",
        source: Source,
        line: int,
        meaning: Callable[..., Value],
        takes_temporary: bool = False,
    ) -> None:
        """`meaning` takes this site and the operands.

        A call `takes_temporary` if its first argument is in no variable.
        """
        self.program = program
        self.in_game_code = source.is_game_code
        self.in_key = source.name in (key.name, canonical_key.name)
        self.wraps = source.is_framework_code
        self.place = Place(source.file, line) if source.is_game_code else None
        self.takes_temporary = takes_temporary
        self._meaning = meaning
        self._results: dict[tuple[Any, ...], Value] = {}
        super().__init__(f"site{next(_serials)}")

    def result(self, kinds: tuple[Any, ...]) -> Value:
        if kinds not in self._results:
            inputs = [derive(kind, _input(index)) for index, kind in enumerate(kinds)]
            try:
                self._results[kinds] = self._meaning(self, *inputs)
            except Obstacle as obstacle:
                if NOTHING not in kinds:
                    raise Obstacle(str(obstacle), obstacle.place or self.place) from None
                # No item of an empty sequence ever gets here.
                self._results[kinds] = derive(NOTHING, lambda e: e.zero(NOTHING))
        return self._results[kinds]

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        kinds = tuple(map(types.unliteral, arguments))
        try:
            return signature(self.result(kinds).kind, *kinds)
        except Obstacle as obstacle:
            self.program.obstacles.append(obstacle)
            raise TypingError(f"{OBSTACLE_MARK}{len(self.program.obstacles) - 1}") from None

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, call: Any) -> "Site":
        return self

    def constant(self, value: object) -> Value:
        return constant(self.program, value)

    def closure(self, source: Source, *captured: Value) -> Value:
        """The function with its first arguments already given."""
        return bundle(source, *captured)

    def call_value(
        self, callee: Value, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        kind = callee.kind
        if isinstance(kind, Bundle) and isinstance(kind.tag, Source):
            return self.call(kind.tag, *split(callee), *arguments, **keywords)
        if isinstance(kind, Constant):
            return self.call(kind.value, *arguments, **keywords)
        raise Obstacle(f"{describe(kind)} cannot be called")

    def call(self, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
        name = getattr(function, "__name__", type(function).__name__)
        known = function if isinstance(function, Hashable) else None
        if known in BUILTINS:
            try:
                inspect.signature(BUILTINS[known]).bind(self, *arguments, **keywords)
            except TypeError:
                raise Obstacle(f"{name}() cannot be compiled with these arguments") from None
            return BUILTINS[known](self, *arguments, **keywords)
        if isinstance(function, Hook):
            if not isinstance(state := arguments[0].kind, Record):
                raise Obstacle(f"play() must return a state, not {describe(state)}")
            return self.call(function.resolve(state.cls), *arguments)
        if inspect.ismethod(function):
            owner = self.constant(function.__self__)
            return self.call(function.__func__, owner, *arguments, **keywords)
        if is_record(function):
            fields = self._bind(name, inspect.signature(function), arguments, keywords)
            return make_record(record_kind(self.program, function), fields)
        if isinstance(function, enum.EnumType) and not issubclass(function, enum.Flag):
            members = tuple(cast(Iterable[enum.Enum], function))
            values = self.constant(tuple(member.value for member in members))
            return self.call(prelude.look_up, values, self.constant(members), *arguments)
        if hasattr(function, "cache_info"):  # functools.cache changes no result
            function = function.__wrapped__
        if inspect.isfunction(function):
            function = self.program.source(function)
        if isinstance(function, Source):
            bound = self._bind(name, function.signature, arguments, keywords)
            return self.program.call(function, bound)
        if dataclasses.is_dataclass(function):
            raise Obstacle(f"{name} is a dataclass; make it a NamedTuple")
        advice = ADVICE.get(known, "write a loop, or work it out beforehand in a constant")
        raise Obstacle(f"{name}() cannot be compiled; {advice}")

    def _bind(
        self,
        name: str,
        declared: inspect.Signature,
        arguments: tuple[Value, ...],
        keywords: dict[str, Value],
    ) -> list[Value]:
        try:
            given = declared.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise Obstacle(f"{name}(): {error}") from None
        return [
            given.get(name) or self.constant(parameter.default)
            for name, parameter in declared.parameters.items()
        ]


register_model(Site)(models.OpaqueModel)


def _input(index: int) -> Callable[..., Any]:
    return lambda e: e.inputs[index]
