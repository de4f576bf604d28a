"""Whose fault an exception is, and in which position it arose."""

from collections.abc import Iterator
from typing import Any

from boardgames.core.errors import RulesError
from boardgames.core.game import AnyGame, Game
from boardgames.registry.catalog import catalog
from boardgames.registry.tracebacks import describe_error, frames_of, module_of

_MAX_POSITION_CHARS = 2000


def describe_fault(error: Exception) -> str | None:
    """One line that names the plugin, its line and the position. None if no plugin is to blame."""
    if isinstance(error, RulesError) and str(error).startswith("plugin "):
        return str(error)  # described already, by the process in which it arose
    modules = [module_of(frame) for frame, _ in frames_of(error)]
    plugins = catalog().plugins.values()
    culprit = next((it for module in modules for it in plugins if it.owns(module)), None)
    game = next(_games_in(error), None)
    hint = ""
    if culprit is None and game is not None:
        # Compiled rules leave no frames, and a wrong return value fails only in the caller.
        culprit = next((it for it in plugins if it.owns(type(game).__module__)), None)
        if culprit is not None and not isinstance(error, RulesError):
            hint = f"; the check command may tell what {game.name} does wrong"
            culprit = None if culprit.bundled else culprit
    if culprit is None:
        return str(error) if isinstance(error, RulesError) else None
    text = f"plugin {culprit.name}: {describe_error(error, culprit.owns)}"
    position = None if game is None else _position(error, game)
    if position is not None and position not in text:
        text += f" at position {position}"
    return text + hint


def _locals_in(error: Exception) -> Iterator[Any]:
    """The traceback's variables, from the innermost frame out, and each frame's arguments first."""
    for frame, _ in frames_of(error):
        if frame.f_locals is not frame.f_globals:
            yield from list(frame.f_locals.values())


def _games_in(error: Exception) -> Iterator[AnyGame]:
    for value in _locals_in(error):
        if isinstance(value, Game):
            yield value
        elif isinstance(held := getattr(value, "__dict__", {}).get("game"), Game):
            yield held


def _position(error: Exception, game: AnyGame) -> str | None:
    """The plugin has just failed, so any call into it may fail too."""
    try:
        state_class = type(game.start())
        state = next(value for value in _locals_in(error) if type(value) is state_class)
    except Exception:
        return None
    try:
        return game.format_position(state)[:_MAX_POSITION_CHARS]
    except Exception:
        return repr(state)[:_MAX_POSITION_CHARS]
