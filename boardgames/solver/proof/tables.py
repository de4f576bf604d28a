"""The solver's two-level transposition table of proven score bounds.

A cache miss takes as long as all the other work of a node. So each thread keeps its latest bounds
in a *local* table that fits the processor's cache, and only costly bounds go into the large
*shared* table. The costliest are also exported as records, for a journal or for other workers.

A position is identified by two hashes of its canonical key: `slot_hash` chooses the table slot,
and `check` is stored in it. `check` never collides for keys of up to 64 bits. The *cost* of a
bound is the bit length of the number of nodes that its proof took.
"""

import ctypes

from boardgames.compiler.hashes.positions import position_hash
from boardgames.compiler.primitives import (
    Words,
    digest,
    is_word,
    mix,
    prefetch,
    shared_struct,
    wrap,
)
from boardgames.core.state import MAX_SCORE
from boardgames.runtime.context import TableContext
from boardgames.search.engine.transposition import (
    COST_MASK,
    PAYLOAD_SHIFT,
    SOLVER_SALT,
    prefetch_bucket,
    probe,
    store,
)

_LOCAL_BITS = 17
"""A smaller table misses more positions, and a larger one misses the processor's cache."""
_LOCAL_SLOTS = 1 << _LOCAL_BITS
_LOCAL_MASK = _LOCAL_SLOTS - 1
LOCAL_WORDS = 3 * _LOCAL_SLOTS
MIN_SHARED_COST = 6
UNREACHABLE_COST = 64

SLOT_HASH, CHECK, BODY, CHECKSUM = range(4)
"""The words of a record. BODY holds the cost above the packed bounds."""
RECORD_WORDS = 4
COST_SHIFT = 32
OUTBOX_RECORDS = 1 << 18

_CHECK_SEED, _SLOT_SEED = mix(SOLVER_SALT), mix(~SOLVER_SALT)
_BOUND_BITS = 16
_BOUND_MASK = (1 << _BOUND_BITS) - 1
_PREFETCH_RECORDS = 8


def key_hashes(key: object) -> tuple[int, int]:
    """Returns the slot hash and the check of a position's canonical key."""
    check = _stable_hash(_CHECK_SEED, key)
    return check if is_word(key) else _stable_hash(_SLOT_SEED, key), check


def _stable_hash(seed: int, key: object) -> int:
    """Released journals hold the hashes of ints and of pairs of ints, so those must not change."""
    if type(key) is tuple and len(key) == 2:
        first, second = key
        if type(first) is int and is_word(second):
            return digest(seed, (first, second))
    return position_hash(seed, key)


def pack_bounds(low: int, high: int) -> int:
    """Packs two bounds into 32 bits. The widest bounds give 0, as an empty entry does."""
    return wrap((low + MAX_SCORE) << _BOUND_BITS | MAX_SCORE - high)


def unpack_bounds(bounds: int) -> tuple[int, int]:
    return (bounds >> _BOUND_BITS & _BOUND_MASK) - MAX_SCORE, MAX_SCORE - (bounds & _BOUND_MASK)


def _local_slot(slot_hash: int, check: int) -> int:
    """Keys of one word, whose two hashes are the same, have a part of the table to themselves."""
    slot = slot_hash & _LOCAL_MASK
    return 2 * _LOCAL_SLOTS + slot if slot_hash == check else 2 * slot


def checksum(slot_hash: int, check: int, body: int) -> int:
    """Changes in its low 64 bits if any one word changes. It also works on numpy arrays."""
    return (
        slot_hash * 0x2545F4914F6CDD1D + check * 0x5851F42D4C957F2D + body * 0x14057B7EF767814F + 1
    )


def bound_record(
    slot_hash: int, check: int, low: int, high: int, cost: int
) -> tuple[int, int, int, int]:
    body = wrap(cost << COST_SHIFT | pack_bounds(low, high))
    return slot_hash, check, body, wrap(checksum(slot_hash, check, body))


