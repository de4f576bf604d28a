"""Prints a session's boards and sentences as scrolling text."""

import functools
import math
import sys
from typing import TYPE_CHECKING

from rich.control import strip_control_codes
from rich.segment import Segment, Segments
from rich.style import Style

from boardgames.core.game import describe_game
from boardgames.play.session import Session
from boardgames.present import game_text
from boardgames.system.console import is_terminal
from boardgames.terminal.board.cells import Brush, Mark
from boardgames.terminal.board.picture import BoardPicture, merge_marks
from boardgames.terminal.capabilities import Capabilities

if TYPE_CHECKING:
    from rich.console import Console


class Printer:
    def __init__(self, session: Session, capabilities: Capabilities) -> None:
        self.session = session
        self.brush = Brush.for_players(capabilities, session.game.player_names)
        self.flipped = False
        """Whether the person has asked to see the board from the other side."""

    @functools.cached_property
    def _terminal(self) -> "Console | None":
        """None for a pipe or a file, which gets plain text and so saves a slow import."""
        if not is_terminal(sys.stdout):
            return None
        from rich.console import Console

        return Console(soft_wrap=True)

    def _print(self, *segments: Segment) -> None:
        if self._terminal is None:
            print(*(segment.text for segment in segments), sep="", end="", flush=True)
        else:
            self._terminal.print(Segments(segments), end="")

    def say(self, text: str = "", style: str = "", end: str = "\n") -> None:
        encoding = sys.stdout.encoding if self.brush.has_unicode else "ascii"
        shown = text.encode(encoding, "replace").decode(encoding)
        self._print(
            Segment(strip_control_codes(shown).expandtabs(), Style.parse(style)), Segment(end)
        )

    def title(self) -> None:
        session = self.session
        has_pieces = any(
            cell.owner is not None or not cell.text
            for row in session.game.view(session.state).cells
            for cell in row
        )
        first, second = (game_text.player_label(session, player) for player in (0, 1))
        if has_pieces:
            first, second = f"{self.brush.piece(0)} {first}", f"{self.brush.piece(1)} {second}"
        self.say(f"{describe_game(session.game)}: {first} against {second}", "bold")

    def board(self) -> None:
        session = self.session
        view = session.game.view(session.state)
        self.say()
        if view.cells:
            width = math.inf if self._terminal is None else self._terminal.width
            marks = merge_marks((Mark.LAST, session.last_move_path), (Mark.WINNING, view.winning))
            flipped = session.starts_flipped(view) != self.flipped
            for line in BoardPicture.fitting(view, self.brush, width, flipped=flipped).lines(marks):
                self._print(*line, Segment.line())
        if view.caption:
            self.say(view.caption)
        if not session.over and (tally := game_text.tally(session)):
            self.say(f"Score: {tally}")

    def last_move(self) -> None:
        plies = self.session.plies
        self.say(f"{len(plies)}. {game_text.describe_ply(self.session, plies[-1], 'plays')}")

    def result(self) -> None:
        session = self.session
        if score := game_text.final_score(session):
            self.say(f"Final score: {score}")
        result = game_text.result(session)
        person_won = session.people == [session.winner]
        self.say(f"{result} {game_text.headline(session)}" if person_won else result, "bold")
