"""The random moves with which a match's games begin."""

import random
from typing import Any

from boardgames.core.course import Course
from boardgames.core.game import AnyGame
from boardgames.play.dice import roll


def random_opening(game: AnyGame, seed: int, number: int, plies: int) -> list[Any]:
    """Random moves that leave nobody a finishing move; fewer than `plies` if there are no more.

    Rolls come on top of that.
    """
    dice = random.Random(f"{seed} opening {number}")
    course = Course(game, game.start())
    line: list[Any] = []
    while len(line) < plies + course.rolls and course.outcome() is None:
        if course.chance_to_move:
            moves = [roll(course.state, (seed, number), course.rolls)]
        else:
            moves = list(course.state.moves())
            dice.shuffle(moves)
        for move in moves:
            course.play(move)
            if _far_from_over(course):
                line.append(move)
                break
            course.pop()
        else:
            break
    return line


def _far_from_over(course: Course[Any]) -> bool:
    state = course.state
    return course.outcome() is None and all(
        state.play(it).outcome() is None for it in state.moves()
    )
