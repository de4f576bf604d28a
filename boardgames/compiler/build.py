"""Compiles a kernel by running the passes in order: lower, infer, optimise and emit.

`infer` has `lower` turn each function into a tree when it first reaches that function.
"""

import contextlib
import functools
import gc
import importlib
import logging
import pkgutil
import sys
from collections.abc import Callable

from boardgames.compiler import diagnostics, ir, library
from boardgames.compiler.code_cache.guards import Guards
from boardgames.compiler.emit.functions import FunctionEmitter
from boardgames.compiler.emit.memory import enlarge_function
from boardgames.compiler.emit.module import Module, object_file
from boardgames.compiler.errors import CompilerBug, ExitCause, Obstacle
from boardgames.compiler.execution.image import Image, Layout, ProcessDependentLayout
from boardgames.compiler.execution.native import CompiledModule, ProcessHashes
from boardgames.compiler.infer import private_states, purity, set_order
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import Lattice
from boardgames.compiler.infer.layouts import Layouts
from boardgames.compiler.infer.program import Program, Restart, Specialisation, reachable
from boardgames.compiler.infer.samples import SampleTypes, measure_widths
from boardgames.compiler.infer.semantics.sequences import TOO_LARGE
from boardgames.compiler.infer.translator import translate
from boardgames.compiler.library import containers, entry, stdlib
from boardgames.compiler.library.stdlib.builtin_hash import PROCESS_HASHES
from boardgames.compiler.network import ExternalBuffer
from boardgames.compiler.optimise import (
    arena,
    call_graph,
    escape_analysis,
    generators,
    if_conversion,
    reductions,
)
from boardgames.compiler.reflection import queries
from boardgames.core.game import AnyGame
from boardgames.inspection.start import start_position

_log = logging.getLogger(__name__)
_RECURSION_LIMIT = 10_000
"""Inference recurses deeply, since it translates a callee in the middle of its caller."""
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
"""Most of what a build allocates lives until its end, so collecting earlier only costs time."""
_MAX_HASHED_STRING = 64
_BEYOND_THE_COMPILER = "the compiler cannot handle this code; simplify it, as docs/subset.md shows"

for _package in (library, containers, stdlib):  # `arrays` is loaded only if the rules use numpy
    for _module in pkgutil.iter_modules(_package.__path__, f"{_package.__name__}."):
        if not _module.ispkg:
            importlib.import_module(_module.name)  # each registers the built-ins that it replaces


