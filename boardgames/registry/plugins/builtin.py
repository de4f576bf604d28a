"""The framework's own searchers, registered as any plugin's would be."""

from typing import Any

from boardgames.core.searcher import Searcher
from boardgames.registry.plugins.hooks import hookimpl
from boardgames.search.alphabeta import AlphaBeta
from boardgames.search.iterative_deepening import IterativeDeepening
from boardgames.search.mcts.puct import Puct
from boardgames.search.mcts.rave import Rave
from boardgames.search.mcts.searcher import MonteCarlo
from boardgames.search.minimax import Minimax


@hookimpl
def boardgames_searchers() -> list[type[Searcher[Any, Any]]]:
    return [Minimax, AlphaBeta, IterativeDeepening, MonteCarlo, Rave, Puct]
