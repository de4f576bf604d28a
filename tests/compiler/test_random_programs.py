"""A few seeded programs. `random_programs/__main__.py` runs any number of them."""

import pytest

from random_programs.trial import class_trials, trials


@pytest.mark.parametrize(("seeds", "small"), [(range(100_000, 100_024), True), (range(3), False)])
def test_compiled_programs_agree_with_python(tmp_path, seeds, small):
    found = dict(trials(seeds, tmp_path, small))
    assert {seed: it for seed, it in found.items() if it.differences or it.refusal} == {}
    assert sum(bool(it.faults) for it in found.values()) <= 1


def test_compiled_classes_agree_with_python(tmp_path):
    found = dict(class_trials(range(24), tmp_path))
    assert {seed: it for seed, it in found.items() if it.differences} == {}
    assert sum(not any(it) for it in found.values()) >= len(found) // 2
