"""Games for the report's page to replay: shared sprites, and which of them each move toggles."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

from boardgames.arena.match import Match
from boardgames.arena.match_file import MatchGame
from boardgames.core.state import CHANCE
from boardgames.inspection.successor import successor
from boardgames.render.svg import BoardParts, board_parts
from boardgames.render.svg.assembly import square_key
from boardgames.render.svg.document import labels_markup
from boardgames.render.svg.markup import translated
from boardgames.render.view import BoardView, Square

MAX_REPLAYS = 10_000
_CAPTION, _VIEW_BOX, _GROUND, _BELOW, _PIECES, _COVER, _ABOVE = range(-2, 5)
"""The layers, from back to front. The first two hold plain text."""


def replays(match: Match) -> dict[str, Any]:
    """The page's data. If there are too many games, it has the first ones of each pairing."""
    games = sorted(match.counted_games or (), key=lambda game: game.id.number)
    sprites = _Sprites(match.game.player_names)
    return {
        "games": [_replay(match, game, sprites) for game in games[:MAX_REPLAYS]],
        "sprites": list(sprites.numbers),
        "sides": match.game.player_names,
    }


def _replay(match: Match, played: MatchGame, sprites: "_Sprites") -> dict[str, Any]:
    game, record = match.game, played.record
    state, path = record.start_state(game), tuple[Square, ...]()
    shown: set[int] = set()
    changes, movers, names = [], [], []
    for text in (*record.moves, None):
        wanted = sprites.of(game.view(state), path)
        changes.append(sorted(shown ^ wanted))
        shown = wanted
        if text is not None:
            move = record.parse_move(game, state, text)
            names.append(game.format_move(state, move))
            movers.append(None if state.player == CHANCE else int(state.player))
            state, path = successor(state, move), game.move_path(state, move)
    return {
        "players": [seat.name for seat in record.players],
        "number": played.id.number,
        "winner": played.winner,
        "forfeit": record.ending and record.ending.detail,
        "moves": names,
        "movers": movers,
        "seconds": _seconds(played, movers),
        "changes": changes,
    }


def _seconds(played: MatchGame, movers: list[int | None]) -> list[float | None]:
    """The time of each move. They are matched from the end, since the opening's moves have none."""
    times = list(map(list, played.timing.seconds)) if played.timing else [[], []]
    if (ending := played.record.ending) is not None and ending.loser is not None:
        del times[ending.loser][-1:]  # the time of the forfeit, which made no move
    backward = [
        round(times[seat].pop(), 4) if seat is not None and times[seat] else None
        for seat in reversed(movers)
    ]
    return backward[::-1]


class _Sprites:
    """Draws and numbers each sprite once. Drawing every position whole would take minutes."""

    def __init__(self, names: tuple[str, str]) -> None:
        self.numbers: dict[tuple[int, str], int] = {}
        """A sprite is a layer and some SVG markup."""
        self._names = names
        self._by_board: dict[Hashable, dict[Hashable, list[int]]] = {}

    def of(self, view: BoardView, last: Iterable[Square]) -> set[int]:
        """The numbers of the sprites that show this view, with the last move's squares marked."""
        shading = tuple(tuple(cell.shaded for cell in cells) for cells in view.cells)
        bare = replace(view, cells=(), winning=frozenset(), caption="", kinds={}, in_hand=())
        known = self._by_board.setdefault((shading, repr(bare), len(view.in_hand)), {})
        wanted: list[tuple[Any, ...]] = [("board",), ("hands", *view.in_hand)]
        wanted += (("last", tuple(square)) for square in last)
        wanted += (("winning", square) for square in view.winning)
        wanted += (
            ("piece", (row, col), cell, view.kinds.get((row, col)))
            for row, cells in enumerate(view.cells)
            for col, cell in enumerate(cells)
            if cell.owner is not None or cell.text
        )
        if new := [item for item in wanted if item not in known]:
            board = board_parts(view, self._names)
            for item in new:
                known[item] = list(map(self._number, _draw(board, *item[:2]) if board else ()))
        caption = {self._number((_CAPTION, view.caption))} if view.caption else set()
        return {number for item in wanted for number in known[item]} | caption

    def _number(self, sprite: tuple[int, str]) -> int:
        return self.numbers.setdefault(sprite, len(self.numbers))


def _draw(board: BoardParts, kind: str, square: Any = None) -> list[tuple[int, str]]:
    if kind == "board":
        view_box = f"0 0 {board['width']} {board['height']}"
        front = board["cover"] + labels_markup(board, flipped=False)
        return [(_VIEW_BOX, view_box), (_GROUND, board["ground"]), (_COVER, front)]
    if kind == "hands":
        return [(_ABOVE, translated(markup, (x, y))) for x, y, markup in board["hands"]]
    if (key := square_key(square)) not in board["spots"]:
        return []
    if kind == "piece":
        layer, markup = _PIECES, board["pieces"].get(key) or board["texts"].get(key, "")
    else:
        mark = board["marks"][kind]
        layer, markup = _ABOVE if mark["above"] else _BELOW, mark["markup"]
    return [(layer, translated(markup, board["spots"][key]))]
