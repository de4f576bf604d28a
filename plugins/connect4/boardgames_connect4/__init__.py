"""Connect Four and Max-Connect4, on any grid up to 20×30."""

from typing import Any

from boardgames import Game, hookimpl
from boardgames_connect4.games import Connect4, MaxConnect4


@hookimpl
def boardgames_games() -> list[type[Game[Any, Any]]]:
    return [Connect4, MaxConnect4]
