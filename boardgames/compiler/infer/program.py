"""The specialisations of one kernel's functions, and the fixed-point iteration over them."""

import functools
import itertools
import types
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from boardgames.compiler import ir
from boardgames.compiler.code_cache.guards import is_compiler_code
from boardgames.compiler.errors import ExitCause, Obstacle, SourceLocation
from boardgames.compiler.infer.lattice import NO_THRESHOLDS, Lattice
from boardgames.compiler.infer.types import NEVER, AllocationSite, Buffer, Cell, Const, Record, Type
from boardgames.compiler.lower.statements import lower
from boardgames.compiler.lower.tree import Code, Origin
from boardgames.compiler.primitives import NOINLINE
from boardgames.compiler.reflection import queries
from boardgames.compiler.reflection.source import Definition, definition_of

_MAX_SPECIALISATIONS_PER_FUNCTION = 2000
_MAX_TRANSLATIONS_PER_SPECIALISATION = 200
_MAX_BLOCKS = 150_000
"""The basic blocks that a build may write, in all its translations. A chess takes 11,000."""

_library: dict[types.FunctionType, Code] = {}


class Restart(Exception):
    """Raised to start inference again, after a finding that changes the types of constants."""


class SourceLine(NamedTuple):
    """A line of user code, which messages about obstacles and deoptimisation name."""

    code: Code
    line: int

    @property
    def place(self) -> SourceLocation:
        return SourceLocation.at(self.code.host.__code__.co_filename, self.line)


class Routine(NamedTuple):
    """A function and the constant functions passed to it. Recursion is detected per routine."""

    code: Code
    functions: tuple[Type, ...]

    @classmethod
    def of(cls, code: Code, inputs: Iterable[Type]) -> "Routine":
        return cls(code, tuple(t for t in inputs if isinstance(t, Const) and callable(t.value)))


@dataclass(eq=False)
class Specialisation:
    """One function, translated for one list of argument types."""

    routine: Routine
    inputs: Cell
    """A record of the types of `code.inputs`."""
    caught: frozenset[type]
    """The exceptions that some caller has a handler for. Any other deoptimises."""
    function: ir.Function
    parent: "Specialisation | None"
    user_line: SourceLine | None
    result: Cell = field(default_factory=Cell)
    """The type that the function returns, or yields if it is a generator."""
    dirty: bool = True
    running: bool = False

    # These persist across translations, so that each one finds the same cells and sites.
    scopes: dict[Any, object] = field(default_factory=lambda: defaultdict(object))
    cells: dict[Any, Cell] = field(default_factory=dict)
    sites: dict[Any, AllocationSite] = field(default_factory=lambda: defaultdict(AllocationSite))

    # These are the findings of the latest translation.
    callees: dict["Specialisation", None] = field(default_factory=dict)
    obstacles: list[Obstacle] = field(default_factory=list)
    failure: Obstacle | None = None
    """An obstacle in the library, which each caller reports at its own line."""
    caches: list[tuple[Any, SourceLine | None]] = field(default_factory=list)
    """The cached functions whose results compiled code computes for itself."""
    ordered_sets: list[tuple[Buffer, SourceLine]] = field(default_factory=list)
    """The sets whose iteration order is observed, and where."""
    changed_sites: set[AllocationSite] = field(default_factory=set)
    purity_forks: list[tuple[ir.BasicBlock, "Specialisation"]] = field(default_factory=list)
    """The blocks that branch on whether a callee has side effects; see `purity`."""
    copy_fork: ir.BasicBlock | None = None
    """The block that branches to a copy of the state; see `private_states`."""

    @property
    def code(self) -> Code:
        return self.routine.code


