"""A search function bound to one game, compiled if it can be."""

import functools
import inspect
import logging
import sys
import threading
from collections.abc import Callable
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from boardgames.compiler import cache
from boardgames.compiler.fingerprint import fingerprint
from boardgames.compiler.obstacle import Obstacle
from boardgames.compiler.shapes import Layout, state_shape
from boardgames.core.game import AnyGame, describe_game

if TYPE_CHECKING:
    from boardgames.compiler.native import NativeCode

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_loaded: dict[str, "NativeCode | Obstacle"] = {}


class Kernel:
    def __init__(
        self, function: Callable[..., int], game: AnyGame, constants: tuple[object, ...]
    ) -> None:
        self.function = function
        self.game = game
        self.constants = constants
        self.obstacle: str | None = None
        """Why the kernel is interpreted although compiling was asked for."""
        self._native: tuple[Layout, NativeCode] | None = None

    @property
    def compiled(self) -> bool:
        return self._native is not None

    def __call__(self, state: object, work: Any, *arguments: int) -> int:
        if (native := self._native) is not None:
            from boardgames.compiler.native import Fault

            layout, code = native
            try:
                return code([*arguments, *layout.pack(state)], work)
            except (Fault, Obstacle) as failure:
                # Python either gets it right, or raises the real exception where it happens.
                self._give_up(str(failure))
        return self.function(state, *self.constants, work, *arguments)

    def abort(self) -> None:
        """Ends each call that is running as machine code. A placeholder."""

    def compile(self) -> None:
        start = self.game.start()
        try:
            layout = Layout(self.game, state_shape(start))
            layout.pack(start)
            with _lock:
                self._native = layout, _machine_code(self.function, layout, self.constants)
        except Obstacle as obstacle:
            self._give_up(obstacle.report())

    def _give_up(self, reason: str) -> None:
        self._native = None
        self.obstacle = reason
        _log.warning("%s runs interpreted: %s", self.game.name, reason.partition("\n")[0])


def specialise(
    function: Callable[..., int], game: AnyGame, *constants: object, compiled: bool = True
) -> Kernel:
    """Bind `function(state, *constants, work, *integers)` to the game's states.

    `work` is annotated with its `shared_struct` class.
    """
    kernel = Kernel(function, game, constants)
    if compiled:
        kernel.compile()
    return kernel


@functools.cache
def _toolchain() -> tuple[object, ...]:
    from boardgames.compiler.native import host

    return host(), version("numba"), version("llvmlite"), sys.version


def _machine_code(
    function: Callable[..., int], layout: Layout, constants: tuple[object, ...]
) -> "NativeCode":
    from boardgames.compiler.native import NativeCode

    parameters = list(inspect.signature(function, eval_str=True).parameters.values())
    work, *integers = parameters[1 + len(constants) :]
    game = layout.game
    shape = (repr(layout.shape), layout.bitboard_words, game.start())
    key = fingerprint((_toolchain(), shape, function, work.annotation, game, constants))
    if key not in _loaded:
        try:
            code = cache.load(key)
            if code is None:
                _log.info(
                    "Compiling a search for %s; it is cached for next time.", describe_game(game)
                )
                from boardgames.compiler.backend.build import build

                code = build(function, layout, constants, work.annotation, len(integers))
                if not cache.store(key, code):
                    _log.warning("cannot keep compiled code in %s", cache.folder())
            _loaded[key] = NativeCode(code)
        except Obstacle as obstacle:
            _loaded[key] = obstacle
    found = _loaded[key]
    if isinstance(found, Obstacle):
        raise found
    return found
