"""From a kernel's function to machine code: the passes, in order."""

import contextlib
import enum
import functools
import importlib
import inspect
import logging
import pkgutil
import sys
from collections.abc import Callable, Iterator
from typing import Any

from boardgames.compiler import cache_questions, ir, library, questions
from boardgames.compiler.emit.functions import Body
from boardgames.compiler.emit.module import Module, object_file
from boardgames.compiler.image import Image, NeedsThisProcess, Shape
from boardgames.compiler.infer import kinds as k
from boardgames.compiler.infer.attributes import class_of
from boardgames.compiler.infer.lattice import Lattice
from boardgames.compiler.infer.program import Program, Restart, reachable
from boardgames.compiler.infer.samples import Samples, measure_widths
from boardgames.compiler.infer.sequences import TOO_LARGE
from boardgames.compiler.infer.shapes import Shapes
from boardgames.compiler.infer.translator import translate
from boardgames.compiler.infer.version import Version
from boardgames.compiler.library import entry
from boardgames.compiler.library.caches import remembered
from boardgames.compiler.library.hashes import PROCESS_HASHES
from boardgames.compiler.native import ProcessHashes, Product
from boardgames.compiler.network import Outside
from boardgames.compiler.observations import Observations
from boardgames.compiler.obstacle import Cause, Obstacle, Place
from boardgames.compiler.optimise import arena, call_graph, frames, stack
from boardgames.core.game import AnyGame

_log = logging.getLogger(__name__)
_FRAMES_NEEDED = 10_000
"""A callee is translated inside the translation of its caller."""
_LONGEST_HASHED_TEXT = 64

for _module in pkgutil.iter_modules(library.__path__):
    importlib.import_module(f"{library.__name__}.{_module.name}")  # each registers what it replaces


def build(
    function: Callable[..., int],
    game: AnyGame,
    constants: tuple[object, ...],
    samples: tuple[object, ...],
    seen: Observations,
    shown: str | None = None,
) -> Product | list[Obstacle]:
    """The code, or all that is in its way. The IR of the function named `shown` is printed."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_NEEDED))
    try:
        program, root = _infer(function, game, constants, samples, seen)
        versions = list(reachable(root))
        found = [it for version in versions for it in version.obstacles]
        found += _order_kept_by_a_cache(program, versions)
        # This runs the cached functions, so it must first be known that they have no side effects.
        found = found or list(_stale_caches(seen, versions))
        if found or root.failure:
            return [_placed(it, samples[0]) for it in found or filter(None, [root.failure])]
        functions = _optimise(program, root)
        _show(shown, program, versions)
        return _emit(program, root, functions, seen, _notes(program, versions))
    except Obstacle as obstacle:
        return [_placed(obstacle, samples[0])]
    except Exception as error:  # whatever defeats the compiler, the game can still be played
        _log.debug("compiling failed", exc_info=True)
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        return [Obstacle(f"the compiler cannot handle this game: {reason}")]
    finally:
        k.forget_recent()


def _infer(
    function: Callable[..., int],
    game: AnyGame,
    constants: tuple[object, ...],
    samples: tuple[object, ...],
    seen: Observations,
) -> tuple[Program, Version]:
    work = seen.look(questions.work_class, function, len(constants))
    integers = function.__code__.co_argcount - len(constants) - 2
    width = functools.cache(lambda: measure_widths(game, samples[0]))
    marked: dict[type, list[object]] = {}
    while True:
        types = Lattice(seen, width, marked)
        types.bitboard_bits = seen.look(getattr, game, "bitboard_bits")
        program = Program(types, translate)
        program.arguments = [k.Struct(work), *[k.INT] * integers]
        kinds = Samples(types, game.start(), loose=len(samples) > 1)
        for sample in samples:
            types.grow(program.state, kinds.kind(sample))
        given = k.record(tuple, [k.known(function), k.record(tuple, list(map(k.known, constants)))])
        explorer, root = (
            program.version(code, k.Record(code, inputs), frozenset())
            for code, inputs in (
                (program.code(entry.explore), ()),
                (program.code(entry.enter), given.kind.items),
            )
        )
        try:
            program.settle(explorer)
            program.settle(explorer, root)
        except Restart:
            continue
        return program, root


def _placed(obstacle: Obstacle, state: object) -> Obstacle:
    """What the search itself cannot do with a state is put down to the state's class."""
    if obstacle.place is None:
        with contextlib.suppress(OSError, TypeError):
            cls = type(state)
            obstacle.place = Place.at(inspect.getfile(cls), inspect.getsourcelines(cls)[1])
    return obstacle


