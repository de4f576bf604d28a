"""Finding out that a file cannot be written before the work that fills it."""

import errno
import os
from pathlib import Path

from boardgames.core.errors import InputError


def check_writable(path: Path) -> None:
    """Raises the `InputError` that `write_atomically` would, as far as that can be foreseen."""
    try:
        if path.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        needed = [path] if path.exists() else []
        if not needed or path.is_file():  # a regular file is replaced by way of its folder
            folder = Path(os.path.realpath(path)).parent
            if not folder.is_dir():
                raise OSError(errno.ENOENT, "its folder does not exist")
            needed.append(folder)
        if not all(os.access(it, os.W_OK) for it in needed):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
