"""Plays a PDN game through, to its last position."""

import contextlib
import itertools
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from boardgames import InputError
from boardgames_checkers.pdn.tokens import LIKE_PDN, Token, sections, tag_of, without_comments
from boardgames_checkers.pdn.variant import NO_KINGS, has_multi_jump, size_of
from boardgames_checkers.state import CheckersState

if TYPE_CHECKING:
    from boardgames_checkers.games import Checkers

_Game = TypeVar("_Game", bound="Checkers")
_log = logging.getLogger("boardgames.checkers")

_MISPLACED = {
    "(": "this variation is never closed",
    "{": "this comment is not closed before the next one, or at all",
    "[": 'a tag is written [Name "value"]',
}


def split_games(text: str) -> list[str]:
    starts = [section.start for section in sections(without_comments(text))]
    cuts = [0, *starts[1:], len(text)]
    return [text[start:end] for start, end in itertools.pairwise(cuts)]


def read_game(game: _Game, text: str) -> tuple[_Game, CheckersState]:
    """A bare FEN is a game with no moves."""
    page = _Page(without_comments(text))
    tokens = page.only_game()
    tags = {tag_of(it)[0]: it._replace(text=tag_of(it)[1]) for it in tokens if it.kind == "tag"}
    variant = tags["variant"].text if "variant" in tags else ""
    if game_type := tags.get("gametype"):
        with page.at(game_type.start):
            game = replace(game, size=size_of(game_type.text), multi_jump=has_multi_jump(variant))
    state = game.start()
    if fen := tags.get("fen") or next((it for it in tokens if it.kind == "fen"), None):
        with page.at(fen.start):
            state = game.read_position(fen.text)
    else:
        _check_no_setup(page, tags)
    played = [token for token in tokens if token.kind not in ("tag", "fen", "result")]
    last = _play(game, state, played, page, from_start=not fen)
    if NO_KINGS not in variant.lower() and _crowned(last) & ~_crowned(state):
        _log.warning("a man has reached the far rank; here it is no king, and stays there")
    return game, last


class _Page:
    def __init__(self, text: str) -> None:
        self.text = text

    def refusal(self, offset: int, cause: str) -> InputError:
        line = self.text.count("\n", 0, offset) + 1
        return InputError(f"line {line}: {cause}")

    @contextlib.contextmanager
    def at(self, offset: int, what: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.refusal(offset, f"{what}{error}") from None

    def unexpected(self, offset: int, cause: str) -> InputError:
        found = self.text[offset : offset + 30].partition("\n")[0].strip()
        return self.refusal(offset, f"{found!r}: {_MISPLACED.get(found[:1], cause)}")

    def only_game(self) -> list[Token]:
        """Words may stand above the game and after its result."""
        games = list(itertools.islice(sections(self.text), 2))
        if not games:
            blank = len(self.text) - len(self.text.lstrip())
            expected = "expected a PDN game, or a position in PDN FEN such as B:W21-32:B1-12"
            if blank == len(self.text):
                raise InputError(f"empty file: {expected}")
            raise self.unexpected(blank, expected)
        if len(games) > 1:
            raise self.refusal(games[1].start, "several games: a second one starts here")
        start, end, tokens = games[0]
        sets_position = any(it.kind == "fen" or tag_of(it)[0] == "fen" for it in tokens[:40])
        above = None if sets_position else LIKE_PDN.search(self.text, 0, start)
        if stray := above or LIKE_PDN.search(self.text, end):
            raise self.unexpected(stray.start(), "this stands outside the game, and may be of it")
        return tokens


def _check_no_setup(page: _Page, tags: dict[str, Token]) -> None:
    for name, tag in tags.items():
        if (name, tag.text) == ("setup", "1") or tag.text.upper().startswith(("B:", "W:")):
            raise page.refusal(tag.start, "this tag sets up a position, but there is no FEN tag")


def _play(
    game: "Checkers",
    state: CheckersState,
    tokens: list[Token],
    page: _Page,
    from_start: bool,
) -> CheckersState:
    due: tuple[int, ...] = (1,) if from_start else ()
    place = ""
    for token in tokens:
        if token.kind == "number":
            number = int(token.text)
            if due and number not in due:
                raise page.refusal(token.start, f"move number {number} where {due[0]} is due")
            due, place = (number + 1, number), f" {number}"
        elif token.kind == "move":
            with page.at(token.start, f"move{place}, {token.text[:40]}: "):
                state = _after(game, state, token.text)
        else:
            raise page.unexpected(token.start, "expected a move; a comment needs { and } round it")
    return state


def _after(game: "Checkers", state: CheckersState, move: str) -> CheckersState:
    if state.outcome() is None:
        return state.play(game.parse_move(state, move))
    blocked = state.mine and state.theirs and _crowned(state)
    raise InputError("it needs a king, and this game has none" if blocked else "the game is over")


def _crowned(state: CheckersState) -> int:
    """The men that English draughts would have made kings."""
    far_ranks = state.game.board.far_ranks
    return state.men(0) & far_ranks[0] | state.men(1) & far_ranks[1]
