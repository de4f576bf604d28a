"""Reading whatever was pasted: a saved game, a move list, a position, a board or a game's file."""

import contextlib
import json
from collections.abc import Callable
from typing import Any

from boardgames.core.errors import InputError
from boardgames.core.game import AnyGame
from boardgames.core.move_lists import read_moves
from boardgames.play.record import FORMAT, GameRecord
from boardgames.play.session import Session
from boardgames.registry.catalog import catalog
from boardgames.web.jobs.menu import line
from boardgames.web.jobs.scene import Json
from boardgames.web.limits import check_options

_LONGEST_HEADING = 40


def read(like: GameRecord, text: str) -> Json:
    """The line that the text describes, in the game of `like` unless the text names another."""
    text = text.replace("\r\n", "\n").removeprefix("\ufeff")
    if not text.strip():
        raise InputError("there is nothing to read")
    if (saved := _saved_game(text)) is not None:
        check_options(saved.options)
        return line(Session.from_record(saved))
    game = catalog().game(like.game, like.options)
    readers: dict[str, Callable[[AnyGame, str], tuple[AnyGame, Any, list[Any]]]] = {
        "moves": _move_list,
        "a position": lambda game, text: (game, game.read_position(text.strip()), []),
        "a board": _board,
    }
    complaints: dict[str, str] = {}
    for form, reader in readers.items():
        try:
            found, start, moves = reader(game, text)
        except InputError as error:
            complaints.setdefault(str(error), form)
        else:
            return line(Session(found, like.players, start, moves))
    raise InputError("\n".join(f"As {form}: {why}" for why, form in complaints.items()))


def _saved_game(text: str) -> GameRecord | None:
    data = None
    with contextlib.suppress(ValueError, RecursionError):
        data = json.loads(text)
    is_save = isinstance(data, dict) and data.get("format") == FORMAT
    return GameRecord.from_dict(data) if is_save else None


def _move_list(game: AnyGame, text: str) -> tuple[AnyGame, Any, list[Any]]:
    return game, game.start(), read_moves(game, game.start(), text)[0]


def _board(game: AnyGame, text: str) -> tuple[AnyGame, Any, list[Any]]:
    if (count := len(game.split_games(text))) > 1:
        raise InputError(f"the text holds {count} games; paste one")
    game, state = game.parse_board(text)
    # A game's file gives only its last position. Below its heading may be the moves to get there.
    rows = text.splitlines()
    for first in range(1, min(len(rows), _LONGEST_HEADING)):
        with contextlib.suppress(InputError):
            moves, course = read_moves(game, game.start(), "\n".join(rows[first:]))
            if course.state == state:
                return game, game.start(), moves
    return game, state, []
