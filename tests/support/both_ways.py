"""Runs a function compiled and as Python, and tells exactly whether the results are the same."""

import collections
import dataclasses
import enum
import importlib.util
import sys
from typing import NamedTuple

from boardgames import Game
from boardgames.compiler import primitives
from boardgames.compiler.hashes.constant_names import constant_name
from boardgames.compiler.kernel import specialise
from boardgames.compiler.primitives import (
    class_query,
    digest,
    elements,
    float_bits,
    mix,
    noinline,
    precomputed,
    wrap,
)
from boardgames.compiler.reflection.classes import is_array
from boardgames.runtime.context import SearchContext, new_search_context
from boardgames.runtime.threads import Task


class Still(NamedTuple):
    player: int = 0


@dataclasses.dataclass(frozen=True)
class Starting(Game):
    state: object = dataclasses.field(default_factory=Still)
    name = "probe"

    def start(self):
        return self.state


@noinline
def exact_digest(seed, value):
    """Unlike `digest`, it tells True from 1, a list from a tuple, and a dict's order."""
    seed = mix(seed ^ class_query(constant_name, value))
    if isinstance(value, float):
        return mix(seed ^ float_bits(value))
    if class_query(is_array, value):
        seed ^= precomputed(constant_name, value.dtype.type)
        for length in value.shape:
            seed = mix(seed ^ length)
        for item in value.flat:
            number = item.item()
            seed = mix(seed ^ (float_bits(number) if isinstance(number, float) else wrap(number)))
        return seed
    if isinstance(value, set | frozenset):
        total = 0
        for item in elements(value):
            total = wrap(total + exact_digest(seed, item))
        return mix(total ^ seed)
    if isinstance(value, tuple | list | collections.deque | dict):
        for item in elements(value.items() if isinstance(value, dict) else value):
            seed = exact_digest(seed, item)
        return mix(seed)
    if (
        value is None
        or isinstance(value, int | str | bytes | bytearray | enum.Enum | range)
        or hasattr(value, "tolist")
    ):
        return digest(seed, value)
    return mix(seed ^ precomputed(attributes_digest, value))


@noinline
def attributes_digest(value):
    word = 0
    for _, field in primitives.attributes(value):
        word = exact_digest(word, field)
    return word


# As part of the compiler's library it is translated for each type apart. As a user's recursive
# function it would merge all containers' types, and so change the code under test.
exact_digest.__module__ = attributes_digest.__module__ = primitives.__name__


def with_state(state, function, work: SearchContext, a, b):
    return exact_digest(0, function(state, a, b))


def without_state(state, function, work: SearchContext, a, b):
    return exact_digest(0, function(a, b))


def run(kernel, state, *integers):
    return on_large_stack(lambda: kernel(state, new_search_context(), *integers))


def on_large_stack(function):
    """Calls a function on a thread with the large stack that compiled code needs."""
    task = Task(function)
    task.start()
    return task.result()


class Comparison(NamedTuple):
    differences: list
    obstacle: str | None
    """Why it did not compile."""
    deopts: list
    """Why compiled code bailed out of calls that raise no exception in Python."""


def compare(function, inputs, game=None):
    """`function` takes the game's start if a game is given, and then two ints."""
    return on_large_stack(lambda: _compare(function, inputs, game))


def _compare(function, inputs, game):
    probe = with_state if game else without_state
    game = game or Starting()
    kernel = specialise(probe, game, function)
    comparison = Comparison([], kernel.obstacle, [])
    for a, b in inputs if kernel.compiled else ():
        try:
            expected = probe(game.start(), function, None, a, b)
        except Exception as error:
            expected = type(error)
        try:
            actual = kernel(game.start(), new_search_context(), a, b)
        except Exception as error:
            actual = type(error)
        # What Python answers when it repeats a call may differ, if the first run changed a cache.
        if actual != expected and kernel.compiled:
            comparison.differences.append((a, b))
        if not kernel.compiled:
            if isinstance(expected, int):
                comparison.deopts.append(kernel.obstacle)
            kernel = specialise(probe, game, function)
    return comparison


def load_module(path, name=None):
    spec = importlib.util.spec_from_file_location(name or f"loaded_{path.stem}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def game_in(path):
    classes = [member for member in vars(load_module(path)).values() if isinstance(member, type)]
    return next(cls for cls in classes if issubclass(cls, Game) and cls is not Game)()
