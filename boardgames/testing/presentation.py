"""Contracts on how a game is written down and drawn."""

import re

from boardgames.core.errors import InputError
from boardgames.core.view import BoardView, Cell, Square
from boardgames.testing.position import BreachError, Position, is_int, require, shown
from boardgames.testing.sample import Sample


def check_notation(sample: Sample) -> None:
    game = sample.game
    for position in sample.unfinished:
        with position.checking("notation"):
            _check_names(position)
    for ending in sample.endings:
        with ending.checking("notation"):
            require(
                game.after(" ".join(ending.history())) == ending.state,
                "the move list, read with split_moves(), leads to another position",
            )


def _check_names(position: Position) -> None:
    game, state = position.game, position.state
    named: dict[str, object] = {}
    for move in state.moves():
        name = game.format_move(state, move)
        require(
            isinstance(name, str) and name.isprintable() and re.fullmatch(r"[^\s,]+", name),
            f"format_move() gives {shown(name)}; it must be text without spaces or commas",
        )
        if name in named:
            raise BreachError(f"{shown(named[name])} and {shown(move)} are both written {name}")
        named[name] = move
    for name, move in named.items():
        try:
            read = game.parse_move(state, name)
        except InputError as error:
            raise BreachError(f"parse_move() refuses the legal move {name}: {error}") from None
        require(read == move, f"parse_move() reads {name} as {shown(read)}, not {shown(move)}")
    try:
        read = game.parse_move(state, "?no-such-move?")
    except InputError:
        return
    raise BreachError(f"parse_move() reads nonsense as {shown(read)}; raise an InputError")


def check_positions(sample: Sample) -> None:
    game = sample.game
    for position in sample.positions:
        with position.checking("positions"):
            text = game.format_position(position.state)
            require(
                isinstance(text, str) and text and text.isprintable(),
                f"format_position() gives {shown(text)}; it must be one line of text",
            )
            try:
                read = game.parse_position(text)
            except InputError as error:
                raise BreachError(f"parse_position() refuses {text}: {error}") from None
            if read != position.state:
                raise BreachError(f"parse_position() reads {text} as another state: {read!r}")


def check_view(sample: Sample) -> None:
    game = sample.game
    with sample.start.checking("view"):
        names = game.player_names
        require(
            len(names) == 2 and all(isinstance(it, str) for it in names) and names[0] != names[1],
            f"player_names is {shown(names)}; it must be two different strings",
        )
    for position in sample.positions:
        with position.checking("view"):
            _check_board(game.view(position.state))
            tally = game.tally(position.state)
            require(
                tally is None or (len(tally) == 2 and all(map(is_int, tally))),
                f"tally() gives {shown(tally)}; it must be None or two ints",
            )


def _check_board(view: BoardView) -> None:
    if not isinstance(view, BoardView):
        raise BreachError(f"view() gives {shown(view)}, not a BoardView")
    widths = {len(row) for row in view.cells}
    require(len(widths) <= 1 and 0 not in widths, "the view's rows must be of one length, not 0")
    for row in view.cells:
        for cell in row:
            if not (
                isinstance(cell, Cell) and cell.owner in (None, 0, 1) and isinstance(cell.text, str)
            ):
                raise BreachError(
                    f"the view holds {shown(cell)}; it needs a Cell "
                    "whose owner is 0, 1 or None and whose text is a str"
                )
    for kind, labels, count in (
        ("row", view.row_labels, len(view.cells)),
        ("column", view.column_labels, max(widths, default=0)),
    ):
        require(
            len(labels) in (0, count) and all(isinstance(label, str) for label in labels),
            f"the view has {count} {kind}s, so it needs {count} strings as {kind}_labels, or none",
        )
    for square in view.winning:
        require(_is_on(view, square), f"the winning square {shown(square)} is not on the board")


def _is_on(view: BoardView, square: Square) -> bool:
    if not (isinstance(square, tuple) and len(square) == 2 and all(map(is_int, square))):
        return False
    return 0 <= square[0] < len(view.cells) and 0 <= square[1] < len(view.cells[0])


def check_move_path(sample: Sample) -> None:
    game = sample.game
    for position in sample.choices:
        with position.checking("move_path"):
            view = game.view(position.state)
            pointed: dict[tuple[Square, ...], str] = {}
            for move in position.state.moves():
                path, name = game.move_path(position.state, move), position.name(move)
                require(
                    isinstance(path, tuple) and all(_is_on(view, square) for square in path),
                    f"move_path() gives {shown(path)} for {name}; "
                    "it must be a tuple of (row, column) squares of the view",
                )
                if path and path in pointed:
                    raise BreachError(f"{pointed[path]} and {name} have the same path, {path}")
                pointed[path] = name
