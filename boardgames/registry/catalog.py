"""The games, evaluators and searchers of all installed plugins, by name."""

import functools
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import Any, TypeVar

import pluggy

from boardgames.core.errors import InputError, quoted
from boardgames.core.evaluator import Evaluator
from boardgames.core.game import AnyGame
from boardgames.core.options import with_options
from boardgames.core.searcher import Searcher
from boardgames.registry import builtin, hooks

_log = logging.getLogger(__name__)
_Found = TypeVar("_Found")

DEFAULT_EVALUATOR = "default"


@dataclass
class GameEntry:
    game: type[AnyGame]
    plugin: str
    evaluators: dict[str, type[Evaluator[Any]]] = field(default_factory=dict)
    """The named evaluators, without the game's default."""


class Catalog:
    def __init__(self) -> None:
        self.games: dict[str, GameEntry] = {}
        self.searchers: dict[str, type[Searcher[Any, Any]]] = {}
        self.manager = pluggy.PluginManager(hooks.PROJECT)
        self.manager.add_hookspecs(hooks)
        self.manager.register(builtin, hooks.PROJECT)
        for entry_point in entry_points(group=hooks.PROJECT):
            try:
                self.manager.register(entry_point.load(), entry_point.name)
            except Exception as error:
                _log.warning("skipped plugin %s: %s", entry_point.name, error)
        for plugin, game in self._offers("boardgames_games"):
            self.games[game.name] = GameEntry(game, plugin)
        for _, searcher in self._offers("boardgames_searchers"):
            self.searchers[searcher.name] = searcher
        for entry in self.games.values():
            for _, evaluator in self._offers("boardgames_evaluators", game=entry.game):
                entry.evaluators[evaluator.name] = evaluator

    def _offers(self, hook: str, **arguments: object) -> Iterator[tuple[str, Any]]:
        for impl in getattr(self.manager.hook, hook).get_hookimpls():
            for offer in impl.function(*(arguments[name] for name in impl.argnames)) or ():
                yield impl.plugin_name, offer

    def entry(self, name: str) -> GameEntry:
        return _look_up("game", name, self.games)

    def game(self, name: str, options: Mapping[str, object]) -> AnyGame:
        return with_options(self.entry(name).game, options)

    def searcher(self, name: str) -> type[Searcher[Any, Any]]:
        return _look_up("algorithm", name, self.searchers)

    def evaluator(
        self, game: AnyGame, name: str, options: Mapping[str, object]
    ) -> Evaluator[Any] | None:
        """The named evaluator. None stands for the game's default."""
        choices = {DEFAULT_EVALUATOR: None, **self.entry(game.name).evaluators}
        chosen = _look_up("evaluator", name, choices)
        if chosen is not None:
            return with_options(chosen, options)
        if options:
            raise InputError(f"the default evaluator has no option {quoted(next(iter(options)))}")
        return None


def _look_up(kind: str, name: str, choices: Mapping[str, _Found]) -> _Found:
    if name not in choices:
        raise InputError(f"unknown {kind} {quoted(name)}; choose from {', '.join(choices)}")
    return choices[name]


@functools.cache
def catalog() -> Catalog:
    """This process's catalog."""
    return Catalog()


def load_game(name: str, **options: object) -> AnyGame:
    """The installed game of that name, such as `bg games` lists."""
    return catalog().game(name, options)
