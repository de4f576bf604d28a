"""The classes of our own commands and groups, which start faster than typer's.

Typer validates every value with pydantic, whose import takes a fifth of a short command's time. So
plainly valid values are converted here. Anything doubtful goes to typer, which words the error.
"""

import contextlib
import inspect
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args, get_type_hints

from typer.core import TyperCommand, TyperGroup

from boardgames.cli.output import only_json, record_flags

_IS_PLAIN: dict[type, Callable[[str], object]] = {
    int: re.compile(r"[0-9]{1,18}").fullmatch,
    float: re.compile(r"[0-9]{1,18}(\.[0-9]+)?").fullmatch,
    Path: lambda text: os.access(text, os.R_OK) or not os.path.lexists(text),
}


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _accept_plain_values(self, ctx)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with only_json() if ctx.params.get("json") else contextlib.nullcontext():
            return super().invoke(ctx)


class Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _accept_plain_values(self, ctx)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        record_flags(command.params if command else ())
        return name, command, rest


def _accept_plain_values(command: Any, ctx: Any) -> None:
    command.get_help_option(ctx).default = False  # typer would validate None, but not a bool
    hints = get_type_hints(inspect.unwrap(command.callback)) if command.params else {}
    for param in command.params:
        if param.callback is None:
            param.process_value = partial(_convert, hints[param.name], param.process_value)


def _convert(hint: Any, validate: Callable[[Any, Any], object], ctx: Any, value: object) -> object:
    kinds = get_args(hint) or (hint,)  # the members of a union, or the choices of a `Literal`
    if type(value) in kinds or value in kinds or (value and hint == list[str]):
        return value
    if isinstance(value, str) and kinds[0] in _IS_PLAIN and _IS_PLAIN[kinds[0]](value):
        return kinds[0](value)
    return validate(ctx, value)
