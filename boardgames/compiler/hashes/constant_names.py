"""Stable numbers for the objects that rules can tell apart by identity, as `WHITE = object()`.

Such a constant has no data to hash, and its address differs in each process. So its *name* is a
hash of the path by which the rules reach it, which is the same wherever the rules are the same. Any
other object that needs a name gets a random one, valid in this process only. *Twins* are constant
records that are equal, but that the rules may tell apart with `is`.
"""

import collections
import contextlib
import enum
import functools
import hashlib
import os
import threading
import types
import weakref
from typing import Any

from boardgames.compiler import primitives
from boardgames.compiler.fingerprints.fingerprint import Fingerprint, definition_parts
from boardgames.compiler.reflection import classes
from boardgames.core.game import AnyGame, Game
from boardgames.inspection.structure import SCALARS, Kind, instance_fields, structure_of

_BUILT_IN_DATA = {
    *(*SCALARS, tuple, list, set, frozenset, dict, bytearray, range, slice),
    *(collections.deque, collections.defaultdict, collections.Counter, collections.OrderedDict),
}
_MAX_TWINS = 16
_ALWAYS_CONSTANT = (Game, enum.Enum, type, types.ModuleType)

_lock = threading.RLock()
_names: dict[int, tuple[int, object]] = {}
"""By id, each name, with a reference that ensures that no other object inherits it."""
_pending_games: "weakref.WeakValueDictionary[int, AnyGame]" = weakref.WeakValueDictionary()
_named_games: "weakref.WeakValueDictionary[int, AnyGame]" = weakref.WeakValueDictionary()
_twins: dict[type, dict[int, tuple[int, object]]] = collections.defaultdict(dict)
_cached_classes: set[type] = set()
_fresh_classes: set[type] = set()
"""The classes of which the rules have no constant, and nowhere to store an instance."""
_overwriting_classes: set[type] = set()


def register_game(game: AnyGame) -> None:
    """Queues a game, whose constants are named when a name is first needed: often never."""
    if id(game) not in _named_games:
        _pending_games[id(game)] = game


def name_constants() -> None:
    """Names the constants of all registered games now."""
    with _lock:
        while _pending_games:
            game = _pending_games[key := next(iter(_pending_games))]
            try:
                if key not in _named_games:  # the rules may hash a state while they are being read
                    _named_games[key] = game
                    _name_constants_of(game)
            finally:
                _pending_games.pop(key, None)


def stable_hash(*scalars: object) -> int:
    """A 64-bit hash of plain values that is the same in every process, and never 0."""
    data = hashlib.blake2b(ascii(scalars).encode(), digest_size=8).digest()
    return int.from_bytes(data, "little", signed=True) | 1


def random_hash() -> int:
    """A random name. It does not come from `random`, whose state a forked process shares."""
    return stable_hash(os.urandom(16))


@functools.lru_cache(4096)
def is_data(cls: type) -> bool:
    """Whether compiled code holds instances by value, so that none can have a name."""
    return cls in _BUILT_IN_DATA or classes.is_numpy_value(cls) or classes.is_value_class(cls)


def known_name(value: Any) -> int:
    """The name of a constant, or 0 for an object that was created during play."""
    if _pending_games:
        name_constants()
    if (entry := _names.get(id(value))) is not None:
        return entry[0]
    return constant_name(value) if isinstance(value, _ALWAYS_CONSTANT) else 0


def constant_name(value: Any) -> int:
    """The name of a value that is known to be a constant. If it has none, it gets one."""
    if (entry := _names.get(id(value))) is not None:
        return entry[0]
    name_constants()
    with _lock:
        if id(value) not in _names:
            _assign_name(value, _pathless_name(value) or random_hash())
        return _names[id(value)][0]


primitives.name_of_marker = constant_name


def named_twins(cls: type) -> tuple[tuple[int, object], ...]:
    """A (name, constant) pair for each twin among the constants of this class."""
    name_constants()
    return tuple(_twins.get(cls, {}).values())


