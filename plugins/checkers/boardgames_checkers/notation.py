"""Squares, moves and PDN FEN positions as text."""

import re

from boardgames import (
    AmbiguousMoveError,
    Bitboard,
    IllegalMoveError,
    IncompleteMoveError,
    InputError,
    InvalidMoveError,
)
from boardgames_checkers.board import Board, each_square
from boardgames_checkers.state import PASS, CheckersState, Move

_FILES = "abcdefghij"
_SQUARE = r"[a-wyz]?[0-9]{1,2}(?![0-9])"
_COLOURS = "BW"
"""Black moves first, as in English draughts."""


def square_name(board: Board, square: Bitboard) -> str:
    file, rank = board.coordinates[square]
    return f"{_FILES[file]}{rank + 1}"


def parse_square(board: Board, text: str) -> Bitboard:
    """A square by its name, such as `c3`, or by its standard number."""
    for number, square in enumerate(board.coordinates, 1):
        if text.lower() == square_name(board, square) or text.lstrip("0") == str(number):
            return square
    raise InvalidMoveError(f"{text[:20]!r} is not a dark square of this board")


def path_of(state: CheckersState, move: Move) -> list[Bitboard]:
    """Every square that the man stands on, in order."""
    if move == PASS:
        return []
    board = state.game.board
    path = [move.origin]
    while move.captured and path[-1] != move.target:
        for step in board.steps:
            if prey := board.ahead(path[-1], step, state.player) & move.captured:
                path.append(board.ahead(prey, step, state.player))
                break
    return path if move.captured else [move.origin, move.target]


def format_move(state: CheckersState, move: Move) -> str:
    names = [square_name(state.game.board, square) for square in path_of(state, move)]
    return ("x" if move.captured else "-").join(names) or "pass"


def parse_move(state: CheckersState, text: str) -> Move:
    legal = list(state.moves())
    text = text.strip().lower()
    if text == "pass":
        if legal != [PASS]:
            raise IllegalMoveError("you may pass only when you have no move")
        return PASS
    if not re.fullmatch(rf"{_SQUARE}([\s:x×–-]*{_SQUARE}){{0,9}}", text):
        raise InvalidMoveError(
            f"{text[:20]!r} is not a move; write it like {_list(state, legal[:1])}"
        )
    names = re.findall(_SQUARE, text)
    if state.game.board.size != 8 and any(name.isdigit() for name in names):
        raise InvalidMoveError("square numbers work only on the 8x8 board; write squares like b2")
    squares = [parse_square(state.game.board, name) for name in names]
    own = [move for move in legal if move.origin == squares[0]]
    if not own:
        raise IllegalMoveError(_why_it_stays(state, squares[0], legal))
    if len(squares) == 1:
        raise IncompleteMoveError(
            f"{names[0]} needs a square to go to: {_list(state, own)}", _names(state, own)
        )
    fits = [move for move in own if path_of(state, move) == squares]
    fits = fits or [move for move in own if [move.origin, move.target] == squares]
    if len(fits) > 1:
        raise AmbiguousMoveError(f"several jumps fit: {_list(state, fits)}", _names(state, fits))
    if not fits:
        raise IllegalMoveError(_why_not_there(state, squares, own))
    return fits[0]


def _names(state: CheckersState, moves: list[Move]) -> list[str]:
    return [format_move(state, move) for move in moves]


def _list(state: CheckersState, moves: list[Move]) -> str:
    return " or ".join(_names(state, moves))


def _why_it_stays(state: CheckersState, origin: Bitboard, legal: list[Move]) -> str:
    name = square_name(state.game.board, origin)
    if not origin & state.mine:
        return f"you have no man on {name}"
    if state.is_forced():
        return f"capture is compulsory: {_list(state, legal)}"
    return (
        "you have no move, and must pass" if legal == [PASS] else f"the man on {name} cannot move"
    )


def _why_not_there(state: CheckersState, squares: list[Bitboard], own: list[Move]) -> str:
    longer = [move for move in own if path_of(state, move)[: len(squares)] == squares]
    if longer:
        return f"the jump is unfinished: {_list(state, longer)}"
    if state.is_forced():
        return f"capture is compulsory: {_list(state, own)}"
    return f"that man cannot go there; it can play {_list(state, own)}"


def format_fen(state: CheckersState) -> str:
    numbers = {square: number for number, square in enumerate(state.game.board.coordinates, 1)}

    def side(player: int) -> str:
        men = sorted(numbers[square] for square in each_square(state.men(player)))
        return _COLOURS[player] + ",".join(map(str, men))

    return f"{_COLOURS[state.player]}:{side(1)}:{side(0)}"


def parse_fen(board: Board, text: str) -> tuple[list[Bitboard], int]:
    """Each player's men, and the player to move."""
    bare = "".join(text.upper().split()).removeprefix("[FEN").strip('"].')
    match = re.fullmatch(r"([BW]):([BW])([^:]*):(?!\2)([BW])([^:]*)", bare)
    if match is None:
        raise InputError("a position is PDN FEN, such as B:W21-32:B1-12 (Black moves first)")
    men = [0, 0]
    for colour, listed in (match.group(2, 3), match.group(4, 5)):
        for item in filter(None, listed.split(",")):
            for square in _fen_squares(board, item):
                if square & (men[0] | men[1]):
                    raise InputError(f"the position has two men on {square_name(board, square)}")
                men[_COLOURS.index(colour)] |= square
    if max(side.bit_count() for side in men) > board.starting_men:
        raise InputError(f"a side has at most {board.starting_men} men on this board")
    return men, _COLOURS.index(match[1])


def _fen_squares(board: Board, item: str) -> list[Bitboard]:
    if item.startswith("K"):
        raise InputError("the position has a king, and this game has none")
    order = list(board.coordinates)
    first, dash, last = item.partition("-")
    start, end = (order.index(parse_square(board, it)) for it in (first, last if dash else first))
    if start > end:
        raise InputError(f"the range {item} runs backwards")
    return order[start : end + 1]
