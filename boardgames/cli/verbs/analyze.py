import contextlib
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from boardgames.cli.flags import EveryMove, Json, PositionFlags, flag, switch
from boardgames.cli.output import print_json, print_note
from boardgames.cli.player_flags import SearchFlags
from boardgames.core.game import AnyGame
from boardgames.core.searcher import SearchResult
from boardgames.errors import InputError
from boardgames.files.outputs import Output, check_outputs
from boardgames.play.analysis.position_search import search_position, warn_if_incomplete
from boardgames.play.players import DEFAULT_ALGORITHM
from boardgames.present.analysis_text import AnalysisText
from boardgames.search.lab.tree_recorder import MAX_TREE_NODES
from boardgames.terminal.capabilities import Capabilities

TREE_DEPTH = 3
STDOUT = Path("-")


def analyze(
    game: AnyGame,
    position: PositionFlags,
    search: SearchFlags,
    every_move: EveryMove = False,
    tree: Annotated[
        Path | None,
        flag(
            "FILE",
            f"Draw the search tree as .svg, .dot or .txt; - prints it. Up to "
            f"{MAX_TREE_NODES:,} nodes; the depth is {TREE_DEPTH} unless a limit is given.",
        ),
    ] = None,
    verbose: Annotated[bool, switch("--verbose", "Show the state and each iteration.")] = False,
    json: Json = False,
) -> None:
    """Find the best move and line.

    Thinks for 2 seconds unless given a limit. --depth 0 gives the evaluator's value.
    """
    game, history = position.resolve(game)
    state, text = history.state, AnalysisText(game, history)
    if tree == STDOUT and json:
        raise InputError("--json prints only JSON, so give --tree a file name instead of -")
    if tree is not None:
        from boardgames.present.charts.search_tree import TREE, search_tree, tree_format
        from boardgames.present.charts.tree_text import as_ascii, as_text

        if tree != STDOUT:
            tree_format(tree)  # refuses an unknown suffix
            check_outputs(Output(tree, TREE), others=[position.file, search.agent, search.model])
        search = _with_tree_defaults(search)
    player = search.analyst(game)
    searcher, limits = player.searcher, player.limits(state, history.earlier)
    if every_move and limits.depth == 0:
        raise InputError("--all needs a depth of at least 1")

    def on_progress(result: SearchResult[Any]) -> None:
        if verbose:
            print_note(text.iteration(result))

    if verbose:
        for line in text.state_dump(searcher, limits):
            print_note(line)
    if tree is None:
        with contextlib.redirect_stdout(sys.stderr):  # an author's prints are no results
            result = search_position(
                player, state, limits, on_progress, every_move, may_sample=not search.algorithm
            )
    else:
        with player.in_own_folder():
            drawing = search_tree(
                searcher, state, limits, every_move=every_move, on_progress=on_progress
            )
        if tree == STDOUT:
            print(as_text(drawing) if Capabilities.detect().unicode else as_ascii(drawing))
        else:
            drawing.save(tree)
            print_note(f"drew the tree in {tree}. {drawing.summary()}")
        result = drawing.result
        warn_if_incomplete(player, state, result, every_move, sampled=False)
    if json:
        no_value = {"value": None} if searcher.returns_move_only else {}
        print_json(text.to_dict(result, every_move) | no_value)
    else:
        from boardgames.terminal.plain.analysis import print_analysis  # loads rich

        print_analysis(game, history, result)


def _with_tree_defaults(search: SearchFlags) -> SearchFlags:
    if (search.level, search.depth, search.time, search.nodes) == (None,) * 4:
        search = replace(search, depth=str(TREE_DEPTH))
    if (search.level, search.algorithm, search.agent) == (None,) * 3:
        search = replace(search, algorithm=DEFAULT_ALGORITHM)  # mcts has no tree to draw
    return search
