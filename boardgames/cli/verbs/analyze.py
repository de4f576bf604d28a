"""`bg analyze`"""

import typer

from boardgames.cli.flags import Json, PositionFlags, SearchFlags
from boardgames.cli.game_verb import add_game_verb
from boardgames.cli.output import print_json
from boardgames.core.game import AnyGame, format_line
from boardgames.core.searcher import Limits

DEFAULT_SECONDS = 2.0


def analyze(
    game: AnyGame, position: PositionFlags, search: SearchFlags, json: Json = False
) -> None:
    """Find the best move and line."""
    game, state = position.resolve(game)
    limits = search.limits()
    if limits == Limits():
        limits = Limits(seconds=DEFAULT_SECONDS)
    result = search.searcher(game).search(state, limits)
    line = format_line(game, state, result.pv)
    report = {
        "best_move": line[0] if line else None,
        "value": result.value,
        "proven": result.proven,
        "depth": result.depth,
        "pv": line,
        "nodes": result.nodes,
        "max_cutoffs": result.max_cutoffs,
        "min_cutoffs": result.min_cutoffs,
        "seconds": result.seconds,
        "compiled": result.compiled,
    }
    if json:
        print_json(report)
    else:
        for name, value in report.items():
            print(f"{name}: {value}")


def register(app: typer.Typer) -> None:
    add_game_verb(app, analyze)
