"""One line in place of a traceback through a plugin's code."""

import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType

from boardgames.core.errors import InputError, RulesError
from boardgames.registry.validation import RefusalError


def frames_of(error: BaseException) -> list[tuple[FrameType, int]]:
    """Each frame with its line number, innermost first."""
    return list(traceback.walk_tb(error.__traceback__))[::-1]


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def describe_error(error: BaseException, owns: Callable[[str], bool]) -> str:
    """What went wrong, and the last line that ran in a module that `owns` accepts."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"SyntaxError: {error.msg} ({short_path(error.filename)}:{error.lineno})"
    text = " ".join(str(error).split())
    if not isinstance(error, RefusalError | RulesError | InputError):
        text = f"{type(error).__name__}: {text:.300}".removesuffix(": ")
    for frame, line in frames_of(error):
        if owns(module_of(frame)):
            code = frame.f_code
            inside = "" if code.co_name.startswith("<") else f", in {code.co_name}"
            return f"{text} ({short_path(code.co_filename)}:{line}{inside})"
    return text


def short_path(filename: str | Path) -> Path:
    """The path from the working folder, if it lies in there."""
    try:
        return Path(filename).relative_to(Path.cwd())
    except (ValueError, OSError):
        return Path(filename)
