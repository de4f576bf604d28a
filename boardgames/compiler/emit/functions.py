"""Prints one IR function as LLVM assembly.

The IR operation `x` is printed by the method `_op_x`. One with no method is LLVM's own instruction.
"""

import struct
from collections.abc import Iterable, Iterator

from boardgames.compiler import ir
from boardgames.compiler.emit.module import FITS_COMMITTED, WIDE_DIVISION, Module, constant_at
from boardgames.compiler.emit.network import network_function
from boardgames.compiler.execution.native import C_PREFIX, LATE_CONSTANTS, Context
from boardgames.compiler.ir import DOUBLE, FLAG, POINTER, WORD, Instruction, Operand, Register
from boardgames.system import memory

_ALWAYS_INLINED = 250  # a function with fewer lines than this is always inlined
_CASTS = {"sext", "zext", "trunc", "sitofp", "fptosi", "fptrunc", "fpext", "bitcast"}
_CASTS |= {"ptrtoint", "inttoptr"}
_INTRINSICS = {"ctpop": ["ctpop"], "ctlz": ["ctlz", "i1 false"], "likely": ["expect", "i1 true"]}
_LLVM_MATH = {"floor", "ceil", "rint", "fabs", "copysign", "sqrt"}
_ATOMIC_ORDERINGS = {"shared": "unordered", "flags": "monotonic"}
_LIKELY = ", !prof !0"


def _symbol(function: ir.Function) -> str:
    return f'@"{function.name}"'


def _return_type(types: tuple[str, ...]) -> str:
    return f"{{{', '.join(types)}}}" if types else "void"


