"""The running score between two players."""

from collections import Counter

from boardgames.arena.ratings import Rating, Sample, Sprt, rate
from boardgames.arena.referee import GameId


class Standing:
    """Results are for `a`. They may arrive in any order, and a game is counted once.

    Under a test, openings are counted in their own order until it has a verdict. Where it stops
    then depends neither on the number of workers nor on which games happen to be short.
    """

    def __init__(self, a: str, b: str, games: int, sprt: Sprt | None = None) -> None:
        self.a = a
        self.b = b
        self.sprt = sprt
        self.verdict: str | None = None
        self.samples: Counter[Sample] = Counter()
        self._planned = games
        self._points: dict[int, float] = {}
        self._counted: Counter[float] = Counter()
        self._next_opening = 0
        self._lines: dict[int, int] = {}
        self._distinct: set[tuple[int, ...]] = set()

    @property
    def wins(self) -> int:
        return self._counted[1]

    @property
    def draws(self) -> int:
        return self._counted[0.5]

    @property
    def losses(self) -> int:
        return self._counted[0]

    @property
    def games(self) -> int:
        return self._counted.total()

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def rating(self) -> Rating:
        return rate(self.samples, self.distinct_share)

    @property
    def repeats(self) -> int:
        """The openings whose games went move for move as another's, and so show nothing new."""
        return self.samples.total() - len(self._distinct)

    @property
    def distinct_share(self) -> float:
        return 1 - self.repeats / max(1, self.samples.total())

    @property
    def llr(self) -> float:
        return self.sprt.llr(self.samples, self.distinct_share) if self.sprt else 0

    @property
    def due(self) -> int:
        return 0 if self.verdict is not None else self._planned - len(self._points)

    def needs(self, number: int) -> bool:
        return self.verdict is None and number <= self._planned and number not in self._points

    def add(self, game: GameId, winner: int | None, moves: tuple[str, ...]) -> None:
        if not self.needs(game.number):
            return
        self._lines[game.number] = hash(moves)
        self._points[game.number] = 0.5 if winner is None else float(winner == game.seat_of_a)
        if self.sprt is None:
            self._count(game.opening)
            return
        while self.verdict is None and self._count(self._next_opening):
            self._next_opening += 1
            self.verdict = self.sprt.verdict(self.samples, self.distinct_share)

    def _count(self, opening: int) -> bool:
        """Count the opening if all its games are in."""
        numbers = range(2 * opening + 1, min(2 * opening + 2, self._planned) + 1)
        if not numbers or any(number not in self._points for number in numbers):
            return False
        points = [self._points[number] for number in numbers]
        self._counted.update(points)
        self._distinct.add(tuple(self._lines.pop(number) for number in numbers))
        self.samples[Sample(sum(points), len(points))] += 1
        return True
