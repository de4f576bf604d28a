"""`bg replay`"""

import typer

from boardgames.cli.front_end import (
    Ascii,
    FrontEnd,
    GameNumber,
    SavedOrLatest,
    Ui,
    load_game_to_look_at,
)


def replay(
    file: SavedOrLatest = None, number: GameNumber = None, ui: Ui = None, ascii: Ascii = False
) -> None:
    """Step through a saved game."""
    FrontEnd(ui, ascii).replay(load_game_to_look_at(file, number))


def register(app: typer.Typer) -> None:
    app.command()(replay)
