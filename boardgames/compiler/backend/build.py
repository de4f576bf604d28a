"""From a kernel's function to an object file."""

import logging
import sys
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock

from boardgames.compiler.backend.constants import constant, kind_of_shape
from boardgames.compiler.backend.conversions import convert
from boardgames.compiler.backend.emitter import BYTES, WORD, Emitter, derive
from boardgames.compiler.backend.kinds import INT, POINTER, Struct
from boardgames.compiler.backend.program import Program
from boardgames.compiler.native import ARENA_STACK_START, ENTRY, target_machine
from boardgames.compiler.obstacle import Obstacle
from boardgames.compiler.shapes import Layout, Shape

_log = logging.getLogger(__name__)
_FRAMES_NEEDED = 6000
"""Typing a callee happens inside the typing of its caller, some thirty frames deeper."""


def build(
    function: Callable[..., int],
    layout: Layout,
    constants: tuple[object, ...],
    work: type,
    integers: int,
) -> bytes:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_NEEDED))
    with global_compiler_lock:
        program = Program(layout)
        try:
            _add_entry(program, function, constants, work, integers)
            program.lower_all()
            machine = target_machine()
            return bytes(machine.emit_object(_optimised(program, machine)))
        except Obstacle:
            raise
        except Exception as error:  # whatever defeats the compiler, the game can still be played
            _log.debug("compiling failed", exc_info=True)
            reason = str(error).strip().partition("\n")[0] or type(error).__name__
            raise Obstacle(f"the compiler cannot handle this game: {reason}") from None


def _add_entry(
    program: Program, function: Any, constants: tuple[object, ...], work: type, integers: int
) -> None:
    """Define the C function that `native.ENTRY` describes."""
    context, convention = program.context, program.context.call_conv
    module = program.collector.create_ir_module("entry")
    inner = ir.Function(
        module, convention.get_function_type(INT, [POINTER] * 2 + [Struct(work)]), "k"
    )
    e = Emitter(context, ir.IRBuilder(inner.append_basic_block()))
    _, words, work_pointer = convention.get_arguments(inner)
    e.builder.store(e.stack_position(), e.arena_word(ARENA_STACK_START))
    reader = _Reader(program, e, words)
    numbers = [reader.word() for _ in range(integers)]
    state = reader.read(program.layout.shape)
    arguments = [
        derive(kind_of_shape(program, program.layout.shape), lambda e: state),
        *(constant(program, value) for value in constants),
        derive(Struct(work), lambda e: work_pointer),
        *(derive(INT, lambda e, number=number: number) for number in numbers),
    ]
    result = convert(program.call(program.source(function), arguments), INT)
    convention.return_value(e.builder, e.emit(result))

    pointer = WORD.as_pointer()
    signature = ir.FunctionType(ir.IntType(32), [pointer, pointer, BYTES, pointer])
    entry = ir.Function(module, signature, ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    exception = builder.alloca(inner.args[1].type.pointee)
    builder.ret(builder.call(inner, [entry.args[3], exception, *entry.args[:3]]))
    program.collector.add_ir_module(module)


class _Reader:
    """Emits the inverse of `Layout.pack`."""

    def __init__(self, program: Program, e: Emitter, words: Any) -> None:
        self._program = program
        self._e = e
        self._next = cgutils.alloca_once_value(e.builder, words)

    def word(self) -> Any:
        builder = self._e.builder
        address = builder.load(self._next)
        builder.store(builder.gep(address, [WORD(1)]), self._next)
        return builder.load(address)

    def read(self, shape: Shape) -> Any:
        e, builder = self._e, self._e.builder
        kind = kind_of_shape(self._program, shape)
        held = e.context.get_value_type(kind)
        match shape.kind:
            case "bitboard":
                value = held(0)
                for shift in range(0, held.width, 64):
                    value = builder.or_(
                        value, builder.shl(builder.zext(self.word(), held), held(shift))
                    )
                return value
            case "bool":
                return e.compare(self.word(), "!=", 0)
            case "optional":
                return e.choose(
                    e.compare(self.word(), "!=", 0),
                    lambda: e.context.make_optional_value(
                        builder, kind.type, self.read(shape.parts[0])
                    ),
                    e.zero(kind),
                )
            case "sequence":
                sequence = e.allocate(kind, self.word())
                with cgutils.for_range(builder, e.length(sequence)) as loop:
                    e.store_item(kind, sequence, loop.index, self.read(shape.parts[0]))
                return sequence
            case "game" | "tuple" | "record":
                return e.gather(kind, [self.read(part) for part in shape.parts])
        return builder.bitcast(self.word(), held)


def _optimised(program: Program, machine: Any) -> Any:
    first, *others = (llvm.parse_assembly(str(module)) for module in program.collector.modules)
    for module in others:
        first.link_in(module)
    for library in program.collector.libraries:
        first.link_in(library._get_module_for_linking(), preserve=True)
    for symbol in (*first.functions, *first.global_variables):
        if not symbol.is_declaration and symbol.name != ENTRY:
            symbol.linkage = "internal"
    first.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = False  # a game's loops are too short to gain
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(first, passes)
    return first
