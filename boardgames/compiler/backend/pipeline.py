"""Numba's passes, run on one rewritten function: type inference, then lowering to LLVM."""

import re
import types as python_types
from typing import Any

from numba import types
from numba.core import (
    compiler,
    funcdesc,
    interpreter,
    lowering,
    postproc,
    typed_passes,
    untyped_passes,
)
from numba.core.compiler_machinery import PassManager
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack

from boardgames.compiler.backend.conversions import cast
from boardgames.compiler.backend.emitter import Emitter
from boardgames.compiler.backend.site import OBSTACLE_MARK, Site
from boardgames.compiler.obstacle import Obstacle, Place

_TYPING_PASSES = (
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
)


class _Interpreter(interpreter.Interpreter):
    def _remove_unused_temporaries(self) -> None:
        """Left out, because it loses the value of a `:=` that is passed to a call."""


def contexts() -> tuple[Any, Any]:
    """Numba's typing context, and a target context that counts no references."""
    cpu_target.target_context.refresh()
    return cpu_target.typing_context, cpu_target.target_context.subtarget(enable_nrt=False)


def infer_types(
    function: python_types.FunctionType,
    kinds: tuple[Any, ...],
    context: Any,
    obstacles: list[Obstacle],
) -> Any:
    """Numba's state of compilation, with the function's typed form."""
    flags = compiler.Flags()
    flags.nrt = False
    state = compiler.CompilerBase(
        context.typing_context, context, None, kinds, None, flags, {}
    ).state
    state.func_id = compiler.bytecode.FunctionIdentity.from_function(function)
    state.func_ir = _Interpreter(state.func_id).interpret(compiler.bytecode.ByteCode(state.func_id))
    state.lifted, state.lifted_from = (), None
    passes = PassManager("boardgames")
    for step in _TYPING_PASSES:
        passes.add_pass(step)
    passes.finalize()
    try:
        passes.run(state)
    except TypingError as error:
        raise _explain(error, obstacles) from None
    return state


def _explain(error: Any, obstacles: list[Obstacle]) -> Obstacle:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if mark := re.search(rf"{OBSTACLE_MARK}(\d+)", text):
        return obstacles[int(mark[1])]
    place = Place(error.loc.filename, error.loc.line) if error.loc else None
    if "unify return type" in text:
        lines = re.findall(r'File "(.*?)", line (\d+)', text)
        place = Place(lines[-1][0], int(lines[-1][1])) if lines else place
        return Obstacle("this function returns values of different types; keep to one", place)
    if clash := re.search(r"Cannot unify .* for '([^'.]*)", text):
        subject = clash[1] if clash[1].isidentifier() and clash[1][-1] != "_" else "this expression"
        return Obstacle(f"{subject} holds values of different types; keep to one", place)
    return Obstacle("the types here cannot be worked out; give each variable a value first", place)


class Collector:
    """Stands in for a numba library. Code is then optimised once, as a whole."""

    def __init__(self, context: Any) -> None:
        self.codegen = context.codegen()
        self.modules: list[Any] = []
        self.libraries: list[Any] = []

    def create_ir_module(self, name: str) -> Any:
        return self.codegen._create_empty_module(name)

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(module)

    def add_linking_library(self, library: Any) -> None:
        if library not in self.libraries:
            self.libraries.append(library)


class _Lower(lowering.Lower):
    def lower_call(self, result: Any, call: Any) -> Any:
        site = self.typeof(call.func.name)
        if not isinstance(site, Site):
            return super().lower_call(result, call)
        signature = self.fndesc.calltypes[call]
        inputs = [
            self.context.cast(self.builder, self.loadvar(it.name), self.typeof(it.name), kind)
            for it, kind in zip(call.args, signature.args, strict=True)
        ]
        emitter = Emitter(self.context, self.builder, site.place, inputs)
        value = emitter.emit(site.result(signature.args))
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_inst(self, instruction: Any) -> None:
        if not isinstance(instruction, lowering.ir.Return):
            super().lower_inst(instruction)
            return
        # Every result, None too, goes through memory, in the type that callers expect.
        name, wanted = instruction.value.name, self.fndesc.restype.dtype
        emitter = Emitter(self.context, self.builder)
        value = emitter.gather(
            self.fndesc.restype, [cast(emitter, self.loadvar(name), self.typeof(name), wanted)]
        )
        packed = self.context.get_return_value(self.builder, self.fndesc.restype, value)
        self.call_conv.return_value(self.builder, packed)


def boxed(kind: Any) -> Any:
    """The type that a compiled function hands back."""
    return types.UniTuple(kind, 1)


def lower(state: Any, result: Any, symbol: str, context: Any, collector: Collector) -> Any:
    """The function in LLVM, added to the collector."""
    postproc.PostProcessor(state.func_ir).run(emit_dels=False)
    description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        state.func_ir,
        state.typemap,
        boxed(result),
        state.calltypes,
        mangler=lambda name, *args, **kwargs: f"env.{symbol}" if "NumbaEnv" in name else symbol,
        inline=False,
        noalias=False,
        abi_tags=(),
    )
    with context.push_code_library(collector), ConfigStack().enter(state.flags):
        lowerer = _Lower(context, collector, description, state.func_ir, metadata=state.metadata)
        lowerer.lower()
    return lowerer.function
