"""Whatever can change compiled code must change its key in the cache."""

import pytest
from boardgames.compiler.fingerprint import fingerprint

SOURCE = """
import enum, types
from typing import NamedTuple

class Side(enum.Enum):
    UP = 11
    @property
    def sign(self):
        return 12

class Point(NamedTuple):
    x: int = 13
    def __add__(self, other):
        return 14

class Rules:
    size = 15
    @property
    def table(self):
        return [[16], {0: 17}]

def helper(number, by=18):
    return number * by + 19

def bound(offset):
    return lambda: offset

SETTINGS, RULES, FIRST, shifted = types.SimpleNamespace(reach=20), Rules(), Side.UP, bound(21)
UNUSED = 99

def kernel():
    return (
        FIRST.value, FIRST.sign, Point() + Point(), RULES.size, RULES.table, helper(1),
        SETTINGS.reach, shifted(),
    )
"""


def key_of(source):
    namespace = {"__name__": "rules"}
    exec(source, namespace)
    return fingerprint([namespace["kernel"]])


@pytest.mark.parametrize("number", range(11, 22))
def test_a_change_to_anything_reached_changes_the_key(number):
    assert key_of(SOURCE.replace(str(number), "7")) != key_of(SOURCE)


def test_the_key_is_stable_and_ignores_what_is_not_reached():
    assert key_of(SOURCE.replace("99", "7")) == key_of(SOURCE)
