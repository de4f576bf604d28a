"""The start position of a game, which is the same for one seed even if `start` shuffles.

`start` takes no generator, so those that it can reach are seeded for the call and then restored.
That is done only until a call has shown that the game draws from none of them.
"""

import contextlib
import operator
import pickle
import random
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol, TypeVar

from boardgames.inspection.frames import is_author_module
from boardgames.inspection.structure import SCALARS, instance_fields

_StateT_co = TypeVar("_StateT_co", covariant=True)

_lock = threading.RLock()
_fixed_games: "weakref.WeakValueDictionary[int, Any]" = weakref.WeakValueDictionary()
"""By id, the games whose `start` has drawn no random number."""
_shuffled: dict[int, tuple[list[Any], list[Any]]] = {}
"""By id, each list outside the state that a `start` has changed, with its items before that."""


class _Startable(Protocol[_StateT_co]):
    def start(self) -> _StateT_co: ...


class _Generator(NamedTuple):
    """Python's and numpy's generators have other names for the same three operations."""

    get_state: Callable[[], Any]
    set_state: Callable[[Any], object]
    seed: Callable[[int], object]


def start_position(game: _Startable[_StateT_co], seed: int = 0) -> _StateT_co:
    """Calls `start`. Seed 0 gives the game's usual start, from which it is analysed and solved."""
    if id(game) in _fixed_games:
        return game.start()
    with _lock:
        modules = len(sys.modules)
        state, has_drawn = _seeded_start(game, seed)
        if len(sys.modules) != modules:  # An import may draw numbers, or bring a generator.
            state, has_drawn = _seeded_start(game, seed)
        if not has_drawn:
            _fixed_games[id(game)] = game
        return state


def draws_random_numbers(game: _Startable[object]) -> bool:
    """Whether `start` uses a generator that `start_position` seeds."""
    if id(game) not in _fixed_games:
        start_position(game)
    return id(game) not in _fixed_games


def _seeded_start(game: _Startable[_StateT_co], seed: int) -> tuple[_StateT_co, bool]:
    """The start, and whether it drew a random number."""
    # A game may seed its own generator from an option, which must still make a difference.
    options = [value for value in instance_fields(game).values() if type(value) in SCALARS]
    seeds = random.Random(f"{seed} {options}")
    generators = [(generator, seed) for generator in _global_generators()]
    generators += [(generator, seeds.getrandbits(32)) for generator in _own_generators(game)]
    with contextlib.ExitStack() as stack:
        stack.enter_context(_lists_in_first_order(game))
        for generator, number in generators:
            stack.callback(generator.set_state, generator.get_state())
            generator.seed(number)

        def states() -> object:
            return seeds.getstate(), pickle.dumps([one.get_state() for one, _ in generators])

        before = states()
        stack.enter_context(_seeding_new_generators(seeds))
        return game.start(), states() != before


def _global_generators() -> Iterator[_Generator]:
    yield _Generator(random.getstate, random.setstate, random.seed)
    if hasattr(numpy_random := sys.modules.get("numpy.random"), "default_rng"):
        yield _legacy_numpy_generator(numpy_random)


def _legacy_numpy_generator(rng: Any) -> _Generator:
    return _Generator(
        lambda: rng.get_state(legacy=False), rng.set_state, lambda seed: rng.seed(seed % (1 << 32))
    )


def _numpy_generator(bits: Any) -> _Generator:
    def set_state(state: object) -> None:
        bits.state = state

    return _Generator(lambda: bits.state, set_state, lambda seed: set_state(type(bits)(seed).state))


def _own_values(game: object) -> list[Any]:
    """The game's attributes, and the variables of its classes and their modules."""
    values = list(instance_fields(game).values())
    for cls in type(game).__mro__:
        if is_author_module(cls.__module__):
            values += vars(cls).values()
            values += getattr(vars(cls).get("start"), "__globals__", {}).values()
    return list({id(value): value for value in values}.values())


@contextlib.contextmanager
def _lists_in_first_order(game: object) -> Iterator[None]:
    """After `random.shuffle(DECK)`, the next deal would otherwise depend on this one."""
    lists = [(value, value.copy()) for value in _own_values(game) if type(value) is list]
    for value, first in (_shuffled[id(value)] for value, _ in lists if id(value) in _shuffled):
        if sorted(map(id, first)) == sorted(map(id, value)):
            value[:] = first
    yield
    for value, before in lists:
        if len(value) == len(before) and any(map(operator.is_not, value, before)):
            _shuffled.setdefault(id(value), (value, before))


def _own_generators(game: object) -> Iterator[_Generator]:
    numpy_random = sys.modules.get("numpy.random")
    for value in _own_values(game):
        cls = type(value)
        if issubclass(cls, random.Random) and not issubclass(cls, random.SystemRandom):
            yield _Generator(value.getstate, value.setstate, value.seed)
        elif cls is getattr(numpy_random, "Generator", None):
            yield _numpy_generator(value.bit_generator)
        elif cls is getattr(numpy_random, "RandomState", None):
            yield _legacy_numpy_generator(value)


@contextlib.contextmanager
def _seeding_new_generators(seeds: random.Random) -> Iterator[None]:
    """Makes `random.Random()` and `default_rng()` take their seed from `seeds`, in this thread."""
    thread = threading.get_ident()
    python: Any = random.Random
    numpy: Any = sys.modules.get("numpy.random.bit_generator")
    real_seed, real_randbits = python.seed, getattr(numpy, "randbits", None)

    def seed(self: random.Random, a: object = None, version: int = 2) -> None:
        is_ours = a is None and threading.get_ident() == thread
        real_seed(self, seeds.getrandbits(128) if is_ours else a, version)

    python.seed = seed
    if real_randbits:
        numpy.randbits = lambda count: (
            seeds.getrandbits if threading.get_ident() == thread else real_randbits
        )(count)
    try:
        yield
    finally:
        python.seed = real_seed
        if real_randbits:
            numpy.randbits = real_randbits
