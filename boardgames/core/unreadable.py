"""Reading a position from text in which some characters could not be decoded.

In a name or a comment they do no harm. Only the game's own reader knows what is a comment, so it
is asked again with other characters in their place. If that changes the position, we cannot tell
which position was meant.
"""

import contextlib
import re
import string
from collections.abc import Iterator
from typing import TYPE_CHECKING

from boardgames.core.errors import InputError
from boardgames.core.files import UNREADABLE
from boardgames.core.options import option_values
from boardgames.core.quiet import without_warnings

if TYPE_CHECKING:
    from boardgames.core.game import AnyGame

MAX_CHARACTERS = 100_000
"""Of a game and its two neighbours, which are read about a hundred times."""
_MOST_OTHER_CHARACTERS = 20
_RUN = re.compile(f"{UNREADABLE}+")


def check_unreadable(game: "AnyGame", texts: list[str], chosen: int) -> None:
    """Refuses game `chosen` of `texts`, from `split_games`, if its position is in doubt."""
    # A damaged first or last line may have been cut off with the neighbouring game.
    first = max(chosen - 1, 0)
    text = "".join(texts[first : chosen + 2])
    if UNREADABLE not in text:
        return
    with without_warnings():
        if len(text) <= MAX_CHARACTERS:
            found = _position(game, text, chosen - first)
            mended = (_position(game, it, chosen - first) for it in _mended(text))
            if all(it in (found, None) for it in mended):
                return
    line = "".join([*texts[:first], text.partition(UNREADABLE)[0]]).count("\n") + 1
    raise InputError(
        f"line {line}: from here on, a character that is not UTF-8 may change the position; "
        "mend it, or save the file as UTF-8"
    )


def _mended(text: str) -> Iterator[str]:
    """Each may be a stray byte or stand for a character, and so may several in a row."""
    others = sorted({it for it in text if not it.isascii()} - {UNREADABLE})
    merged = _RUN.sub(UNREADABLE, text)
    for character in ["", *string.printable, *others[:_MOST_OTHER_CHARACTERS]]:
        yield from {it.replace(UNREADABLE, character) for it in (text, merged)}


def _position(game: "AnyGame", text: str, chosen: int) -> object:
    """None if there is none. The text is made up, so no failure is the reader's fault."""
    with contextlib.suppress(Exception):
        found, state = game.parse_board(game.split_games(text)[chosen])
        return option_values(found), found.format_position(state)
    return None