def may_be_unnamed_constant(cls: type) -> bool:
    """Whether `functools.cache` may hold instances, which the rules can compare by `is`."""
    name_constants()
    is_kept = cls in _cached_classes and not classes.is_state_class(cls)
    return is_kept and classes.compares_by_identity(cls)


def may_be_sentinel(cls: type) -> bool:
    """Whether an instance with no attributes may be a marker that the rules compare by `is`."""
    name_constants()
    # A state has no attributes either, for as long as those of its class serve.
    is_fresh = cls in _fresh_classes or (classes.is_state_class(cls) and hasattr(cls, "outcome"))
    return not is_fresh and classes.compares_by_identity(cls)


def overwrites_cache(cls: type) -> bool:
    """Whether the rules may assign to a `cached_property`, whose value is then data."""
    name_constants()
    return cls in _overwriting_classes


def _pathless_name(value: Any) -> int:
    """The name of an enum member, game or standard function, and 0 for any other value."""
    if isinstance(value, enum.Enum):
        return stable_hash(constant_name(type(value)), value.name or value.value)
    if isinstance(value, Game):
        # A state may hold any of several instances of a game, which are alike if their data is.
        fields = Fingerprint()
        fields.add([field.name for field in classes.declared_fields(type(value))])
        fields.add(instance_fields(value))
        register_game(value)
        return stable_hash(type(value).__qualname__, fields.hash.digest())
    if structure_of(value).kind is Kind.DEFINITION and classes.is_stdlib(value):
        return stable_hash(classes.module_of(value), *definition_parts(value))
    return 0


def _assign_name(value: object, name: int) -> None:
    key = id(value)
    try:
        reference: object = weakref.ref(value, functools.partial(_names.pop, key))
    except TypeError:
        reference = value
    _names[key] = name, reference


def _name_constants_of(game: AnyGame) -> None:
    # Imported here, since most commands never need a name.
    from boardgames.compiler.fingerprints.rule_graph import walk_rules
    from boardgames.compiler.hashes import object_use

    graph = walk_rules(game, skip_data=True)
    _cached_classes.update(object_use.cached_classes(graph))
    _fresh_classes.update(object_use.fresh_classes(graph))
    _overwriting_classes.update(object_use.overwriting_classes(graph))
    paths: list[int] = []
    for holder, place in graph.origins:
        paths.append(stable_hash(paths[holder] if holder >= 0 else 0, place))
    # A constant that another game has named keeps that name, and no second one may get it.
    taken = {_names[id(obj)][0] for obj in graph.objects if id(obj) in _names}
    by_variable, tests_identity = set(map(id, graph.named)), object_use.tests_identity(graph)
    records: dict[type, list[tuple[int, Any]]] = collections.defaultdict(list)
    for value, path in zip(graph.objects, paths, strict=True):
        cls: type = type(value)
        if classes.is_value_class(cls):
            records[cls].append((path, value))
        elif not (is_data(cls) or id(value) in _names or isinstance(value, Game | enum.Enum)):
            _assign_name(value, _pathless_name(value) or (random_hash() if path in taken else path))
    for cls, listed in records.items():
        # Many equal records are table entries. Then only those in variables count as twins.
        twins = _with_twins(listed) if tests_identity else []
        if not 0 < len(twins) <= _MAX_TWINS:
            in_variables = [(path, record) for path, record in listed if id(record) in by_variable]
            twins = _with_twins(in_variables if classes.declared_fields(cls) else listed)
        _twins.setdefault(cls, {id(twin): (path, twin) for path, twin in twins})


def _with_twins(records: list[tuple[int, Any]]) -> list[tuple[int, Any]]:
    """Those (path, record) pairs whose record is equal to that of another pair."""
    with contextlib.suppress(Exception):  # the user's `==` may raise, or a field be unhashable
        counts = collections.Counter(record for _, record in records)
        return [(path, record) for path, record in records if counts[record] > 1]
    return []
