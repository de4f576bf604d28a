"""The modules that lie beside a plugin file, which it may import."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

_folders: list[str] = []


def make_importable(folder: Path) -> None:
    """Puts the folder after all that is installed, so that its `random.py` replaces nothing."""
    # An earlier plugin's `helpers.py` must not stand in for this one's.
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        home = _home_of(module, name)
        clashes = home in _folders and home != str(folder)
        if clashes and ((folder / f"{top}.py").exists() or (folder / top).is_dir()):
            del sys.modules[name]
    if str(folder) in _folders or str(folder) not in sys.path:
        _folders[:] = [str(folder), *(it for it in _folders if it != str(folder))]
        sys.path[:] = [*(it for it in sys.path if it not in _folders), *_folders]
    importlib.invalidate_caches()


def is_beside(module_name: str, folder: Path) -> bool:
    installed = folder.name in ("site-packages", "dist-packages")
    return not installed and _home_of(sys.modules.get(module_name), module_name) == str(folder)


def loaded_from(folder: Path) -> list[Path]:
    """The files of the neighbours that have been imported so far."""
    names = [name for name in list(sys.modules) if is_beside(name, folder)]
    return sorted(Path(sys.modules[name].__file__ or "") for name in names)


def _home_of(module: ModuleType | None, name: str) -> str | None:
    """The entry of `sys.path` through which the module was found by that name."""
    file = getattr(module, "__dict__", {}).get("__file__")
    if not isinstance(file, str):
        return None
    parts = name.split(".")
    path = file.replace("\\", "/").removesuffix(".py").removesuffix("/__init__")
    tail = "/" + "/".join(parts)
    return (file[: len(path) - len(tail)] or "/") if path.endswith(tail) else None
