import enum
from typing import NamedTuple

import pytest

from boardgames import Game, InputError


class Mark(enum.Enum):
    CROSS = "x"


class Last(NamedTuple):
    square: int
    mark: Mark


class Row(NamedTuple):
    cells: tuple[Mark | None, ...] = (None, None)
    last: Last | None = None
    player: int = 0


class Marking(Game):
    name = "marking"

    def start(self):
        return Row()


def test_a_position_keeps_values_that_the_start_does_not_show():
    game, state = Marking(), Row((None, Mark.CROSS), Last(1, Mark.CROSS), 1)
    assert game.parse_position(game.format_position(state)) == state


@pytest.mark.parametrize("text", ["", "[]", '{"player":0}', '{"cells":3,"last":null,"player":0}'])
def test_a_bad_position_shows_the_form(text):
    with pytest.raises(InputError, match="must be written like"):
        Marking().parse_position(text)
