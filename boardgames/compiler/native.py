"""Loading and calling machine code. This needs LLVM but not numba, so a warm start is quick."""

import ctypes
import functools
import mmap
from collections.abc import Sequence
from typing import Any

import llvmlite.binding as llvm

ENTRY = "boardgames_entry"
"""`int entry(int64 *arena, int64 *words, void *work, int64 *result)`, which is 0 if all went well.

`words` has the integer arguments, then the packed state. The arena is scratch memory for tuples
and lists, and starts with a header of these words:
"""
ARENA_TOP, ARENA_END, ARENA_FAULT, ARENA_STACK_START = range(4)
_ARENA_HEADER_BYTES = 64
ARENA_BYTES = 64 << 20


class Fault(Exception):
    """Compiled code met what would be an exception in Python, or outgrew its integers."""


@functools.cache
def host() -> tuple[str, str, str]:
    """The triple, name and features of this processor."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    triple, cpu, features = host()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=cpu,
        features=features,
        opt=3,
        reloc="static" if triple.startswith("x86") else "default",
        codemodel="jitdefault",
        jit=True,
    )


class NativeCode:
    def __init__(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        prototype = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 4)
        self._entry = prototype(self._engine.get_function_address(ENTRY))
        self._spare_arenas: list[ctypes.Array[ctypes.c_int64]] = []

    def __call__(self, words: Sequence[int], work: ctypes.Structure) -> int:
        """Releases the GIL while it runs."""
        try:
            arena = self._spare_arenas.pop()
        except IndexError:
            memory = mmap.mmap(-1, ARENA_BYTES, access=mmap.ACCESS_COPY)
            arena = (ctypes.c_int64 * (ARENA_BYTES // 8)).from_buffer(memory)
        start = ctypes.addressof(arena)
        arena[ARENA_TOP] = start + _ARENA_HEADER_BYTES
        arena[ARENA_END] = start + ARENA_BYTES
        arena[ARENA_FAULT] = 0
        result = ctypes.c_int64()
        packed = (ctypes.c_int64 * len(words))(*words)
        failed = self._entry(arena, packed, ctypes.byref(work), ctypes.byref(result))
        message = arena[ARENA_FAULT]
        self._spare_arenas.append(arena)
        if failed:
            raise Fault(ctypes.string_at(message).decode() if message else "a value was None")
        return result.value
