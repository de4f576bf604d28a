"""The transposition table: a hash table of search results, shared without locks.

Each position maps to a bucket of two entries. The replacement rule, in `store`, is the two-tier
scheme: one entry prefers costly results, and the other is always replaced.

An entry is two words, `check ^ data` and `data` (Hyatt and Mann's lockless hashing). If two threads
write it at once, the words do not fit together, and the entry matches no position. `check` is a
hash of the position's key, and is one to one for keys of up to 64 bits. A longer key must also
agree in a second hash, the *slot hash*, which gives the low bits of the bucket's index.

A small table stays in the processor's cache, and takes no time to set up. So the table starts
small, and doubles as it fills, up to the size that was asked for. The bits that this adds to an
index come from `check`, since that is all that an entry keeps of its position.

From the low bits up, `data` has 8 bits of cost (for `pvs`, the depth), 4 bits of age (a count of
whole searches, not of iterations) and the payload, which is never zero and is up to the search.
"""

import ctypes
from functools import partial
from typing import Any

from boardgames.compiler import kernel
from boardgames.compiler.hashes.positions import position_hash
from boardgames.compiler.primitives import is_word, mix, noinline, prefetch
from boardgames.core.state import AnyState, key
from boardgames.inspection.successor import successor
from boardgames.runtime.context import TableContext
from boardgames.runtime.memory import WORDS_PER_MB, large_zeros, zeros
from boardgames.runtime.threads import Task

COST_MASK = 0xFF
AGE_SHIFT = 8
AGE_MASK = 0xF
PAYLOAD_SHIFT = 12

SOLVER_SALT = 2
"""Keeps the solver's entries apart from those of `pvs`, which salts with 0, 1 or a hash."""

_ENTRY_WORDS, _BUCKET_WORDS = 2, 4
_READY_MB = 32
"""This much of a table is touched in advance, and so costs nothing to use or to grow into."""
_MOST_DOUBLINGS = 7
"""Each one makes a chance match of two long keys twice as likely: 1 in 2**56 probes at worst."""
_CHECK_SHIFT = 20
_SAMPLING_BITS = 8
"""Only one in 256 new entries is counted, since a write to a shared word costs a cache miss."""
_ADDED_WORDS, _ENTRIES = range(2)


def locate(position_key: object, salt: int) -> tuple[int, int]:
    """The key's slot hash and check. One salt's entries are hidden from another."""
    check = position_hash(mix(salt), position_key)
    if is_word(position_key):  # The check tells it from all other keys.
        return check, check
    return position_hash(mix(~salt), position_key), check


def _bucket(context: TableContext, slot_hash: int, check: int) -> int:
    added_bits: int = check >> _CHECK_SHIFT & context.table_growth[_ADDED_WORDS]
    return slot_hash & context.table_mask | added_bits


def prefetch_bucket(context: TableContext, slot_hash: int, check: int) -> None:
    prefetch(context.table, _bucket(context, slot_hash, check))


def prefetch_children(context: TableContext, state: AnyState, moves: list[Any], salt: int) -> None:
    """Starts to load the bucket of each move's position, so that the cache misses overlap.

    This plays moves that a cutoff would have saved, so it pays only where `play` is cheap.
    """
    for move in moves:
        try:
            prefetch_bucket(context, *locate(key(successor(state, move)), salt))
        except Exception:  # A finished position need not have a key, and `outcome` may be slow.
            continue


def probe(context: TableContext, slot_hash: int, check: int) -> int:
    """The data stored for a position, or 0. If both entries match, the first one counts."""
    table, bucket = context.table, _bucket(context, slot_hash, check)
    first = table[bucket + 1]
    second = table[bucket + 3]
    fallback = second if table[bucket + 2] ^ second == check else 0
    return first if table[bucket] ^ first == check else fallback


