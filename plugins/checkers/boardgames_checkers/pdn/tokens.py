"""Cuts a PDN file into games, and a game into tokens. Nothing is judged here."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TAG_START = r'\[[ \t]*+\w++[ \t]*+"'
_TAG = rf'{_TAG_START}(?:(?!{_TAG_START})[^\\\n"]|\\(?!\[).|"(?![ \t]*+\]))*+"[ \t]*+\]'
_SQUARE = r"[a-j]?[0-9]{1,2}"
_PATH = rf"{_SQUARE}(?: ?[-–x×:] ?{_SQUARE})++|(?:[a-j][0-9]{{1,2}}){{2,}}+"
_MOVE = rf"(?<![\w/-])(?:{_PATH}|pass)(?![\w/-])"
_MEN = r"[BW](?:[^\n:\"`\]]|(?<=,)\n)*+"
_FEN = rf"(?<!\w)[BW][ \t]*+:\s*+{_MEN}\s*+:\s*+{_MEN}(?::[HF][0-9]++)*"
_COMMENT = r"\{[^{}]*+\}|^%.*|;(?![ \t]*+(?:[0-9]|[a-j][0-9]|pass\b)).*"
"""A semicolon before a move only separates it from the last."""

_TAG_OR_COMMENT = re.compile(rf"({_TAG})|{_COMMENT}", re.I | re.M)
_FIRST_TOKEN = re.compile(
    rf"{_TAG}|{_FEN}|(?<![\w.])1\.[.\s]*+{_MOVE}|^[ \t>]*+(?:[0-9]++\.[. ]*+)?{_MOVE}",
    re.I | re.M,
)
_TOKEN = re.compile(
    "|".join(
        [
            rf"(?P<tag>{_TAG})",
            rf"(?P<fen>{_FEN})",
            r"(?P<note>(?<=[\w!?])\*|[!?]++|\$[0-9]++|\.{2,}+|[…;,`\">])",
            # In a Windows-1252 file, each ½ is a character that cannot be decoded.
            r"(?P<result>(?:1/2-1/2|½-½|\ufffd-\ufffd|[12]-0|0-[012]|1-1)(?![\w/-])|\*)",
            r"(?P<number>[0-9]{1,6})\.++",
            rf"(?P<move>{_MOVE})",
            r"(?P<open>\()",
            r"(?P<close>\))",
            r"(?P<word>[^\s(),;]++)",
        ]
    ),
    re.I,
)
LIKE_PDN = re.compile(rf'{_MOVE}|\[\s*+\w++\s*+"|"\s*+\]|\bFEN\b|:\s*+[BW]K?[a-j]?[0-9]|\{{', re.I)
"""What text around a game may not hold, since it could be a damaged part of the game."""


class Token(NamedTuple):
    kind: str
    text: str
    start: int


class Section(NamedTuple):
    """Where a game's tokens start and end. Variations and notes are left out of them."""

    start: int
    end: int
    tokens: list[Token]


def without_comments(text: str) -> str:
    """Blanks stand in their place, so that every other character stays where it was."""
    return _TAG_OR_COMMENT.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)


def tag_of(token: Token) -> tuple[str, str]:
    """A tag's name in lower case, and its value."""
    name, _, value = token.text[1:-1].partition('"')
    return name.strip().lower(), value.strip()[:-1].strip()


def sections(text: str) -> Iterator[Section]:
    """The games of a text without comments."""
    end = 0
    while first := _FIRST_TOKEN.search(text, end):
        tokens, end = _game_at(text, first.start())
        yield Section(first.start(), end, tokens)


def _game_at(text: str, start: int) -> tuple[list[Token], int]:
    tokens: list[Token] = []
    variations: list[Token] = []
    tags: set[str] = set()
    moved = False
    for found in _TOKEN.finditer(text, start):
        token = Token(found.lastgroup or "", found[found.lastgroup or 0], found.start())
        if token.kind == "tag" or (token.kind == "fen" and not variations):
            name = tag_of(token)[0] if token.kind == "tag" else "fen"
            if moved or name in tags:
                return tokens + variations[:1], token.start
            tags.add(name)
        if token.kind == "open":
            variations.append(token)
        elif variations:
            if token.kind == "close":
                variations.pop()
        elif moved and found[0] == "1." and not _continues(text, found.end()):
            return tokens, token.start
        elif token.kind != "note":
            tokens.append(token)
            moved |= token.kind == "move"
            if token.kind == "result":
                return tokens, found.end()
    return tokens + variations[:1], len(text)


def _continues(text: str, at: int) -> bool:
    """`1. ...` is the reply to the first move, and a bare `1.` starts a game."""
    return text[at : at + 4].lstrip().startswith(("..", "…"))