def _order_kept_by_a_cache(program: Program, versions: list[Version]) -> Iterator[Obstacle]:
    """Equal sets may differ in order, and Python's cache answers for whichever it met first."""
    for version in versions:
        holds_items = ir.POINTER in version.function.results
        if version.code.host is remembered and holds_items:
            given = program.types.within([version.inputs.kind])
            sites = {it.site.root for it in given if isinstance(it, k.Object)}
            for inner in reachable(version):
                for items, where in inner.ordered_sets:
                    if items.site.root in sites:
                        advice = "a cached result rests on the order of this set; use sorted(...)"
                        yield Obstacle(advice, where.place)


def _stale_caches(seen: Observations, versions: list[Version]) -> Iterator[Obstacle]:
    for cached, where in (it for version in versions for it in version.caches):
        if seen.look(cache_questions.holds_stale_result, cached) is True:
            advice = (
                "this function's cache holds a result that it would not give again, as that "
                "or what it rests on was changed; change a copy, or call cache_clear()"
            )
            yield Obstacle(advice, where.place if where else None)


def _optimise(program: Program, root: Version) -> list[ir.Function]:
    def sites_within(kinds: list[k.Kind]) -> set[object]:
        reached = list(program.types.within(kinds))
        sites: set[object] = {it.site.root for it in reached if isinstance(it, k.Object | k.Buffer)}
        return sites | {arena.ANY_SITE for it in reached if isinstance(it, k.Frame)}

    reached = call_graph.reached_from(root.function)
    stack.keep_on_stack(reached)
    arena.unwind(reached, sites_within)
    frames.lower_generators(reached)
    return list(reached)


def _show(name: str | None, program: Program, versions: list[Version]) -> None:
    for code in program.codes():
        if code.name == name:
            print(code, file=sys.stderr)
    for version in versions:
        if version.code.name == name:
            print(version.function, file=sys.stderr)


def _notes(program: Program, versions: list[Version]) -> list[str]:
    fickle = {
        where.place
        for version in versions
        for items, where in version.ordered_sets
        for cls in map(class_of, program.types.within([items]))
        if issubclass(cls, str | enum.Enum) and not issubclass(cls, int)
    }
    advice = (
        "a set of strings or enum members is in another order in each run, so a seed may not "
        "repeat a game; loop over sorted(...) or a tuple"
    )
    return [f"{place}: {advice}" for place in sorted(fickle)]


def _emit(
    program: Program,
    root: Version,
    functions: list[ir.Function],
    seen: Observations,
    notes: list[str],
) -> Product:
    shapes, image = Shapes(program.types), Image(portable=True)
    operands = (
        operand for it in functions for step in it.instructions() for operand in step.operands
    )
    data = [it for it in operands if isinstance(it, ir.Data)]
    if any(it.value is PROCESS_HASHES for it in data):
        texts = sorted(it for it in seen.texts if 1 < len(it) <= _LONGEST_HASHED_TEXT)
        program.types.symbols += (it for it in texts if it not in program.types.symbols)
    baked: dict[ir.Data, int] = {}
    numbered: dict[ir.Data, int] = {}
    late: list[tuple[object, Shape]] = []
    placed: dict[tuple[int, Shape], tuple[dict[ir.Data, int], int]] = {}
    for it in data:
        key = id(it.value), (shape := shapes.of(it.kind))
        if key not in placed:
            value: Any = it.value
            if value is PROCESS_HASHES:
                characters = {*map(chr, range(256)), *(c for text in seen.texts for c in text)}
                value = ProcessHashes([*program.types.symbols, *sorted(characters)])
            if isinstance(value, ProcessHashes | Outside) or _needs_this_process(
                program, it, shape
            ):
                placed[key] = numbered, len(late)
                late.append((value, shape))
            else:
                placed[key] = baked, image.target(shape, value)
        table, number = placed[key]
        table[it] = number
    out_of_memory = program.causes.setdefault(Cause(TOO_LARGE, None, ""), len(program.causes))
    module = Module(baked, numbered, out_of_memory)
    assembly = module.assembly([Body(module, it).text() for it in functions], root.function, image)
    return Product(
        code=object_file(assembly),
        state=shapes.of(program.state.kind),
        objects=[(value, shape, at) for (_, shape), (value, at) in image.objects.items()],
        late=late,
        causes=list(program.causes),
        aborts=frozenset(program.aborts),
        notes=notes,
    )


def _needs_this_process(program: Program, data: ir.Data, shape: Shape) -> bool:
    within = program.types.within([data.kind])
    if any(
        isinstance(it, k.Object) and issubclass(it.cls, set | frozenset | dict) for it in within
    ):
        try:
            Image(portable=True).target(shape, data.value)
        except NeedsThisProcess:
            return True
    return False
