"""Reads whatever was pasted: a saved game, a move list, a position, a board or a game's file."""

import contextlib
import json
import logging
import re
from collections.abc import Callable, Iterator
from typing import Any

from boardgames.core.game import AnyGame, read_moves
from boardgames.core.options import option_values
from boardgames.core.state import AnyState
from boardgames.errors import InputError
from boardgames.inspection.start import start_position
from boardgames.inspection.successor import successor
from boardgames.inspection.value_keys import same_value
from boardgames.play.session import Session
from boardgames.play.storage.export import split_deal
from boardgames.play.storage.record import SAVED_GAME, GameRecord
from boardgames.registry.catalog import catalog
from boardgames.web.jobs.menu import line_json
from boardgames.web.jobs.scene import Json
from boardgames.web.limits import check_options

_log = logging.getLogger(__name__)

_WORD = re.compile(r"[^\s,;{(]+")
_MAX_WORDS = 1000

_Parsed = tuple[AnyGame, AnyState, list[Any]]
"""A game, its first position, and the moves from there."""


def read(current: GameRecord, text: str) -> Json:
    """The line that the text describes, in the game of `current` unless the text names another."""
    text = text.replace("\r\n", "\n").removeprefix("\ufeff")
    if not text.strip():
        raise InputError("there is nothing to read")
    if (saved := _saved_game(text)) is not None:
        check_options(saved.options)
        return line_json(Session.from_record(saved))
    game = catalog().game(current.game, current.options)
    readers: dict[str, Callable[[AnyGame, str], _Parsed]] = {
        "moves": _move_list,
        "a position": lambda game, text: (game, game.read_position(text.strip()), []),
        "a board": _board,
    }
    errors: dict[str, str] = {}
    for form, reader in readers.items():
        try:
            parsed_game, start, moves = reader(game, text)
        except InputError as error:
            errors.setdefault(str(error), form)
        else:
            return line_json(Session(parsed_game, current.players, start, moves))
    raise InputError("\n".join(f"As {form}: {why}" for why, form in errors.items()))


def _saved_game(text: str) -> GameRecord | None:
    data = None
    with contextlib.suppress(ValueError, RecursionError):
        data = json.loads(text)
    is_save = isinstance(data, dict) and data.get("format") == SAVED_GAME.name
    return GameRecord.from_dict(data) if is_save else None


def _move_list(game: AnyGame, text: str) -> _Parsed:
    start, moves = split_deal(game, text)
    return game, start, read_moves(game, start, moves)[0]


def _board(game: AnyGame, text: str) -> _Parsed:
    if (count := len(game.split_games(text))) > 1:
        raise InputError(f"the text holds {count} games; paste one")
    game, state = game.parse_board(text)
    return game, *_line_to(game, state, text)


def _line_to(game: AnyGame, last: AnyState, text: str) -> tuple[AnyState, list[Any]]:
    """The first position and the moves of a text that leads to `last`.

    A game's reader gives only the last position. So it is given ever shorter parts of the text,
    for as long as each new position lies one move before the last.
    """
    cuts = [word.end() for word in _WORD.finditer(text)]
    if len(cuts) > _MAX_WORDS:
        _log.warning("a text of over %d words gives only its last position", _MAX_WORDS)
        return last, []
    first, moves = last, list[Any]()
    with _without_warnings():
        for cut in reversed(cuts):
            try:
                parsed_game, earlier = game.parse_board(text[:cut])
            except InputError:  # such as in the middle of a comment
                continue
            if option_values(parsed_game) != option_values(game):
                return first, moves
            if not same_value(earlier, first):
                if not (step := _move_between(earlier, first)):
                    return first, moves
                first, moves = earlier, step + moves
    start = start_position(game)
    step = _move_between(start, first)
    return (start if step else first), step + moves


@contextlib.contextmanager
def _without_warnings() -> Iterator[None]:
    """Silences a game's reader, which would warn about cut texts that the user did not write."""
    previous = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(previous)


def _move_between(before: AnyState, after: AnyState) -> list[Any]:
    """A list of the one move that leads from `before` to `after`, or an empty list."""
    legal = before.moves() if before.outcome() is None else ()
    return [move for move in legal if same_value(successor(before, move), after)][:1]
