"""What the bundled searchers and the solver share: a kernel that several threads may use."""

import contextlib
import copy
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self, TypeVar

from boardgames.compiler.kernel import Kernel
from boardgames.core.game import AnyGame
from boardgames.core.history import PositionHistory, repetitions_of
from boardgames.core.searcher import Limits, SearchOptions
from boardgames.core.state import AnyState
from boardgames.runtime.purity_check import check_purity
from boardgames.runtime.shared_property import shared_property
from boardgames.runtime.traits import Traits

_Result = TypeVar("_Result")
_MIN_SECONDS = 0.001


@dataclass(eq=False)
class TraitMetError(Exception):
    """A kernel has met something that it was compiled without."""

    seconds_used: float


class ChanceMetError(TraitMetError):
    """It has met a chance node."""


class EndlessPlayMetError(TraitMetError):
    """It has met a line of play that seems to have no end."""


def with_time_spent(limits: Limits, seconds: float) -> Limits:
    return replace(limits, seconds=limits.seconds and max(limits.seconds - seconds, _MIN_SECONDS))


class KernelOwner(ABC):
    game: AnyGame
    options: SearchOptions
    _unshared: ClassVar[tuple[str, ...]]
    """The cached properties that two searches cannot use at the same time."""

    @shared_property
    @abstractmethod
    def _kernel(self) -> Kernel:
        """The search function, bound to the game and its `_traits`."""

    @shared_property
    def _traits(self) -> Traits:
        findings = check_purity(self.game)
        traits = Traits(findings.chance, repetitions_of(self.game), findings.equal_states_differ)
        return traits.with_endless_play() if findings.positions_come_back else traits

    @property
    def _threads(self) -> int:
        """Interpreted code holds the GIL, so it would gain nothing from more than one thread."""
        return self.options.threads if self._kernel.compiled else 1

    @abstractmethod
    def prepare(self) -> None: ...

    def _run_prepared(
        self, search: Callable[[Limits], _Result], state: AnyState, limits: Limits
    ) -> _Result:
        """Compile for the state and search. If dice or endless play turn up, do both again."""
        is_unaware = limits.history and not self._traits.repetitions
        if is_unaware and PositionHistory(self.game, state, limits.history).has_repeat:
            self._change_traits(self._traits.with_endless_play())
        while True:
            self.prepare()
            self._kernel.prepare_for(state)
            try:
                return search(limits)
            except TraitMetError as error:
                limits = with_time_spent(limits, error.seconds_used)
                if isinstance(error, ChanceMetError):
                    self._change_traits(replace(self._traits, chance=True))
                else:
                    self._change_traits(self._traits.with_endless_play())

    def _change_traits(self, traits: Traits) -> None:
        self._traits = traits
        vars(self).pop("_kernel", None)

    @contextlib.contextmanager
    def _exclusive_use(self) -> Iterator[Self]:
        """Yield this object or, if it is busy, a shallow copy without what is `_unshared`.

        Waiting would use up the time limit. The copy shares the thread-safe transposition table.
        """
        busy = vars(self).setdefault("_busy", threading.Lock())
        if busy.acquire(blocking=False):
            try:
                yield self
            finally:
                busy.release()
        else:
            clone = copy.copy(self)
            for name in self._unshared:
                vars(clone).pop(name, None)
            yield clone
