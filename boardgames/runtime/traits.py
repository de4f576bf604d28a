"""Whether a game has dice or repetitions. Kernels take this as a compile-time constant.

So a game with neither runs no code for them. No game declares its dice: a kernel that was compiled
without them stops at the first chance node that it must expand, and is compiled again with them.
Nor need a game declare that its positions come back; see `with_endless_play`.
"""

from dataclasses import dataclass, replace

from boardgames.core.history import ENDLESS_REPETITIONS


@dataclass(frozen=True)
class Traits:
    chance: bool
    repetitions: int
    """How many occurrences of a position draw the game, or 0 if none is known to come back."""
    equal_states_differ: bool = False
    """Whether a repeated position may play differently than before; see `equal_states`."""
    adjudicated: bool = False
    """Whether `repetitions` stands for endless play, and is no rule of the game.

    Positions then count by all their data, and a roll starts the count again.
    """

    def with_endless_play(self) -> "Traits":
        """The traits of a game that declares no repetitions, once they have turned up."""
        return replace(self, repetitions=ENDLESS_REPETITIONS, adjudicated=True)

    @property
    def declares_repetitions(self) -> bool:
        return self.repetitions != 0 and not self.adjudicated

    @property
    def plain(self) -> bool:
        return not self.chance and self.repetitions == 0

    @property
    def counts_occurrences(self) -> bool:
        """Whether a search must count occurrences, as a first repetition is not yet a draw."""
        return self.chance or self.equal_states_differ
