import textwrap

import pytest


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    """Writes files by their paths into a folder, which lies in the working folder."""
    monkeypatch.chdir(tmp_path)

    def write(files, folder="class"):
        for name, text in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return tmp_path / folder

    return write
