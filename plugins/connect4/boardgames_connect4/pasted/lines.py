"""One line of a pasted board, cut into cells."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from boardgames import InputError
from boardgames_connect4.pasted.marks import BLANK, DASHES, FEWEST, KNOWN, all_marks, mark_of

_PLAINER = str.maketrans("│┃║┆┊¦“”\u2018\u2019", "||||||\"\"''", "\ufeff\u200b\ufe0f\u20e3")
_QUOTES = re.compile(r"""^(?: *>)+|["'`]""")
"""A reply's `>` too."""
_HIGHLIGHT = re.compile(r"[(*]?([●○◆XO])[)*]")
"""How the plain front end marks the last move and a winning line."""
_BOX_WALL = re.compile(r"[\])] *[\[(]")
_BRACKET = re.compile(r"[\[\]()]")
_SIDES = re.compile(r"\s*([#*+!:🟦])(.*)\1")
_WORD = re.compile(r"[^\s,;|\[\](){}]+")


def plain_text(text: str) -> str:
    """With LF line ends, and without the variants of digits, spaces, bars and quotes."""
    text = text.replace("🔟", "10").translate(_PLAINER)
    return unicodedata.normalize("NFKC", "\n".join(map(_unix_lines, text.split("\n"))))


def _unix_lines(line: str) -> str:
    return line.rstrip("\r").replace("\r", "\n")


def undecorated(text: str) -> str:
    text = _QUOTES.sub("", text)
    if len(_BOX_WALL.findall(text)) >= FEWEST - 1:
        return _BRACKET.sub("|", _BOX_WALL.sub("|", text))
    text = _HIGHLIGHT.sub(r" \1 ", text)
    sides = _SIDES.fullmatch(text.rstrip())
    return sides[2] if sides and not _is_ornament(sides[2]) else text


def _is_ornament(text: str) -> bool:
    return all(char in DASHES or not (char.isalnum() or char in KNOWN) for char in text)


@dataclass(frozen=True, eq=False)
class Line:
    number: int
    text: str
    labelled: bool = False
    """A row number stood beside it."""

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.text)

    @cached_property
    def characters(self) -> list[str]:
        return [mark_of(char) for word in self.words for char in word]

    @cached_property
    def delimiter(self) -> str:
        """What stands between the cells, if a cell can be blank."""
        likeliest = max(",;|", key=self.text.count)
        for delimiter in (likeliest, "\t"):
            if self.text.count(delimiter) >= FEWEST - 1:
                filled = [it for it in self.text.split(delimiter) if _WORD.search(it)]
                whole_row = len(filled) == 1 and len(self.characters) >= FEWEST
                if not (whole_row and all_marks("".join(self.words))):
                    return delimiter
        return ""

    @cached_property
    def cells(self) -> list[str]:
        """With a blank one outside each bar of a frame."""
        if self.delimiter:
            fields = self.text.split(self.delimiter)
            return [mark_of(" ".join(_WORD.findall(field))) for field in fields]
        if len(self.words) >= FEWEST:
            return [mark for word in self.words for mark in _spaced_cells(word)]
        if self.words in (["1.0"], ["2.0"]):
            return [mark_of(self.words[0])]
        return self.characters

    @cached_property
    def marks(self) -> list[str]:
        return [cell for cell in self.cells if cell != BLANK]

    @cached_property
    def is_ornament(self) -> bool:
        """It has no letter, digit or disc, and no empty cell but a dash."""
        return _is_ornament(self.text)

    def refusal(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")

    def __str__(self) -> str:
        return repr(self.text.strip()[:30])


def _spaced_cells(word: str) -> list[str]:
    """Digits are cells even where the spaces between them are uneven."""
    return [mark_of(word)] if word.strip("012") else list(word)
