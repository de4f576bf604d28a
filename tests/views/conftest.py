from pathlib import Path

import pytest

from boardgames import load_game
from boardgames.registry.catalog import catalog

ROOT = Path(__file__).parents[2]


@pytest.fixture
def drawn():
    """Loads a bundled game, an example, or Hex or morris as `tests/natural/drawn.py` has them."""

    def load(name, **options):
        example = ROOT / "examples" / name / f"boardgames_{name}.py"
        if example.exists() or name in ("hex", "morris"):
            catalog().load_file(example if example.exists() else ROOT / "tests/natural/drawn.py")
        return load_game(name, **options)

    catalog.cache_clear()
    yield load
    catalog.cache_clear()
