"""A user's files as workers need them: used where they lie, and sent where they do not."""

import functools
import hashlib
import logging
import os
import platform
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from boardgames.arena.worker_process import at_worker_exit
from boardgames.core.errors import InputError
from boardgames.core.files import read_bytes
from boardgames.core.frames import short_path
from boardgames.registry.sources import files_under, folders_under, named_files, with_imports

_log = logging.getLogger(__name__)

MAX_PARCEL_BYTES = 64 << 20

Contents = Mapping[str, bytes] | str
"""By path from the parcel's folder, where a folder's ends in `/`; or why they cannot be sent."""


class Parcel(NamedTuple):
    file: Path
    sources: tuple[tuple[str, str], ...]
    """The file and the neighbours that it imports, by path from its folder, each with its hash."""
    whole_folder: bool
    fingerprint: str
    """Of all that would be sent."""
    outputs: tuple[Path, ...]
    """What the match itself writes, which is no part of the parcel wherever it lies."""
    machine: str

    @classmethod
    def of(
        cls,
        file: Path,
        whole_folder: bool = False,
        more: Iterable[Path] = (),
        outputs: Iterable[Path] = (),
    ) -> Self:
        paths = {it for it in (*with_imports(file), *more) if it.is_relative_to(file.parent)}
        sources = tuple(sorted((it.relative_to(file.parent).as_posix(), _hash(it)) for it in paths))
        parcel = cls(file, sources, whole_folder, "", tuple(map(_real, outputs)), platform.node())
        return parcel._replace(fingerprint=parcel._fingerprint_here())

    def is_in_place(self) -> bool:
        try:
            if self.machine != platform.node():  # it may have the same code there, with other data
                return self._fingerprint_here() == self.fingerprint
            return all(_hash(self.file.parent / name) == known for name, known in self.sources)
        except InputError:
            return False

    def contents(self) -> Contents:
        """As they are now: someone may have changed them, which must not end the match."""
        try:
            files = self._files()
            if sum(it.stat().st_size for it in files.values()) > MAX_PARCEL_BYTES:
                return (
                    f"its files are over {MAX_PARCEL_BYTES >> 20} MB, too large to send to a worker"
                )
            found = {name: read_bytes(path, MAX_PARCEL_BYTES) for name, path in files.items()}
            for folder in folders_under(self.file.parent) if self.whole_folder else ():
                found[f"{folder.relative_to(self.file.parent).as_posix()}/"] = b""
        except (InputError, OSError) as error:
            return str(error)
        if not self.is_in_place():
            _warn_of_change(self.file)
        return found

    def _fingerprint_here(self) -> str:
        hashes = [(name, _hash(path)) for name, path in self._files().items()]
        return hashlib.sha256(repr(hashes).encode()).hexdigest()[:16]

    def _files(self) -> dict[str, Path]:
        folder = self.file.parent
        paths = [folder / name for name, _ in self.sources]
        others = files_under(folder) if self.whole_folder else named_files(paths, folder)
        paths += (it for it in others if it.suffix != ".log" and _real(it) not in self.outputs)
        return {it.relative_to(folder).as_posix(): it for it in sorted(paths)}


@functools.cache
def _warn_of_change(file: Path) -> None:
    _log.warning("%s or a file that it imports has changed during the match", short_path(file))


class MissingParcelError(Exception):
    """Raised in a worker, to be given the task again with the parcel that is its argument."""


class UndeliveredError(InputError):
    pass


_unpacking = threading.Lock()
_unpacked: dict[Parcel, Path | str] = {}


def locate(parcel: Parcel) -> Path:
    """The parcel's file on this machine."""
    if parcel.is_in_place():
        return parcel.file
    if parcel not in _unpacked:
        raise MissingParcelError(parcel)
    if isinstance(found := _unpacked[parcel], str):
        raise UndeliveredError(f"{parcel.file.name}: {found}")
    return found


def unpack(parcel: Parcel, contents: Contents) -> None:
    with _unpacking:
        if parcel in _unpacked:
            return
        if isinstance(contents, str):
            _unpacked[parcel] = contents
            return
        folder = Path(tempfile.mkdtemp(dir=_store().name)).resolve()
        for name, data in contents.items():
            (folder / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                (folder / name).write_bytes(data)
        _unpacked[parcel] = folder / parcel.file.name


@functools.cache
def _store() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="boardgames-")


@at_worker_exit
def _remove_store() -> None:
    with _unpacking:
        if _store.cache_info().currsize:
            _store().cleanup()
        _store.cache_clear()
        _unpacked.clear()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {short_path(path)}: {error.strerror}") from None
