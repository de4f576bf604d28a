"""What the text around a board says about its size and whose turn it is."""

import re
from collections.abc import Iterable

from boardgames_connect4.pasted.lines import Line
from boardgames_connect4.pasted.marks import PLAYER_OF

_OPTION = re.compile(r"""\b(rows|cols|columns|connect|inarow)["']? ?[=:] ?(\d{1,2})\b""")
_OPTION_NAMES = {"columns": "cols", "inarow": "connect"}

_WHO = rf"(?<!\w)(?:player ?)?(red|yellow|[{''.join(PLAYER_OF)}])"
_TURN = re.compile(
    rf"{_WHO}(?: (?:is )?to (?:move|play)|s? (?:turn|moves next|is next))\b(?P<answer>: *\S)?"
    rf"|\b(?:turn|next(?: player| turn)?|(?:current )?player|to (?:move|play)|mark)"
    rf"[ ]?[:=,;\t][ ]*{_WHO}(?![\w.])",
    re.I,
)


def stated_options(text: str) -> dict[str, int]:
    """As in the title of the plain board, and in a ConnectX configuration."""
    return {_OPTION_NAMES.get(name, name): int(value) for name, value in _OPTION.findall(text)}


def names_a_turn(line: Line) -> bool:
    return _TURN.search(line.text) is not None


def with_legible_turn(text: str) -> str:
    """A byte that could not be decoded as a space must not hide whose turn it is."""
    spaced = text.replace("\N{REPLACEMENT CHARACTER}", " ")
    hides_turn = spaced.strip() in ("1", "2") or (_TURN.search(spaced) and not _TURN.search(text))
    return spaced if hides_turn else text


def without_turn(line: Line) -> Line:
    return Line(line.number, _TURN.sub("", line.text))


def stated_player(above: Iterable[Line], below: Iterable[Line]) -> int | None:
    """Who moves, from 0, by lines such as `Red to move` and `"mark": 2`."""
    # A prompt that was answered above the board is about the position before it.
    said = [(it, line) for line in above if (it := _TURN.search(line.text)) and not it["answer"]]
    said += [(it, line) for line in below if (it := _TURN.search(line.text))][:1]
    players = [PLAYER_OF[(match[1] or match[3])[0].upper()] for match, _ in said]
    for player, (_, line) in zip(players, said, strict=True):
        if player != players[0]:
            raise line.refusal(f"this and line {said[0][1].number} name different players to move")
    return players[0] if players else None
