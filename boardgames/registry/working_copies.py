"""A private copy of a submission's files, so that it never writes into the folder it came from."""

import atexit
import contextlib
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from importlib import machinery
from pathlib import Path
from types import CodeType
from typing import NamedTuple, Self

from boardgames.core.errors import InputError
from boardgames.core.frames import COPIED_TREES, original_path, short_path
from boardgames.registry.needed_files import needed_files

_REMOVER = "import shutil, sys; sys.stdin.read(1); shutil.rmtree(sys.argv[1], ignore_errors=True)"

Listing = dict[str, tuple[int, int] | None]
"""Each file with its size and time of change, and each folder with None."""


class WorkingCopy(NamedTuple):
    """The files keep their whole paths below `root`, so that `..` is private too."""

    original: Path
    root: Path

    @classmethod
    def make(cls, original: Path, own_folder: bool, inside: Path | None = None) -> Self:
        """In a new temporary folder. Raises an `InputError`."""
        try:
            copy = cls(original, Path(tempfile.mkdtemp(prefix="boardgames-", dir=inside)).resolve())
        except OSError as error:
            raise InputError(f"cannot make a temporary folder: {error.strerror}") from None
        try:
            for path in needed_files(original, own_folder):
                copy._add(path)
        except BaseException:
            copy.remove()
            raise
        return copy

    @property
    def file(self) -> Path:
        return self._place_of(self.original)

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def remove_at_exit(self) -> None:
        """By another process, which is still there after a kill or a closed terminal."""
        remover = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _REMOVER, self.root],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        atexit.register(remover.communicate, b"\n")

    def listing(self) -> Listing:
        found: Listing = {}
        for parent, folders, files in os.walk(self.root):
            found |= {str(Path(parent, name)): None for name in folders}
            for path in (Path(parent, name) for name in files):
                with contextlib.suppress(OSError):
                    status = path.lstat()
                    found[str(path)] = status.st_size, status.st_mtime_ns
        return found

    def restore(self, earlier: Listing) -> bool:
        """Removes what is new since that listing. Returns whether the copy is then as it was."""
        if (now := self.listing()) == earlier:
            return True
        for name in sorted(now.keys() - earlier.keys(), reverse=True):
            with contextlib.suppress(OSError):
                (os.unlink if now[name] else os.rmdir)(name)
        return self.listing() == earlier

    def keep_source_names(self) -> None:
        """From now on, code from the copy names its original file in this process.

        Messages then show paths that users know, and the compile cache is shared by all copies.
        """
        COPIED_TREES[self.root] = Path(self.original.anchor)
        if _finder_in_copy not in sys.path_hooks:
            sys.path_hooks.insert(0, _finder_in_copy)

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Makes it the working folder. Calls in several threads may overlap."""
        with _changing_folder:
            if not _visits:
                _users_folder[:] = [Path.cwd()]
            os.chdir(self.file.parent)
            _visits.append(self)
        try:
            yield
        finally:
            with _changing_folder:
                _visits.remove(self)
                os.chdir(_visits[-1].file.parent if _visits else _users_folder[0])

    def _place_of(self, path: Path) -> Path:
        return self.root / path.relative_to(path.anchor)

    def _add(self, path: Path) -> None:
        place = self._place_of(path)
        try:
            (place if path.is_dir() else place.parent).mkdir(parents=True, exist_ok=True)
            if path.is_file() and os.access(path, os.R_OK):
                shutil.copyfile(path, place)
                place.chmod(path.stat().st_mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
        except FileNotFoundError:  # it has gone since it was listed
            pass
        except OSError as error:
            raise InputError(
                f"cannot copy {short_path(path)} to a temporary folder: {error.strerror or error}"
            ) from None


_changing_folder = threading.RLock()
_visits: list[WorkingCopy] = []
_users_folder: list[Path] = []


@contextlib.contextmanager
def in_users_folder() -> Iterator[None]:
    """For using a relative path of the user's while a submission may think in another thread."""
    with (
        _changing_folder,
        contextlib.chdir(_users_folder[0]) if _visits else contextlib.nullcontext(),
    ):
        yield


class _LoaderInCopy(machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        original = original_path(Path(self.path))
        name = original if original.is_file() else self.path  # the submission may have written it
        return compile(self.get_data(self.path), str(name), "exec", dont_inherit=True)


def _finder_in_copy(folder: str) -> machinery.FileFinder:
    path = Path(os.path.abspath(folder))  # noqa: PTH100, which also takes out `..`
    if original_path(path) == path or not path.is_dir():
        raise ImportError("not a folder of a working copy")
    return machinery.FileFinder(
        str(path),
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_LoaderInCopy, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
