"""The LLVM module around the functions: the entry point, constants, metadata and code generation.

Deoptimisation is a `longjmp` from `@stop` back to the entry point, which then returns non-zero.
"""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

import llvmlite.binding as llvm

from boardgames.compiler.execution import native
from boardgames.compiler.execution.image import SCAN_BYTES, Image
from boardgames.compiler.execution.native import (
    C_PREFIX,
    COMMIT_BYTES,
    CONSTANTS,
    ENTRY,
    LATE_CONSTANTS,
    LINKED,
    Context,
)
from boardgames.compiler.ir import POINTER, Data, Function
from boardgames.compiler.primitives import STACK_BYTES
from boardgames.system.memory import COMMIT_FLAGS

_STACK_MARGIN = 2 << 20
"""Stack bytes left for Python's frames, and for the functions that do not check the limit."""
_UNROLL_THRESHOLD, _USUAL_UNROLL_THRESHOLD = 1200, 150
"""The most instructions in an unrolled loop. More gains little, and takes long to compile."""
_target_machine = functools.cache(native.target_machine)
"""Builds share one, since it takes a tenth of a small build to set up."""

_PROLOGUE = f"""
declare i32 @{C_PREFIX}setjmp(ptr, ptr) returns_twice
declare void @{C_PREFIX}longjmp(ptr, i32) noreturn
@{LINKED} = global ptr @{C_PREFIX}setjmp

define internal fastcc void @stop(ptr %context, i64 %cause) noreturn cold noinline nounwind {{
  %place = getelementptr i8, ptr %context, i64 {Context.cause.offset}
  store volatile i64 %cause, ptr %place
  %buffer = getelementptr i8, ptr %context, i64 {Context.jump_buffer.offset}
  call void @{C_PREFIX}longjmp(ptr %buffer, i32 1)
  unreachable
}}

define i32 @{ENTRY}(ptr %context) {{
  %here = alloca i8
  %address = ptrtoint ptr %here to i64
  %limit = sub i64 %address, {STACK_BYTES - _STACK_MARGIN}
  %place = getelementptr i8, ptr %context, i64 {Context.stack_limit.offset}
  store i64 %limit, ptr %place
  %buffer = getelementptr i8, ptr %context, i64 {Context.jump_buffer.offset}
  %stopped = call i32 @{C_PREFIX}setjmp(ptr %buffer, ptr null)
  %first = icmp eq i32 %stopped, 0
  br i1 %first, label %run, label %done
run:
  call fastcc void @"<entry>"(ptr %context) noinline
  br label %done
done:
  ret i32 %stopped
}}

!0 = !{{!"branch_weights", i32 2000, i32 1}}
!1 = !{{!"regions"}}
"""

# Whether an allocation from `start` to `top` fits, on a system where memory must be committed.
# Twice as much is committed as is noted, so that a read just past the last item cannot fault.
FITS_COMMITTED = f"""
declare ptr @{C_PREFIX}commit(ptr, i64, i32, i32) cold nounwind memory(inaccessiblemem: readwrite)

define internal fastcc i1 @fits(ptr %context, ptr %start, ptr %top) alwaysinline nounwind {{
  %place = getelementptr i8, ptr %context, i64 {Context.committed.offset}
  %committed = load ptr, ptr %place<region>
  %ready = icmp ule ptr %top, %committed
  br i1 %ready, label %yes, label %check, !prof !0
check:
  %end.place = getelementptr i8, ptr %context, i64 {Context.end.offset}
  %end = load i64, ptr %end.place<region>
  %to = ptrtoint ptr %top to i64
  %inside = icmp ule i64 %to, %end
  br i1 %inside, label %commit, label %no
commit:
  %from = ptrtoint ptr %start to i64
  %needed = sub i64 %to, %from
  %size = add i64 %needed, {2 * COMMIT_BYTES}
  %pages = call ptr @{C_PREFIX}commit(
      ptr %start, i64 %size, i32 {COMMIT_FLAGS[0]}, i32 {COMMIT_FLAGS[1]})
  %failed = icmp eq ptr %pages, null
  br i1 %failed, label %no, label %note
note:
  %ahead = add i64 %to, {COMMIT_BYTES}
  %within = icmp ule i64 %ahead, %end
  %limit = select i1 %within, i64 %ahead, i64 %end
  store i64 %limit, ptr %place<region>
  br label %yes
yes:
  ret i1 true
no:
  ret i1 false
}}
"""

