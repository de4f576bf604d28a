"""`bg review`"""

from typing import Annotated, Any

import typer

from boardgames.cli.flags import Json, NoCompile
from boardgames.cli.front_end import Ascii, GameNumber, SavedGame
from boardgames.cli.output import print_json
from boardgames.core.errors import InputError
from boardgames.core.searcher import Limits, SearchOptions
from boardgames.play.review import Judgement, turning_point
from boardgames.play.review import review as judge
from boardgames.play.session import Session
from boardgames.search.iterative import IterativeDeepening
from boardgames.ui.terminal import Looks

DEFAULT_SECONDS = 0.3


def review(
    file: SavedGame,
    number: GameNumber = None,
    time: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="Time for each move.", show_default=str(DEFAULT_SECONDS)
        ),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="N", help="Search each move this many plies deep.")
    ] = None,
    no_compile: NoCompile = False,
    ascii: Ascii = False,
    json: Json = False,
) -> None:
    """Mark a saved game's mistakes, and where its result turned."""
    if depth == 0:
        raise InputError("a review needs a depth of at least 1")
    limits = Limits(depth=depth, seconds=DEFAULT_SECONDS if time is depth is None else time)
    session = Session.load(file, number)
    searcher = IterativeDeepening(session.game, options=SearchOptions(compiled=not no_compile))
    searcher.prepare()
    judgements = judge(session, searcher, limits)
    if json:
        print_json(_report(session, list(judgements)))
    else:
        from boardgames.ui.plain_history import print_review

        print_review(session, judgements, Looks.detect(ascii))


def _report(session: Session, judgements: list[Judgement]) -> dict[str, Any]:
    turn = turning_point(judgements, session.winner)
    moves = [
        {
            "number": it.number,
            "player": it.player,
            "move": it.ply.name,
            "value": it.played.value,
            "decided": it.played.decided,
            "grade": it.grade,
            "best_move": session.game.format_move(it.ply.before, it.best.best_move),
            "best_value": it.best.value,
            "best_decided": it.best.decided,
        }
        for it in judgements
    ]
    return {"moves": moves, "turned_at": None if turn is None else turn.number}


def register(app: typer.Typer) -> None:
    app.command()(review)
