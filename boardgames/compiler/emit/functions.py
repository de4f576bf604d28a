"""Prints one IR function as LLVM assembly.

The IR operation `x` is printed by the method `_op_x`. One with no method is LLVM's own instruction.
"""

from collections.abc import Iterator

from boardgames.compiler import ir
from boardgames.compiler.emit.memory import MemoryEmitter
from boardgames.compiler.emit.module import WIDE_DIVISION
from boardgames.compiler.emit.writer import UNPREDICTABLE
from boardgames.compiler.execution.native import C_PREFIX
from boardgames.compiler.ir import DOUBLE, FLAG, WORD, Instruction

_ALWAYS_INLINED = 250  # a function with fewer lines than this is always inlined
_CASTS = {"sext", "zext", "trunc", "sitofp", "fptosi", "fptrunc", "fpext", "bitcast"}
_CASTS |= {"ptrtoint", "inttoptr"}
_INTRINSICS = {"ctpop": ["ctpop"], "ctlz": ["ctlz", "i1 false"], "cttz": ["cttz", "i1 false"]}
_INTRINSICS |= {"likely": ["expect", "i1 true"]}
_LLVM_MATH = {"floor", "ceil", "rint", "fabs", "copysign", "sqrt"}


def _symbol(function: ir.Function) -> str:
    return f'@"{function.name}"'


def _hint(inst: Instruction) -> str:
    return UNPREDICTABLE if inst.detail == ir.UNPREDICTABLE else ""


def _return_type(types: tuple[str, ...]) -> str:
    return f"{{{', '.join(types)}}}" if types else "void"


class FunctionEmitter(MemoryEmitter):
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
        self._let(f"select {operands}{_hint(inst)}", *inst.results)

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

    _op_ctpop = _op_ctlz = _op_cttz = _op_likely = _intrinsic

    def _op_reduced(self, inst: Instruction) -> None:
        no_text = "ptr null", "ptr null", "i32 0"
        self._let(self._external(WORD, "llvm.annotation.i64.p0", *self._arguments(inst), *no_text))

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
        test = self._value(inst.operands[0], FLAG)
        self._lines.append(f"br i1 {test}, label {yes}, label {no}{_hint(inst)}")

    def _op_deopt(self, inst: Instruction) -> None:
        self._lines.append(f"br label {self._exit_label(inst.detail)}")

    def _op_return(self, inst: Instruction) -> None:
        types = self._function.results
        struct = "poison" if types else ""
        for i, (operand, type) in enumerate(zip(inst.operands, types, strict=True)):
            field = f"{type} {self._value(operand, type)}"
            struct = self._let(f"insertvalue {_return_type(types)} {struct}, {field}, {i}")
        self._lines.append(f"ret {_return_type(types)} {struct}")
