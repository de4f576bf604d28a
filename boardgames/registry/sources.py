"""What a Python file needs from its folder, read from its text without running it."""

import ast
import contextlib
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from boardgames.core.errors import InputError
from boardgames.core.files import read_bytes
from boardgames.registry.plugin import MAX_PLUGIN_FILE_BYTES

MAX_FOLDER_FILES = 5000
_LONGEST_FILE_NAME = 200
_is_file = os.path.isfile
"""Unlike `Path.is_file`, it does not raise for a folder that may not be read."""


def syntax_of(file: Path) -> list[ast.AST]:
    """Every node; none for a file that cannot be read, which running it will report."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(read_bytes(file, MAX_PLUGIN_FILE_BYTES))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def with_imports(file: Path, folder: Path | None = None) -> list[Path]:
    """The file, then the modules that it imports, directly or not, from its folder or that one."""
    found, folder = [file], folder or file.parent
    for source in found:
        for node in syntax_of(source):
            found += (it for it in _imported(node, source, folder) if it not in found)
    return found


def _imported(node: ast.AST, source: Path, folder: Path) -> Iterator[Path]:
    modules = []
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom) and node.level < len(source.parts):
        folder = source.parents[node.level - 1] if node.level else folder
        modules = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
    for module in modules:
        place = folder
        for part in module.split("."):
            place /= part
            files = (place.with_name(f"{part}.py"), place / "__init__.py")
            yield from filter(_is_file, files)


def named_files(sources: list[Path], folder: Path, start: Path | None = None) -> list[Path]:
    """The files in the folder that a string in these sources names, or names the folder of.

    The strings are read as paths from `start`, or else from that folder.
    """
    texts = {
        node.value
        for source in sources
        for node in syntax_of(source)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    found = []
    for text in sorted(it for it in texts if len(it) < _LONGEST_FILE_NAME):
        with contextlib.suppress(OSError, ValueError):
            path = Path(os.path.normpath((start or folder) / text))
            if folder in path.parents and not (start or folder).is_relative_to(path):
                found += [path] if path.is_file() else files_under(path)
    return found


def is_clutter(path: Path) -> bool:
    """What systems, editors and tools leave in a folder."""
    known = path.name.startswith((".", "__")) or path.name.lower() in ("thumbs.db", "desktop.ini")
    return (known and path.name != "__init__.py") or _is_file(path / "pyvenv.cfg")


def files_under(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(it for it in folders if not is_clutter(Path(parent, it)))
        paths = (Path(parent, it) for it in sorted(files))
        found += (it for it in paths if _is_file(it) and not is_clutter(it))
        if len(found) > MAX_FOLDER_FILES:
            raise InputError(f"{folder.name} holds over {MAX_FOLDER_FILES:,} files")
    return found


def folders_under(folder: Path) -> Iterator[Path]:
    for parent, folders, _ in os.walk(folder):
        folders[:] = sorted(it for it in folders if not is_clutter(Path(parent, it)))
        yield from (Path(parent, it) for it in folders)
