"""Lists and arrays, as programs print them, rewritten as a row a line."""

import re
from collections.abc import Iterable, Iterator, Sequence

from boardgames import InputError
from boardgames_connect4.pasted.marks import FEWEST, KNOWN, SEVERAL_BOARDS, all_marks, mark_of

_BREAK = "\f"
"""Starts a row within a line of the file, so that line numbers stay true."""
_LIST = re.compile(r"[\[({]([^\[\](){}]*)[\])}](?:[ \t,;]*(?:#|//).*|[ \t,;]*)")
_ITEM = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+""")
_WIDEST = 30


def numbered_lines(text: str, rows: int, cols: int) -> Iterator[tuple[int, str]]:
    """Each line with its number. A flat list of cells must have `rows` and `cols`."""
    text = text.replace(_BREAK, " ")
    every_list = [(found, _items(found[1])) for found in _LIST.finditer(text)]
    lists = [(found, items) for found, items in every_list if items]
    if lists:
        _check_brackets(text)
        _check_quotes(text, (found for found, _ in every_list))
    pieces: list[str] = []
    end = 0
    for found, items in lists:
        before = text[end : found.start()].replace("array(", "(")  # it looks like R, R and Y
        if all(map(_is_row, items)):
            drawn = items
        elif len(items) > _WIDEST or (len(lists) == 1 and len(items) >= FEWEST * FEWEST):
            if cause := _flat_fault(len(items), rows, cols, second=bool(pieces)):
                raise _refusal(text, found.start(), cause)
            drawn = [_barred(items[at : at + cols]) for at in range(0, len(items), cols)]
        else:
            drawn = [_barred(items)]
        nested = len(drawn) > 1 or before.rstrip(" ").endswith(("[", "(", "{"))
        pieces += [before, _BREAK * nested, _BREAK.join(drawn), _BREAK, "\n" * found[0].count("\n")]
        end = found.end()
    for number, line in enumerate("".join([*pieces, text[end:]]).split("\n"), 1):
        parts = line.split(_BREAK)
        yield from ((number, part) for part in parts if len(parts) == 1 or part.strip())


def _items(inside: str) -> list[str]:
    """Empty unless the list is of cells or of rows."""
    inside = inside.strip()
    bare_commas = "," in inside and not inside.startswith(("'", '"'))
    words = inside.removesuffix(",").split(",") if bare_commas else _ITEM.findall(inside)
    items = [" ".join(word.strip().strip("'\"").split()) for word in words]
    fitting = sum(mark_of(item) in KNOWN or _is_row(item) for item in items)
    return items if len(items) >= FEWEST and fitting * 2 > len(items) else []


def _is_row(item: str) -> bool:
    return len(item) >= FEWEST and all_marks(item.replace(" ", ""))


def _barred(cells: Sequence[str]) -> str:
    return f"|{'|'.join(cells)}|"


def _flat_fault(cells: int, rows: int, cols: int, second: bool) -> str | None:
    if second:
        return SEVERAL_BOARDS
    if cells != rows * cols:
        return (
            f"wrong number of cells: the list has {cells}, and {rows} rows of {cols} need "
            f"{rows * cols}; for another size, give --rows and --cols"
        )
    return None


def _check_brackets(text: str) -> None:
    """A stray bracket would cut a row in two, and half a row of blanks looks like nothing."""
    opened = []
    for bracket in re.finditer(r"[\[\]]", text):
        if bracket[0] == "[":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            raise _refusal(text, bracket.start(), "the list has a ] too many")
    if opened:
        raise _refusal(text, opened[-1], "the list that starts here lacks a ]")


def _check_quotes(text: str, lists: Iterable[re.Match[str]]) -> None:
    """A lost quote turns a row of blanks into one of commas, which looks like a frame."""
    for found in lists:
        if found[1].count(",") >= FEWEST - 1 and any(found[1].count(it) % 2 for it in "'\""):
            raise _refusal(text, found.start(), "a quote in this list is not closed")


def _refusal(text: str, offset: int, cause: str) -> InputError:
    number = text.count("\n", 0, offset) + 1
    return InputError(f"line {number}: {cause}")
