import textwrap
from pathlib import Path

import pytest

from boardgames.registry.catalog import catalog

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _fresh_catalog():
    """Plugins that one test loads must not reach the next."""
    catalog.cache_clear()
    yield
    catalog.cache_clear()


@pytest.fixture
def example():
    """Loads an example's plugin and gives its game: example("kalah", pits=3)."""

    def load(name, **options):
        if name not in catalog().games:
            catalog().load_file(EXAMPLES / name / f"boardgames_{name}.py")
        return catalog().game(name, options)

    return load


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a source file into an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, *parts):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(map(textwrap.dedent, parts)), "utf-8")
        return path

    return write_file
