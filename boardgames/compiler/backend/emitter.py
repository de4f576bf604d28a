"""Typed values whose code is emitted later, and the low-level pieces of that code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from boardgames.compiler.native import (
    ARENA_BYTES,
    ARENA_END,
    ARENA_FAULT,
    ARENA_STACK_START,
    ARENA_TOP,
)
from boardgames.compiler.obstacle import Place

WORD = ir.IntType(64)
BYTES = ir.IntType(8).as_pointer()
_ALIGNMENT = 16
_STACK_BYTES = 6 << 20
"""Threads get at least 8 MB on Linux and macOS."""


@dataclass(frozen=True, eq=False)
class Value:
    """Numba asks for an operation's type long before it asks for the code."""

    kind: Any
    build: Callable[..., Any]
    """Takes the emitter and the LLVM values of the operands."""
    operands: tuple["Value", ...] = ()


def derive(kind: Any, build: Callable[..., Any], *operands: Value) -> Value:
    return Value(kind, build, operands)


class Emitter:
    def __init__(
        self, context: Any, builder: Any, place: Place | None = None, inputs: Any = ()
    ) -> None:
        self.context = context
        self.builder = builder
        self.place = place
        self.inputs = inputs
        self._emitted: dict[Value, Any] = {}

    def emit(self, value: Value) -> Any:
        if value not in self._emitted:
            self._emitted[value] = value.build(self, *map(self.emit, value.operands))
        return self._emitted[value]

    @property
    def arena(self) -> Any:
        """Every compiled function takes the arena as its first argument."""
        return self.context.call_conv.get_arguments(self.builder.function)[0]

    def arena_word(self, index: int) -> Any:
        return self.builder.gep(self.arena, [WORD(index)])

    def fail_if(self, condition: Any, message: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            where = f"{self.place}: " if self.place else ""
            data = cgutils.make_bytearray(f"{where}{message}\0".encode(errors="replace"))
            text = self.global_data(data)
            self.builder.store(self.builder.ptrtoint(text, WORD), self.arena_word(ARENA_FAULT))
            self.context.call_conv.return_exc(self.builder)

    def stack_position(self) -> Any:
        return self.builder.ptrtoint(cgutils.alloca_once(self.builder, WORD), WORD)

    def guard_stack(self) -> None:
        """Endless recursion must be a fault, not a crash."""
        start = self.builder.load(self.arena_word(ARENA_STACK_START))
        used = self.builder.sub(start, self.stack_position())
        self.fail_if(self.compare(used, ">", _STACK_BYTES), "calls nest too deeply")

    def global_data(self, data: Any) -> Any:
        module = self.builder.module
        variable = cgutils.global_constant(module, module.get_unique_name("data"), data, "private")
        variable.align = _ALIGNMENT
        return variable.bitcast(BYTES)

    def compare(self, left: Any, operator: str, right: Any) -> Any:
        right = left.type(right) if isinstance(right, int) else right
        return self.builder.icmp_signed(operator, left, right)

    def intrinsic(self, name: str, result: Any, *arguments: Any) -> Any:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        suffix = arguments[0].type.intrinsic_name
        function = cgutils.get_or_insert_function(
            self.builder.module, signature, f"{name}.{suffix}"
        )
        return self.builder.call(function, arguments)

    def zero(self, kind: Any) -> Any:
        return self.context.get_constant_null(kind)

    def gather(self, kind: Any, parts: Any) -> Any:
        """A tuple, record or sequence from its parts."""
        whole = self.zero(kind)
        for index, part in enumerate(parts):
            whole = self.builder.insert_value(whole, part, index)
        return whole

    def item_bytes(self, item: Any) -> int:
        return int(self.context.get_abi_sizeof(self.context.get_data_type(item)))

    def allocate(self, kind: Any, length: Any, room: Any = None) -> Any:
        """A sequence in the arena, with its items still to be stored."""
        builder = self.builder
        room = length if room is None else room
        size = builder.mul(room, WORD(self.item_bytes(kind.item)))
        size = builder.and_(builder.add(size, WORD(_ALIGNMENT - 1)), WORD(-_ALIGNMENT))
        start = builder.load(self.arena_word(ARENA_TOP))
        top = builder.add(start, size)
        full = builder.or_(
            builder.icmp_unsigned(">", top, builder.load(self.arena_word(ARENA_END))),
            builder.icmp_unsigned(">", room, WORD(ARENA_BYTES)),
        )
        self.fail_if(full, f"tuples and lists take more than {ARENA_BYTES >> 20} MB")
        builder.store(top, self.arena_word(ARENA_TOP))
        return self.gather(kind, [builder.inttoptr(start, BYTES), length, room])

    def length(self, sequence: Any) -> Any:
        return self.builder.extract_value(sequence, 1)

    def address(self, kind: Any, sequence: Any, index: Any) -> Any:
        pointer = self.context.get_data_type(kind.item).as_pointer()
        data = self.builder.bitcast(self.builder.extract_value(sequence, 0), pointer)
        return self.builder.gep(data, [index], inbounds=True)

    def load_item(self, kind: Any, sequence: Any, index: Any) -> Any:
        address = self.address(kind, sequence, index)
        return self.context.unpack_value(self.builder, kind.item, address)

    def store_item(self, kind: Any, sequence: Any, index: Any, item: Any) -> None:
        self.context.pack_value(self.builder, kind.item, item, self.address(kind, sequence, index))

    def copy_items(self, kind: Any, source: Any, target: Any, offset: Any) -> None:
        cgutils.raw_memcpy(
            self.builder,
            self.address(kind, target, offset),
            self.address(kind, source, WORD(0)),
            self.length(source),
            self.item_bytes(kind.item),
        )

    def choose(self, condition: Any, rarely: Callable[[], Any], usually: Any) -> Any:
        """`rarely()` if the condition holds, whose code runs only then, and else `usually`."""
        slot = cgutils.alloca_once(self.builder, usually.type)
        self.builder.store(usually, slot)
        with cgutils.if_unlikely(self.builder, condition):
            self.builder.store(rarely(), slot)
        return self.builder.load(slot)
