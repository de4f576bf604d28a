"""The builder's first layer: appends instructions, and narrows types by the branches taken."""

import contextlib
from collections.abc import Callable
from typing import Any, NoReturn

from boardgames.compiler import ir
from boardgames.compiler.errors import ExitCause
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.program import Program, Specialisation
from boardgames.compiler.infer.types import Int, Type, Union, Value
from boardgames.compiler.ir import FLAG, POINTER, WORD, Instruction, Operand, Register

Fact = Int | frozenset[int] | Value
"""What is known on a path: a register's interval, a union's possible tags, or a sum's `Value`."""
Implication = tuple[Operand, Fact | None, Fact | None]
"""A register, and the facts about it if some flag is true and if that flag is false."""
OVERFLOW = "a number outgrew its bits; mask it with &, or raise the game's bitboard_bits"


class PathEnded(Exception):
    """Raised when the current block gets its terminator, so that nothing more is written to it."""


class InstructionBuilder:
    def __init__(self, program: Program, spec: Specialisation) -> None:
        self.program = program
        self.lattice = program.lattice
        self.query = program.lattice.query
        self.spec = spec
        self.function = spec.function
        self.user_line = spec.user_line
        self.facts: dict[Any, Fact] = {}
        self.implications: dict[Operand, list[Implication]] = {}
        self.function.blocks, self.function.loops, self.function.null_tests = [], [], set()
        self.block = self.new_block()

    def new_block(self, *parameters: Register) -> ir.BasicBlock:
        self.program.count_block()
        self.function.blocks.append(ir.BasicBlock(parameters))
        return self.function.blocks[-1]

    def emit(self, instruction: Instruction) -> None:
        self.block.instructions.append(instruction)

    def op(
        self, op: str, type: str, *operands: Operand, result: str = "", detail: Any = None
    ) -> Register:
        """Appends an instruction with one result, whose type is `result` or else `type`."""
        register = Register(result or type)
        self.block.instructions.append(Instruction(op, type, operands, (register,), detail))
        return register

    def effect(self, op: str, type: str, *operands: Operand, detail: Any = None) -> None:
        self.block.instructions.append(Instruction(op, type, operands, (), detail))

    def compare(self, predicate: str, type: str, left: Operand, right: Operand) -> Register:
        return self.op("icmp", type, left, right, result=FLAG, detail=predicate)

    def fresh(self, typ: Type) -> Value:
        return Value(typ, tuple(Register(slot.type) for slot in typ.slots))

    def cause(self, message: str) -> int:
        """The number by which a deoptimisation reports this message and the current line."""
        line, causes = self.user_line, self.program.causes
        place, function = (line.place, line.code.name) if line else (None, "")
        return causes.setdefault(ExitCause(message, place, function), len(causes))

    def check(self, condition: Operand, message: str) -> None:
        """Appends a run-time check, which deoptimises unless the condition is true."""
        self.effect("check", FLAG, condition, detail=self.cause(message))

    def deopt(self, message: str) -> NoReturn:
        self.block.terminator = Instruction("deopt", detail=self.cause(message))
        raise PathEnded

    def jump(self, target: ir.BasicBlock, *arguments: Operand) -> None:
        self.block.terminator = Instruction("jump", operands=arguments, targets=(target,))

    def branch(self, flag: Operand) -> tuple[ir.BasicBlock, ir.BasicBlock]:
        targets = self.new_block(), self.new_block()
        self.block.terminator = Instruction("branch", FLAG, (flag,), targets=targets)
        return targets

    def counted_loop(self, count: Operand, body: Callable[[Operand], None]) -> None:
        index = Register(WORD)
        header = self.new_block(index)
        self.jump(header, 0)
        self.block = header
        self.block, done = self.branch(self.compare("slt", WORD, index, count))
        with contextlib.suppress(PathEnded):
            body(index)
            self.jump(header, self.op("add", WORD, index, 1))
        self.block = done

    def narrow(self, value: Value) -> Value:
        """Refines a value's type by the facts that hold on the current path."""
        fact = self.facts.get(value.parts[0]) if value.parts else None
        if fact is None:
            return value
        typ = value.type
        if isinstance(fact, Int) and isinstance(typ, Int) and typ.in_word:
            low, high = max(typ.low, fact.low), min(typ.high, fact.high)
            if low > high:
                self.deopt("unreachable")
            return Value(Int(low, high), value.parts if low < high else ())
        if isinstance(fact, frozenset) and isinstance(typ, Union):
            return self.restrict(value, fact)
        return value

    def narrow_items(self, value: Value) -> Value:
        """Like `narrow`, and also for the fields of a record, such as a square that was tested."""
        typ = value.type
        if type(typ) is not ty.Record or not self.facts:
            return self.narrow(value)
        if typ.cls is not tuple and (typ.has_pointer or not self.lattice.is_value_class(typ.cls)):
            return value
        items = map(value.item, range(len(typ.items)))
        return ty.record(typ.cls, list(map(self.narrow_items, items)))

    def restrict(self, union: Value, tags: frozenset[int]) -> Value:
        assert isinstance(union.type, Union)
        members = {tag: union.item(i) for i, tag in enumerate(union.type.tags) if tag in tags}
        if len(members) < 2:
            return self.narrow(*members.values()) if members else self.deopt("unreachable")
        typ = Union(tuple(members), tuple(member.type for member in members.values()))
        parts = [part for member in members.values() for part in member.parts]
        return Value(typ, (union.parts[0], *parts))

    def address(self, base: Operand, index: Operand, size: int) -> Operand:
        if not size or (isinstance(index, int) and index == 0):
            return base
        return self.op("offset", POINTER, base, index, detail=size)

    def allocate(self, count: Operand, size: int) -> Operand:
        return self.op("allocate", POINTER, count, detail=size)

    def load(self, typ: Type, address: Operand, region: str = "items", offset: int = 0) -> Value:
        if typ is ty.NEVER:
            self.deopt("unreachable")
        parts = []
        for type, size in typ.slots:
            parts.append(self.op("load", type, address, detail=ir.Access(region, offset, size)))
            offset += size
        return Value(typ, tuple(parts))

    def store(self, value: Value, address: Operand, region: str = "items", offset: int = 0) -> None:
        for part, (type, size) in zip(value.parts, value.type.slots, strict=True):
            self.effect("store", type, address, part, detail=ir.Access(region, offset, size))
            offset += size

    def word(self, value: Value, type: str = WORD) -> Operand:
        """An int as an operand of the given width. Bits that do not fit are dropped."""
        typ = value.type
        assert isinstance(typ, Int)
        if not value.parts or isinstance(value.parts[0], int):
            return value.parts[0] if value.parts else typ.low
        if typ.ir_type == type:
            return value.parts[0]
        op = "trunc" if int(type[1:]) < 64 * typ.words else "sext" if typ.low < 0 else "zext"
        return self.op(op, typ.ir_type, value.parts[0], result=type)

    def bits_of(self, value: Value) -> Operand:
        """The bytes that a value of ints has in memory, as one word. There must be 8 at most."""
        total: Operand = 0
        shift = 0
        for part, (type, size) in zip(value.parts, value.type.slots, strict=True):
            word = self.op("zext", FLAG, part, result=WORD) if type == FLAG else part
            bits = self.op("and", WORD, word, (1 << 8 * size) - 1)
            total = self.op("or", WORD, total, self.op("shl", WORD, bits, shift)) if shift else bits
            shift += 8 * size
        return total

    def check_range(self, value: Value, typ: Int, message: str = OVERFLOW) -> Value:
        """Converts an int to `typ`, with run-time checks of each bound that it may exceed."""
        source = value.type
        assert isinstance(source, Int)
        if source.low > typ.high or source.high < typ.low:
            self.deopt(message)
        sign = "s" if source.low < 0 or source.in_word else "u"
        if source.low < typ.low:
            self.check(self.compare(f"{sign}ge", source.ir_type, value.parts[0], typ.low), message)
        if source.high > typ.high:
            self.check(self.compare(f"{sign}le", source.ir_type, value.parts[0], typ.high), message)
        return self.cast_int(value, typ)

    def cast_int(self, value: Value, typ: Int) -> Value:
        """Converts an int to `typ`, with no check."""
        return Value(typ, (self.word(value, typ.ir_type),) if typ.slots else ())
