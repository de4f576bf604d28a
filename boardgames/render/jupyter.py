"""What Jupyter shows for games, positions and search results."""

import functools
import inspect
import typing
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from boardgames.inspection.protocols import GameLike, StateLike
from boardgames.inspection.structure import named_fields
from boardgames.notation.move_lists import format_line
from boardgames.notation.scores import ScoreLike, explain_score
from boardgames.render.svg import to_svg
from boardgames.render.svg.markup import escaped, tag
from boardgames.render.view import BoardView, Square


class _Drawable(GameLike, Protocol):
    def view(self, state: Any) -> BoardView: ...
    def move_path(self, state: Any, move: Any) -> tuple[Square, ...]: ...


class _Result(Protocol):
    """The part of `SearchResult` that is shown."""

    @property
    def pv(self) -> Sequence[object]: ...
    @property
    def score(self) -> ScoreLike: ...
    @property
    def depth(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def seconds(self) -> float: ...
    @property
    def alternatives(self) -> Sequence["_Result"]: ...


_games_by_state_class: dict[type, dict[str, type]] = {}


def describe_status(state: StateLike, names: Sequence[str]) -> str:
    """Who is to move, or how the game has ended."""
    outcome = state.outcome()
    if outcome is not None:
        return f"{names[0 if outcome > 0 else 1]} has won" if outcome else "Drawn"
    return f"{names[state.player] if state.player in (0, 1) else 'Chance'} to move"


def position_svg(
    game: _Drawable, state: StateLike, marked: Sequence[Square] = (), flipped: bool = False
) -> str:
    view = game.view(state)
    caption = "\n".join(filter(None, [view.caption, describe_status(state, game.player_names)]))
    return to_svg(replace(view, caption=caption), marked, flipped, game.player_names)


def board_svg(game: _Drawable, state: StateLike, marked: Sequence[Square] = ()) -> str | None:
    """Like `position_svg`, but None for a game with no board."""
    return position_svg(game, state, marked) if game.view(state).cells else None


def result_html(game: _Drawable, state: StateLike, result: _Result) -> str:
    """The position with the result's best move marked, and a table of the moves."""

    def row(cell_tag: str, *texts: str) -> str:
        return tag("tr", "".join(f"<{cell_tag}>{escaped(text)}</{cell_tag}>" for text in texts))

    rows = [row("th", "Move", "Value", "Line")]
    for scored in result.alternatives or (result,):
        line = format_line(game, state, scored.pv)
        value = explain_score(scored.score, game.player_names, 1 if state.player == 1 else 0)
        rows.append(row("td", "".join(line[:1]), value, " ".join(line)))
    effort = f"Depth {result.depth}, {result.nodes:,} nodes, {result.seconds:.3f} s"
    board = board_svg(game, state, game.move_path(state, result.pv[0]) if result.pv else ())
    board = board or _text_html(game, state)
    return tag("div", board + tag("table", "".join(rows)) + tag("p", effort))


def draw_states_of(game_class: type, shell: Any, game_base: type) -> None:
    """Registers formatters with IPython for the state class of a `Game[State, Move]`."""
    formatters = shell.display_formatter.formatters
    for base in getattr(game_class, "__orig_bases__", ()):
        for state_class in typing.get_args(base)[:1]:
            is_state = isinstance(state_class, type) and hasattr(state_class, "outcome")
            if is_state and not hasattr(state_class, "_repr_svg_"):
                # Games are stored by name, so that a cell that is run again replaces its game.
                games = _games_by_state_class.setdefault(state_class, {})
                games[f"{game_class.__module__}.{game_class.__qualname__}"] = game_class
                for media_type, show in (("image/svg+xml", _state_svg), ("text/html", _state_html)):
                    formatter = functools.partial(show, game_base, games)
                    formatters[media_type].for_type(state_class, formatter)


def _state_svg(game_base: type[_Drawable], classes: dict[str, type], state: Any) -> str | None:
    game = _game_of(game_base, classes, state)
    return None if game is None else board_svg(game, state)


def _state_html(game_base: type[_Drawable], classes: dict[str, type], state: Any) -> str | None:
    game = _game_of(game_base, classes, state)
    return None if game is None or game.view(state).cells else _text_html(game, state)


def _text_html(game: _Drawable, state: StateLike) -> str:
    """A position that has no board, as text that can be selected."""
    lines = game.view(state).caption, describe_status(state, game.player_names)
    return tag("pre", escaped("\n".join(filter(None, lines))))


def _game_of(game_base: type[_Drawable], classes: dict[str, type], state: Any) -> _Drawable | None:
    """The state's game, only if there is no doubt which it is, and with which options."""
    games = [part for part in (named_fields(state) or {}).values() if isinstance(part, game_base)]
    if not games and len(classes) == 1:
        (only,) = classes.values()
        if not inspect.signature(only).parameters and not inspect.isabstract(only):
            games = [only()]
    return games[0] if len(games) == 1 else None
