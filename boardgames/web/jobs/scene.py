"""A position as the page shows it. `Scene` in static/js/types.d.ts describes each key."""

from typing import Any

from boardgames.core.game import describe_game, move_paths
from boardgames.core.state import CHANCE, AnyState, chance_probabilities
from boardgames.errors import InputError
from boardgames.play.session import Session
from boardgames.play.storage.record import RESIGNATION
from boardgames.present import game_text
from boardgames.render import svg
from boardgames.render.colours import player_colours
from boardgames.render.svg.assembly import square_key
from boardgames.render.view import BoardView, Square, board_squares, flipped_for
from boardgames.web.limits import MAX_LEGAL_MOVES, MAX_SQUARES

Json = dict[str, Any]


def scene(session: Session) -> Json:
    game, state, over = session.game, session.state, session.over
    view = game.view(state)
    if sum(map(len, view.cells)) > MAX_SQUARES:
        raise InputError(f"the browser draws boards of up to {MAX_SQUARES:,} squares")
    names = game.player_names
    squares = {square_key(square): square for square in board_squares(view)}
    deciders = session.people or [0, 1]
    if session.ending is None:
        may_undo = any(ply.before.player in deciders for ply in session.plies)
    else:
        may_undo = session.ending.reason == RESIGNATION
    return {
        "game": game.name,
        "title": describe_game(game),
        "sides": names,
        "icons": [svg.piece_icon(player, names) for player in (0, 1)],
        "colours": [paint.body for paint in player_colours(names)],
        "owners": {key: view.cells[row][col].owner for key, (row, col) in squares.items()},
        "board": svg.board_parts(view, names),
        "gravity": view.gravity,
        "caption": view.caption,
        "flipped_for": [flipped_for(view, player) for player in (0, 1)],
        "spoken": {key: _spoken(view, square, names) for key, square in squares.items()},
        "position": game.format_position(state),
        "player": None if over else int(state.player),
        "moves": _moves(session),
        "plies": [{"name": ply.name, "player": int(ply.before.player)} for ply in session.plies],
        "last": _last_move(session),
        "roll": game_text.last_roll(session),
        "tally": (tally := game.tally(state)) and [int(count) for count in tally],
        "may_undo": may_undo,
        "end": _end(session) if over else None,
    }


def _path_of(session: Session, state: AnyState, move: object) -> list[str]:
    return [square_key(square) for square in session.game.move_path(state, move)]


def _moves(session: Session) -> list[Json]:
    legal = session.legal_moves()
    if len(legal) > MAX_LEGAL_MOVES:
        raise InputError(f"the browser offers up to {MAX_LEGAL_MOVES:,} moves in a position")
    if session.chance_to_move:
        chances = chance_probabilities(session.state, list(legal.values()))
        rolls = zip(legal, chances, strict=True)
        return [{"name": name, "path": [], "chance": chance} for name, chance in rolls]
    paths = zip(legal, move_paths(session.game, session.state, list(legal.values())), strict=True)
    return [{"name": name, "path": list(map(square_key, path))} for name, path in paths]


def _last_move(session: Session) -> Json | None:
    for ply in reversed(session.plies):
        if ply.before.player != CHANCE:
            words = f"{game_text.side_name(session, ply.before.player)} played {ply.name}"
            return {"path": _path_of(session, ply.before, ply.move), "words": words}
    return None


def _end(session: Session) -> Json:
    return {
        "winner": session.winner,
        "headline": game_text.headline(session),
        "result": game_text.result(session),
        "score": game_text.final_score(session),
    }


def _spoken(view: BoardView, square: Square, names: tuple[str, str]) -> str:
    """A square's label for a screen reader, such as `c3, Black king`."""
    row, col = square
    cell = view.cells[row][col]
    across = view.column_labels[col] if col < len(view.column_labels) else ""
    down = view.row_labels[row] if row < len(view.row_labels) else ""
    place = f"column {across or col + 1}, row {down or row + 1}"
    if across and down:
        place = f"{across} {down}" if across[-1].isdigit() else f"{across}{down}"
    owner = "" if cell.owner is None else names[cell.owner]
    content = " ".join(filter(None, (owner, cell.text.strip() or view.kinds.get(square))))
    return f"{place}, {content or 'empty'}"
