"""The public names, which are imported from `boardgames`."""

import importlib
from typing import TYPE_CHECKING

from boardgames.core.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    IncompleteMoveError,
    InputError,
    InvalidMoveError,
    RulesError,
)
from boardgames.core.evaluator import Evaluator
from boardgames.core.files import check_writable, write_atomically
from boardgames.core.game import Game, PlayedGame
from boardgames.core.options import option
from boardgames.core.outputs import FileKind, Output, check_outputs
from boardgames.core.searcher import Limits, Searcher, SearchOptions, SearchResult
from boardgames.core.state import CHANCE, Bitboard, State
from boardgames.core.view import BoardView, Cell, Square
from boardgames.registry.catalog import load_game
from boardgames.registry.hooks import hookimpl
from boardgames.search.iterative import IterativeDeepening
from boardgames.search.mcts import MonteCarlo
from boardgames.search.perfect import Perfect
from boardgames.search.perft import perft
from boardgames.search.solution import Solution
from boardgames.search.solver import Solver
from boardgames.search.textbook import AlphaBeta, Minimax

if TYPE_CHECKING:
    from boardgames.arena.library import MatchResult, play_match
    from boardgames.model.files import load_model
    from boardgames.ui.charts.search_tree import search_tree
    from boardgames.ui.drawing import draw
else:
    _HOMES = {
        "draw": "ui.drawing",
        "search_tree": "ui.charts.search_tree",
        "MatchResult": "arena.library",
        "play_match": "arena.library",
        "load_model": "model.files",
    }

    def __getattr__(name: str) -> object:
        """These are loaded when they are asked for, since most programs need none of them."""
        if name not in _HOMES:
            raise AttributeError(f"module 'boardgames' has no attribute {name!r}")
        return getattr(importlib.import_module(f"boardgames.{_HOMES[name]}"), name)


__all__ = [
    "CHANCE",
    "AlphaBeta",
    "AmbiguousMoveError",
    "Bitboard",
    "BoardView",
    "Cell",
    "Evaluator",
    "FileKind",
    "Game",
    "IllegalMoveError",
    "IncompleteMoveError",
    "InputError",
    "InvalidMoveError",
    "IterativeDeepening",
    "Limits",
    "MatchResult",
    "Minimax",
    "MonteCarlo",
    "Output",
    "Perfect",
    "PlayedGame",
    "RulesError",
    "SearchOptions",
    "SearchResult",
    "Searcher",
    "Solution",
    "Solver",
    "Square",
    "State",
    "check_outputs",
    "check_writable",
    "draw",
    "hookimpl",
    "load_game",
    "load_model",
    "option",
    "perft",
    "play_match",
    "search_tree",
    "write_atomically",
]