# LLVM turns a 128-bit division into a call of a support library that may not be loaded, but expands
# a wider one inline. So `@long` widens, and hides its divisor: LLVM aborts on some constant ones.
WIDE_DIVISION = """
define internal fastcc {type} @divide.{type}({type} %a, {type} %b)
    noinline nounwind memory(none) willreturn {{
  %a1 = trunc {type} %a to i63
  %b1 = trunc {type} %b to i63
  %a2 = sext i63 %a1 to {type}
  %b2 = sext i63 %b1 to {type}
  %a3 = icmp eq {type} %a, %a2
  %b3 = icmp eq {type} %b, %b2
  %small = and i1 %a3, %b3
  br i1 %small, label %short, label %long
short:
  %a4 = sext i63 %a1 to i64
  %b4 = sext i63 %b1 to i64
  %q1 = sdiv i64 %a4, %b4
  %q2 = sext i64 %q1 to {type}
  ret {type} %q2
long:
  %q3 = call fastcc {type} @long.{type}({type} %a, {type} %b)
  ret {type} %q3
}}
define internal fastcc {type} @long.{type}({type} %a, {type} %b) noinline optnone nounwind {{
  %a1 = sext {type} %a to {wider}
  %hidden = alloca {type}
  store volatile {type} %b, ptr %hidden
  %b0 = load volatile {type}, ptr %hidden
  %b1 = sext {type} %b0 to {wider}
  %q1 = sdiv {wider} %a1, %b1
  %q2 = trunc {wider} %q1 to {type}
  ret {type} %q2
}}
"""


@dataclass
class Module:
    out_of_memory: int
    """The exit cause for a full arena."""
    baked: dict[Data, int] = field(default_factory=dict)
    """The offset of each constant that lies in the object file."""
    late: dict[Data, int] = field(default_factory=dict)
    """The index of each constant that a process lays out when it loads the code."""
    declarations: dict[str, str] = field(default_factory=dict)
    _regions: dict[str, int] = field(default_factory=dict)

    def region(self, name: str) -> str:
        """The alias (TBAA) metadata for an access to this region."""
        return f", !tbaa !{self._regions.setdefault(name, 2 * len(self._regions) + 2)}"

    def assembly(self, bodies: list[str], entry: Function, image: Image) -> str:
        pieces = [*bodies, _PROLOGUE.replace("<entry>", entry.name), *self.declarations.values()]
        for name, number in self._regions.items():
            pieces.append(f"!{number} = !{{!{number + 1}, !{number + 1}, i64 0}}")
            pieces.append(f'!{number + 1} = !{{!"{_escaped(name.encode())}", !1, i64 0}}')
        count = max(self.late.values(), default=0) + 1
        pieces.append(f"@{LATE_CONSTANTS} = global [{count} x ptr] zeroinitializer")
        return "\n".join([*pieces, _constants(image)])


def object_file(assembly: str) -> bytes:
    """Optimises LLVM assembly at -O2, and compiles it for this processor."""
    machine = _target_machine()
    module = llvm.parse_assembly(assembly, context=llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = False  # a game's loops are too short
    tuning.slp_vectorization = True  # it takes the directions of a bitboard side by side
    passes = llvm.create_pass_builder(machine, tuning)
    with _unrolling_larger_loops():
        passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


@contextlib.contextmanager
def _unrolling_larger_loops() -> Iterator[None]:
    """Unrolled, a loop over directions or lines has constant offsets, and branches of its own.

    LLVM's options are the whole process's, and numba may be using it too.
    """
    llvm.set_option("", f"-unroll-threshold-default={_UNROLL_THRESHOLD}")
    try:
        yield
    finally:
        llvm.set_option("", f"-unroll-threshold-default={_USUAL_UNROLL_THRESHOLD}")


def _escaped(data: bytes | bytearray) -> str:
    return "\\" + data.hex("\\") if data else ""


def _constants(image: Image) -> str:
    """The image as a constant packed struct: runs of bytes, with pointers between them."""
    image.reserve(SCAN_BYTES)
    types: list[str] = []
    values, start = [], 0
    for offset in [*sorted(image.pointers), len(image.data)]:
        if offset > start or not types:
            types.append(f"[{offset - start} x i8]")
            values.append(f'{types[-1]} c"{_escaped(image.data[start:offset])}"')
        if offset < len(image.data):
            types.append(POINTER)
            target = int.from_bytes(image.data[offset : offset + 8], "little")
            values.append(f"ptr {constant_at(target)}")
        start = offset + 8
    return f"@{CONSTANTS} = constant <{{{', '.join(types)}}}> <{{{', '.join(values)}}}>, align 8"


def constant_at(offset: int) -> str:
    return f"getelementptr (i8, ptr @{CONSTANTS}, i64 {offset})"
