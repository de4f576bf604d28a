"""If-conversion: replaces short branches by straight-line code that computes both ways.

Rules branch on the contents of cells, which a processor cannot predict, and each wrong guess costs
as much as some forty instructions. Two shapes are rewritten, again and again, from the inside out:

- A *diamond*, whose arms meet again, becomes both arms and a `select` of their values.
- A *chain*, as in `a and b`, becomes both tests and one branch.

LLVM does the same, but never for an arm that loads, checks or appends. Here an arm is *speculated*,
so it must be harmless where it would not have run: its checks and appends are predicated, and its
indexes are clamped to their sequence. No load moves above a test that may be all that keeps its
pointer from being null.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from boardgames.compiler.ir import (
    FLAG,
    POINTER,
    UNPREDICTABLE,
    WORD,
    BasicBlock,
    Function,
    Instruction,
    Operand,
    Register,
)

_COST_OF_A_BRANCH = 14
"""How many more instructions it is worth running to save one branch."""
_MAX_COST = 70
"""The most instructions that one block may run speculatively."""
_COSTS = dict.fromkeys(("sext", "zext", "trunc"), 0)
_COSTS |= dict.fromkeys(("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr"), 1)
_COSTS |= dict.fromkeys(("icmp", "select", "checked", "ctpop", "ctlz", "cttz", "load"), 1)
_COSTS |= {"item": 1, "clamped_item": 1, "check": 2, "append": 6, "udiv": 3, "urem": 4, "sdiv": 4}
_DIVISIONS = ("udiv", "urem", "sdiv")
_NEVER = 1 << 20
"""The cost of an instruction that cannot be speculated."""

_Edge = tuple[BasicBlock, tuple[Operand, ...]]


def convert_branches(callees_first: Iterable[Function]) -> None:
    call_costs: dict[Function, int] = {}
    for function in callees_first:
        _Converter(function, call_costs).run()
        entry, *others = function.blocks
        is_pure = not any(inst.op in ("load", "check", "append") for inst in entry.instructions)
        is_inlined = not (function.resumable or function.noinline)
        if is_pure and is_inlined and not others and entry.terminator.op == "return":
            call_costs[function] = sum(_cost(inst, call_costs) for inst in entry.instructions)


def _cost(inst: Instruction, call_costs: dict[Function, int]) -> int:
    if inst.op == "call":
        return call_costs.get(inst.detail, _NEVER)
    if inst.op in _DIVISIONS:
        divisor = inst.operands[1]
        if inst.type != WORD or not isinstance(divisor, int) or divisor <= 0:
            return _NEVER
    words = max(1, int(inst.type[1:]) // 64) if inst.type.startswith("i") else 1
    return _COSTS.get(inst.op, _NEVER) * words


class _Converter:
    def __init__(self, function: Function, call_costs: dict[Function, int]) -> None:
        self._function = function
        self._call_costs = call_costs
        self._null_tests = function.null_tests
        self._headers = {loop.header for loop in function.loops}
        self._predecessors = Counter(
            target for block in function.blocks for target in block.terminator.targets
        )
        self._replaced: dict[Operand, Operand] = {}
        self._branches_saved: Counter[BasicBlock] = Counter()
        self._speculated: Counter[BasicBlock] = Counter()

    def run(self) -> None:
        function = self._function
        for block in reversed(function.blocks):  # They are in reverse postorder.
            while self._merge(block) or self._convert(block):
                pass
        entry, *others = function.blocks
        function.blocks = [entry, *filter(self._predecessors.__getitem__, others)]
        if self._replaced:
            for inst in function.instructions():
                if not self._replaced.keys().isdisjoint(inst.operands):
                    inst.operands = tuple(map(self._value, inst.operands))

    def _value(self, operand: Operand) -> Operand:
        while operand in self._replaced:
            operand = self._replaced[operand]
        return operand

    def _end(self, block: BasicBlock, terminator: Instruction) -> None:
        """Gives the block a new terminator, and drops the blocks that only the old one led to."""
        self._predecessors.update(terminator.targets)
        dropped, block.terminator = list(block.terminator.targets), terminator
        for target in dropped:
            self._predecessors[target] -= 1
            if not self._predecessors[target]:
                dropped += target.terminator.targets

    def _merge(self, block: BasicBlock) -> bool:
        """Appends the block that this one jumps to, if nothing else leads there."""
        jump = block.terminator
        if jump.op != "jump" or self._predecessors[target := jump.targets[0]] != 1:
            return False
        self._replaced.update(zip(target.parameters, jump.operands, strict=True))
        self._absorb(block, target, target.instructions)
        self._end(block, target.terminator)
        return True

    def _absorb(self, block: BasicBlock, other: BasicBlock, code: Iterable[Instruction]) -> None:
        block.instructions += code
        self._branches_saved[block] += self._branches_saved[other]
        self._speculated[block] += self._speculated[other]

    def _convert(self, block: BasicBlock) -> bool:
        if block.terminator.op != "branch":
            return False
        test = block.terminator.operands[0]
        made_by = next((inst for inst in block.instructions[-2:] if test in inst.results), None)
        # A counted loop keeps its own test, from which LLVM finds how often it runs.
        if made_by and (made_by.op == "likely" or (block in self._headers and _counts(made_by))):
            return False
        return (
            self._to_check(block, test)
            or self._convert_diamond(block, test)
            or self._convert_chain(block, test, True)
            or self._convert_chain(block, test, False)
        )

    def _to_check(self, block: BasicBlock, test: Operand) -> bool:
        """Turns a branch to a deoptimisation into a check, which can be predicated."""
        for way, target in zip((True, False), block.terminator.targets, strict=True):
            if target.terminator.op == "deopt" and not target.instructions:
                holds = _holds(block, test, not way)
                if test in self._null_tests:
                    self._null_tests.add(holds)
                cause = target.terminator.detail
                block.instructions.append(Instruction("check", FLAG, (holds,), (), cause))
                self._end(block, Instruction("jump", targets=(block.terminator.targets[way],)))
                return True
        return False

    def _convert_diamond(self, block: BasicBlock, test: Operand) -> bool:
        yes, no = block.terminator.targets
        meeting = self._meeting(yes, no)
        if meeting is None or not self._speculate(block, test, {True: yes, False: no}):
            return False
        self._end(block, _jump_selecting(block, test, *meeting))
        return True

    def _convert_chain(self, block: BasicBlock, test: Operand, way: bool) -> bool:
        """Joins this branch with the next one on the given way, if they have an exit in common."""
        second, first_exit = block.terminator.targets[:: 1 if way else -1]
        branch = second.terminator
        if branch.op != "branch" or first_exit.instructions:
            return False
        for second_way in (True, False):
            onward, second_exit = branch.targets[:: 1 if second_way else -1]
            meeting = None if second_exit.instructions else self._meeting(second_exit, first_exit)
            if meeting and self._speculate(block, test, {way: second}):
                entered = _holds(block, test, way)
                passed = _holds(block, branch.operands[0], second_way)
                both = _select(block, FLAG, entered, passed, 0)
                if not self._null_tests.isdisjoint((test, branch.operands[0])):
                    self._null_tests.add(both)
                # The first exit's block is kept, and now stands for both exits.
                self._end(first_exit, _jump_selecting(first_exit, entered, *meeting))
                targets = onward, first_exit
                self._end(block, Instruction("branch", FLAG, (both,), (), UNPREDICTABLE, targets))
                return True
        return False

    def _meeting(self, one: BasicBlock, other: BasicBlock) -> tuple[_Edge, _Edge] | None:
        """The first block to which both jump with nothing in between, and the values they pass."""
        if self._predecessors[one] != 1 or self._predecessors[other] != 1:
            return None
        ours = dict(self._onward_edges(one))
        for target, values in self._onward_edges(other):
            if target in ours:
                return (target, ours[target]), (target, values)
        return None

    def _onward_edges(self, block: BasicBlock) -> Iterator[_Edge]:
        passed: dict[Operand, Operand] = {}
        while block.terminator.op == "jump":
            operands = map(self._value, block.terminator.operands)
            block, values = block.terminator.targets[0], tuple(passed.get(x, x) for x in operands)
            yield block, values
            if block.instructions or block in self._headers:
                return
            passed.update(zip(block.parameters, values, strict=True))

    def _speculate(self, block: BasicBlock, test: Operand, arms: dict[bool, BasicBlock]) -> bool:
        """Moves the instructions of the arms into the block, if that is safe and pays."""
        if any(self._predecessors[arm] != 1 for arm in arms.values()):
            return False
        cost = sum(self._cost_of_arm(arm, test) for arm in arms.values())
        saved = 1 + sum(self._branches_saved[arm] for arm in arms.values())
        if cost > min(saved * _COST_OF_A_BRANCH, _MAX_COST - self._speculated[block]):
            return False
        for way, arm in arms.items():
            self._absorb(block, arm, ())
            for inst in arm.instructions:
                if inst.op == "check":
                    either = (inst.operands[0], 1)[:: 1 if way else -1]
                    inst.operands = (_select(block, FLAG, test, *either),)
                elif inst.op == "append":
                    items, counts, *scalars = inst.operands
                    either = (counts, 0)[:: 1 if way else -1]
                    inst.operands = (items, _select(block, FLAG, test, *either), *scalars)
                elif inst.op == "item":
                    inst.op = "clamped_item"
                block.instructions.append(inst)
        self._branches_saved[block] += 1
        self._speculated[block] += cost - sum(self._speculated[arm] for arm in arms.values())
        return True

    def _cost_of_arm(self, arm: BasicBlock, test: Operand) -> int:
        may_be_null = test in self._null_tests
        items: dict[Operand, Operand] = {}  # the address of an item, and its sequence's length
        total = 0
        for inst in arm.instructions:
            total += _cost(inst, self._call_costs)
            if inst.op in ("item", "clamped_item"):
                items[inst.results[0]] = inst.operands[2]
            elif inst.op == "check" and inst.operands[0] in self._null_tests:
                return _NEVER  # Predicated, it would no longer guard the loads after it.
            elif (inst.op == "load" and (may_be_null or not _is_harmless(inst, items))) or (
                inst.op == "append" and (may_be_null or inst.detail.may_be_constant)
            ):
                return _NEVER
            if total > _MAX_COST:
                break
        return total


def _counts(test: Instruction) -> bool:
    return test.op == "icmp" and test.detail == "slt"


def _is_harmless(load: Instruction, items: dict[Operand, Operand]) -> bool:
    """Whether a load reads a field, or an item. An empty sequence's first item is arbitrary."""
    if load.detail.region.startswith("field."):
        return True
    length = items.get(load.operands[0], 0)
    return load.type != POINTER if isinstance(length, Register) else length != 0


def _holds(block: BasicBlock, test: Operand, way: bool) -> Operand:
    if way:
        return test
    block.instructions.append(Instruction("xor", FLAG, (test, 1), (opposite := Register(FLAG),)))
    return opposite


def _select(block: BasicBlock, type: str, test: Operand, yes: Operand, no: Operand) -> Operand:
    if yes is no:
        return yes
    result = Register(type)
    block.instructions.append(
        Instruction("select", type, (test, yes, no), (result,), UNPREDICTABLE)
    )
    return result


def _jump_selecting(block: BasicBlock, test: Operand, yes: _Edge, no: _Edge) -> Instruction:
    target = yes[0]
    options = zip(target.parameters, yes[1], no[1], strict=True)
    values = tuple(_select(block, phi.type, test, *both) for phi, *both in options)
    return Instruction("jump", operands=values, targets=(target,))
