"""Reading text as people save it, and writing without ever leaving half a file."""

import codecs
import errno
import os
import re
import shutil
import uuid
from pathlib import Path

from boardgames.core.errors import InputError


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path} is too large: the limit is {max_bytes:,} bytes")
    return data


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text, with LF line ends."""
    return decode_text(read_bytes(path, max_bytes), str(path))


def decode_text(data: bytes, source: str) -> str:
    """Text from UTF-8, UTF-16 or Windows-1252, with LF line ends. Refuses binary data."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding).removesuffix("\x1a")  # DOS editors end files with Ctrl-Z
        except UnicodeDecodeError:
            continue
        if not re.search(r"[\x00-\x08\x0e-\x1f]", text):
            return re.sub(r"\r*\n|\r", "\n", text) if "\r" in text else text
    raise InputError(f"{source} is a binary file, not text")


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if data.count(0) * 3 > len(data):  # UTF-16 without a mark: every other byte is zero
        return ("utf-16-be",) if data[0] == 0 else ("utf-16-le",)
    return ("utf-8-sig", "cp1252")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file whole or not at all. Raises an `InputError` if it cannot be written."""
    try:
        if path.exists() and not path.is_file():  # a device or pipe must not be replaced
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            path.open("ab").close()  # a rename would ignore that the file is read-only
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
