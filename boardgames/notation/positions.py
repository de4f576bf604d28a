"""The default notation for positions: a state's fields as JSON."""

import traceback
from itertools import islice
from typing import Any

from boardgames.errors import InputError, printable
from boardgames.inspection.frames import format_location, is_author_module, module_of
from boardgames.inspection.protocols import GameLike, StateLike
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.inspection.successor import successor
from boardgames.notation.moves import move_name
from boardgames.notation.state_json.reader import read_state
from boardgames.notation.state_json.template import Template
from boardgames.notation.state_json.writer import write_state

_SAMPLED_POSITIONS = 100
_MAX_MOVES_LISTED = 1000
_MAX_EXAMPLE_CHARACTERS = 1000
_MAX_CACHED_GAMES = 64

_templates: dict[int, Template] = {}
"""By a game's id. The template holds the game, so no other object can get that id."""


def position_to_json(game: GameLike, state: object) -> str:
    return write_state(_template_of(game), state)


def position_from_json(game: GameLike, text: str) -> Any:
    return _read(_template_of(game), text)


def check_json_reads_back(game: GameLike) -> None:
    """Refuses a game in which a position from random games reads back as another one."""
    if example := _round_trip_failure(_template_of(game), start_position(game)):
        raise InputError(
            f"a position of {game.name} does not read back from its text, such as "
            f"{example:.80}; give the moves, or define format_position and parse_position"
        )


def check_playable(state: StateLike, players: tuple[int, ...]) -> None:
    """Refuses a position that is well written but of no use to the rules, as with a short row."""
    try:
        if state.outcome() is None:
            if (player := state.player) not in players:
                raise InputError(f"the player to move must be 0 or 1, not {player!r:.40}")
            list(islice(state.moves(), _MAX_MOVES_LISTED))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        authors = [frame for frame in frames if is_author_module(module_of(frame))]
        cause = printable(
            f"the rules fail on this position: {type(error).__name__}: {error!s:.100}"
        )
        for frame in authors[-1:]:
            code = frame.f_code
            cause += f" ({format_location(code.co_filename, frame.f_lineno, code.co_name)})"
        raise InputError(cause) from None


def fields_to_json(state: object) -> str:
    """Any value as JSON to look at. It has few tags, since the value is its own template."""
    return write_state(Template(state), state)


def _template_of(game: GameLike) -> Template:
    if (template := _templates.get(id(game))) is None:
        if len(_templates) >= _MAX_CACHED_GAMES:
            _templates.clear()
        template = _templates[id(game)] = Template(start_position(game), game)
    return template


def _read(template: Template, text: str) -> Any:
    try:
        return read_state(template, text)
    except InputError as error:
        example = write_state(template, template.start)
        if len(example) > _MAX_EXAMPLE_CHARACTERS:
            example = f"{example[:_MAX_EXAMPLE_CHARACTERS]}..."
        raise InputError(f"{error}; the position must be written like {example}") from None


def _looked_at(state: StateLike) -> StateLike:
    """Fills the state's caches, as `random_positions` has filled the original's."""
    if state.outcome() is None:
        list(islice(state.moves(), _MAX_MOVES_LISTED))
    return state


def _round_trip_failure(template: Template, start: StateLike) -> str | None:
    # Rules may tell an object from its copy with `is`, such as one from a cache. To notice that,
    # the first state of each game that is read back gets the same moves as the original.
    copy, copy_text = None, ""
    positions = random_positions(
        start, list_moves=lambda state: islice(state.moves(), _MAX_MOVES_LISTED)
    )
    for position in islice(positions, _SAMPLED_POSITIONS + 1):
        if position.last_move is None:
            copy = None
            continue
        text = write_state(template, position.state)
        if copy is not None:
            # A move may hold a piece, and the copy has pieces of its own.
            name = move_name(position.last_move)
            alike = [m for m in islice(copy.moves(), _MAX_MOVES_LISTED) if move_name(m) == name]
            children = (_looked_at(successor(copy, m)) for m in alike or [position.last_move])
            copy = next((one for one in children if write_state(template, one) == text), None)
            if copy is None:
                return copy_text
        else:
            try:
                copy, copy_text = read_state(template, text), text
            except InputError:  # The reader refuses such text itself.
                continue
        if copy.outcome() != position.outcome:
            return copy_text
    return None
