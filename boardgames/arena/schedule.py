"""Who meets whom, in which order, and from which openings."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from boardgames.arena.defaults import GAMES
from boardgames.arena.entrants import Entrant
from boardgames.play.levels import DIFFICULT, EASY, MODERATE

GAUNTLET_LEVELS = (EASY.name, MODERATE.name, DIFFICULT.name)
_BLOCK = 14
"""So many players stay loaded while all the others come past. It is under `KEPT_HOSTS`."""


class Pairing(NamedTuple):
    a: str
    b: str
    series: int = 0
    """Pairings of one series play the same openings."""


def round_robin(entrants: Sequence[Entrant]) -> list[Pairing]:
    """A class has few games a pairing, so each opponent brings other openings.

    Every player still meets the same series, but for one, and none of them twice.
    """
    names = [it.name for it in entrants]
    places = list(itertools.combinations(range(len(names)), 2))
    if not any(it.submitted for it in entrants):
        return [Pairing(names[a], names[b]) for a, b in places]
    places.sort(key=lambda it: (it[0] // _BLOCK, it[1], it[0]))
    return [Pairing(names[a], names[b], (a + b - 1) % len(names)) for a, b in places]


def gauntlet(entrants: Sequence[Entrant]) -> list[Pairing]:
    """The submissions, or else the first player, against each of the others."""
    challengers = [it for it in entrants if it.submitted] or entrants[:1]
    opponents = [it for it in entrants if it not in challengers]
    return [Pairing(a.name, b.name, at) for a in challengers for at, b in enumerate(opponents)]


def games_for_class(pairings: Sequence[Pairing]) -> int:
    """The even number for each pairing that gives a player about as many as a match of two."""
    opponents = sum(pairings[0].a in (it.a, it.b) for it in pairings)
    return 2 * -(-GAMES // (2 * opponents))