@shared_struct
class ProofTables(TableContext):
    """One thread's view of both tables, and its buffers of imported and exported records."""

    local: Words
    """An entry is the slot hash, and for a key of more than one word the check after it.

    The slot implies the hash's low 17 bits, so those hold one bound instead: 16 bits for the score,
    and a last bit that is set for an upper bound. Zero is a lower bound that always holds.
    """
    inbox: Words
    unread: int
    """How many records at the start of the inbox have yet to go into the shared table."""
    outbox: Words
    """A ring buffer of records, which another thread may read at any moment."""
    exported: int
    min_exported_cost: int

    def prefetch_local(self, slot_hash: int, check: int) -> None:
        prefetch(self.local, _local_slot(slot_hash, check))

    def prefetch_shared(self, slot_hash: int, check: int) -> None:
        prefetch_bucket(self, slot_hash, check)

    def probe_local(self, slot_hash: int, check: int) -> tuple[int, int]:
        slot = _local_slot(slot_hash, check)
        mismatch = (self.local[slot] ^ slot_hash) >> _LOCAL_BITS
        if slot_hash != check:
            mismatch |= self.local[slot + 1] ^ check
        bound = self.local[slot] & _LOCAL_MASK if mismatch == 0 else 0
        score = (bound >> 1) - MAX_SCORE
        return -MAX_SCORE if bound & 1 else score, score if bound & 1 else MAX_SCORE

    def probe_shared(self, slot_hash: int, check: int) -> tuple[int, int]:
        return unpack_bounds(probe(self, slot_hash, check) >> PAYLOAD_SHIFT)

    def store_bound(
        self, slot_hash: int, check: int, score: int, is_upper: bool, cost: int
    ) -> None:
        """Stores a bound in the local table, and publishes it if it was costly."""
        slot = _local_slot(slot_hash, check)
        self.local[slot] = wrap(slot_hash & ~_LOCAL_MASK | (score + MAX_SCORE) << 1 | is_upper)
        if slot_hash != check:
            self.local[slot + 1] = check
        if cost >= MIN_SHARED_COST:
            low, high = (-MAX_SCORE, score) if is_upper else (score, MAX_SCORE)
            self.publish(slot_hash, check, low, high, cost)

    def publish(self, slot_hash: int, check: int, low: int, high: int, cost: int) -> None:
        """Stores bounds in the shared table, and exports them if they were costly enough."""
        low, high, cost = self.store_shared(slot_hash, check, low, high, cost)
        if cost >= self.min_exported_cost:
            start = (self.exported & (OUTBOX_RECORDS - 1)) * RECORD_WORDS
            for offset, word in enumerate(bound_record(slot_hash, check, low, high, cost)):
                self.outbox[start + offset] = word
            self.exported += 1

    def store_shared(
        self, slot_hash: int, check: int, low: int, high: int, cost: int
    ) -> tuple[int, int, int]:
        """Merges the bounds and the cost with the table's entry, and returns what was stored."""
        entry = probe(self, slot_hash, check)
        old_low, old_high = unpack_bounds(entry >> PAYLOAD_SHIFT)
        low, high, cost = max(low, old_low), min(high, old_high), max(cost, entry & COST_MASK)
        store(self, slot_hash, check, pack_bounds(low, high), cost)
        return low, high, cost

    def read_inbox(self) -> None:
        inbox = self.inbox
        while self.unread > 0:
            self.unread -= 1
            start = self.unread * RECORD_WORDS
            upcoming = max(0, start - _PREFETCH_RECORDS * RECORD_WORDS)
            self.prefetch_shared(inbox[upcoming + SLOT_HASH], inbox[upcoming + CHECK])
            low, high = unpack_bounds(inbox[start + BODY])
            cost = inbox[start + BODY] >> COST_SHIFT & COST_MASK
            self.store_shared(inbox[start + SLOT_HASH], inbox[start + CHECK], low, high, cost)

    def clear_local(self) -> None:
        ctypes.memset(self.local, 0, LOCAL_WORDS * 8)