def store(context: TableContext, slot_hash: int, check: int, payload: int, cost: int) -> None:
    """Store a result. This is the replacement rule.

    The result takes the bucket's first entry if that holds the same position, is left from an
    earlier search, or has a cost no higher than the new result's. Another position that was there
    moves to the second entry. Otherwise the result overwrites the second entry. So a costly result,
    which saves the most work, survives many cheap ones, and the latest result is kept too.
    """
    table, bucket = context.table, _bucket(context, slot_hash, check)
    data = payload << PAYLOAD_SHIFT | context.age << AGE_SHIFT | cost
    first_word, first = table[bucket], table[bucket + 1]
    first_is_other = first_word ^ first != check
    is_new = first_is_other and table[bucket + 2] ^ table[bucket + 3] != check
    if first_is_other:
        if (first >> AGE_SHIFT) & AGE_MASK == context.age and cost < first & COST_MASK:
            bucket += 2
        elif first != 0:
            table[bucket + 2], table[bucket + 3] = first_word, first
    table[bucket] = check ^ data
    table[bucket + 1] = data
    if check >> (64 - _SAMPLING_BITS) == 0 and is_new:
        _count_entries(context)


@noinline
def _count_entries(context: TableContext) -> None:
    """Doubles the table if it is getting full. Untouched pages are costly, so those come later."""
    growth, first_size = context.table_growth, context.table_mask + _BUCKET_WORDS
    growth[_ENTRIES] += 1 << _SAMPLING_BITS
    size = first_size + growth[_ADDED_WORDS]
    most_entries = size // _ENTRY_WORDS // (4 if size < _READY_MB * WORDS_PER_MB else 1)
    if growth[_ENTRIES] > most_entries and size < context.table_limit:
        growth[_ADDED_WORDS] |= size  # If two threads get here, this adds it only once.
        _split(context, size)


def _split(context: TableContext, size: int) -> None:
    """Moves the entries that belong in the new upper half.

    Other threads go on meanwhile, and a stop cuts it short. Either can only lose entries.
    """
    table, context.split_words = context.table, 0
    while context.split_words < size and not context.stop:
        slot = context.split_words
        first, data = table[slot], table[slot + 1]
        new_slot = slot + ((first ^ data) >> _CHECK_SHIFT & size)
        table[slot] = table[slot + 1] = 0
        table[new_slot], table[new_slot + 1] = first, data
        context.split_words = slot + _ENTRY_WORDS


def _wipe(words: Any, count: int) -> None:
    ctypes.memset(words, 0, 8 * count)


class TranspositionTable:
    """Owns the table's memory. A kernel reaches it through a context, after `attach`."""

    def __init__(self, megabytes: int, compiled: bool = True, first_mb: int = _READY_MB) -> None:
        """The table grows from `first_mb` to `megabytes`, rounded down to a power of two.

        The first touch of a page takes as long as many compiled nodes, so the start of a table for
        compiled code is touched in advance. That needs no GIL, and a kernel can load meanwhile. An
        interpreted search pays only for the pages that it uses.
        """
        size, purpose = WORDS_PER_MB << (megabytes.bit_length() - 1), f"a {megabytes} MB table"
        self._allocate = partial(large_zeros, size, purpose, huge_pages=compiled)
        self._words, self._growth = self._allocate(), zeros(2)
        self._first_size = min(size, max(first_mb * WORDS_PER_MB, size >> _MOST_DOUBLINGS))
        self._compiled, self._used = compiled, False
        ready = min(size, _READY_MB * WORDS_PER_MB)
        # A bound method would make a cycle, and a dropped table would wait for the collector.
        self._first_touch = Task(partial(_wipe, self._words if compiled else (), ready))
        if compiled:
            self._first_touch.start()

    def wait_until_ready(self) -> None:
        if self._first_touch.is_alive():
            with kernel.while_setting_up():
                self._first_touch.join()

    def clear(self) -> None:
        """Empty the table, and make it small again. A context must `attach` to it again."""
        self.wait_until_ready()
        if not self._compiled:
            self._words = self._allocate()
        elif self._used:  # Wiping an empty table would make a forked process copy every page.
            _wipe(self._words, self._first_size + self._growth[_ADDED_WORDS])
        self._growth = zeros(2)

    def attach(self, context: TableContext) -> None:
        self.wait_until_ready()
        self._used = True
        context.table, context.table_mask = self._words, self._first_size - _BUCKET_WORDS
        context.table_growth, context.table_limit = self._growth, len(self._words)
