"""Parses format specifications and templates while compiling, for `format` and `%`."""

import itertools
import re
import string
from typing import NamedTuple

_PERCENT_FIELD = re.compile(r"%(?:%|([-+ 0]*)([0-9]*)([dixosr]))|(%)")


class Format(NamedTuple):
    fill: str
    align: str
    sign: str
    width: int
    letter: str


class Field(NamedTuple):
    """A replacement field of a template, with the literal text before it."""

    before: str
    argument: int | str
    """The position or the keyword of its value."""
    conversion: str
    """"s" for `str`, "r" for `repr`, "d" for `int`, "x" for `operator.index`, or nothing."""
    spec: str


class Template(NamedTuple):
    fields: tuple[Field, ...]
    ending: str


def parsed_format(spec: str) -> Format | None:
    match = re.fullmatch(r"(?:(.?)([<>^]))?([+ ]?)(0?)([0-9]*)([bdoxs]?)", spec)
    if not match or (match[2] and match[4]):
        return None
    fill, align = ("0", "=") if match[4] else (match[1] or " ", match[2] or "")
    return Format(fill, align, match[3], int(match[5] or 0), match[6])


def percent_template(text: str) -> Template | None:
    """The template of `text % values`, or None if it has a field that does not compile."""
    fields: list[Field] = []
    start = 0
    for match in _PERCENT_FIELD.finditer(text):
        flags, width, letter, unknown = match.groups()
        if unknown:
            return None
        if letter:
            before = text[start : match.start()].replace("%%", "%")
            conversion = {"i": "d", "o": "x"}.get(letter, letter)
            spec = _percent_spec(flags, width, letter)
            fields.append(Field(before, len(fields), conversion, spec))
            start = match.end()
    return Template(tuple(fields), text[start:].replace("%%", "%"))


def _percent_spec(flags: str, width: str, letter: str) -> str:
    if letter in "sr":
        return f"{'<' if '-' in flags else '>'}{width}"
    sign = "+" if "+" in flags else " " if " " in flags else ""
    padding = f"<{sign}" if "-" in flags else f"{sign}0" if "0" in flags else sign
    return f"{padding}{width}{letter.replace('i', 'd')}"


def brace_template(text: str) -> Template | None:
    """The template of `text.format(...)`, or None if it has a field that does not compile."""
    fields: list[Field] = []
    automatic, numberings, before = itertools.count(), set(), ""
    for literal, name, spec, conversion in string.Formatter().parse(text):
        before += literal
        if name is None:
            continue
        is_plain = not name or name.isidentifier() or (name.isascii() and name.isdigit())
        if not is_plain or "{" in (spec or "") or conversion not in (None, "s", "r"):
            return None
        if not name.isidentifier():
            numberings.add(bool(name))
        argument = name if name.isidentifier() else int(name) if name else next(automatic)
        fields.append(Field(before, argument, conversion or "", spec or ""))
        before = ""
    return Template(tuple(fields), before) if len(numberings) < 2 else None
