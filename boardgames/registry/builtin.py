"""The framework's own searchers, registered as any plugin's would be."""

from typing import Any

from boardgames.core.searcher import Searcher
from boardgames.registry.hooks import hookimpl
from boardgames.search.iterative import IterativeDeepening
from boardgames.search.mcts import MonteCarlo
from boardgames.search.textbook import AlphaBeta, Minimax


@hookimpl
def boardgames_searchers() -> list[type[Searcher[Any, Any]]]:
    return [Minimax, AlphaBeta, IterativeDeepening, MonteCarlo]