class Program:
    def __init__(
        self, lattice: Lattice, translate: Callable[["Program", Specialisation], None]
    ) -> None:
        self.lattice = lattice
        self.state = Cell()
        """The type of every state that the kernel may be given."""
        self.arguments: list[Type] = []
        self.causes = {ExitCause("compiled code cannot go on", None, ""): 0}
        self.aborts: set[int] = set()
        self.lasting_slots: dict[object, int] = {}
        self.cache_keys: dict[object, dict[Type, None]] = defaultdict(dict)
        """For each cached function, the argument types of its calls."""
        self.folded: dict[Any, Any] = {}
        """The results of constant folding, memoised so that each has one identity."""
        self._translate = translate
        self._blocks = 0
        self._translations = itertools.count(1)
        self._codes: dict[types.FunctionType, Code] = {}
        self._versions: dict[tuple[types.FunctionType, object], Code | None] = {}
        self._specialisations: dict[Any, Specialisation] = {}
        self._counts: Counter[object] = Counter()
        self._signatures: dict[Routine, Cell] = defaultdict(lambda: Cell(growths=NO_THRESHOLDS))
        self._recursive: dict[Routine, Specialisation] = {}
        """Each recursive routine, with the specialisation that was first seen to call itself."""
        self._recursion_cells: dict[Routine, Cell] = defaultdict(Cell)
        """Each is invalidated when its routine turns out to be recursive."""

    def code(self, function: Any) -> Code:
        """The lowered tree of a function. Those of the library are kept between compilations."""
        if code := _library.get(function) or self._codes.get(function):
            return code
        is_library = is_compiler_code(function)
        package = function.__globals__.get("__name__", "").partition(".")[0]
        origin = Origin.FRAMEWORK if package == "boardgames" else Origin.USER
        codes = _library if is_library else self._codes
        codes[function] = lower(
            function,
            definition_of(function, trusted=is_library),
            Origin.LIBRARY if is_library else origin,
            lambda name: self.lattice.query(queries.global_value, function, name),
        )
        return codes[function]

    def version(self, function: Any, rewrite: Callable[[Any], Any]) -> Code | None:
        """The lowered tree of a user's function after `rewrite`, or None if that does not apply."""
        if (function, rewrite) not in self._versions:
            node, owner = definition_of(function)
            version = rewrite(node)
            look_up = functools.partial(self.lattice.query, queries.global_value, function)
            self._versions[function, rewrite] = (
                lower(function, Definition(version, owner), Origin.USER, look_up)
                if version
                else None
            )
        return self._versions[function, rewrite]

    def codes(self) -> list[Code]:
        return [*self._codes.values(), *_library.values()]

    def root(self, function: Any, *inputs: Type) -> Specialisation:
        """The specialisation of a function that compiled code does not call."""
        code = self.code(function)
        return self.specialise(code, Record(code, inputs), frozenset())

    def is_recursive(self, routine: Routine, caller: Specialisation | None) -> bool:
        """Whether a routine calls itself. Library code recurses on types, which does not count."""
        if routine.code.origin is Origin.LIBRARY:
            return False
        while caller is not None and routine not in self._recursive:
            if caller.routine == routine:
                self._recursive[routine] = caller
                self.lattice.invalidate(self._recursion_cells[routine])
            caller = caller.parent
        self.lattice.read(self._recursion_cells[routine])
        return routine in self._recursive

    def specialise(
        self,
        code: Code,
        inputs: Record,
        caught: frozenset[type],
        caller: Specialisation | None = None,
        user_line: SourceLine | None = None,
    ) -> Specialisation:
        """Finds or makes a specialisation. A recursive routine has one, for all its calls."""
        routine = Routine.of(code, inputs.items)
        recursive = self.is_recursive(routine, caller)
        key = (routine, None if recursive else inputs, caught)
        spec = self._specialisations.get(key)
        if spec is None:
            self._counts[code] += 1
            if self._counts[code] > _MAX_SPECIALISATIONS_PER_FUNCTION:
                raise Obstacle("the types here never settle; build a list instead of a generator")
            name = f"{code.name}.{len(self._specialisations)}"
            function = ir.Function(name, code.generator, code.origin is Origin.LIBRARY)
            function.noinline = code.host in NOINLINE and not code.captured
            cell = self._signatures[routine] if recursive else Cell(inputs)
            spec = Specialisation(routine, cell, caught, function, caller, user_line)
            spec.result.growths = NO_THRESHOLDS if recursive else 0
            self._specialisations[key] = spec
        if recursive:
            self.lattice.join_into(spec.inputs, inputs)
        return spec

    def retranslate(self, spec: Specialisation) -> None:
        """Translates a specialisation for as long as it is dirty."""
        outer = self.lattice.reader, self.lattice.translation
        while spec.dirty and not spec.running and spec.inputs.type is not NEVER:
            self._counts[spec] += 1
            if self._counts[spec] > _MAX_TRANSLATIONS_PER_SPECIALISATION:
                raise RecursionError(f"the types in {spec.code.name}() never settle")
            spec.dirty, spec.running = False, True
            self.lattice.reader, self.lattice.translation = spec, next(self._translations)
            try:
                self._translate(self, spec)
            finally:
                spec.running, (self.lattice.reader, self.lattice.translation) = False, outer
            if self._recursive.get(spec.routine) is spec:
                return  # its callers will use the recursive specialisation instead

    def count_block(self) -> None:
        """Ends a build whose work explodes, as it does where unions of iterators nest."""
        self._blocks += 1
        if self._blocks > _MAX_BLOCKS:
            raise RecursionError("the code grows too large")

    def awaits_outer_call(self, routine: Routine) -> bool:
        """Whether only the inner call of a recursive routine has been joined into its signature."""
        return routine in self._recursive and self._recursive[routine].running

    def run_to_fixed_point(self, *roots: Specialisation) -> None:
        while stale := next((spec for spec in reachable(*roots) if spec.dirty), None):
            self.retranslate(stale)


def reachable(*roots: Specialisation) -> Iterator[Specialisation]:
    """The specialisations that the roots can call, in breadth-first order."""
    queue = list(roots)
    seen = set(queue)
    for spec in queue:
        yield spec
        new = [callee for callee in spec.callees if callee not in seen]
        queue += new
        seen.update(new)
