"""Replays and reviews as scrolling text."""

import contextlib
from collections.abc import Iterable

from boardgames.play import value_words
from boardgames.play.review import Judgement, turning_point
from boardgames.play.session import Session
from boardgames.ui import wording
from boardgames.ui.plain import ask
from boardgames.ui.printer import Printer
from boardgames.ui.terminal import Looks, is_interactive

_SIGNS = {"blunder": "??", "mistake": "?", "inaccuracy": "?!", None: ""}
_STYLES = {"blunder": "bold red", "mistake": "yellow", "inaccuracy": "cyan", None: ""}
_PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}


def print_replay(session: Session, looks: Looks) -> None:
    """Every position in turn. In a terminal, each waits for Enter."""
    printer = Printer(session, looks)
    printer.title()
    session.go_to(0)
    printer.board()
    with contextlib.suppress(EOFError):
        while session.undone:
            answer = ""
            if is_interactive():
                answer = ask(printer, "Enter for the next move, b for back, q to quit: ").lower()
            if answer.startswith("q"):
                return
            session.go_to(len(session.plies) + (-1 if answer.startswith("b") else 1))
            if session.plies:
                printer.last_move()
            printer.board()
        _print_ending(printer)


def print_review(session: Session, judgements: Iterable[Judgement], looks: Looks) -> None:
    """A line for each move as soon as it is judged, then a summary."""
    printer = Printer(session, looks)
    printer.title()
    side_width = max(map(len, (*session.game.player_names, "Side")))
    move_width = max([len("Move"), *(len(ply.name) for ply in session.plies)]) + 3
    row = f"{{:>4}}  {{:<{side_width}}}  {{:<{move_width}}} {{:<11}} {{}}".format
    printer.say("\n" + row("#", "Side", "Move", "Value", "").rstrip(), "dim")
    judged = []
    for it in judgements:
        judged.append(it)
        move = f"{it.ply.name} {_SIGNS[it.grade]}"
        note = f"{it.grade}: better was {_better(session, it)}" if it.grade else ""
        line = row(
            it.number, wording.side(session, it.player), move, value_words.value(it.played), note
        )
        printer.say(line.rstrip(), _STYLES[it.grade])
    printer.say()
    _print_ending(printer)
    for player in (0, 1):
        grades = [it.grade for it in judged if it.player == player]
        counts = [
            f"{count} {grade if count == 1 else plural}"
            for grade, plural in _PLURALS.items()
            if (count := sum(it == grade for it in grades))
        ]
        printer.say(f"{wording.who(session, player)}: {', '.join(counts) or 'no mistakes found'}")
    _print_turn(printer, turning_point(judged, session.winner))


def _print_turn(printer: Printer, turn: Judgement | None) -> None:
    session = printer.session
    if turn is None:
        printer.say("The search found no move at which the result turned.")
        return
    why = ", and stayed behind from there on, though the search found no clear mistake"
    if turn.grade:
        why = f"; better was {_better(session, turn)}"
    printer.say(
        f"\nThe result turned at move {turn.number}: {wording.side(session, turn.player)} played "
        f"{turn.ply.name}, worth {value_words.value(turn.played)}{why}.",
        "bold",
    )
    session.go_to(turn.number)
    printer.board()


def _better(session: Session, judgement: Judgement) -> str:
    move = session.game.format_move(judgement.ply.before, judgement.best.best_move)
    return f"{move}, worth {value_words.value(judgement.best)}"


def _print_ending(printer: Printer) -> None:
    if printer.session.over:
        printer.result()
    else:
        printer.say("The game is unfinished.")
