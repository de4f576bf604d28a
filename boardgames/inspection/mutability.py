"""Which parts of a value can change, and snapshots that show whether any has."""

import enum
import itertools
from collections.abc import Hashable, Iterator
from typing import Any

from boardgames.inspection.protocols import is_game
from boardgames.inspection.structure import SCALARS, Kind, is_record, parts_of, structure_of
from boardgames.inspection.value_keys import data_key, in_data_order

Path = tuple[Hashable, ...]
"""The way to a part. A `str` is an attribute's name, and a 1-tuple holds an index or a key."""
Snapshot = dict[Path, object]

_EXACT_SCALARS = SCALARS - {float, complex}
"""The scalars that always equal themselves, which NaN does not."""


def is_frozen(value: object) -> bool:
    """A quick test for a value that consists of nothing but tuples, frozensets and constants."""
    if not isinstance(value, tuple | frozenset):
        return _is_atom(value)
    if getattr(value, "__dict__", None):
        return False
    return SCALARS.issuperset(map(type, value)) or all(map(is_frozen, value))


def mutable_parts(value: object) -> dict[int, object]:
    """By id, the lists, arrays, plain objects and so on that a value is or holds."""
    return {
        id(part): part
        for part in _all_parts(value)
        if not is_record(part) and structure_of(part).kind not in (Kind.SCALAR, Kind.DEFINITION)
    }


def holds_opaque(value: object) -> bool:
    """Whether a part cannot be read, so that a change in it would not show."""
    return any(structure_of(part).kind is Kind.OPAQUE for part in _all_parts(value))


def _all_parts(value: object) -> Iterator[object]:
    queue, seen = [value], set()
    for part in queue:
        if not _is_atom(part) and id(part) not in seen:
            seen.add(id(part))
            queue += parts_of(part)
            yield part


def _is_atom(value: object) -> bool:
    return type(value) in SCALARS or isinstance(value, enum.Enum) or is_game(value)


def snapshot(value: object, max_parts: int | None = None) -> Snapshot:
    """All the data in a value, or its outermost `max_parts`.

    A dict's order is left out, since a move that is made and taken back may change it.
    """
    facts: Snapshot = {}
    first_paths: dict[int, Path] = {}
    queue: list[tuple[Path, Any]] = [((), value)]
    for path, part in itertools.islice(queue, max_parts):
        if type(part) in SCALARS:
            facts[path] = part if type(part) in _EXACT_SCALARS else repr(part)
        elif _is_atom(part):
            facts[path] = type(part), id(part) if isinstance(part, enum.Enum) else None
        elif id(part) in first_paths:
            facts[path] = first_paths[id(part)]
        else:
            kind, items, attributes = structure_of(part)
            if kind is not Kind.SCALAR and not is_record(part):
                first_paths[id(part)] = path
            facts[path], inner = _read_items(part, kind, items)
            queue += [((*path, (key,)), item) for key, item in inner]
            queue += [((*path, name), field) for name, field in attributes.items()]
    return facts


def content_key(value: object) -> Hashable:
    """A key of just the data that can be read. Unlike `data_key`, it overlooks identity."""
    return value if type(value) in _EXACT_SCALARS else frozenset(snapshot(value).items())


def _read_items(value: object, kind: Kind, items: Any) -> tuple[object, list[tuple[Hashable, Any]]]:
    """The fact to note of the value itself, and the items that need entries of their own."""
    if kind is Kind.DEFINITION:
        return id(value), []
    keys = [key for key, _ in items] if kind is Kind.MAPPING else items
    if kind in (Kind.MAPPING, Kind.SET) and not all(map(is_frozen, keys)):
        return len(items), list(enumerate(in_data_order(items)))
    if kind is Kind.MAPPING:
        return (), sorted(((data_key(key), item) for key, item in items), key=lambda p: hash(p[0]))
    if kind is Kind.SET:
        return frozenset(map(data_key, items)), []
    if not items:
        return () if kind is Kind.SEQUENCE else type(value), []
    if _EXACT_SCALARS.issuperset(map(type, items)):
        return items[0] if kind is Kind.SCALAR else tuple(items), []
    return len(items), list(enumerate(items))


def first_change(before: Snapshot, after: Snapshot) -> Path | None:
    """The path of a part that has changed, come or gone."""
    if before == after:
        return None
    both = before.keys() & after.keys()
    return next(path for path in before | after if path not in both or before[path] != after[path])


def first_overwrite(before: Snapshot, after: Snapshot) -> Path | None:
    """Like `first_change`, but it overlooks the ways in which a cache is filled.

    These are a new attribute or key, a value for an attribute that was empty, and any change in an
    attribute whose name starts with an underscore.
    """
    for path, fact in before.items():
        if path not in after or after[path] != fact:
            was_unset = path and isinstance(path[-1], str) and not fact
            if not (was_unset or any(isinstance(at, str) and at.startswith("_") for at in path)):
                return path
    return None


def describe_path(path: Path) -> str:
    """The attributes on the way, such as `board.cells`."""
    return ".".join(itertools.takewhile(bool, (at if isinstance(at, str) else "" for at in path)))