class FunctionEmitter:
    def __init__(self, module: Module, function: ir.Function) -> None:
        self._module = module
        self._function = function
        self._names: dict[object, str] = {}
        self._lines: list[str] = []
        self._prologue: list[str] = []
        self._label = ""
        self._exits: dict[int, str] = {}
        self._incoming: dict[ir.BasicBlock, list[tuple[str, tuple[Operand, ...]]]] = {}

    def _name(self, thing: object = None) -> str:
        return self._names.setdefault(thing or object(), f"%v{len(self._names)}")

    def _value(self, operand: Operand, type: str) -> str:
        if isinstance(operand, Register):
            return self._name(operand)
        if isinstance(operand, ir.Data):
            if operand in self._module.baked:
                return constant_at(self._module.baked[operand])
            place = f"getelementptr (ptr, ptr @{LATE_CONSTANTS}, i64 {self._module.late[operand]})"
            self._prologue.append(f"{(name := self._name())} = load ptr, ptr {place}")
            return name
        if type == DOUBLE:
            return f"0x{struct.pack('>d', operand).hex()}"
        if type == POINTER:
            return "null"
        half = 1 << int(type[1:]) - 1
        return str((int(operand) + half) % (2 * half) - half)

    def _typed(self, operands: Iterable[Operand], types: Iterable[str]) -> str:
        return ", ".join(f"{t} {self._value(x, t)}" for x, t in zip(operands, types, strict=True))

    def _let(self, text: str, result: Register | None = None) -> str:
        self._lines.append(f"{(name := self._name(result))} = {text}")
        return name

    def _external(self, result: str, name: str, *arguments: str, attributes: str = "") -> str:
        """Declares a function of LLVM or C, and returns a call. Arguments begin with their type."""
        types = ", ".join(argument.split()[0] for argument in arguments)
        self._module.declarations[name] = f"declare {result} @{name}({types}) {attributes}"
        return f"call {result} @{name}({', '.join(arguments)})"

    def _arguments(self, inst: Instruction) -> list[str]:
        return [f"{inst.type} {self._value(operand, inst.type)}" for operand in inst.operands]

    def _exit_label(self, cause: int) -> str:
        return self._exits.setdefault(cause, f"%stop{cause}")

    def _require(self, flag: str, cause: int) -> None:
        """Branches to the exit for `cause` unless the flag is true."""
        self._label = self._name()
        otherwise = self._exit_label(cause)
        self._lines.append(f"br i1 {flag}, label {self._label}, label {otherwise}{_LIKELY}")
        self._lines.append(f"{self._label[1:]}:")

    def _context_address(self, field: str) -> str:
        offset = getattr(Context, field).offset
        return self._let(f"getelementptr inbounds i8, ptr %context, i64 {offset}")

    def _get(self, field: str, type: str = WORD, result: Register | None = None) -> str:
        address = self._context_address(field)
        return self._let(f"load {type}, ptr {address}{self._module.region('context')}", result)

    def _set(self, field: str, value: str) -> None:
        address = self._context_address(field)
        self._lines.append(f"store {value}, ptr {address}{self._module.region('context')}")

    def text(self) -> str:
        function = self._function
        if function.recursive:
            self._check_stack(*function.entry_causes)
        start = [*self._lines, f"br label {self._name(function.blocks[0])}"]
        bodies = []
        for block in function.blocks:
            self._lines, self._label = [], self._name(block)
            for instruction in (*block.instructions, block.terminator):
                getattr(self, f"_op_{instruction.op}", self._plain)(instruction)
            bodies.append(self._lines)
        lines = []
        for block, body in zip(function.blocks, bodies, strict=True):
            lines.append(f"{self._name(block)[1:]}:")
            if block is not function.blocks[0]:
                lines += self._phis(block)
            lines += body
        for cause, label in self._exits.items():
            stop = f"call fastcc void @stop(ptr %context, i64 {cause})"
            lines += [f"{label[1:]}:", stop, "unreachable"]
        small = not function.recursive and len(lines) < _ALWAYS_INLINED
        inlining = "noinline" if function.noinline else "alwaysinline" if small else ""
        parameters = [f"{register.type} {self._name(register)}" for register in function.parameters]
        head = f"define internal fastcc {_return_type(function.results)} {_symbol(function)}"
        head += f"({', '.join(['ptr %context', *parameters])}) nounwind {inlining} {{"
        return "\n".join([head, *self._prologue, *start, *lines, "}"])

    def _phis(self, block: ir.BasicBlock) -> Iterator[str]:
        for i, phi in enumerate(block.parameters):
            edges = self._incoming[block]
            sources = [f"[{self._value(passed[i], phi.type)}, {label}]" for label, passed in edges]
            yield f"{self._name(phi)} = phi {phi.type} {', '.join(sources)}"

    def _check_stack(self, too_deep: int, aborted: int | None) -> None:
        """Deoptimises before the stack overflows, so that endless recursion cannot crash."""
        here = self._let(f"ptrtoint ptr {self._let('alloca i8')} to i64")
        self._require(self._let(f"icmp ugt i64 {here}, {self._get('stack_limit')}"), too_deep)
        if aborted is not None:
            self._op_poll(Instruction("poll", detail=aborted))

    # Values

    def _plain(self, inst: Instruction) -> None:
        operands = ", ".join(self._value(operand, inst.type) for operand in inst.operands)
        target = f" to {inst.results[0].type}" if inst.op in _CASTS else ""
        self._let(f"{inst.op} {inst.detail or ''} {inst.type} {operands}{target}", *inst.results)

    def _op_select(self, inst: Instruction) -> None:
        operands = self._typed(inst.operands, (FLAG, inst.type, inst.type))
        self._let(f"select {operands}", *inst.results)

    def _op_sdiv(self, inst: Instruction) -> None:
        if inst.type == WORD:
            self._plain(inst)
            return
        name, wider = f"divide.{inst.type}", f"i{int(inst.type[1:]) + 64}"
        self._module.declarations[name] = WIDE_DIVISION.format(type=inst.type, wider=wider)
        operands = ", ".join(self._arguments(inst))
        self._let(f"call fastcc {inst.type} @{name}({operands})", *inst.results)

    def _intrinsic(self, inst: Instruction) -> None:
        name, *more = _INTRINSICS[inst.op]
        call = self._external(inst.type, f"llvm.{name}.{inst.type}", *self._arguments(inst), *more)
        self._let(call, *inst.results)

    _op_ctpop = _op_ctlz = _op_likely = _intrinsic

    def _op_checked(self, inst: Instruction) -> None:
        """Arithmetic with a second result, which is true if there was no overflow."""
        name = f"llvm.s{inst.detail}.with.overflow.i64"
        pair = self._let(self._external("{i64, i1}", name, *self._arguments(inst)))
        self._let(f"extractvalue {{i64, i1}} {pair}, 0", inst.results[0])
        overflow = self._let(f"extractvalue {{i64, i1}} {pair}, 1")
        self._let(f"xor i1 {overflow}, true", inst.results[1])

    def _op_math(self, inst: Instruction) -> None:
        # The prefix also keeps LLVM from replacing a call by another that rounds differently.
        name, attributes = C_PREFIX + inst.detail, "nounwind willreturn memory(none)"
        if inst.detail in _LLVM_MATH:
            name, attributes = f"llvm.{inst.detail}.f64", ""
        call = self._external(DOUBLE, name, *self._arguments(inst), attributes=attributes)
        self._let(call, *inst.results)

    # Memory

    def _op_context(self, inst: Instruction) -> None:
        self._let("getelementptr i8, ptr %context, i64 0", *inst.results)

    def _op_offset(self, inst: Instruction) -> None:
        operands = self._typed(inst.operands, (POINTER, WORD))
        self._let(f"getelementptr inbounds [{inst.detail} x i8], {operands}", *inst.results)

    def _access(self, inst: Instruction) -> tuple[str, str, str]:
        """The type in memory, the `atomic` keyword if needed, and the rest of a load or store."""
        access: ir.Access = inst.detail
        address = self._value(inst.operands[0], POINTER)
        if access.offset:
            address = self._let(f"getelementptr inbounds i8, ptr {address}, i64 {access.offset}")
        stored = f"i{8 * access.size}" if inst.type.startswith("i") else inst.type
        order = _ATOMIC_ORDERINGS.get(access.region, "")
        rest = f"ptr {address} {order}, align {access.size if order else 1}"
        return stored, "atomic" if order else "", rest + self._module.region(access.region)

    def _op_load(self, inst: Instruction) -> None:
        stored, atomic, rest = self._access(inst)
        load = f"load {atomic} {stored}, {rest}"
        if stored == inst.type:
            self._let(load, *inst.results)
        else:
            cast = "trunc" if inst.type == FLAG else "sext"
            self._let(f"{cast} {stored} {self._let(load)} to {inst.type}", *inst.results)

    def _op_store(self, inst: Instruction) -> None:
        stored, atomic, rest = self._access(inst)
        value = self._value(inst.operands[1], inst.type)
        if stored != inst.type:
            cast = "zext" if inst.type == FLAG else "trunc"
            value = self._let(f"{cast} {inst.type} {value} to {stored}")
        self._lines.append(f"store {atomic} {stored} {value}, {rest}")

    def _bytes(self, count: Operand, size: int) -> str:
        return self._let(f"mul nsw i64 {self._value(count, WORD)}, {size}")

    def _fill(self, name: str, target: Operand, source: str, count: Operand, size: int) -> None:
        place, length = f"ptr {self._value(target, POINTER)}", f"i64 {self._bytes(count, size)}"
        call = self._external("void", name, place, source, length, "i1 false")
        self._lines.append(call + self._module.region("items"))

    def _op_copy(self, inst: Instruction) -> None:
        target, source, count = inst.operands
        start = f"ptr {self._value(source, POINTER)}"
        self._fill("llvm.memmove.p0.p0.i64", target, start, count, inst.detail)

    def _op_clear(self, inst: Instruction) -> None:
        self._fill("llvm.memset.p0.i64", inst.operands[0], "i8 0", inst.operands[1], inst.detail)

    def _op_prefetch(self, inst: Instruction) -> None:
        hints = "i32 0", "i32 3", "i32 1"  # for reading, into all cache levels, as data
        call = self._external("void", "llvm.prefetch.p0", *self._arguments(inst), *hints)
        self._lines.append(call)

    def _op_forward(self, inst: Instruction) -> None:
        name = f"forward.{(row_type := f'i{8 * inst.detail}')}"
        self._module.declarations[name] = network_function(name, row_type)
        operands = self._typed(inst.operands, (POINTER, WORD, POINTER, WORD))
        self._let(f"call fastcc double @{name}({operands})", *inst.results)

    def _op_local(self, inst: Instruction) -> None:
        name = self._name(*inst.results)
        self._prologue.insert(0, f"{name} = alloca [{inst.detail} x i8], align 8")

    def _op_allocate(self, inst: Instruction) -> None:
        size = self._bytes(inst.operands[0] if inst.operands else 1, inst.detail)
        size = self._let(f"and i64 {self._let(f'add i64 {size}, 7')}, -8")
        start = self._get("top", POINTER, *inst.results)
        top = self._let(f"getelementptr i8, ptr {start}, i64 {size}")
        if memory.commit is None:
            fits = self._let(f"icmp ule ptr {top}, {self._get('end', POINTER)}")
        else:
            region = self._module.region("context")
            self._module.declarations["fits"] = FITS_COMMITTED.replace("<region>", region)
            fits = self._let(f"call fastcc i1 @fits(ptr %context, ptr {start}, ptr {top})")
        self._require(fits, self._module.out_of_memory)
        self._set("top", f"ptr {top}")

    _op_object = _op_allocate

    def _op_mark(self, inst: Instruction) -> None:
        self._let(f"ptrtoint ptr {self._get('top', POINTER)} to i64", inst.results[0])

    def _release_to(self, address: str) -> None:
        # The memory will be reused by other alias regions, so no access may move past this point.
        self._lines.append('fence syncscope("singlethread") seq_cst')
        self._set("top", f"ptr {self._let(f'inttoptr i64 {address} to ptr')}")

    def _op_release(self, inst: Instruction) -> None:
        self._release_to(self._value(inst.operands[0], WORD))

    def _op_watch(self, inst: Instruction) -> None:
        self._op_mark(inst)
        self._get("oldest_changed", WORD, inst.results[1])
        self._set("oldest_changed", "i64 -1")

    def _record_write(self, address: str) -> str:
        """Lowers the recorded address of the oldest object written, and returns its old value."""
        before = self._get("oldest_changed")
        least = self._let(self._external(WORD, "llvm.umin.i64", f"i64 {before}", f"i64 {address}"))
        self._set("oldest_changed", f"i64 {least}")
        return before

    def _op_record_write(self, inst: Instruction) -> None:
        pointer = self._value(inst.operands[0], POINTER)
        self._record_write(self._let(f"ptrtoint ptr {pointer} to i64"))

    def _op_unwatch(self, inst: Instruction) -> None:
        """Releases to the mark of `watch`, unless an object below that mark was written since."""
        mark, outer = (self._value(operand, WORD) for operand in inst.operands)
        safe = self._let(f"icmp uge i64 {self._record_write(outer)}, {mark}")
        top = self._let(f"ptrtoint ptr {self._get('top', POINTER)} to i64")
        self._release_to(self._let(f"select i1 {safe}, i64 {mark}, i64 {top}"))

    def _op_swap(self, inst: Instruction) -> None:
        """Exchanges the arena with the memory that outlasts a call."""
        for field in ("top", "end", "committed"):
            arena, lasting = self._get(field, POINTER), self._get(f"lasting_{field}", POINTER)
            self._set(field, f"ptr {lasting}")
            self._set(f"lasting_{field}", f"ptr {arena}")

    # Control

    def _op_check(self, inst: Instruction) -> None:
        self._require(self._value(inst.operands[0], FLAG), inst.detail)

    def _op_poll(self, inst: Instruction) -> None:
        address = self._context_address("aborted")
        aborted = self._let(f"load volatile i64, ptr {address}{self._module.region('aborted')}")
        self._require(self._let(f"icmp eq i64 {aborted}, 0"), inst.detail)

    def _op_call(self, inst: Instruction) -> None:
        callee: ir.Function = inst.detail
        given = self._typed(inst.operands, [parameter.type for parameter in callee.parameters])
        arguments = f"ptr %context, {given}" if given else "ptr %context"
        returned = _return_type(callee.results)
        call = f"call fastcc {returned} {_symbol(callee)}({arguments})"
        if not callee.results:
            self._lines.append(call)
            return
        struct = self._let(call)
        for i, result in enumerate(inst.results):
            self._let(f"extractvalue {returned} {struct}, {i}", result)

    def _op_jump(self, inst: Instruction) -> None:
        self._incoming.setdefault(inst.targets[0], []).append((self._label, inst.operands))
        self._lines.append(f"br label {self._name(inst.targets[0])}")

    def _op_branch(self, inst: Instruction) -> None:
        yes, no = map(self._name, inst.targets)
        self._lines.append(f"br i1 {self._value(inst.operands[0], FLAG)}, label {yes}, label {no}")

    def _op_deopt(self, inst: Instruction) -> None:
        self._lines.append(f"br label {self._exit_label(inst.detail)}")

    def _op_return(self, inst: Instruction) -> None:
        types = self._function.results
        struct = "poison" if types else ""
        for i, (operand, type) in enumerate(zip(inst.operands, types, strict=True)):
            field = f"{type} {self._value(operand, type)}"
            struct = self._let(f"insertvalue {_return_type(types)} {struct}, {field}, {i}")
        self._lines.append(f"ret {_return_type(types)} {struct}")
