"""Proven bounds on their way between a solver and a journal or another machine."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from boardgames.compiler.primitives import Words
from boardgames.search.proof_tables import (
    BODY,
    CHECK,
    COST_SHIFT,
    FACT_WORDS,
    NEVER,
    OUTBOX_FACTS,
    PLACE,
    SEAL,
    ProofTables,
    seal,
)

Facts = NDArray[np.int64]
"""A row for each, as `proof_tables.fact` makes it."""
FACT_BYTES = 8 * FACT_WORDS


def as_facts(rows: Sequence[Sequence[int]] = ()) -> Facts:
    return np.array(rows, np.int64).reshape(-1, FACT_WORDS)


def costs(facts: Facts) -> NDArray[np.int64]:
    return facts[:, BODY] >> COST_SHIFT


def sound(facts: Facts) -> Facts:
    """Without those that are damaged, or were read while they were being written."""
    sealed = seal(facts[:, PLACE], facts[:, CHECK], facts[:, BODY])  # type: ignore[arg-type]
    kept: Facts = facts[sealed == facts[:, SEAL]]
    return kept


def cost_that_keeps(facts: Facts, most: int) -> int:
    """The least cost that no more than that many of them reach."""
    reaching = np.bincount(costs(facts), minlength=NEVER + 1)[::-1].cumsum()[::-1]
    return int(np.count_nonzero(reaching > most))


class Correspondent(Protocol):
    """Tells a solver what is already proven, and hears what it proves."""

    least_cost: int
    """Of the facts that it wants."""

    def news(self) -> Facts:
        """What it has not yet told."""

    def hear(self, facts: Facts) -> None: ...


class Mailbox:
    """A correspondent that only keeps facts until they are fetched."""

    def __init__(self, least_cost: int, news: Facts) -> None:
        self.least_cost = least_cost
        self._news, self._heard = [news], [as_facts()]

    def put(self, facts: Facts) -> None:
        self._news.append(facts)

    def news(self) -> Facts:
        news, self._news = self._news, [as_facts()]
        return np.concatenate(news)

    def hear(self, facts: Facts) -> None:
        self._heard.append(facts)

    def take(self) -> Facts:
        heard, self._heard = self._heard, [as_facts()]
        return np.concatenate(heard)


class Post:
    """Carries facts between the works of a solver's threads and a correspondent."""

    def __init__(self, works: Sequence[ProofTables]) -> None:
        self._works = works
        self._rings = [np.zeros((OUTBOX_FACTS, FACT_WORDS), np.int64) for _ in works]
        self._inbox = as_facts()
        self._collected = [0] * len(works)
        for work, ring in zip(works, self._rings, strict=True):
            work.outbox = ring.ctypes.data_as(Words)

    def deliver(self, correspondent: Correspondent) -> None:
        """The first work reads the news when its kernel next starts."""
        work = self._works[0]
        self._inbox = np.concatenate([self._inbox[: work.unread], correspondent.news()])
        work.inbox, work.unread = self._inbox.ctypes.data_as(Words), len(self._inbox)
        self._ask_for(correspondent)

    def collect(self, correspondent: Correspondent) -> None:
        """The kernels may be running."""
        for number, (work, ring) in enumerate(zip(self._works, self._rings, strict=True)):
            sent = work.sent
            unseen = np.arange(max(self._collected[number], sent - OUTBOX_FACTS), sent)
            self._collected[number] = sent
            correspondent.hear(sound(ring[unseen % OUTBOX_FACTS]))
        self._ask_for(correspondent)

    def _ask_for(self, correspondent: Correspondent) -> None:
        for work in self._works:
            work.least_sent_cost = correspondent.least_cost
