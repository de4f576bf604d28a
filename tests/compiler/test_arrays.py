"""Compiled code gives numpy's own results, or names the line at which it cannot."""

from pathlib import Path

import pytest

from boardgames.inspection.successor import successor
from both_ways import compare, load_module
from random_programs.trial import StartingAnew

CASES = load_module(Path(__file__).with_name("cases") / "arrays.py")
INPUTS = [(0, 0), (1, 2), (2, 1), (-1, -1), (2, 0), (1, 1)]


def cases(kind):
    functions = vars(CASES).items()
    return [pytest.param(case, id=name) for name, case in functions if name.startswith(kind)]


@pytest.mark.parametrize("function", cases("same_"))
def test_the_result_is_numpys(function):
    assert compare(function, INPUTS) == ([], None, [])


@pytest.mark.parametrize("function", cases("left_"))
def test_what_only_numpy_knows_is_left_to_it(function):
    differences, obstacle, (reason,) = compare(function, INPUTS[:1])
    assert (differences, obstacle) == ([], None)
    assert function.__doc__ in reason
    assert reason.endswith("# here")


@pytest.mark.parametrize("function", cases("refused_"))
def test_a_refusal_has_the_line_and_a_remedy(function):
    obstacle = compare(function, INPUTS).obstacle
    assert function.__doc__ in obstacle
    assert obstacle.endswith("# here")


def test_a_state_from_python_is_played_in_place_and_hashed():
    successor(CASES.InPlace(), 0)
    assert compare(CASES.played, INPUTS, StartingAnew(CASES.InPlace)) == ([], None, [])
