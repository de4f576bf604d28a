"""Chooses the search that suits an evaluator."""

from typing import Any

from boardgames.core.evaluator import Evaluator, ResultPredictor, ZeroEvaluator, check_predictor
from boardgames.core.searcher import Searcher
from boardgames.search.iterative_deepening import IterativeDeepening
from boardgames.search.mcts.puct import Puct
from boardgames.search.mcts.rave import Rave

MODEL_SEARCHES: tuple[type[Searcher[Any, Any]], ...] = (IterativeDeepening, Puct, Rave)
"""The searches that a `ResultPredictor` may name as its best."""


def default_search(evaluator: Evaluator[Any] | None) -> type[Searcher[Any, Any]]:
    if evaluator is None or isinstance(evaluator, ZeroEvaluator):
        return Rave
    if not isinstance(evaluator, ResultPredictor):
        return IterativeDeepening
    check_predictor(evaluator)
    return next(search for search in MODEL_SEARCHES if search.name == evaluator.best_search)
