"""Elo with a 95% interval, and the sequential probability ratio test.

The games of one opening are not independent, so the opening is the unit of evidence.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from boardgames.core.errors import InputError

MAX_SPRT_ELO = 1000
Z95 = NormalDist().inv_cdf(0.975)
_BISECTIONS = 50


class Sample(NamedTuple):
    """A player's points from one opening: 1 for a win, a half for a draw."""

    points: float
    games: int


Samples = Mapping[Sample, int]
"""How many openings ended each way."""


class Rating(NamedTuple):
    elo: float
    low: float
    high: float


def elo_of(score: float) -> float:
    """The lead in Elo that expects this share of the points."""
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def rate(samples: Samples, distinct_share: float = 1) -> Rating:
    """Wilson's interval, for as many coin flips as would be as certain as these openings.

    A clean sweep has no finite Elo, so it is rated as if it had dropped a quarter of a point,
    and the open end of its interval is that rating. Only a share of the openings may be evidence.
    """
    points, games = _totals(samples)
    score = points / games
    flips = _equivalent_flips(samples) * distinct_share
    centre = score + Z95**2 / (2 * flips)
    reach = Z95 * math.sqrt(score * (1 - score) / flips + (Z95 / (2 * flips)) ** 2)
    low, high = ((centre + side * reach) / (1 + Z95**2 / flips) for side in (-1, 1))
    if points == games:
        score = high = 1 - 0.25 / games
    elif points == 0:
        score = low = 0.25 / games
    return Rating(elo_of(score), elo_of(low), elo_of(high))


def _totals(samples: Samples) -> tuple[float, int]:
    return (
        sum(sample.points * count for sample, count in samples.items()),
        sum(sample.games * count for sample, count in samples.items()),
    )


def _equivalent_flips(samples: Samples) -> float:
    # One opening won twice and one lost twice keep equal results from claiming certainty.
    padded = Counter(samples) + Counter([Sample(0, 2), Sample(2, 2)])
    points, games = _totals(padded)
    score = points / games
    squares = sum(count * (it.points - score * it.games) ** 2 for it, count in padded.items())
    return score * (1 - score) * games * _totals(samples)[1] / squares


@dataclass(frozen=True)
class Sprt:
    """Decides between a lead of `elo0` and one of `elo1`, each wrongly at most `error` of times."""

    elo0: float = 0
    elo1: float = 20
    error: float = 0.05

    def __post_init__(self) -> None:
        if not -MAX_SPRT_ELO <= self.elo0 < self.elo1 <= MAX_SPRT_ELO:
            raise InputError(
                f"--elo0 must be below --elo1, and both within {MAX_SPRT_ELO} of zero; "
                f"they are {self.elo0:g} and {self.elo1:g}"
            )

    @property
    def bound(self) -> float:
        """The test ends when the log-likelihood ratio is this far from zero."""
        return math.log((1 - self.error) / self.error)

    def llr(self, samples: Samples, distinct_share: float = 1) -> float:
        """The generalised log-likelihood ratio, which assumes nothing about the rate of draws."""
        lost0, lost1 = (_misfit(samples, score_of(elo)) for elo in (self.elo0, self.elo1))
        return (lost0 - lost1) * distinct_share

    def verdict(self, samples: Samples, distinct_share: float = 1) -> str | None:
        """`H1` for `elo1`, `H0` for `elo0`, or None while more games are needed."""
        llr = self.llr(samples, distinct_share)
        if abs(llr) < self.bound:
            return None
        return "H1" if llr > 0 else "H0"


def _misfit(samples: Samples, mean: float) -> float:
    """The log-likelihood that is lost by requiring the results' distribution to have this mean.

    The likeliest such distribution divides each frequency by `1 + tilt * (result - mean)`, for
    the tilt that maximises the sum below. The sum is concave, so bisect on its slope.
    """
    gaps = [(sample.points / sample.games - mean, count) for sample, count in samples.items()]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(_BISECTIONS):
        tilt = (low + high) / 2
        if sum(count * gap / (1 + tilt * gap) for gap, count in gaps) > 0:
            low = tilt
        else:
            high = tilt
    return sum(count * math.log1p(tilt * gap) for gap, count in gaps)
