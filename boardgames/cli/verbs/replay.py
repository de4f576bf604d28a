"""`bg replay`"""

import typer

from boardgames.cli.front_end import Ascii, FrontEnd, GameNumber, SavedGame, Ui
from boardgames.play.session import Session


def replay(file: SavedGame, number: GameNumber = None, ui: Ui = None, ascii: Ascii = False) -> None:
    """Step through a saved game."""
    FrontEnd(ui, ascii).replay(Session.load(file, number))


def register(app: typer.Typer) -> None:
    app.command()(replay)
