"""The solver's local table packs a bound into the bits of a hash that its slot implies."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardgames.core.state import MAX_SCORE
from boardgames.solver.proof.null_window import new_proof_contexts

UNKNOWN = -MAX_SCORE, MAX_SCORE
words = st.integers(-(2**63), 2**63 - 1)
scores = st.integers(*UNKNOWN) | st.sampled_from(UNKNOWN)


def flipped(word, bit):
    return word ^ (-(2**63) if bit == 63 else 1 << bit)


def table_with(slot_hash, check, score, is_upper):
    (table,) = new_proof_contexts(1)
    table.store_bound(slot_hash, check, score, is_upper, cost=1)
    return table


@given(words, words, st.booleans(), scores, st.booleans())
def test_a_bound_comes_back(slot_hash, other_word, is_long, score, is_upper):
    check = other_word if is_long else slot_hash
    expected = (-MAX_SCORE, score) if is_upper else (score, MAX_SCORE)
    assert table_with(slot_hash, check, score, is_upper).probe_local(slot_hash, check) == expected


@pytest.mark.parametrize("check", [-12345678901234567, 987654321], ids=["word", "long"])
def test_hashes_that_differ_in_any_bit_find_nothing(check):
    slot_hash = -12345678901234567
    table = table_with(slot_hash, check, 5, False)
    for bit in range(64):
        other = flipped(slot_hash, bit)
        for hashes in (other, other), (other, check), (slot_hash, flipped(check, bit)):
            assert table.probe_local(*hashes) == UNKNOWN
