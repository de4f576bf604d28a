"""A user's files as workers need them: used where they lie, and sent where they do not."""

import functools
import hashlib
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from boardgames.core.errors import InputError
from boardgames.core.files import read_bytes
from boardgames.core.frames import short_path
from boardgames.registry.sources import files_under, named_files, with_imports

MAX_PARCEL_BYTES = 64 << 20

Contents = Mapping[str, bytes]
"""By path from the parcel's folder."""


class Parcel(NamedTuple):
    file: Path
    sources: tuple[tuple[str, str], ...]
    """The file and the neighbours that it imports, by path from its folder, each with its hash."""
    whole_folder: bool

    @classmethod
    def of(cls, file: Path, whole_folder: bool = False, more: Iterable[Path] = ()) -> Self:
        paths = {it for it in (*with_imports(file), *more) if it.is_relative_to(file.parent)}
        sources = ((it.relative_to(file.parent).as_posix(), _hash(it)) for it in paths)
        return cls(file, tuple(sorted(sources)), whole_folder)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self.sources).encode()).hexdigest()[:16]

    def is_in_place(self) -> bool:
        try:
            return all(_hash(self.file.parent / name) == known for name, known in self.sources)
        except InputError:
            return False

    def contents(self) -> Contents:
        if not self.is_in_place():
            raise InputError(f"{short_path(self.file)} was changed during the match")
        folder = self.file.parent
        paths = [folder / name for name, _ in self.sources]
        paths += files_under(folder) if self.whole_folder else named_files(paths, folder)
        if sum(it.stat().st_size for it in set(paths)) > MAX_PARCEL_BYTES:
            raise InputError(
                f"{short_path(self.file)} and its files are too large to send to a worker: "
                f"the limit is {MAX_PARCEL_BYTES >> 20} MB"
            )
        return {it.relative_to(folder).as_posix(): read_bytes(it, MAX_PARCEL_BYTES) for it in paths}


class MissingParcelError(Exception):
    """Raised in a worker, to be given the task again with the parcel that is its argument."""


_unpacking = threading.Lock()
_unpacked: dict[Parcel, Path] = {}


def locate(parcel: Parcel) -> Path:
    """The parcel's file on this machine."""
    if parcel.is_in_place():
        return parcel.file
    if parcel not in _unpacked:
        raise MissingParcelError(parcel)
    return _unpacked[parcel]


def unpack(parcel: Parcel, contents: Contents) -> None:
    with _unpacking:
        if parcel in _unpacked:
            return
        folder = Path(tempfile.mkdtemp(dir=_store().name)).resolve()
        for name, data in contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        _unpacked[parcel] = folder / parcel.file.name


@functools.cache
def _store() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="boardgames-")


def _hash(path: Path) -> str:
    return hashlib.sha256(read_bytes(path, MAX_PARCEL_BYTES)).hexdigest()
