"""A state as text for people, which is shown where it has no board."""

import enum
import inspect
import re
import textwrap
from typing import Any

from boardgames.inspection.frames import is_author_module
from boardgames.inspection.protocols import is_game
from boardgames.inspection.structure import SCALARS, Kind, named_fields, structure_of

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LINE_LENGTH = 56
_MAX_NESTING = 5
_MAX_ITEMS = 64
_MAX_LENGTH = 20_000


def own_text(value: object) -> str | None:
    """What the value's class prints, if someone has written that. Colour codes are removed."""
    cls: Any = type(value)
    if isinstance(value, str | bytes | int | float | None | enum.Enum) or cls.__module__ == "numpy":
        return None
    if cls.__str__ is object.__str__ and not _is_written(cls.__repr__):
        return None
    try:
        text = str(value)
    except Exception:  # Such as a `__str__` that prints, and returns None.
        return None
    lines = _cleaned(text[:_MAX_LENGTH]).split("\n")
    return "\n".join(line.rstrip() for line in lines).strip("\n") or None


def fields_text(state: object) -> str:
    """A line for each field, and a block for one that prints itself or holds rows."""
    fields = shown_fields(state)
    lines = []
    for name, value in fields.items():
        if name != "player":
            text = own_text(value) or _rows_text(value) or readable(value)
            if "\n" in text:
                lines.append(f"{name}:\n{text}")
            else:
                lines += textwrap.wrap(f"{name}: {text}", _LINE_LENGTH, subsequent_indent="  ")
    return "\n".join(lines) if fields else readable(state)


def shown_fields(value: object) -> dict[str, Any]:
    """An object's fields, without its game and its functions."""
    fields = {} if type(value) in SCALARS else named_fields(value) or {}
    return {name: part for name, part in fields.items() if not (is_game(part) or callable(part))}


def readable(value: object, nesting: int = 0) -> str:
    """One line, much as Python would write it, but without quotes, addresses and numpy's names."""
    if isinstance(value, enum.Enum):
        return str(value.name)
    if isinstance(value, str):
        return " ".join(_cleaned(value).split("\n")) or ("''" if nesting else "")
    kind, items, _ = structure_of(value)
    if kind is Kind.SCALAR:
        return str(items[0])
    if (text := own_text(value)) and "\n" not in text:
        return text
    if nesting > _MAX_NESTING:
        return "..."

    def inner(part: object) -> str:
        return readable(part, nesting + 1)

    if kind is Kind.MAPPING:
        return _listed(
            [f"{inner(key)}: {inner(part)}" for key, part in items[: _MAX_ITEMS + 1]], "{}"
        )
    if kind is Kind.SET:
        return _listed(sorted(map(inner, items), key=lambda text: (len(text), text)), "{}")
    if kind is Kind.SEQUENCE and not hasattr(value, "_fields"):
        brackets = "()" if isinstance(value, tuple) else "[]"
        return _listed(list(map(inner, items[: _MAX_ITEMS + 1])), brackets)
    fields = [f"{name}={inner(part)}" for name, part in shown_fields(value).items()]
    return type(value).__name__ + (_listed(fields, "()") if fields else "")


def _listed(texts: list[str], brackets: str) -> str:
    shown = [*texts[:_MAX_ITEMS], "..."] if len(texts) > _MAX_ITEMS else texts
    return brackets[0] + ", ".join(shown) + brackets[1]


def _rows_text(value: object) -> str | None:
    """Rows of plain values of one length, in aligned columns."""
    kind, items, _ = structure_of(value)
    rows = [structure_of(item) for item in items] if kind is Kind.SEQUENCE else []
    if not 1 < len(rows) <= _MAX_ITEMS or any(row.kind is not Kind.SEQUENCE for row in rows):
        return None
    cells = [
        ["." if cell is None else readable(cell).strip() or "." for cell in row.items]
        for row in rows
    ]
    width = max((len(cell) for row in cells for cell in row), default=0)
    if len(set(map(len, cells))) > 1 or not 2 < len(cells[0]) <= _MAX_ITEMS or width > 6:
        return None
    return "\n".join("  " + " ".join(cell.rjust(width) for cell in row) for row in cells)


def _cleaned(text: str) -> str:
    plain = _ESCAPE_SEQUENCE.sub("", text).replace("\r\n", "\n").expandtabs()
    return _CONTROL_CHARACTER.sub("?", plain)


def _is_written(method: Any) -> bool:
    """Whether a person wrote it, unlike the `__repr__` of a dataclass or a NamedTuple."""
    if not inspect.isfunction(method) or hasattr(method, "__wrapped__"):
        return False
    return is_author_module(method.__globals__.get("__name__", ""))
