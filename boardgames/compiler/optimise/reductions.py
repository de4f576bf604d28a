"""Marks the loops that `|` a few bitboards together, so that LLVM may compute those side by side.

Rules on bitboards do the same work for each of four or eight directions. LLVM unrolls such a loop,
and its SLP vectoriser can give each direction a lane of a vector. But that only looks for a
reduction where something in the same basic block uses the result. A `reduced` instruction is such a
use, and becomes no machine code.
"""

from collections.abc import Iterable

from boardgames.compiler.ir import FLAG, WORD, BasicBlock, Function, Instruction, Loop, Register

_TRIP_COUNTS = (4, 8)


def mark_reductions(functions: Iterable[Function]) -> None:
    for function in functions:
        for loop in function.loops:
            if _is_short(loop.header):
                after = loop.header.terminator.targets[1]
                for union in _unions(loop):
                    _mark(after, union)


def _is_short(header: BasicBlock) -> bool:
    match header.instructions:
        case [Instruction("icmp", _, (_, count), _, "slt")]:
            return header.terminator.op == "branch" and count in _TRIP_COUNTS
    return False


def _unions(loop: Loop) -> list[Register]:
    """The loop's variables that each iteration adds bits to."""
    variables = [phi for phi in loop.header.parameters if phi.type != FLAG]
    steps = (inst for block in loop.blocks for inst in block.instructions if inst.op == "or")
    added_to = {inst.operands[0] for inst in steps}
    return [phi for phi in variables if phi in added_to]


def _mark(block: BasicBlock, union: Register) -> None:
    """Only words fit in a lane, so a wider value is marked where it is cut down to one."""
    if union.type == WORD:
        block.instructions.insert(0, Instruction("reduced", WORD, (union,)))
    for number, inst in enumerate(block.instructions):
        if inst.op == "trunc" and inst.operands[0] is union and inst.results[0].type == WORD:
            block.instructions.insert(number + 1, Instruction("reduced", WORD, inst.results))
            break