def build(
    function: Callable[..., int],
    game: AnyGame,
    constants: tuple[object, ...],
    samples: tuple[object, ...],
    guards: Guards,
    print_ir: str | None = None,
) -> CompiledModule | list[Obstacle]:
    """The machine code, or else every obstacle to it. `print_ir` names a function to print."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        program, root = _infer(function, game, constants, samples, guards)
        reached = list(reachable(root))
        if obstacles := diagnostics.find_obstacles(program, root, reached, guards):
            return [diagnostics.located(obstacle, samples[0]) for obstacle in obstacles]
        purity.choose_branches(program.lattice, reached)
        private_states.choose_copies(program.lattice, program.state.type, reached)
        functions = _optimise(program, root)
        diagnostics.print_ir(print_ir, program, reached)
        return _emit(program, root, functions, guards, diagnostics.notes(program, reached))
    except Obstacle as obstacle:
        return [diagnostics.located(obstacle, samples[0])]
    except Exception as error:  # after a bug in the compiler, the game still plays interpreted
        _log.debug("compiling failed", exc_info=True)
        place = error.place if isinstance(error, CompilerBug) else None
        return [diagnostics.located(Obstacle(_BEYOND_THE_COMPILER, place), samples[0])]
    finally:
        ty.clear_intern_cache()
        gc.set_threshold(*thresholds)


def _infer(
    function: Callable[..., int],
    game: AnyGame,
    constants: tuple[object, ...],
    samples: tuple[object, ...],
    guards: Guards,
) -> tuple[Program, Specialisation]:
    """The typed IR of the whole program, and its entry point."""
    context_class = guards.query(queries.work_class, function, len(constants))
    int_count = function.__code__.co_argcount - len(constants) - 2
    constant_types = tuple(map(ty.singleton, constants))
    widths = functools.cache(lambda: measure_widths(game, samples[0]))
    numbered_records: dict[type, list[object]] = {}  # the only findings that outlive a restart
    while True:
        lattice = Lattice(guards, widths, numbered_records)
        lattice.bitboard_bits = guards.query(getattr, game, "bitboard_bits")
        program = Program(lattice, translate)
        program.arguments = [ty.Struct(context_class), *[ty.INT] * int_count]
        sample_types = SampleTypes(lattice, start_position(game), len(samples))
        for sample in samples:
            lattice.join_into(program.state, sample_types.type_of(sample))
        explorer = program.root(entry.explore)
        root = program.root(entry.enter, ty.Const(function), ty.Record(tuple, constant_types))
        with contextlib.suppress(Restart):
            program.run_to_fixed_point(explorer)
            program.run_to_fixed_point(explorer, root)
            while set_order.revise(lattice, list(reachable(explorer, root))):
                program.run_to_fixed_point(explorer, root)
            return program, root


# CPython keeps frames in chunks of 16 KB, and maps or unmaps one whenever the call depth crosses a
# boundary. That would take a fifth of inference's time. An oversized frame gets a chunk of 1 MB,
# whose other half then holds all the frames above it.
_infer.__code__ = _infer.__code__.replace(co_stacksize=1 << 16)


def _optimise(program: Program, root: Specialisation) -> list[ir.Function]:
    """Rewrites the IR in place, and returns the functions that the entry point reaches."""

    def allocation_sites(types: list[ty.Type]) -> set[object]:
        sites: set[object] = set()
        for held in program.lattice.reachable_types(types):
            if isinstance(held, ty.Object | ty.Buffer):
                sites.add(held.site.root)
            elif isinstance(held, ty.Frame):
                sites.add(arena.ANY_SITE)
        return sites

    functions = call_graph.transitive_callees(root.function)
    escape_analysis.allocate_on_stack(functions)
    arena.insert_releases(functions, allocation_sites)
    if_conversion.convert_branches(functions)
    reductions.mark_reductions(functions)
    generators.lower_generators(list(functions))
    return list(functions)


def _emit(
    program: Program,
    root: Specialisation,
    functions: list[ir.Function],
    guards: Guards,
    notes: list[str],
) -> CompiledModule:
    """Lays out the constants, and has LLVM make an object file of them and the functions."""
    layouts, image = Layouts(program.lattice), Image(portable=True)
    instructions = (step for function in functions for step in function.instructions())
    constants = [use for step in instructions for use in step.operands if isinstance(use, ir.Data)]
    symbols = program.lattice.symbols
    if any(constant.value is PROCESS_HASHES for constant in constants):
        strings = sorted(text for text in guards.strings if 1 < len(text) <= _MAX_HASHED_STRING)
        symbols += (text for text in strings if text not in symbols)
    out_of_memory = program.causes.setdefault(ExitCause(TOO_LARGE, None, ""), len(program.causes))
    module = Module(out_of_memory)
    late: list[tuple[object, Layout]] = []
    placed: dict[tuple[int, Layout], tuple[dict[ir.Data, int], int]] = {}
    for constant in constants:
        key = id(constant.value), (layout := layouts.of(constant.type))
        if key not in placed:
            value: object = constant.value
            if value is PROCESS_HASHES:
                characters = {*map(chr, range(256)), *"".join(guards.strings)}
                value = ProcessHashes([*symbols, *sorted(characters)])
            if _depends_on_process(program, value, constant.type, layout):
                placed[key] = module.late, len(late)
                late.append((value, layout))
            else:
                placed[key] = module.baked, image.write_pointee(layout, value)
        table, number = placed[key]
        table[constant] = number
    bodies = [FunctionEmitter(module, function).text() for function in functions]
    bodies.append(FunctionEmitter(module, enlarge_function(module)).text())
    return CompiledModule(
        code=object_file(module.assembly(bodies, root.function, image)),
        state=layouts.of(program.state.type),
        objects=[(value, layout, at) for (_, layout), (value, at) in image.objects.items()],
        late=late,
        causes=list(program.causes),
        aborts=frozenset(program.aborts),
        notes=notes,
    )


def _depends_on_process(program: Program, value: object, type_: ty.Type, layout: Layout) -> bool:
    """Whether a constant's bytes hold an address or a hash that differs in each process."""
    if isinstance(value, ProcessHashes | ExternalBuffer):
        return True
    objects = (t for t in program.lattice.reachable_types([type_]) if isinstance(t, ty.Object))
    if any(issubclass(held.cls, set | frozenset | dict) for held in objects):
        try:
            Image(portable=True).write_pointee(layout, value)
        except ProcessDependentLayout:
            return True
    return False
