"""`adapt`, which makes a `Game` class of another library's game."""

import functools
import inspect
import sys
import types
from collections.abc import Callable
from typing import Any

from boardgames.adapters.aima import AimaGame
from boardgames.adapters.alpha_zero import AlphaZeroGame
from boardgames.adapters.base import AdaptedGame
from boardgames.adapters.easyai.game import EasyAIGame, Player
from boardgames.adapters.open_spiel import OpenSpielGame
from boardgames.core.game import AnyGame
from boardgames.errors import InputError
from boardgames.inspection.start import start_position

_ADAPTERS: tuple[type[AdaptedGame], ...] = (EasyAIGame, AimaGame, AlphaZeroGame, OpenSpielGame)
_NAMESPACE = "__adapted__"
"""The variable through which `pickle` finds a module's adapted classes."""


def adapt(
    make: Callable[..., object], *, name: str, win_score: float | None = None
) -> type[AnyGame]:
    """The `Game` class for a game of easyAI, aima-python, alpha-zero-general or OpenSpiel.

    `make()` gives that game at its start. If it has a parameter `players`, it gets two. `win_score`
    is for easyAI: a game that ends with a smaller `scoring()`, of either sign, is a draw.
    """
    return adapt_in(sys._getframe(1).f_globals, make, name, win_score)


def adapt_in(
    scope: dict[str, Any], make: Callable[..., object], name: str, win_score: float | None = None
) -> type[AnyGame]:
    """Like `adapt`. The classes belong to the module whose variables are `scope`."""
    if not isinstance(name, str):
        raise InputError(f"the name of a game must be text, not {name!r:.40}")
    make = _without_arguments(make, name)
    # The seed makes a game that shuffles the same in every process.
    native = start_position(_Maker(make))
    if (adapter := adapter_for(native)) is None:
        known = "; ".join(f"{', '.join(one.methods)} for {one.library}" for one in _ADAPTERS)
        raise InputError(f"cannot adapt a {type(native).__name__}, which needs the methods {known}")
    if win_score is None:
        settings = adapter.settings(native, make)
    elif adapter is EasyAIGame and isinstance(win_score, int | float) and win_score > 0:
        settings = EasyAIGame.settings(native, make, win_score)
    else:
        raise InputError("win_score must be a positive number, and is only for a game of easyAI")

    home = {"__module__": scope.get("__name__", "__main__")}
    path = f"{_NAMESPACE}.{name}"
    members = settings.state | _forwarders(adapter, type(native))
    members |= home | {"__qualname__": f"{path}.state_class"}
    state_class = type(adapter.state_class.__name__, (adapter.state_class,), members)
    members = {"__doc__": _summary(native, adapter)} | settings.game | home
    members |= {"__qualname__": path, "name": name, "state_class": state_class}
    game = types.new_class(name, (adapter,), exec_body=lambda body: body.update(members))
    setattr(scope.setdefault(_NAMESPACE, types.SimpleNamespace()), name, game)
    return game


def adapter_for(native: object) -> type[AdaptedGame] | None:
    """The adapter whose methods this object or class has."""
    if hasattr(native, "get_game") and hasattr(native, "legal_actions"):
        return OpenSpielGame  # It takes a state as well as a game.
    fitting = (one for one in _ADAPTERS if all(hasattr(native, name) for name in one.methods))
    return next(fitting, None)


class _Maker:
    def __init__(self, make: Callable[[], object]) -> None:
        self.start = make


def _without_arguments(make: Callable[..., object], name: str) -> Callable[[], object]:
    if not callable(make):
        raise InputError(
            f"adapt needs a function that makes the game, not a {type(make).__name__}; "
            f'write adapt(lambda: ..., name="{name}")'
        )
    try:
        parameters = inspect.signature(make).parameters
    except (TypeError, ValueError):  # A function from C may have no signature.
        return make
    needed = [
        parameter.name
        for parameter in parameters.values()
        if parameter.default is parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
    if missing := [parameter for parameter in needed if parameter != "players"]:
        title = getattr(make, "__name__", "make")
        given = ", ".join(one if one == "players" else f"{one}=..." for one in needed)
        head = "lambda players" if "players" in needed else "lambda"
        raise InputError(
            f"{title} needs {', '.join(missing)}; write "
            f'game = boardgames.adapt({head}: {title}({given}), name="{name}")'
        )
    is_bound = "players" in getattr(make, "keywords", ())
    takes_players = "players" in parameters and not is_bound
    return functools.partial(_with_players, make) if takes_players else make


def _with_players(make: Callable[..., object]) -> object:
    return make(players=[Player("Player 1"), Player("Player 2")])


def _forwarders(adapter: type[AdaptedGame], native_class: type) -> dict[str, object]:
    """The state's methods, marked as wrappers, so that a fault is reported at the author's line."""
    forwarders: dict[str, object] = {}
    for ours, theirs in adapter.forwards.items():
        method = getattr(adapter.state_class, ours)
        forwarders[ours] = twin = types.FunctionType(method.__code__, method.__globals__)
        vars(twin)["__wrapped__"] = getattr(native_class, theirs, method)
    return forwarders


def _summary(native: object, adapter: type[AdaptedGame]) -> str:
    """A line for menus. A docstring is often a paragraph, so this is its first sentence."""
    paragraph = inspect.cleandoc(type(native).__doc__ or "").partition("\n\n")[0]
    sentence, stop, _ = (" ".join(paragraph.split()) + " ").partition(". ")
    is_usable = stop and len(sentence) < 80
    return (
        f"{sentence}." if is_usable else f"{type(native).__name__}, adapted from {adapter.library}."
    )
