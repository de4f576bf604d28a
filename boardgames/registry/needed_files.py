"""Which files a submission may read, and so must find in its working copy."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from boardgames.core.errors import InputError
from boardgames.registry.sources import MAX_FOLDER_FILES, is_clutter, named_files, with_imports

MAX_COPY_BYTES = 1 << 30
MAX_SPARE_BYTES = 16 << 20
"""Of the files that a submission is not known to need."""
_MAX_SPARE_FILES = 500
_FOLDERS_ABOVE = 2
_TOOLS_FOLDERS = ("__pycache__", "__MACOSX", ".git")


class TooLargeToCopyError(InputError):
    pass


def needed_files(file: Path, own_folder: bool) -> list[Path]:
    """Files and folders. The file may lie anywhere, such as in a home folder, so there are caps."""
    sources = with_imports(file)
    whole = _whole_folder(file.parent) if own_folder else None
    highest = file.parents[: 1 + _FOLDERS_ABOVE][-1]
    named = named_files(sources, highest, start=file.parent)
    needed = list(dict.fromkeys([*sources, *named, *(whole or ())]))
    if sum(map(_size, needed)) > MAX_COPY_BYTES:
        raise TooLargeToCopyError(f"its files are over {MAX_COPY_BYTES >> 30} GB")
    spare = sorted({*_spare_files(file, sources)} - {*needed}, key=lambda it: (_size(it), it))
    room = MAX_SPARE_BYTES
    for path in spare[:_MAX_SPARE_FILES]:
        if (room := room - _size(path)) >= 0:
            needed.append(path)
    return needed


def _whole_folder(folder: Path) -> list[Path] | None:
    """None if it is too large to be one student's."""
    found: list[Path] = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        folders[:] = [it for it in folders if _is_part_of(here, here / it)]
        found += (here / it for it in (*folders, *files))
        if len(found) > 2 * MAX_FOLDER_FILES:
            return None
    return found if sum(map(_size, found)) <= MAX_COPY_BYTES else None


def _is_part_of(parent: Path, folder: Path) -> bool:
    leads_back = Path(os.path.realpath(parent)).is_relative_to(os.path.realpath(folder))
    is_environment = os.path.isfile(folder / "pyvenv.cfg")  # noqa: PTH113, which never raises
    return not (folder.name in _TOOLS_FOLDERS or is_environment or leads_back)


def _spare_files(file: Path, sources: list[Path]) -> Iterator[Path]:
    """What it may reach by a name that it computes, or in the folders above its own."""
    with contextlib.suppress(OSError):
        text = b"".join(it.read_bytes() for it in sources if it.suffix.lower() == ".py")
        for path in file.parent.iterdir():
            # Other Python files are mostly other students' work.
            if not is_clutter(path) and (path.suffix != ".py" or os.fsencode(path.stem) in text):
                yield path
        if any(word in text for word in (b"..", b"parent", b"dirname", b"pardir")):
            for folder in file.parents[1 : 1 + _FOLDERS_ABOVE]:
                yield from with_imports(file, folder)
                yield from named_files(sources, folder)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size if path.is_file() else 0
    except OSError:
        return 0
